from io import BytesIO

import pytest
import xlsxwriter
from pptx import Presentation

from tests.support.office import docx, paragraph, read, run, saved, texts


def word(font, typed):
    return "a.docx", docx(paragraph("90 ", run(typed, f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>'), "g"))


def inserted(font, typed):
    symbol = f'<w:r><w:sym w:font="{font}" w:char="F0{ord(typed):X}"/></w:r>'
    return "a.docx", docx(paragraph("90 ", symbol, "g"))


def slide(font, typed):
    deck = Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    for text in ("90 ", typed, "g"):
        line.add_run().text = text
    line.runs[1].font.name = font
    return "a.pptx", saved(deck)


def cell(font, typed):
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        book.add_worksheet().write_rich_string("A1", "90 ", book.add_format({"font_name": font}), typed, "g")
    return "a.xlsx", content.getvalue()


def page(font, typed):
    style = f"<style>p {{ font: 9pt '{font}', serif }} b {{ font-family: Arial }}</style>"
    return "a.html", f"{style}<p><b>90</b>&nbsp;{typed}<b>g</b>"


def mail(font, typed):
    return "a.eml", f'Content-Type: text/html; charset=utf-8\n\n90 <font face="{font}">{typed}</font>g'


@pytest.mark.parametrize("make", [word, inserted, slide, cell, page, mail])
@pytest.mark.parametrize(
    ("font", "typed", "shown"),
    [("Symbol", "m", "µ"), ("Wingdings", "ü", "✓"), ("Wingdings 2", "£", "☐")],
)
def test_a_letter_is_read_as_its_font_shows_it(make, font, typed, shown):
    assert texts(read(*make(font, typed))) == [f"90 {shown}g"]


def test_a_font_that_is_only_named_like_one_shows_its_letters():
    assert texts(read(*word("Segoe UI Symbol", "m"))) == ["90 mg"]


def test_a_whole_cell_may_be_set_in_such_a_font():
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        book.add_worksheet().write("A1", "a", book.add_format({"font_name": "Marlett"}))
    assert texts(read("a.xlsx", content.getvalue())) == ["✓"]


def test_a_symbol_of_an_unknown_font_leaves_a_mark():
    assert texts(read(*inserted("House Signs", "A"))) == ["90 \ufffdg"]

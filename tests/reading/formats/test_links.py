import pytest
from pptx import Presentation

from tests.support.office import docx, paragraph, read, run, saved, texts, with_relation, workbook

ADDRESS = "https://forms.example.org/T7"


def word():
    link = f'<w:hyperlink r:id="extra">{run("claims ")}{run("form")}</w:hyperlink>'
    return "a.docx", with_relation(docx(paragraph("Use the ", link, ".")), "hyperlink", ADDRESS)


def field():
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f'<w:r><w:instrText> HYPERLINK "{ADDRESS}" </w:instrText></w:r>'
    return "a.docx", docx(paragraph(mark("begin"), code, mark("separate"), "claims form", mark("end")))


def slide():
    deck = Presentation()
    title = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title
    title.text = "claims form"
    title.text_frame.paragraphs[0].runs[0].hyperlink.address = ADDRESS
    return "a.pptx", saved(deck)


def cell():
    book = workbook(["claims form"])
    book.active["A1"].hyperlink = ADDRESS
    return "a.xlsx", saved(book)


def page():
    others = f"<a href=/home>Home</a> <a href={ADDRESS}>{ADDRESS}</a> <a hidden href={ADDRESS}>Gone</a>"
    return "a.html", f"<ul><li><a href={ADDRESS}>claims form</a><li>{others}</ul>"


@pytest.mark.parametrize("make", [word, field, slide, cell, page])
def test_an_address_follows_as_a_note(make):
    *shown, note = texts(read(*make()))
    assert note == f'Link "claims form": {ADDRESS}'
    assert not any("Link" in each for each in shown)


def test_an_address_can_be_quoted(library, write):
    library.add(write(*word()))
    assert ADDRESS in library.ask("What is the link to the claims form?").answer

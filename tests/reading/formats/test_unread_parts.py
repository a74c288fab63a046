"""One odd part never loses a file: it is listed, and the rest goes in."""

from io import BytesIO

import pytest
import xlsxwriter
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.support.office import (
    docx,
    edited,
    members_of,
    paragraph,
    read,
    saved,
    table,
    texts,
    whole_text,
    with_relation,
    workbook,
    zipped,
)

PARTS = "These parts could not be read, and the rest was: {}."


def word():
    return docx(
        paragraph("Ferry", '<w:r><w:footnoteReference w:id="7"/></w:r>', level=0),
        '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>',
        footnotes=f'<w:footnote w:id="7">{paragraph("Half.")}</w:footnote>',
        header=paragraph("HB-22"),
    )


def slides(titles=("Ferry", "Cargo")):
    deck = Presentation()
    for title in titles:
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    return deck


def deck_with_chart():
    deck, data = slides(), CategoryChartData()
    data.categories = ["North"]
    data.add_series("Margin", [1])
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.PIE, *map(Inches, (1, 2, 6, 4)), data)
    deck.slides[0].notes_slide.notes_text_frame.text = "Smile."
    return saved(deck)


def sheets():
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        first = book.add_worksheet("One")
        first.write_row("A1", ["Ferry", 12])
        first.write_comment("A1", "New.")
        first.insert_textbox("D4", "Note")
        book.add_worksheet("Two").write("A1", 5)
    return content.getvalue()


@pytest.mark.parametrize("harm", ["missing", "cut", "corrupt"])
@pytest.mark.parametrize(
    ("name", "make", "member", "listed"),
    [
        ("a.docx", word, "word/header.xml", "a header"),
        ("a.docx", word, "word/footnotes.xml", "the footnotes"),
        ("a.docx", word, "word/numbering.xml", "the numbering"),
        ("a.pptx", deck_with_chart, "ppt/slides/slide2.xml", "everything on slide 2"),
        ("a.pptx", deck_with_chart, "ppt/charts/chart", "a chart on slide 1"),
        ("a.pptx", deck_with_chart, "ppt/notesSlides/notesSlide1.xml", "the speaker notes on slide 1"),
        ("a.xlsx", sheets, "xl/worksheets/sheet2.xml", 'on sheet "Two"'),
        ("a.xlsx", sheets, "xl/drawings/drawing1.xml", 'the drawings on sheet "One"'),
        ("a.xlsx", sheets, "xl/comments1.xml", 'the comments on sheet "One"'),
        ("a.xlsx", sheets, "xl/styles.xml", "the formats of numbers and dates"),
    ],
)
def test_a_member_that_is_harmed_is_listed(name, make, member, listed, harm):
    members = members_of(make())
    member = next(each for each in members if each.startswith(member))
    data = members.pop(member)
    content = zipped(members | ({} if harm == "missing" else {member: data[: 99 if harm == "cut" else None]}))
    if harm == "corrupt":
        at = content.index(member.encode(), content.rindex(b"PK\x03\x04")) + len(member)
        content = content[:at] + bytes(20) + content[at + 20 :]

    document = read(name, content)

    assert "Ferry" in whole_text(document)
    assert [each.endswith(f"{listed}.") for each in document.warnings] == [True]
    assert [each.page_number for each in document.unread] == [2] * ("slide2" in member)


def test_an_odd_table_and_an_import_of_an_unknown_kind_are_listed_with_their_places():
    odd = table([("Deck", '<w:gridSpan w:val="wide"/>')])
    content = docx(paragraph("Fares"), odd, paragraph("Terms"), '<w:altChunk r:id="extra"/>')
    document = read("a.docx", with_relation(content, "aFChunk", "a.bin", b"\x01\x02"))

    assert texts(document) == ["Fares", "Terms"]
    assert document.warnings == [PARTS.format('a table after "Fares", imported content after "Terms"')]


def test_pen_strokes_and_an_odd_shape_cost_a_slide_nothing_else():
    odd = '<p:contentPart/><p:sp><p:spPr><a:xfrm><a:off x="far"/></a:xfrm></p:spPr></p:sp></p:spTree>'
    document = read("a.pptx", edited(saved(slides()), "ppt/slides/slide2.xml", "</p:spTree>", odd))

    assert texts(document) == ["Ferry", "Cargo"]
    assert document.warnings == [PARTS.format("pen strokes on slide 2, a shape on slide 2")]


def test_an_odd_cell_and_a_sheet_that_breaks_off_keep_the_other_cells():
    content, sheet = saved(workbook(["Rope", 5], ["Tar", 6], ["Oar", 7])), "xl/worksheets/sheet1.xml"
    members = members_of(edited(content, sheet, "<v>6</v>", "<v>six</v>"))
    document = read("a.xlsx", zipped(members | {sheet: members[sheet].partition(b'r="A3"')[0]}))

    assert whole_text(document).split() == ["Rope", "5", "Tar"]
    assert document.warnings == [
        PARTS.format('cell B2 on sheet "Prices", some or all of the rows on sheet "Prices"')
    ]


def test_a_part_of_a_mail_that_cannot_be_read_is_listed():
    content = "Subject: Hi\nDate: 31 Feb 99999999999 1:00\nContent-Type: multipart/mixed; boundary=b\n\n"
    content += f"--b\n\nFerry\n--b\nContent-Type: text/html\n\n{'<div>' * 2_000}deep\n--b--"
    document = read("a.eml", content)
    assert (texts(document)[-1], document.warnings) == ("Ferry", [PARTS.format("some text in the message")])

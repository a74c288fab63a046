"""An answer says what was never read of the documents that it rests on, or searched in vain."""

from email.message import EmailMessage
from io import BytesIO

import pytest
from docx import Document
from docx.shared import Inches
from pptx import Presentation

from pincite import Pincite
from pincite.mcp.results import Listed
from tests.support.drawing import Drawing, scan
from tests.support.office import docx, paragraph, saved, workbook
from tests.support.pdfs import text_pdf
from tests.support.pictures import pasted_table, png

FARE, QUESTION = "The ferry fare is 12 euros.", "What is the ferry fare?"


def mail():
    message = EmailMessage()
    message["From"], message["Subject"] = "Ada <ada@example.org>", "Fares"
    message.set_content(FARE)
    message.add_attachment(b"\0", maintype="application", subtype="octet-stream", filename="fares.dwg")
    return bytes(message)


def sheet():
    book = workbook(["Item", "Fare"], ["Ferry fare", 12], ["Night ferry", 20])
    book.active.row_dimensions[3].hidden = True
    return saved(book)


def illustrated():
    document = Document()
    document.add_paragraph(FARE)
    document.add_picture(BytesIO(png(pasted_table())), width=Inches(5))
    return saved(document)


def skipping():
    deck = Presentation()
    for title in (FARE, "Night fare"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    deck.slides[1].element.set("show", "0")
    return saved(deck)


def half_scanned():
    return Drawing().text(60, 80, FARE).page().image(scan("Night fare 20")).pdf()


@pytest.fixture
def library(tmp_path):
    with Pincite(tmp_path / "home", workers=1, ocr="off") as opened:
        yield opened


@pytest.mark.parametrize(
    ("name", "make", "omission"),
    [
        ("offer.eml", mail, '"fares.dwg"'),
        ("fares.xlsx", sheet, "hidden in row 3"),
        ("fares.docx", illustrated, "Words in pictures"),
        ("fares.pptx", skipping, "skips slide 2"),
        ("fares.pdf", half_scanned, "No text could be had of page 2"),
    ],
)
def test_each_kind_is_named_with_an_answer_without_one_and_in_a_check(library, write, name, make, omission):
    (document,) = library.add(write(name, make()))

    answers = [library.ask(QUESTION), library.ask("Who sculpted the zebra?"), library.check(FARE)]

    assert [each.status for each in answers[:2]] == ["answered", "no_answer"]
    for (warning,) in (each.warnings for each in answers):
        assert warning.startswith(f"Not all of {name} was read. ")
        assert omission in warning
    assert omission in " ".join(Listed.of(document).warnings)


def test_another_documents_omissions_and_hidden_words_are_no_concern_of_an_answer(library, write):
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Draft</w:t></w:r>"
    dogs, _ = library.add(
        [
            write("dogs.docx", docx(paragraph("A dog ticket costs 3 euros.", hidden))),
            write("offer.eml", mail()),
        ]
    )

    answer = library.ask("What does a dog ticket cost?")

    assert dogs.warnings
    assert ({each.filename for each in answer.citations}, answer.warnings) == ({"dogs.docx"}, [])


def test_of_many_documents_a_few_are_named_and_the_rest_counted(library, write):
    library.add([write(f"offer{n}.eml", mail()) for n in range(7)] + [write("whole.pdf", text_pdf(FARE))])

    warnings = library.ask("Who sculpted the zebra?").warnings

    assert (len(warnings), warnings[-1]) == (6, "Parts of 2 more of the documents were not read.")

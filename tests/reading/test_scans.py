import pytest
from PIL import Image

from pincite.adapters.local_models.rapid_ocr import RapidOcr
from pincite.errors import BusyError, DocumentError
from pincite.locations.boxes import boxes_for
from pincite.ports.vision import RecognizedLine
from tests.support.drawing import HEIGHT, WIDTH, Drawing, line, scan, written_pdf

SCAN = scan("The ferry leaves at dawn.", "Bicycles cost four euros.")
SENTENCE = "these words are printed in a font that has lost its map"


class ScriptedOcr:
    name = "scripted"

    def __init__(self, error=None):
        self.error, self.calls = error, 0

    def recognize(self, image):
        self.calls += 1
        if self.error:
            raise self.error
        return [
            RecognizedLine(
                "Seen by OCR on the page.", ((0.1, 0.4), (0.6, 0.4), (0.6, 0.42), (0.1, 0.42)), 0.9
            )
        ]


@pytest.mark.parametrize("stamp", ["", "SAMPLE", "Filed with the registry as number {}"])
def test_scans_without_ocr_are_unread_and_their_stamps_are_no_text(read, stamp):
    drawing = Drawing()
    for number in (7, 31):
        drawing.image(SCAN).text(200, 400 if stamp == "SAMPLE" else 30, stamp.format(number)).page()

    document = read(drawing)

    assert [stored.text for stored in document.pages] == ["", ""]
    assert [page.page_number for page in document.unread] == [1, 2]
    assert all("no usable text" in page.reason and "the ocr extra" in page.reason for page in document.unread)


def test_only_the_scans_of_a_mixed_file_go_to_ocr(read):
    ocr = ScriptedOcr()
    drawing = Drawing().paragraph(60, 200).page().image(SCAN).page().image(scan()).page()
    drawing.image(Image.effect_noise((60, 80), 90)).text(60, 400, "A headline over a photograph", 30).page()

    document = read(drawing, ocr=ocr)

    assert [page.text for page in document.pages[1:]] == [
        "Seen by OCR on the page.\n",
        "",
        "A headline over a photograph\n",
    ]
    assert (ocr.calls, document.unread) == (1, [])
    assert document.warnings == ["The text of page 2 was read by OCR and may hold mistakes."]


def test_a_page_whose_font_shows_nothing_is_listed_with_the_scans(read):
    hidden = written_pdf(line("One."), line("xxxx xxxx xxxx"), line("Three."), characters={"x": "\0"})

    document = read(hidden)

    assert [stored.text for stored in document.pages] == ["One.\n", "", "Three.\n"]
    assert [page.page_number for page in document.unread] == [2]


@pytest.mark.parametrize(
    "pdf",
    [
        written_pdf(line("(cid:71)(cid:12)(cid:9) (cid:44)(cid:3)")),
        written_pdf(line("/G2A/G51/G44/G03/G57/G4B")),
        written_pdf(
            line(SENTENCE), characters={letter: chr(0xE000 + ord(letter)) for letter in set(SENTENCE) - {" "}}
        ),
        written_pdf(
            line(SENTENCE), characters={letter: chr(ord(letter) - 96) for letter in set(SENTENCE) - {" "}}
        ),
        written_pdf(
            line("7KH KDUERXU PDVWHU NHHSV D UHFRUG RI YHVVHOV".replace(" ", "#")),
            characters={"#": "\x03"},
        ),
    ],
    ids=["cid", "glyph names", "private use", "controls", "shifted"],
)
def test_a_garbled_text_layer_is_never_quoted(read, pdf):
    document = read(pdf)

    assert document.pages[0].text == ""
    assert "garbled" in document.unread[0].reason
    assert read(pdf, ocr=ScriptedOcr()).pages[0].text == "Seen by OCR on the page.\n"


def test_thai_and_numbers_are_not_garbled(read):
    thai = dict(zip("abcdef", "สวัสดี", strict=True))

    document = read(
        written_pdf(line("abcdef abcdef"), line("12/04/2021 1/2/3/4 0.75 10/20/30/40"), characters=thai)
    )

    assert document.unread == []
    assert document.pages[0].text == "สวัสดี สวัสดี\n"


def test_a_page_that_ocr_refuses_is_unread_but_a_busy_service_is_tried_again(read):
    pdf = Drawing().image(SCAN).pdf()

    assert (
        "It is too large." in read(pdf, ocr=ScriptedOcr(DocumentError("It is too large."))).unread[0].reason
    )
    with pytest.raises(BusyError):
        read(pdf, ocr=ScriptedOcr(BusyError("Throttled.")))


@pytest.mark.slow
@pytest.mark.parametrize("quarter_turns", [1, 2])
def test_a_turned_scan_is_read_in_order_with_boxes_on_its_words(read, quarter_turns):
    side = min(WIDTH, HEIGHT)
    picture = SCAN.crop((0, 0, 2 * side, 2 * side)).rotate(90 * quarter_turns)

    document = read(Drawing().image(picture, 0, 0, side, side), ocr=RapidOcr())

    text = document.pages[0].text
    assert " ".join(text.split()) == "The ferry leaves at dawn. Bicycles cost four euros."
    (box,) = boxes_for(text.index("Bicycles"), text.index(" cost"), document.pages)
    middle = ((box.left + box.right) / 2 * WIDTH, (box.top + box.bottom) / 2 * HEIGHT)
    assert middle == pytest.approx({1: (222, 493), 2: (493, 378)}[quarter_turns], abs=8)

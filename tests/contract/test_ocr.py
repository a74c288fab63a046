"""RapidOCR really reads these pages. Textract's stand-in is told what is on them, in Textract's terms."""

import re

import pytest
from PIL import Image, ImageDraw, ImageFont

from pincite.adapters.aws.textract import TextractOcr
from pincite.adapters.local_models.rapid_ocr import RapidOcr
from pincite.settings import Settings

WIDTH, HEIGHT = 700, 400
LINES = {"The ferry leaves early": (60, 80), "Bicycles cost four euros": (60, 260)}


@pytest.fixture(params=[pytest.param("rapidocr", marks=pytest.mark.slow), "textract"])
def ocr(request, bedrock):
    return RapidOcr() if request.param == "rapidocr" else TextractOcr(Settings())


def page(quarter_turns):
    """The image, turned to the left, and each line's corners on it."""
    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    draw, font, lines = ImageDraw.Draw(image), ImageFont.load_default(36), {}
    for text, origin in LINES.items():
        draw.text(origin, text, "black", font)
        left, top, right, bottom = draw.textbbox(origin, text, font)
        corners = [
            (x / WIDTH, y / HEIGHT) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))
        ]
        for _ in range(quarter_turns):
            corners = [(y, 1 - x) for x, y in corners]
        lines[text] = corners
    return image.rotate(90 * quarter_turns, expand=True), lines


@pytest.mark.parametrize("quarter_turns", range(4))
def test_corners_and_words_are_counted_from_where_reading_starts(ocr, bedrock, quarter_turns):
    image, expected = page(quarter_turns)
    bedrock.lines = list(expected.items())

    lines = ocr.recognize(image)

    assert sorted(line.text.strip() for line in lines) == sorted(expected)
    for line in lines:
        assert 0.5 < line.confidence <= 1
        for corner, drawn in zip(line.corners, expected[line.text.strip()], strict=True):
            assert corner == pytest.approx(drawn, abs=0.03)
        starts = [word.start() / len(line.text) for word in re.finditer(r"\S+", line.text)]
        assert [start for start, _ in line.words] == pytest.approx(starts, abs=0.08)
        assert all(start < end for start, end in line.words)


@pytest.mark.parametrize("mode", ["1", "RGBA"])
def test_a_blank_page_has_no_lines(ocr, mode):
    assert list(ocr.recognize(Image.new(mode, (300, 200), "white"))) == []

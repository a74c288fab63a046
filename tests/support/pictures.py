"""Pictures to put into documents, and an OCR that sees the table in them."""

from functools import cache
from io import BytesIO

from docx import Document
from docx.shared import Inches
from PIL import Image, ImageDraw, ImageFont

from pincite.ports.vision import RecognizedLine
from tests.support.office import saved

ROWS = [
    ["Source", "2022", "2023"],
    ["Ships", "1,405,640", "1,322,118"],
    ["Cranes", "88,204", "91,730"],
    ["Offices", "12,980", "15,002"],
]
TABLE = "\n".join(map("\t".join, ROWS))
_SIZE, _LEFTS, _FONT = (900, 300), (30, 400, 660), 28


def _cells():
    for at, row in enumerate(ROWS):
        yield from ((text, left, 30 + 64 * at) for text, left in zip(row, _LEFTS, strict=True))


@cache
def pasted_table():
    picture = Image.new("RGB", _SIZE, "white")
    for text, left, top in _cells():
        ImageDraw.Draw(picture).text((left, top), text, "black", ImageFont.load_default(_FONT))
    return picture


@cache
def photograph():
    return Image.effect_mandelbrot((600, 400), (-1.6, -0.7, 0.5, 0.7), 40).convert("RGB")


def logo():
    picture = Image.new("RGB", (600, 300), "white")
    ImageDraw.Draw(picture).text((60, 100), "Harbour", "navy", ImageFont.load_default(80))
    return picture


def png(picture):
    picture.save(content := BytesIO(), "PNG", compress_level=1)
    return content.getvalue()


def report(*pictures, inches=6):
    """A Word file. A picture is an image, or its bytes."""
    document = Document()
    document.add_heading("Emissions", 1)
    document.add_paragraph("Emissions in tonnes:")
    for each in pictures:
        document.add_picture(BytesIO(each if isinstance(each, bytes) else png(each)), width=Inches(inches))
    document.add_heading("Fleet", 1)
    document.add_paragraph("The fleet has nine tugs.")
    return saved(document)


class TableOcr:
    name = "scripted"

    def __init__(self, error=None):
        self.error, self.seen = error, []

    def recognize(self, image):
        self.seen.append(image)
        if self.error:
            raise self.error
        return [
            RecognizedLine(text, _corners(left, top, 15 * len(text)), 0.9) for text, left, top in _cells()
        ]


def _corners(left, top, width):
    corners = (left, top), (left + width, top), (left + width, top + _FONT), (left, top + _FONT)
    return tuple((x / _SIZE[0], y / _SIZE[1]) for x, y in corners)

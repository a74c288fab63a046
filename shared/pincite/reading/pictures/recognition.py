"""From a picture's pixels to its spans and its ruled lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pincite.models.printed import PictureText, Rect
from pincite.ports.vision import Ocr, RecognizedLine
from pincite.reading.geometry import around, holds, joined_rules
from pincite.reading.ink import fitted_to_ink
from pincite.reading.scans import OCR_DPI, recognized_spans
from pincite.reading.span_words import parted_at

if TYPE_CHECKING:
    from PIL.Image import Image

_LEAST_SIDE, _MOST_ENLARGED = 1_300, 2
"""A smaller picture is enlarged towards that many pixels, since a screen's type is too coarse for OCR."""
_LEAST_RULE_CONTRAST = 20
_THICKEST_RULE = 4
"""In pixels."""
_SHORTEST_RULE = 2.5
"""In heights of a line of text, so that no letter's stroke is one."""


def read_whole_picture(image: "Image", ocr: Ocr) -> PictureText | None:
    """Reads a picture as if it were a page of its own."""
    scale = min(max(_LEAST_SIDE / max(image.size), 1), _MOST_ENLARGED)
    image = image.resize((round(image.width * scale), round(image.height * scale)))
    size = image.width * 72 / OCR_DPI, image.height * 72 / OCR_DPI
    return next(iter(read_pictures(image, [Rect(0, 0, *size)], size, ocr)), None)


def read_pictures(
    image: "Image", boxes: Sequence[Rect], size: tuple[float, float], ocr: Ocr
) -> list[PictureText]:
    """`image` shows what lies around `boxes`, on a page of that size. A box without words is left out."""
    whole, grey = around(boxes), image.convert("L")
    lines = [_on_page(line, whole, size) for line in ocr.recognize(image)]
    found = []
    for box in boxes:
        own = [line for line in lines if holds(box, _bounds(line, size))]
        lines = [line for line in lines if line not in own]
        if spans := recognized_spans(own, *size):
            shortest = _SHORTEST_RULE * sorted(span.size for span in spans)[len(spans) // 2]
            rules = [rule for rule in _rules(grey, whole, shortest) if holds(box, rule)]
            cells = [cell for span in spans for cell in parted_at(span, rules)]
            found.append(PictureText(box, fitted_to_ink(cells, grey, whole), rules))
    return found


def _on_page(line: RecognizedLine, part: Rect, size: tuple[float, float]) -> RecognizedLine:
    across, down = part.right - part.left, part.bottom - part.top
    first, second, third, fourth = (
        ((part.left + x * across) / size[0], (part.top + y * down) / size[1]) for x, y in line.corners
    )
    return replace(line, corners=(first, second, third, fourth))


def _bounds(line: RecognizedLine, size: tuple[float, float]) -> Rect:
    return around([Rect(x * size[0], y * size[1], x * size[0], y * size[1]) for x, y in line.corners])


def _rules(grey: "Image", place: Rect, shortest: float) -> Iterator[Rect]:
    """The picture's ruled lines, which show which lines of a table belong to one cell."""
    from PIL.Image import Transpose

    scale = (place.right - place.left) / grey.width
    for y, left, right in _level_lines(grey, shortest / scale):
        yield Rect(place.left + left * scale, top := place.top + y * scale, place.left + right * scale, top)
    for x, top, bottom in _level_lines(grey.transpose(Transpose.TRANSPOSE), shortest / scale):
        yield Rect(at := place.left + x * scale, place.top + top * scale, at, place.top + bottom * scale)


def _level_lines(grey: "Image", shortest: float) -> list[tuple[float, float, float]]:
    """Each one's row, start and end: long runs that are darker than what lies just above and below."""
    from PIL import ImageChops, ImageFilter, ImageOps

    reach = _THICKEST_RULE
    grey = ImageOps.expand(grey, (0, reach), "white")
    above, below = (ImageChops.subtract(ImageChops.offset(grey, 0, step), grey) for step in (reach, -reach))
    dark = ImageChops.darker(above, below).point(lambda step: 255 * (step >= _LEAST_RULE_CONTRAST))
    # Where two rules cross, neither is darker than its surroundings.
    rows = dark.filter(ImageFilter.BoxBlur((reach, 0))).point(lambda share: share > 100).tobytes()
    run, lines = re.compile(b"\x01{%d,}" % max(shortest, 1)), list[tuple[float, float, float]]()
    for y in range(grey.height):
        for found in run.finditer(rows[y * grey.width : (y + 1) * grey.width]):
            lines.append((y - reach, *found.span()))
    return joined_rules(lines, gap=reach, thickness=reach)

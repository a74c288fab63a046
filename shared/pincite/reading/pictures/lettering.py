"""Whether a picture shows lines of text, told in milliseconds and with no model.

A line of any script is a low band of sharp strokes, with calm rows above and below it. The picture is cut
into narrow strips, and such bands are followed from one strip to the next.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from pincite.reading.previews import within_pixels

if TYPE_CHECKING:
    from PIL.Image import Image

GLANCE_DPI = 130
"""The lowest resolution at which small print still shows its strokes."""
_FEWEST_ON_PLAIN_GROUND, _FEWEST_IN_A_PHOTOGRAPH = 15, 100
"""Counts of letters. A logo has fewer than the first; windows or leaves may look like the second."""
_FEWEST_IN_SHORT_CELLS = 40
"""A table of small figures has no lines to follow."""
_LEAST_GROUND_SHARE, _GROUND_SHADES = 0.35, 16
_LEAST_STROKE_SHARE = 0.7
"""Where fewer of its strokes stand in rows, a picture is a chart or a drawing."""
_LEAST_LABEL_SHARE, _MANY_LABELS = 0.2, 300
"""A chart is read if its labels add this share to its page's text, or have this many letters."""
_TILTS = (15, -15, 30, -30)
"""In degrees. A hand holds a camera askew, and lines are followed only up to half such a step."""
_LEAST_CONTRAST = 40
_MOST_PIXELS = 2_000_000
# In pixels.
_STRIP = 24
_LOWEST_LINE, _TALLEST_LINE = 5, 30
_TALLEST_ROW = 45
_MOST_CALM_EDGES, _FEWEST_BUSY_EDGES = 1, 6
_SHRINKING = 3
"""Large type is found in a copy that is so many times smaller."""
_SHORTEST_LINE = 3
"""As a multiple of the line's height."""
_LETTER_WIDTH = 0.6

# A row of a strip is calm (.), busy (#) or between the two (+).
_ROW_KINDS = bytes(
    ord("." if edges <= _MOST_CALM_EDGES else "#" if edges >= _FEWEST_BUSY_EDGES else "+")
    for edges in (round(shade * _STRIP / 255) for shade in range(256))
)
_BAND = re.compile(rb"(?<![#+])[#+]{%d,%d}(?![#+])" % (_LOWEST_LINE, _TALLEST_LINE))


class _Lettering(NamedTuple):
    """Rough counts."""

    letters: float
    in_lines: float
    """The letters that stand in long words or lines."""
    stroke_share: float
    """The share of the strokes that stand in rows."""


class _Line(NamedTuple):
    top: int
    bottom: int
    """The top and bottom are those in the last strip that the line reaches."""
    strips: int
    tallest: int


def looks_like_text(picture: "Image", characters_on_page: int = 0) -> bool:
    """Whether the picture shows enough text to be worth OCR."""
    grey = within_pixels(picture.convert("L"), _MOST_PIXELS)
    is_plain = _has_plain_ground(grey)
    fewest = _FEWEST_ON_PLAIN_GROUND if is_plain else _FEWEST_IN_A_PHOTOGRAPH
    fewest_labels = max(fewest, min(_LEAST_LABEL_SHARE * characters_on_page, _MANY_LABELS))
    for seen in map(_lettering, _views(grey)):
        is_drawing = seen.stroke_share < _LEAST_STROKE_SHARE
        if seen.in_lines >= (fewest_labels if is_drawing else fewest):
            return True
        if is_plain and not is_drawing and seen.letters >= _FEWEST_IN_SHORT_CELLS:
            return True
    return False


def is_logo_or_photograph(picture: "Image") -> bool:
    """Whether a picture file has nothing to read. Many strokes on plain paper may be a crooked scan."""
    from PIL.Image import Resampling

    grey = within_pixels(picture.convert("L"), _MOST_PIXELS)
    if looks_like_text(grey):
        return False
    if _lettering(grey).letters < _FEWEST_IN_A_PHOTOGRAPH:
        return True
    tilted = (grey.rotate(angle, Resampling.BILINEAR) for angle in _TILTS)
    return not (_has_plain_ground(grey) or any(map(_has_many_lines, tilted)))


def _has_many_lines(grey: "Image") -> bool:
    return any(_lettering(view).in_lines >= _FEWEST_IN_A_PHOTOGRAPH for view in _views(grey))


def _has_plain_ground(grey: "Image") -> bool:
    counts = grey.histogram()
    ground = max(sum(counts[shade : shade + _GROUND_SHADES]) for shade in range(256))
    return ground >= _LEAST_GROUND_SHARE * sum(counts)


def _views(grey: "Image") -> Iterator["Image"]:
    """The picture at two sizes, upright and then turned for lines that run down."""
    from PIL.Image import Transpose

    for turned in (grey, grey.transpose(Transpose.TRANSPOSE)):
        yield from (turned.reduce(_SHRINKING), turned)


def _lettering(grey: "Image") -> _Lettering:
    from PIL.Image import Transpose

    rows = _strokes(grey).reduce((_STRIP, 1)).transpose(Transpose.TRANSPOSE).tobytes().translate(_ROW_KINDS)
    strips = [rows[start : start + grey.height] for start in range(0, len(rows), grey.height)]
    bands = list(map(_bands, strips))
    lengths = (line.strips * _STRIP / line.tallest for line in _lines(bands) if line.strips > 1)
    heights = [bottom - top for strip in bands for top, bottom in strip]
    return _Lettering(
        letters=sum(_STRIP / height for height in heights) / _LETTER_WIDTH,
        in_lines=sum(length for length in lengths if length >= _SHORTEST_LINE) / _LETTER_WIDTH,
        stroke_share=_share_in_rows(strips),
    )


def _share_in_rows(strips: list[bytes]) -> float:
    """The share of strokes that lie in rows with blank space between them, unlike a chart's curves."""
    strokes = [len(row) - row.count(ord(".")) for row in zip(*strips, strict=True)]
    rows = [list(own) for is_marked, own in groupby(strokes, bool) if is_marked]
    return sum(sum(row) for row in rows if len(row) <= _TALLEST_ROW) / max(sum(strokes), 1)


def _bands(strip: bytes) -> list[tuple[int, int]]:
    return [band.span() for band in _BAND.finditer(strip) if 2 * band[0].count(b"#") >= len(band[0])]


def _lines(strips: list[list[tuple[int, int]]]) -> Iterator[_Line]:
    reaching: list[_Line] = []
    for bands in strips:
        earlier, reaching = reaching, []
        for top, bottom in bands:
            if line := next((each for each in earlier if _goes_on(each, top, bottom)), None):
                earlier.remove(line)
            count, tallest = (line.strips, line.tallest) if line else (0, 0)
            reaching.append(_Line(top, bottom, count + 1, max(tallest, bottom - top)))
        yield from earlier
    yield from reaching


def _goes_on(line: _Line, top: int, bottom: int) -> bool:
    """Letters differ in how far they rise and fall, but most of their height is shared."""
    shared = min(line.bottom, bottom) - max(line.top, top)
    return 3 * shared >= 2 * max(line.bottom - line.top, bottom - top) - 2


def _strokes(grey: "Image") -> "Image":
    """White where the shade changes sharply from left to right, but not along a table's rule or a frame."""
    from PIL import ImageChops, ImageFilter

    change = ImageChops.difference(grey, ImageChops.offset(grey, 2, 0))
    edges = change.point(lambda step: 255 * (step >= _LEAST_CONTRAST))
    down = ImageFilter.BoxBlur((0, _TALLEST_LINE // 2))
    cores = edges.filter(down).point(lambda share: 255 * (share > 200))
    return ImageChops.subtract(edges, cores.filter(down).point(lambda share: 255 * (share > 0)))

"""OCR's lines, fitted to their ink.

A detector pads its boxes, so that neighbouring cells and rows touch, and it runs close cells into one line.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from pincite.models.printed import PrintedSpan, Rect
from pincite.reading.geometry import shared_height
from pincite.reading.layout.wording import CURRENCY
from pincite.reading.span_words import Word, span_of, words_of

if TYPE_CHECKING:
    from PIL.Image import Image

_LEAST_CONTRAST = 60
_RULE_SHADE = 230
"""A row of pixels with that much ink, of 255, is a rule."""
_EM = 1.15
"""The size of type, as a multiple of the height of a usual line's ink."""
_CELL_GAP, _SIGN_GAP = 1.2, 0.45
"""In ems. The second is enough before a currency sign, which is set at the very start of its cell."""
_MARKS = re.compile(b"[^\0]+")
_FIGURE_AND_SIGN = re.compile(r"(.*[\d)])([$€£¥])")


class _Ink(NamedTuple):
    """Where the ink of one line lies."""

    top: float
    bottom: float
    marks: list[tuple[float, float]]
    """The left and right of each letter, or of those that touch."""


def fitted_to_ink(spans: Sequence[PrintedSpan], grey: "Image", place: Rect) -> list[PrintedSpan]:
    """`grey` shows that `place` of the page."""
    inks = [None if span.turn or span.backwards else _ink_of(span, grey, place) for span in spans]
    shares = [(ink.bottom - ink.top) / span.size for span, ink in zip(spans, inks, strict=True) if ink]
    shrinking = min(_EM * median(shares or [1]), 1)
    fitted: list[PrintedSpan] = []
    for span, ink in zip(spans, inks, strict=True):
        size = round(span.size * shrinking, 1)
        if ink:
            middle = (ink.top + ink.bottom) / 2
            fitted += _cells(span._replace(top=middle - size / 2, bottom=middle + size / 2, size=size), ink)
        else:
            fitted.append(span._replace(size=size))
    return _with_dollars(fitted)


def _with_dollars(spans: list[PrintedSpan]) -> list[PrintedSpan]:
    """In small type, a "$" that stands apart from its figure is often read as an "s", and makes a column."""
    letters = {span.text.lower() for span in spans if len(span.text) == 1 and span.text.isalpha()}
    if letters != {"s"}:  # among others, it is a size or a grade
        return spans
    priced = [span for span in spans if span.text.startswith("$")]
    return [
        span._replace(text="$")
        if span.text in ("s", "S") and any(shared_height(span, each) > span.size / 2 for each in priced)
        else span
        for span in spans
    ]


def _ink_of(span: PrintedSpan, grey: "Image", place: Rect) -> _Ink | None:
    from PIL.Image import Resampling

    scale = grey.width / (place.right - place.left)
    left, right = (min(max(round((x - place.left) * scale), 0), grey.width) for x in (span.left, span.right))
    top, bottom = (min(max(round((y - place.top) * scale), 0), grey.height) for y in (span.top, span.bottom))
    if left == right or top == bottom:
        return None
    line = grey.crop((left, top, right, bottom))
    counts = line.histogram()
    ground = counts.index(max(counts))
    ink = line.point([255 * (abs(shade - ground) >= _LEAST_CONTRAST) for shade in range(256)])
    rows = bytes(0 < row < _RULE_SHADE for row in ink.resize((1, ink.height), Resampling.BOX).tobytes())
    # Smaller bands of ink are the tips of the lines above and below.
    first, last = max((each.span() for each in _MARKS.finditer(rows)), key=_length, default=(0, 0))
    if 3 * (last - first) < ink.height:
        return None
    across, _ = ink.crop((0, first, ink.width, last)).getprojection()
    marks = (each.span() for each in _MARKS.finditer(bytes(across)))
    return _Ink(
        place.top + (top + first) / scale,
        place.top + (top + last) / scale,
        [(place.left + (left + start) / scale, place.left + (left + end) / scale) for start, end in marks],
    )


def _length(band: tuple[int, int]) -> int:
    return band[1] - band[0]


def _cells(span: PrintedSpan, ink: _Ink) -> Iterator[PrintedSpan]:
    """The span, cut wherever the gap between two words is wider than a space."""
    gaps = [(before[1], after[0]) for before, after in pairwise(ink.marks)]
    first, *others = _words(span)
    cell, left = [first], ink.marks[0][0]
    for word in others:
        # OCR places a word only roughly.
        low, high = cell[-1].right - span.size / 2, word.left + span.size / 2
        least = (_SIGN_GAP if word.text in CURRENCY else _CELL_GAP) * span.size
        for start, end in gaps:
            if end - start >= least and low < end and left < start < high:
                yield _between(cell, left, start, span)
                cell, left = [], end
                break
        cell.append(word)
    yield _between(cell, left, ink.marks[-1][1], span)


def _words(span: PrintedSpan) -> Iterator[Word]:
    """OCR may lose the space between one cell's figure and the next one's sign: "5,370$ 4,764"."""
    words = words_of(span)
    for word in words:
        if word is not words[-1] and (found := _FIGURE_AND_SIGN.fullmatch(word.text)):
            at = word.right - (word.right - word.left) / len(word.text)
            yield from (Word(found[1], word.left, at), Word(found[2], at, word.right))
        else:
            yield word


def _between(words: Sequence[Word], left: float, right: float, like: PrintedSpan) -> PrintedSpan:
    own = [Word(text, *(min(max(side, left), right) for side in sides)) for text, *sides in words]
    own[0] = own[0]._replace(left=left)
    own[-1] = own[-1]._replace(right=right)
    return span_of(own, like)

"""Which of a page's texts may be hidden, judged cheaply from their paint and what lies over them.

It lists too many rather than too few, since `visibility` then checks them by drawing the page. A page with
none is never drawn.
"""

import ctypes
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, groupby
from struct import calcsize, iter_unpack
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from pincite.adapters.pdfium.calls import Records, call_each, unchecked
from pincite.adapters.pdfium.clips import clip_count, clip_of, clip_rectangle, clip_segment
from pincite.adapters.pdfium.objects import (
    Bounds,
    Colour,
    Drawn,
    PageObjects,
    fill_colour,
    painting,
    segment_count,
    stroke_colour,
    stroke_width,
)

_WHITE = (255, 255, 255, 255)
_ALIKE = 40
"""Text may be invisible on a background that differs by no more than this in every channel."""
_OPAQUE = 200
# In points.
_THINNEST_COVER = 3.2
_TOUCH = 0.8
_TALLEST_LINE = 24
_MOST_COMPARISONS = 300_000
_SEGMENTS_OF_A_RECTANGLE = 5
_FILLING = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
_OPTIONAL = "OC\0".encode("utf-16-le")

_fill_colour = unchecked(raw.FPDFPageObj_GetFillColor, None)
_bounds = unchecked(raw.FPDFPageObj_GetBounds, None)
_is_blended = unchecked(raw.FPDFPageObj_HasTransparency)
_mark_name = unchecked(raw.FPDFPageObjMark_GetName)
_records = Records(pointers=4)
_name, _length = ctypes.create_string_buffer(len(_OPTIONAL)), ctypes.c_ulong()
_name_size, _length_slot = ctypes.c_ulong(len(_OPTIONAL)), ctypes.byref(_length)


class _Paint(NamedTuple):
    """An area that may lie under or over text."""

    bounds: Bounds
    texts_before: int
    colour: Colour | None
    """None for a picture."""
    is_solid: bool
    """It fills its bounds, and nothing shows through."""


class PossiblyHidden:
    def __init__(self, objects: PageObjects, annotations: Sequence[Bounds]) -> None:
        """`annotations` are those that may be opaque."""
        self._objects = objects
        self._count = len(objects.texts)
        self._clips: dict[tuple[int, int], Bounds | None] = {}
        self.covers: list[Bounds] = []
        """The shapes, not pictures, that are drawn over some text."""
        self.texts: set[int] = {*self._oddly_painted(), *self._clipped(), *self._by_paint(annotations)}

    def layers(self) -> list[Sequence[int]]:
        """Groups of texts that may be in a layer that is switched off. Only drawing them tells."""
        objects = self._objects
        marked = [texts for mark, texts in objects.marks.items() if _is_optional(mark)]
        return [*marked, *(form.texts for form in objects.forms if form.texts)]

    def _oddly_painted(self) -> Iterator[int]:
        objects = self._objects
        if sum(map(objects.modes.count, _FILLING)) < self._count:
            yield from (text for text, mode in enumerate(objects.modes) if mode not in _FILLING)
        if any(blended := call_each(_is_blended, objects.texts)):
            yield from compress(range(self._count), blended)

    def _clipped(self) -> Iterator[int]:
        """PDFium has already dropped each clip that is one rectangle around all of its object."""
        objects = self._objects
        clips = call_each(clip_of, objects.texts)
        counts = call_each(clip_count, clips)
        if max(counts, default=0) > 0:
            for text in compress(range(self._count), map((0).__lt__, counts)):
                yield from self._outside(clips[text], objects.matrices[text], [text])
        for form in objects.forms:
            yield from self._outside(clip_of(form.handle), form.matrix, form.texts)

    def _outside(self, clip: int, matrix: Any, texts: Sequence[int]) -> Iterator[int]:
        for path in range(clip_count(clip) if texts else 0):
            key = clip_segment(clip, path, 0), id(matrix)  # objects that share a clip share its points
            if key not in self._clips:
                self._clips[key] = clip_rectangle(clip, path, matrix)
            inside = self._clips[key]
            yield from (text for text in texts if not (inside and _holds(inside, self._objects.bounds(text))))

    def _by_paint(self, annotations: Sequence[Bounds]) -> Iterable[int]:
        """The texts that something is drawn over, or that may have the colour of their background."""
        colours = _colours_of(self._objects.texts)
        palette = {colour for colour, _ in groupby(colours)}
        pale = {colour for colour in palette if _alike(colour, _WHITE)}
        faded = set(compress(range(self._count), map(pale.__contains__, colours))) if pale else set()
        covered: set[int] = set()
        paints = [paint for drawn in _stacked(self._objects.drawn) if (paint := _paint(drawn))]
        paints += [_Paint(bounds, self._count, _WHITE, is_solid=False) for bounds in annotations]
        lost_on = {
            ground: {colour for colour in palette if _may_vanish(colour, ground)}
            for ground in {paint.colour for paint in paints}
        }
        budget = _MOST_COMPARISONS
        for bounds, before, ground, is_solid in paints:
            if not (before or faded or lost_on[ground]):
                continue
            near = self._lines.near(bounds) if faded or lost_on[ground] else self._lines.near(bounds, before)
            if (budget := budget - len(near)) < 0:
                return range(self._count)
            met = [(text, box) for text, box in near if _meets(bounds, box)]
            under = [text for text, _ in met if text < before]
            if under and (ground is None or ground[3] >= _OPAQUE):
                covered.update(under)
                self.covers += [bounds] if ground else []
            for text, box in met[len(under) :]:
                if colours[text] in lost_on[ground]:
                    faded.add(text)
                elif is_solid and _holds(bounds, box):
                    faded.discard(text)
        return covered | faded

    @cached_property
    def _lines(self) -> "_Lines":
        objects = self._objects
        if any(objects.matrices):
            return _Lines(list(map(objects.bounds, range(self._count))))
        return _Lines(list(iter_unpack("4f", _records.of_objects(_bounds, objects.texts))))


class _Lines:
    """Finds the texts that stand level with an area."""

    def __init__(self, boxes: Sequence[Bounds]) -> None:
        self._boxes = boxes
        bottoms = [box[1] for box in boxes]
        self._tall = [text for text, box in enumerate(boxes) if box[3] - box[1] > _TALLEST_LINE]
        self._order = sorted(range(len(boxes)), key=bottoms.__getitem__)
        self._bottoms = sorted(bottoms)
        self._level: tuple[tuple[float, float, int | None], list[tuple[int, Bounds]]] | None = None

    def near(self, area: Bounds, before: int | None = None) -> list[tuple[int, Bounds]]:
        """The texts level with `area`, in drawing order. The last result is kept for the row's next cell."""
        key = area[1], area[3], before
        if self._level is None or self._level[0] != key:
            low, high = (
                bisect_left(self._bottoms, area[1] - _TALLEST_LINE),
                bisect_right(self._bottoms, area[3]),
            )
            texts = sorted({*self._order[low:high], *self._tall})
            texts = texts if before is None else texts[: bisect_left(texts, before)]
            floor, boxes = area[1] + _TOUCH, self._boxes
            self._level = key, [(text, boxes[text]) for text in texts if boxes[text][3] > floor]
        return self._level[1]


def _colours_of(texts: list[Any]) -> list[Colour]:
    channels = _records.of_objects(_fill_colour, texts)
    first = channels[: calcsize("4i")]
    is_uniform = channels == first * len(texts)
    return list(iter_unpack("4i", first)) * len(texts) if is_uniform else list(iter_unpack("4i", channels))


def _stacked(drawn: Sequence[Drawn]) -> list[Drawn]:
    """Thin strips that are drawn one against the other count as one shape."""
    shapes: list[Drawn] = []
    strip: Bounds | None = None
    for each in drawn:
        left, bottom, right, top = each.bounds
        is_thin = top - bottom <= _THINNEST_COVER
        if is_thin and strip and (left, right) == (strip[0], strip[2]) and _abut(strip, each.bounds):
            strip = left, min(bottom, strip[1]), right, max(top, strip[3])
            shapes[-1] = each._replace(bounds=strip)
        else:
            strip = (left, bottom, right, top) if is_thin else None
            shapes.append(each)
    return shapes


def _abut(one: Bounds, other: Bounds) -> bool:
    return max(one[1], other[1]) - min(one[3], other[3]) < _TOUCH / 4


def _paint(drawn: Drawn) -> _Paint | None:
    left, bottom, right, top = bounds = drawn.bounds
    if top - bottom <= _THINNEST_COVER or right - left <= _THINNEST_COVER:
        return None
    if drawn.kind != raw.FPDF_PAGEOBJ_PATH:
        return _Paint(bounds, drawn.texts_before, None, is_solid=False)
    is_filled, is_stroked = painting(drawn.handle)
    if is_filled:
        colour = fill_colour(drawn.handle)
        is_solid = colour is not None and colour[3] == _WHITE[3] and _is_plain_rectangle(drawn)
        return _Paint(bounds, drawn.texts_before, colour, is_solid)
    if is_stroked and stroke_width(drawn) > _THINNEST_COVER:
        return _Paint(bounds, drawn.texts_before, stroke_colour(drawn.handle), is_solid=False)
    return None


def _is_plain_rectangle(path: Drawn) -> bool:
    return bool(
        segment_count(path.handle) == _SEGMENTS_OF_A_RECTANGLE and clip_count(clip_of(path.handle)) <= 0
    )


def _is_optional(mark: int) -> bool:
    _mark_name(ctypes.c_void_p(mark), _name, _name_size, _length_slot)
    return _length.value == len(_OPTIONAL) and _name.raw == _OPTIONAL


def _may_vanish(colour: Colour, ground: Colour | None) -> bool:
    """Whether text may be invisible on that background. A picture or a tint may be of any colour."""
    return ground is None or ground[3] < _WHITE[3] or _alike(colour, ground)


def _alike(one: Sequence[int], other: Sequence[int]) -> bool:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]), abs(one[2] - other[2])) <= _ALIKE


def _meets(one: Bounds, other: Bounds) -> bool:
    return (
        other[0] + _TOUCH < one[2]
        and one[0] + _TOUCH < other[2]
        and other[1] + _TOUCH < one[3]
        and one[1] + _TOUCH < other[3]
    )


def _holds(outer: Bounds, inner: Bounds) -> bool:
    return (
        outer[0] - _TOUCH <= inner[0]
        and outer[1] - _TOUCH <= inner[1]
        and inner[2] <= outer[2] + _TOUCH
        and inner[3] <= outer[3] + _TOUCH
    )

"""The rules and pictures of a page."""

import ctypes
import math
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.adapters.pdfium.view import View, unchecked
from pincite.models.printed import Rect
from pincite.reading.geometry import around, shared_height, shared_width

_THICKEST_RULE = 3.2
_SHORTEST_RULE = 4
_SMALLEST_PICTURE = 24
_MOST_OBJECTS = 50_000
_MOST_SEGMENTS = 2_000
_MOST_RULES = 3_000
_MOST_PICTURES = 60
_DEEPEST_FORM = 6


_Handle = ctypes.c_void_p


_page_object = unchecked(raw.FPDFPage_GetObject, _Handle)
_form_object = unchecked(raw.FPDFFormObj_GetObject, _Handle)
_form_size = unchecked(raw.FPDFFormObj_CountObjects)
_kind = unchecked(raw.FPDFPageObj_GetType, ctypes.c_int, _Handle)
_bounds = unchecked(raw.FPDFPageObj_GetBounds)
_matrix = unchecked(raw.FPDFPageObj_GetMatrix)
_draw_mode = unchecked(raw.FPDFPath_GetDrawMode)
_fill_colour = unchecked(raw.FPDFPageObj_GetFillColor)
_segment_count = unchecked(raw.FPDFPath_CountSegments)
_segment = unchecked(raw.FPDFPath_GetPathSegment, _Handle)
_segment_kind = unchecked(raw.FPDFPathSegment_GetType)
_segment_point = unchecked(raw.FPDFPathSegment_GetPoint)

_floats = (ctypes.c_float * 4)()
_float_slots = [ctypes.byref(_floats, 4 * index) for index in range(4)]
_numbers = (ctypes.c_int * 4)()
_number_slots = [ctypes.byref(_numbers, 4 * index) for index in range(4)]

_Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top, in PDF space."""


@dataclass
class Graphics:
    rules: list[Rect] = field(default_factory=list)
    pictures: list[Rect] = field(default_factory=list)
    shapes: int = 0
    texts: int = 0


def read_graphics(page: Any, view: View) -> Graphics:
    walk = _Walk()
    count = min(raw.FPDFPage_CountObjects(page), _MOST_OBJECTS)
    walk.visit(list(map(_page_object, repeat(page.raw), range(count))), None, 0)
    rules = [view.display(left, y, right, y) for y, left, right in _joined(walk.across, gap=1.5)]
    rules += [view.display(x, bottom, x, top) for x, bottom, top in _joined(walk.down, gap=3)]
    images = _clusters([view.display(*bounds) for bounds in walk.images], reach=1, fewest=1)
    drawings = _clusters([view.display(*bounds) for bounds in walk.shapes[:1000]], reach=12, fewest=6)
    pictures = [_cropped(picture, view) for picture in images + drawings]
    return Graphics(
        [_rounded(rule) for rule in rules[:_MOST_RULES] if _is_on_page(rule, view)],
        [
            _rounded(picture)
            for picture in pictures
            if min(picture.right - picture.left, picture.bottom - picture.top) >= _SMALLEST_PICTURE
        ],
        len(walk.shapes),
        walk.texts,
    )


class _Walk:
    def __init__(self) -> None:
        self.across: list[tuple[float, float, float]] = []
        self.down: list[tuple[float, float, float]] = []
        self.images: list[_Bounds] = []
        self.shapes: list[_Bounds] = []
        self.texts = 0
        self._budget = _MOST_OBJECTS

    def visit(self, objects: list[int], matrix: Any, depth: int) -> None:
        self._budget -= len(objects)
        kinds = list(map(_kind, objects))
        self.texts += kinds.count(raw.FPDF_PAGEOBJ_TEXT)
        for address, kind in compress(
            zip(objects, kinds, strict=True), map(raw.FPDF_PAGEOBJ_TEXT.__lt__, kinds)
        ):
            handle = _Handle(address)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                if depth < _DEEPEST_FORM and self._budget > 0:
                    indexes = map(ctypes.c_ulong, range(min(_form_size(handle), self._budget)))
                    inner = list(map(_form_object, repeat(handle), indexes))
                    self.visit(inner, _placement(handle, matrix), depth + 1)
            elif _bounds(handle, *_float_slots):
                bounds: Any = matrix.on_rect(*_floats[:]) if matrix else _floats[:]
                if kind == raw.FPDF_PAGEOBJ_PATH:
                    self._add_path(handle, bounds, matrix)
                elif not self._add_rule(*bounds) and kind == raw.FPDF_PAGEOBJ_IMAGE:
                    self.images.append(bounds)

    def _add_rule(self, left: float, bottom: float, right: float, top: float) -> bool:
        if top - bottom <= _THICKEST_RULE:
            if right - left >= _SHORTEST_RULE:
                self.across.append(((top + bottom) / 2, left, right))
            return True
        if right - left <= _THICKEST_RULE:
            self.down.append(((left + right) / 2, bottom, top))
            return True
        return False

    def _add_path(self, handle: _Handle, bounds: _Bounds, matrix: Any) -> None:
        left, bottom, right, top = bounds
        if right - left <= _THICKEST_RULE < top - bottom and _is_pale_fill(handle):
            return  # a sliver of shading between two cells
        if self._add_rule(left, bottom, right, top):
            return
        count = _segment_count(handle)
        _draw_mode(handle, *_number_slots[:2])
        stroked = _numbers[1]
        if count <= 5 and not stroked:
            return  # shading behind a cell
        lines = None
        if (
            count <= min(_MOST_SEGMENTS, self._budget)
            and max(right - left, top - bottom) > _SMALLEST_PICTURE / 2
        ):
            self._budget -= count
            lines = _straight_lines(handle, count, _placement(handle, matrix))
        if lines is None:
            self.shapes.append(bounds)
        else:
            for line in lines:
                self._add_rule(*line)


def _is_pale_fill(handle: _Handle) -> bool:
    _draw_mode(handle, *_number_slots[:2])
    if _numbers[1] or not _fill_colour(handle, *_number_slots):
        return False
    red, green, blue, opacity = _numbers[:]
    return bool(red + green + blue > 660 or opacity < 20)


def _placement(handle: _Handle, outer: Any) -> Any:
    own = raw.FS_MATRIX()
    _matrix(handle, ctypes.byref(own))
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix


def _straight_lines(handle: _Handle, count: int, matrix: Any) -> list[_Bounds] | None:
    """The lines of a path that has only level and upright ones."""
    lines = []
    last_x = last_y = 0.0
    for index in range(count):
        segment = _Handle(_segment(handle, index))
        kind = _segment_kind(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return None
        _segment_point(segment, *_float_slots[:2])
        x, y = matrix.on_point(_floats[0], _floats[1])
        if kind == raw.FPDF_SEGMENT_LINETO:
            if min(abs(x - last_x), abs(y - last_y)) > 1.5:
                return None
            lines.append((min(x, last_x), min(y, last_y), max(x, last_x), max(y, last_y)))
        last_x, last_y = x, y
    return lines


def _joined(lines: list[tuple[float, float, float]], gap: float) -> list[tuple[float, float, float]]:
    """Lines as (position, start, end), with those that continue each other made one."""
    levels: list[tuple[float, list[tuple[float, float]]]] = []
    for position, start, end in sorted(lines):
        if not levels or position - levels[-1][0] > 1.6:
            levels.append((position, []))
        levels[-1][1].append((start, end))
    joined = []
    for position, pieces in levels:
        pieces.sort()
        first, last = pieces[0]
        for start, end in pieces:
            if start > last + gap:
                joined.append((position, first, last))
                first = start
            if end > last:
                last = end
        joined.append((position, first, last))
    return joined


def _clusters(rects: list[Rect], reach: float, fewest: int) -> list[Rect]:
    """The bounds of each group of at least `fewest` rectangles that lie within reach of each other."""
    groups: list[tuple[Rect, int]] = []
    for rect in rects:
        count, apart = 1, []
        for other, members in groups:
            if shared_height(rect, other) > -reach and shared_width(rect, other) > -reach:
                rect, count = around((rect, other)), count + members
            else:
                apart.append((other, members))
        groups = [*apart[-_MOST_PICTURES:], (rect, count)]
    return [rect for rect, count in groups if count >= fewest]


def _is_on_page(rule: Rect, view: View) -> bool:
    page = Rect(0, 0, view.width, view.height)
    return math.isfinite(sum(rule)) and min(shared_width(rule, page), shared_height(rule, page)) >= 0


def _cropped(rect: Rect, view: View) -> Rect:
    return Rect(
        max(rect.left, 0), max(rect.top, 0), min(rect.right, view.width), min(rect.bottom, view.height)
    )


def _rounded(rect: Rect) -> Rect:
    return Rect(round(rect.left, 1), round(rect.top, 1), round(rect.right, 1), round(rect.bottom, 1))

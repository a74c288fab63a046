"""The rules and pictures of a page."""

from typing import NamedTuple

import pypdfium2.raw as raw

from pincite.adapters.pdfium.objects import (
    MOST_OBJECTS,
    Bounds,
    Drawn,
    PageObjects,
    fill_colour,
    painting,
    segment_count,
    segments,
)
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import Rect
from pincite.reading.geometry import around, joined_rules, on_page, shared_height, shared_width

_THICKEST_RULE = 3.2
_SHORTEST_RULE = 4
_SMALLEST_PICTURE = 24
_MOST_SEGMENTS = 2_000
_MOST_RULES = 3_000
_MOST_PICTURES = 60


class Graphics(NamedTuple):
    rules: list[Rect]
    pictures: list[Rect]
    shapes: int


def read_graphics(objects: PageObjects, view: VisibleArea) -> Graphics:
    walk = _ObjectWalk()
    for drawn in objects.drawn:
        walk.add(drawn)
    rules = [view.display(left, y, right, y) for y, left, right in joined_rules(walk.across, 1.5)]
    rules += [view.display(x, bottom, x, top) for x, bottom, top in joined_rules(walk.down, 3)]
    images = clusters([view.display(*bounds) for bounds in walk.images], reach=1, fewest=1)
    drawings = clusters([view.display(*bounds) for bounds in walk.shapes[:1000]], reach=12, fewest=6)
    pictures = [cropped(picture, view) for picture in images + drawings]
    return Graphics(
        [_rounded(rule) for rule in rules[:_MOST_RULES] if on_page(rule, view.width, view.height)],
        [
            _rounded(picture)
            for picture in pictures
            if min(picture.right - picture.left, picture.bottom - picture.top) >= _SMALLEST_PICTURE
        ],
        len(walk.shapes),
    )


class _ObjectWalk:
    def __init__(self) -> None:
        self.across: list[tuple[float, float, float]] = []
        self.down: list[tuple[float, float, float]] = []
        self.images: list[Bounds] = []
        self.shapes: list[Bounds] = []
        self._budget = MOST_OBJECTS

    def add(self, drawn: Drawn) -> None:
        if drawn.kind == raw.FPDF_PAGEOBJ_PATH:
            self._add_path(drawn)
        elif not self._add_rule(*drawn.bounds) and drawn.kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.images.append(drawn.bounds)

    def _add_rule(self, left: float, bottom: float, right: float, top: float) -> bool:
        if top - bottom <= _THICKEST_RULE:
            if right - left >= _SHORTEST_RULE:
                self.across.append(((top + bottom) / 2, left, right))
            return True
        if right - left <= _THICKEST_RULE:
            self.down.append(((left + right) / 2, bottom, top))
            return True
        return False

    def _add_path(self, path: Drawn) -> None:
        left, bottom, right, top = bounds = path.bounds
        if right - left <= _THICKEST_RULE < top - bottom and _is_pale_fill(path):
            return  # a sliver of shading between two cells
        if self._add_rule(left, bottom, right, top):
            return
        count, (_, stroked) = segment_count(path.handle), painting(path.handle)
        if count <= 5 and not stroked:
            return  # shading behind a cell
        lines = None
        if (
            count <= min(_MOST_SEGMENTS, self._budget)
            and max(right - left, top - bottom) > _SMALLEST_PICTURE / 2
        ):
            self._budget -= count
            lines = _straight_lines(path)
        if lines is None:
            self.shapes.append(bounds)
        else:
            for line in lines:
                self._add_rule(*line)


def _is_pale_fill(path: Drawn) -> bool:
    colour = None if painting(path.handle)[1] else fill_colour(path.handle)
    return colour is not None and (sum(colour[:3]) > 660 or colour[3] < 20)


def _straight_lines(path: Drawn) -> list[Bounds] | None:
    """The lines of a path that has only level and upright ones."""
    lines: list[Bounds] = []
    last_x = last_y = 0.0
    for kind, x, y in segments(path):
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return None
        if kind == raw.FPDF_SEGMENT_LINETO:
            if min(abs(x - last_x), abs(y - last_y)) > 1.5:
                return None
            lines.append((min(x, last_x), min(y, last_y), max(x, last_x), max(y, last_y)))
        last_x, last_y = x, y
    return lines


def clusters(rects: list[Rect], reach: float, fewest: int) -> list[Rect]:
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


def cropped(rect: Rect, view: VisibleArea) -> Rect:
    return Rect(
        max(rect.left, 0), max(rect.top, 0), min(rect.right, view.width), min(rect.bottom, view.height)
    )


def _rounded(rect: Rect) -> Rect:
    return Rect(round(rect.left, 1), round(rect.top, 1), round(rect.right, 1), round(rect.bottom, 1))

"""Tick boxes that are drawn with lines, rather than set as characters or form fields."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import pypdfium2.raw as raw

from pincite.adapters.pdfium.objects import (
    Drawn,
    fill_colour,
    painting,
    segment_count,
    segments,
    stroke_colour,
)
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import PrintedSpan, Rect
from pincite.reading.geometry import area, holds, shared_height, shared_width, to_frame

# In points.
_SIDES = 5.5, 22
_SMALLEST_MARK = 2.5
_TOUCH = 1.6
# In ems of the label.
_BOX_SIZES = 0.5, 2.2
_FARTHEST_LABEL = 3
_SQUARENESS = 0.8
_LEAST_STRAIGHT = 0.5
"""The share of each side that is straight. Its corners may be round."""
_MARK_SIZES = 0.3, 1.9
"""As shares of the box's side."""
_PALE = 3 * 235
_MOST_SEGMENTS = 60
_SEGMENTS_OF_A_RECTANGLE = 5
_MOST_STROKES = 2
_MOST_SMALL_PATHS = 600
_TICKS = frozenset("xX×✓✔✗✘√•●■")
_BOXES = ("☐", "☑", "☒")


class _Box(NamedTuple):
    place: Rect
    is_coloured: bool = False
    has_own_mark: bool = False


def add_tick_boxes(
    spans: list[PrintedSpan], drawn: Sequence[Drawn], rules: Sequence[Rect], view: VisibleArea
) -> None:
    """Adds each box to `spans` as ☒ or ☐, beside its label and in place of any character that ticks it."""
    small = [
        (path, view.display(*path.bounds))
        for path in drawn
        if _SMALLEST_MARK < path.bounds[3] - path.bounds[1] < 2 * _SIDES[1]
        and _SMALLEST_MARK < path.bounds[2] - path.bounds[0] < 2 * _SIDES[1]
        and path.kind == raw.FPDF_PAGEOBJ_PATH
    ]
    if len(small) > _MOST_SMALL_PATHS:
        return  # a chart or a map
    outlines = {path.handle: box for path, place in small if (box := _as_box(path, place))}
    boxes = _distinct([*outlines.values(), *_of_four_rules(rules)])
    marks = [(path, place) for path, place in small if path.handle not in outlines] if boxes else []
    for box in boxes:
        strokes = [mark for mark in marks if _overlap(box.place, mark[1], 0) and not _is_ground(box, *mark)]
        if len(strokes) > _MOST_STROKES or not all(_ticks(box, *mark) for mark in strokes):
            continue  # an icon
        is_ticked = (
            bool(strokes)
            or box.has_own_mark
            or any(_meets(_in_frame(box, span, view), span) for span in spans if span.text in _TICKS)
            or any(_is_inner(each, box) for each in outlines.values())
        )
        if box.is_coloured and not is_ticked:
            continue  # a chart's key, or a shaded cell
        inside = [span for span in spans if _meets(_in_frame(box, span, view), span)]
        if all(span.text in _TICKS for span in inside):
            is_in_column = any(
                other is not box and abs(other.place.left - box.place.left) < 1 for other in boxes
            )
            _insert("☒" if is_ticked else "☐", box, inside, spans, is_in_column, view)


def _overlap(one: Rect, other: Rect, least: float) -> bool:
    """Whether they share more than `least` points, both across and down."""
    return (
        one.bottom - other.top > least
        and other.bottom - one.top > least
        and one.right - other.left > least
        and other.right - one.left > least
    )


def _is_square(place: Rect) -> bool:
    short, long = sorted((place.right - place.left, place.bottom - place.top))
    return _SIDES[0] <= short and long <= _SIDES[1] and short >= _SQUARENESS * long


def _as_box(path: Drawn, place: Rect) -> _Box | None:
    """A path with four straight sides. Its slanted lines, if it has any, are its tick."""
    if not _is_square(place) or segment_count(path.handle) > _MOST_SEGMENTS:
        return None
    is_filled, is_stroked = painting(path.handle)
    if not is_stroked and _is_pale(fill_colour(path.handle)):
        return None
    points = segments(path)
    side = place.right - place.left
    steps = [
        (abs(after.x - before.x), abs(after.y - before.y))
        for before, after in pairwise(points)
        if after.kind == raw.FPDF_SEGMENT_LINETO
    ]
    long = [(across, down) for across, down in steps if max(across, down) > _LEAST_STRAIGHT * (side - 2)]
    level, upright = sum(down < 0.3 for _, down in long), sum(across < 0.3 for across, _ in long)
    if min(level, upright) < 1 + is_stroked or level + upright < 3:
        return None
    is_frame = is_filled and min(level, upright) >= 3  # an outer and an inner square, filled between
    is_coloured = is_filled and not is_frame and not _is_pale(fill_colour(path.handle))
    outline = stroke_colour(path.handle) if is_stroked else fill_colour(path.handle)
    has_own_mark = any(min(step) > 0.15 * side for step in steps)
    if (_is_pale(outline) and not is_coloured) or (is_filled and has_own_mark):
        return None
    return _Box(place, is_coloured, has_own_mark)


def _of_four_rules(rules: Sequence[Rect]) -> Iterator[_Box]:
    short = [
        rule for rule in rules if _SIDES[0] <= rule.right - rule.left + rule.bottom - rule.top <= _SIDES[1]
    ]
    level = [rule for rule in short if rule.top == rule.bottom][:_MOST_SMALL_PATHS]
    for left in [rule for rule in short if rule.top != rule.bottom][:_MOST_SMALL_PATHS] if level else ():
        for top in level:
            if abs(top.top - left.top) < _TOUCH and abs(top.left - left.left) < _TOUCH:
                place = Rect(left.left, top.top, top.right, left.bottom)
                others = place._replace(top=place.bottom), place._replace(left=place.right)
                if _is_square(place) and all(any(_coincide(side, rule) for rule in short) for side in others):
                    yield _Box(place)


def _coincide(one: Rect, other: Rect) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) < 1.5 * _TOUCH


def _distinct(boxes: Sequence[_Box]) -> list[_Box]:
    """The boxes without repeats, and without those that touch each other: those are cells of a grid."""
    order = sorted(boxes, key=lambda box: box.place.top)
    tops = [box.place.top for box in order]

    def neighbours(box: _Box) -> list[_Box]:
        level = order[
            bisect_left(tops, box.place.top - _SIDES[1] - 1) : bisect_left(tops, box.place.bottom + 1)
        ]
        return [other for other in level if other is not box and _overlap(box.place, other.place, -0.2)]

    kept: dict[int, _Box] = {}
    near = {id(box): neighbours(box) for box in boxes}
    for box in sorted(boxes, key=lambda box: (not box.is_coloured, -area(box.place))):
        if not any(
            (id(other) in kept and holds(other.place, box.place)) or _is_inner(box, other)
            for other in near[id(box)]
        ):
            kept[id(box)] = box
    return [box for key, box in kept.items() if not any(id(other) in kept for other in near[key])]


def _is_inner(mark: _Box, box: _Box) -> bool:
    """A small solid square inside a box ticks it."""
    return mark.is_coloured and holds(box.place, mark.place) and area(mark.place) < 0.7 * area(box.place)


def _is_ground(box: _Box, path: Drawn, place: Rect) -> bool:
    """Whether a path is only the box's white fill, or the shading of the cell that it is in."""
    return (
        area(place) > 0.7 * area(box.place)
        and painting(path.handle) == (True, False)
        and (_is_pale(fill_colour(path.handle)) or segment_count(path.handle) == _SEGMENTS_OF_A_RECTANGLE)
    )


def _ticks(box: _Box, path: Drawn, place: Rect) -> bool:
    size = max(place.right - place.left, place.bottom - place.top) / (box.place.right - box.place.left)
    if not (holds(box.place, place) and _MARK_SIZES[0] < size < _MARK_SIZES[1]):
        return False
    is_filled, is_stroked = painting(path.handle)
    colour = stroke_colour(path.handle) if is_stroked else fill_colour(path.handle)
    if box.is_coloured:  # an icon, unless this is two strokes in white
        return not is_filled and _is_pale(colour) and segment_count(path.handle) <= 4
    return not _is_pale(colour) and segment_count(path.handle) <= _MOST_SEGMENTS


def _is_pale(colour: Sequence[int] | None) -> bool:
    return colour is None or sum(colour[:3]) > _PALE


def _in_frame(box: _Box, span: PrintedSpan, view: VisibleArea) -> Rect:
    return to_frame(box.place, span.turn, view.width, view.height) if span.turn else box.place


def _meets(place: Rect, span: PrintedSpan) -> bool:
    return shared_height(place, span) > 0.3 * span.size and shared_width(place, span) > 0.25 * span.size


def _insert(
    sign: str,
    box: _Box,
    ticks: Sequence[PrintedSpan],
    spans: list[PrintedSpan],
    is_in_column: bool,
    view: VisibleArea,
) -> None:
    """Puts the sign beside the nearest words on its line. A lone box is left out if they are far away."""
    labels = []
    for at, span in enumerate(spans):
        place = _in_frame(box, span, view)
        if (
            span.top < (place.top + place.bottom) / 2 < span.bottom
            and _BOX_SIZES[0] < (place.right - place.left) / span.size < _BOX_SIZES[1]
            and span not in ticks
            and span.text not in _BOXES
        ):
            labels.append((-shared_width(place, span) / span.size, at, place))
    if not labels:
        return
    gap, at, place = min(labels)
    label = spans[at]
    if gap <= _FARTHEST_LABEL or is_in_column:
        at += place.left > label.left
        spans.insert(
            at,
            PrintedSpan(sign, place.left, label.top, place.right, label.bottom, label.size, turn=label.turn),
        )
        spans[:] = [span for span in spans if span not in ticks]

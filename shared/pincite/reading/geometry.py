"""Placing, turning and comparing rectangles on a page."""

import math
from collections.abc import Sequence
from typing import Protocol

from pincite.models.printed import Rect


class Placed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


def to_display(rect: Placed, turn: int, width: float, height: float) -> Rect:
    """From a frame to the displayed page, whose size is given."""
    if turn == 0:
        return Rect(rect.left, rect.top, rect.right, rect.bottom)
    if turn == 1:
        return Rect(width - rect.bottom, rect.left, width - rect.top, rect.right)
    if turn == 2:
        return Rect(width - rect.right, height - rect.bottom, width - rect.left, height - rect.top)
    return Rect(rect.top, height - rect.right, rect.bottom, height - rect.left)


def to_frame(rect: Placed, turn: int, width: float, height: float) -> Rect:
    """From the displayed page, whose size is given, to a frame."""
    return to_display(rect, -turn % 4, *frame_size(turn, width, height))


def frame_size(turn: int, width: float, height: float) -> tuple[float, float]:
    return (height, width) if turn % 2 else (width, height)


def mirror(rect: Placed) -> Rect:
    return Rect(-rect.right, rect.top, -rect.left, rect.bottom)


def around(rects: Sequence[Placed]) -> Rect:
    left, top, right, bottom = rects[0].left, rects[0].top, rects[0].right, rects[0].bottom
    for rect in rects[1:]:  # four times as fast as min and max
        if rect.left < left:
            left = rect.left
        if rect.top < top:
            top = rect.top
        if rect.right > right:
            right = rect.right
        if rect.bottom > bottom:
            bottom = rect.bottom
    return Rect(left, top, right, bottom)


def area(rect: Placed) -> float:
    return (rect.right - rect.left) * (rect.bottom - rect.top)


def shared_width(one: Placed, other: Placed) -> float:
    """How far they overlap across, or minus the gap between them. Faster than `min` and `max`."""
    right, left, other_right, other_left = one.right, one.left, other.right, other.left
    return (right if right < other_right else other_right) - (left if left > other_left else other_left)


def shared_height(one: Placed, other: Placed) -> float:
    bottom, top, other_bottom, other_top = one.bottom, one.top, other.bottom, other.top
    return (bottom if bottom < other_bottom else other_bottom) - (top if top > other_top else other_top)


def on_page(rect: Rect, width: float, height: float) -> bool:
    """Whether any of the rectangle is on the page, even an edge."""
    return (
        rect.right >= 0 and rect.bottom >= 0 and rect.left <= width and rect.top <= height
    ) and math.isfinite(sum(rect))


def holds(outer: Placed, inner: Placed) -> bool:
    """Whether the middle of `inner` lies in `outer`."""
    return (
        outer.top <= (inner.top + inner.bottom) / 2 <= outer.bottom
        and outer.left <= (inner.left + inner.right) / 2 <= outer.right
    )


def joined_rules(
    lines: list[tuple[float, float, float]], gap: float, thickness: float = 1.6
) -> list[tuple[float, float, float]]:
    """Lines as (position, start, end), with those that continue each other made one."""
    levels: list[tuple[float, list[tuple[float, float]]]] = []
    for position, start, end in sorted(lines):
        if not levels or position - levels[-1][0] > thickness:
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

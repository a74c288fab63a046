"""From PDF space to the page as displayed."""

from typing import Any, NamedTuple, Self

from pincite.models.printed import Rect
from pincite.reading.geometry import frame_size, to_display


class VisibleArea(NamedTuple):
    """The visible part of a page: its crop box, turned by /Rotate."""

    left: float
    top: float
    turn: int
    width: float
    height: float

    @classmethod
    def of(cls, page: Any) -> Self:
        left, bottom, right, top = page.get_bbox()
        turn = page.get_rotation() // 90
        return cls(left, top, turn, *frame_size(turn, max(right - left, 1), max(top - bottom, 1)))

    def display(self, left: float, bottom: float, right: float, top: float) -> Rect:
        unturned = Rect(left - self.left, self.top - top, right - self.left, self.top - bottom)
        return to_display(unturned, self.turn, self.width, self.height) if self.turn else unturned

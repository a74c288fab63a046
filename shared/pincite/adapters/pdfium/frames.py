"""The boxes of a page's characters, turned so that text of one direction reads rightwards."""

import math
from array import array
from operator import sub

from pincite.reading.geometry import frame_size


class Frame:
    """Few tops and bottoms are ever looked at, so those are turned on demand."""

    def __init__(self, boxes: "array[float]", turn: int, left: float, top: float, size: tuple[float, float]):
        """`boxes` has each character's left, top, right and bottom. All places are in PDF space."""
        self.width, self.height = frame_size(turn, *size)
        lefts, tops, rights, bottoms = (boxes[side::4] for side in range(4))
        # For each direction: a box's near and far sides, where the page begins, and which way it counts.
        axes = (
            (lefts, rights, left, 1),
            (tops, bottoms, top, -1),
            (rights, lefts, left + size[0], -1),
            (bottoms, tops, top - size[1], 1),
        )
        near, far, zero, sign = axes[turn]
        self.starts, self.ends = _measured(near, zero, sign), _measured(far, zero, sign)
        self._tops, self._bottoms, self._zero, self._sign = axes[(turn + 1) % 4]

    def top(self, index: int) -> float:
        return (self._tops[index] - self._zero) * self._sign

    def bottom(self, index: int) -> float:
        return (self._bottoms[index] - self._zero) * self._sign

    def is_level(self, index: int, height: float) -> bool:
        """Whether a line at that height passes through the character."""
        return (
            self._tops[index] * self._sign
            < height + self._zero * self._sign
            < self._bottoms[index] * self._sign
        )

    def highest_bottom(self, start: int, end: int) -> float:
        bottoms = self._bottoms[start:end]
        packed = bottoms.tobytes()
        if packed != packed[: bottoms.itemsize] * len(bottoms):
            return ((min if self._sign > 0 else max)(bottoms) - self._zero) * self._sign
        return self.bottom(start)

    def has_jump(self, start: int, end: int, length: float) -> bool:
        """Whether any of those characters starts more than `length` before or after the last one's end."""
        starts, ends = self.starts[start + 1 : end], self.ends[start : end - 1]
        # No jump is longer than the distance between the lists, which is several times as fast to find.
        return math.dist(starts, ends) > length and max(map(abs, map(sub, starts, ends))) > length

    def join(self, before: int, after: int) -> None:
        """Closes the gap between two characters. Those between them get no width."""
        for index in range(before + 1, after):
            self.starts[index] = self.starts[after]
            self._tops[index], self._bottoms[index] = self._tops[before], self._bottoms[before]
        self.ends[before:after] = [self.starts[after]] * (after - before)


def _measured(values: "array[float]", zero: float, sign: int) -> list[float]:
    listed = values.tolist()
    return listed if sign > 0 and not zero else [(value - zero) * sign for value in listed]

"""From PDF space to the page as displayed, and fast ways to call PDFium."""

import ctypes
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, Literal, NamedTuple, Self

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


def unchecked(function: Any, result: Any = ctypes.c_int, *arguments: Any) -> Callable[..., Any]:
    """The same function without ctypes' conversion of arguments, which costs more than most calls do."""
    address = ctypes.cast(function, ctypes.c_void_p).value
    assert address
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


def as_argument(pointer: Any) -> Any:
    """A pointer in the form that ctypes passes on fastest."""
    return ctypes.c_void_p.from_param(ctypes.cast(pointer, ctypes.c_void_p).value)


class FourColumns:
    """Room for four numbers of each of many objects, which PDFium fills without a Python loop."""

    def __init__(self, code: Literal["i", "f"]) -> None:
        self._code = code
        self._buffers = [ctypes.create_string_buffer(0)] * 4
        self._slots: list[list[Any]] = [[]] * 4

    def fill(self, function: Callable[..., Any], handles: Sequence[Any]) -> list[list[Any]]:
        """The columns that `function(handle, a, b, c, d)` writes. Where it fails, they hold zeros."""
        size = 4 * len(handles)
        if len(handles) > len(self._slots[0]):
            self._buffers = [ctypes.create_string_buffer(2 * size) for _ in range(4)]
            self._slots = [[ctypes.byref(each, at) for at in range(0, 2 * size, 4)] for each in self._buffers]
        for each in self._buffers:
            ctypes.memset(each, 0, size)
        deque(map(function, handles, *self._slots), maxlen=0)
        return [array(self._code, ctypes.string_at(each, size)).tolist() for each in self._buffers]


class RectBuffer:
    """Room for many rectangles, which PDFium fills without a Python loop."""

    def __init__(self) -> None:
        self._floats = (ctypes.c_float * 0)()
        self._slots: list[Any] = []

    def fill(self, function: Callable[..., Any], handle: Any, count: int) -> Any:
        """Four floats for each of `function(handle, index, rectangle)`."""
        if count > len(self._slots):
            self._floats = (ctypes.c_float * (8 * count))()
            self._slots = [ctypes.byref(self._floats, 16 * index) for index in range(2 * count)]
        deque(map(function, repeat(handle), range(count), self._slots), maxlen=0)
        return array("f", ctypes.string_at(self._floats, 16 * count))

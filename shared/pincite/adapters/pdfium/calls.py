"""Fast ways to call PDFium, which takes several calls for every character and every object on a page."""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat, starmap
from typing import Any

_RECORD_BYTES = 16


def unchecked(function: Any, result: Any = ctypes.c_int, *arguments: Any) -> Callable[..., Any]:
    """The same function without ctypes' conversion of arguments, which costs more than most calls do."""
    address = ctypes.cast(function, ctypes.c_void_p).value
    assert address
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


def as_argument(pointer: Any) -> Any:
    """A pointer in the form that ctypes passes on fastest."""
    return ctypes.c_void_p.from_param(ctypes.cast(pointer, ctypes.c_void_p).value)


def call_each(function: Callable[..., Any], *columns: Iterable[Any]) -> list[Any]:
    """Like `map`, and a quarter faster: ctypes wants a tuple of arguments, and `zip` reuses one."""
    return list(starmap(function, zip(*columns, strict=False)))


class Records:
    """Room for four 32-bit numbers about each of many things, which PDFium fills without a Python loop."""

    def __init__(self, pointers: int) -> None:
        """The function takes 1 pointer to a structure, or 4 pointers to numbers."""
        self._offsets = range(0, _RECORD_BYTES, _RECORD_BYTES // pointers)
        self._buffer = ctypes.create_string_buffer(0)
        self._indexes: list[int] = []
        self._slots: list[list[Any]] = [[]]

    def of_objects(self, function: Callable[..., Any], handles: list[Any]) -> bytes:
        """What `function(handle, ...)` writes for each handle. Where it fails, the numbers are zero."""
        self._make_room(len(handles))
        return self._fill(function, len(handles), handles)

    def of_characters(self, function: Callable[..., Any], text_page: Any, count: int) -> bytes:
        """What `function(text_page, index, ...)` writes for each index."""
        self._make_room(count)
        return self._fill(function, count, repeat(text_page, count), self._indexes)

    def _make_room(self, count: int) -> None:
        if count > len(self._indexes):
            self._buffer = buffer = ctypes.create_string_buffer(2 * count * _RECORD_BYTES)
            self._indexes = list(range(2 * count))
            self._slots = [
                [ctypes.byref(buffer, at) for at in range(first, len(buffer), _RECORD_BYTES)]
                for first in self._offsets
            ]

    def _fill(self, function: Callable[..., Any], count: int, *columns: Iterable[Any]) -> bytes:
        ctypes.memset(self._buffer, 0, count * _RECORD_BYTES)
        deque(starmap(function, zip(*columns, *self._slots, strict=False)), maxlen=0)
        return ctypes.string_at(self._buffer, count * _RECORD_BYTES)

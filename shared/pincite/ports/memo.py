"""Remembering what is slow to make: an adapter, a model, the terms of a word."""

import threading
from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MOST_KEYS = 200_000
_LONGEST_KEY = 256


class Memo(dict[K, V]):
    """Unlike `functools.cache`, it makes a value once even when fifty threads ask at the same moment.

    A hit is a plain lookup, twice as fast as `lru_cache`. It starts afresh when it is full.
    """

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make, self._lock = make, threading.RLock()

    def __missing__(self, key: K) -> V:
        with self._lock:
            if key in self:
                return self[key]
            value = self._make(key)
            if len(self) >= _MOST_KEYS:
                self.clear()
            if not (isinstance(key, str) and len(key) > _LONGEST_KEY):
                self[key] = value
            return value

    def __call__(self, key: K) -> V:
        return self[key]


def once(make: Callable[[], V]) -> Callable[[], V]:
    memo: Memo[None, V] = Memo(lambda _: make())
    return lambda: memo[None]

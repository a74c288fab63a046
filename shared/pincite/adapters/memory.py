"""How our own processes give memory back."""

import gc
import sys
from contextlib import suppress

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_USUAL_THRESHOLD = gc.get_threshold()[0]


def collect_garbage_rarely(new_objects: int = 50_000) -> None:
    """Reading a page, like importing, makes many small objects and few cycles."""
    gc.set_threshold(new_objects)


def collect_garbage_often() -> None:
    """As Python does unasked, so that a server's cycles do not hold large arrays for long."""
    gc.set_threshold(_USUAL_THRESHOLD)


def share_freed_memory() -> None:
    """glibc keeps what each thread frees for that thread, so a server would hold a stale index in each."""
    import ctypes

    if sys.platform == "linux":
        with suppress(AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_ARENA_MAX, 1)
            mallopt(_M_MMAP_THRESHOLD, 1 << 20)

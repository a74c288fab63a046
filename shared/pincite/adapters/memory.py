"""How our own processes give memory back."""

import gc
import sys
from contextlib import suppress

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def collect_garbage_rarely(new_objects: int = 50_000) -> None:
    """Reading a page, like importing, makes many small objects and few cycles."""
    gc.set_threshold(new_objects)


def collect_garbage_young() -> None:
    """For a server: frees a request's cycles soon after it, so that few wait for a slow full collection."""
    gc.set_threshold(50_000, 1)


def share_freed_memory() -> None:
    """glibc keeps what each thread frees for that thread, so a server would hold a stale index in each."""
    import ctypes

    if sys.platform == "linux":
        with suppress(AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_ARENA_MAX, 1)
            mallopt(_M_MMAP_THRESHOLD, 1 << 20)

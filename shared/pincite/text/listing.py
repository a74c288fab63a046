"""Naming a few of many."""

from collections.abc import Sequence


def first_few(names: Sequence[str], most: int, count: int = 0) -> str:
    """ "a, b and 3 more". `count` is how many there are, if `names` holds only the first."""
    more = (count or len(names)) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")

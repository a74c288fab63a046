"""Where the words of a run start and end, stored compactly."""

from collections.abc import Iterable
from math import floor

_FIRST_EDGE = 0x100


def pack_edges(positions: Iterable[float], start: float, end: float) -> str:
    """One character a position, counting thousandths of the way from `start` to `end`.

    There are two for every word of a document, so as numbers they would be most of its size.
    """
    scale = 1000 / ((end - start) or 1)
    zero = _FIRST_EDGE + 0.5 - start * scale
    codes = tuple([floor(zero + position * scale) for position in positions])
    return "%c" * len(codes) % codes


def unpack_edges(edges: str) -> list[float]:
    """The positions again, as shares of the run's length from 0 to 1."""
    return [(ord(edge) - _FIRST_EDGE) / 1000 for edge in edges]

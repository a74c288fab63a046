"""Filling chunks with pieces that must not be cut."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from pincite.text.sentences import Span


class Break(IntEnum):
    """How good a place the start of a piece is for a cut."""

    WITHIN_SENTENCE = 0
    SENTENCE = 1
    PARAGRAPH = 2
    ALWAYS = 3


class Piece(NamedTuple):
    start: int
    end: int
    before: Break
    """The break between it and the previous piece."""
    repeatable: bool = True
    """Whether it may be repeated as the overlap of the next chunk."""


def pack(pieces: Sequence[Piece], size: int, overlap: int) -> Iterator[Span]:
    """Spans of whole pieces. A piece that is itself over `size` stands alone."""
    # A chunk starts at `first`. The pieces from there up to `fresh` are its overlap with the previous one.
    first = fresh = 0
    while fresh < len(pieces):
        stop = _best_stop(pieces, first, fresh, size)
        yield pieces[first].start, pieces[stop - 1].end
        first, fresh = _overlap_start(pieces, first, stop, size, overlap), stop


def _best_stop(pieces: Sequence[Piece], first: int, fresh: int, size: int) -> int:
    """The index of the best break in the second half of the chunk. Among equals, the last wins."""
    start = pieces[first].start
    best = stop = fresh + 1
    while stop < len(pieces) and pieces[stop].before != Break.ALWAYS:
        if pieces[best - 1].end - start < size / 2 or pieces[stop].before >= pieces[best].before:
            best = stop
        if pieces[stop].end - start > size:
            return best
        stop += 1
    return stop


def _overlap_start(pieces: Sequence[Piece], first: int, stop: int, size: int, overlap: int) -> int:
    if stop == len(pieces) or pieces[stop].before == Break.ALWAYS:
        return stop
    earliest = max(pieces[stop - 1].end - overlap, pieces[stop].end - size)
    start = stop
    while start - 1 > first and pieces[start - 1].repeatable and pieces[start - 1].start >= earliest:
        start -= 1
    return start

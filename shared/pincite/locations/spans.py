"""Sets of positions in a document's text, as spans."""

from collections.abc import Iterable, Sequence

from pincite.text.sentences import Span

_BLANKS = 4
"""How many characters of white space may lie between two passages that leave nothing out."""


def joined(spans: Iterable[Span]) -> list[Span]:
    """Sorts the spans, and merges those that overlap or follow each other."""
    whole: list[Span] = []
    for start, end in sorted(spans):
        if whole and start <= whole[-1][1] + _BLANKS:
            whole[-1] = (whole[-1][0], max(whole[-1][1], end))
        else:
            whole.append((start, end))
    return whole


def common(one: Sequence[Span], other: Sequence[Span]) -> list[Span]:
    overlaps = ((max(a, c), min(b, d)) for a, b in one for c, d in other)
    return [(start, end) for start, end in overlaps if start < end]


def left_of(wanted: Sequence[Span], taken: Iterable[Span]) -> list[Span]:
    """The parts of `wanted` outside `taken`, ignoring the few blanks at the edge of a taken span."""
    edges = [edge for span in joined(taken) for edge in span]
    if not edges:
        return list(wanted)
    last = max((end for _, end in wanted), default=0)
    gaps = list(zip([0, *edges[1::2]], [*edges[::2], last], strict=True))
    return [each for each in common(wanted, gaps) if each[1] - each[0] > _BLANKS or each in wanted]

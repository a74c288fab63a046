"""The first and last lines of a page, where running headers and page numbers stand."""

from collections import defaultdict
from typing import NamedTuple

from pincite.models.printed import Print, PrintedSpan
from pincite.reading.geometry import frame_size

_DEEPEST = 4
_MARGIN = 0.13


class EdgeLine(NamedTuple):
    spans: list[PrintedSpan]
    """Its spans, from the left."""
    inset: float
    """Its distance from the page's edge, as a share of the page's height."""
    clearance: float
    """The white space between it and the next line inwards, in ems."""

    @property
    def in_margin(self) -> bool:
        return self.inset < _MARGIN

    @property
    def text(self) -> str:
        return " ".join([span.text for span in self.spans])


Edge = list[EdgeLine]
"""The lines at one edge of a page, from the outside in."""


def edges_of(printed: Print) -> list[Edge]:
    """The top and bottom of the text in each direction, so that a header over a turned table counts."""
    frames: dict[int, list[PrintedSpan]] = defaultdict(list)
    for span in printed.spans:
        frames[span.turn].append(span)
    edges = []
    for turn, spans in frames.items():
        height = frame_size(turn, printed.width, printed.height)[1]
        spans.sort(key=lambda span: span.top + span.bottom)
        edges += [_edge(spans, 0, height), _edge(spans[::-1], height, height)]
    return edges


def _edge(spans: list[PrintedSpan], side: float, height: float) -> Edge:
    lines: list[list[PrintedSpan]] = []
    for span in spans:
        first = lines[-1][0] if lines else None
        if first and abs(first.top + first.bottom - span.top - span.bottom) < max(first.size, span.size):
            lines[-1].append(span)
        elif len(lines) > _DEEPEST:
            break
        else:
            lines.append([span])
    edge = []
    for at, line in enumerate(lines[:_DEEPEST]):
        first = line[0]
        following = lines[at + 1][0] if at + 1 < len(lines) else None
        gap = max(following.top - first.bottom, first.top - following.bottom) if following else height
        inset = abs((first.top + first.bottom) / 2 - side) / height
        edge.append(EdgeLine(sorted(line, key=lambda span: span.left), inset, gap / first.size))
    return edge

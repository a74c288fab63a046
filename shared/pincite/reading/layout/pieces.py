"""What layout works with: cells, the lines that they stand in, and the blocks that come out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import Self

from pincite.models.pages import MergedCell, RegionType
from pincite.models.printed import PrintedSpan, Rect
from pincite.models.word_edges import pack_edges, unpack_edges
from pincite.reading.geometry import around
from pincite.reading.layout.wording import (
    BULLET,
    CLOSER,
    CURRENCY,
    ENUMERATOR,
    FIGURES_IN_A_ROW,
    NOTE_MARK,
    is_figure,
)

Field = list[PrintedSpan]
Extent = tuple[float, float]

_LETTER = re.compile(r"[^\W\d_]")


@dataclass(slots=True)
class PrintedGrid:
    """A table's text, row by row and column by column."""

    rows: list[list[Field]]
    extents: list[Extent]
    """The left and right of each column."""
    headers: list[Field]
    header_rows: int
    header_is_guess: bool = False
    caption: str = ""
    merged: list[MergedCell] = field(default_factory=list)
    carried: "PrintedGrid | None" = None
    """The table, on an earlier page, that this one continues."""


@dataclass(slots=True)
class PrintedBlock:
    """A paragraph, table or picture that will become a Region. It is placed in the frame of its text."""

    type: RegionType
    box: Rect
    spans: Field = field(default_factory=list)
    size: float = 0
    style: int = 0
    line_count: int = 0
    grid: PrintedGrid | None = None
    settled: bool = False
    """Its type was given, and is not to be guessed."""
    turn: int = 0
    mirrored: bool = False

    @property
    def text(self) -> str:
        return " ".join([span.text for span in self.spans])


class PrintedCell:
    """Spans that belong together on a line, or a finished block that only needs its place in the order."""

    __slots__ = (
        "block",
        "bottom",
        "column",
        "last_column",
        "left",
        "order",
        "right",
        "size",
        "spans",
        "style",
        "text",
        "top",
    )

    def __init__(self, span: PrintedSpan, order: int, block: PrintedBlock | None = None) -> None:
        self.text, self.left, self.top, self.right, self.bottom, self.size, self.style = span[:7]
        self.spans = [span]
        self.order = order
        self.block = block
        self.column = self.last_column = 0

    def joined(self, other: "PrintedCell") -> "PrintedCell":
        """A new cell, set like the longer of the two."""
        has_marks = len(self.text) > 1 and other.size < 0.85 * self.size and other.text[0] == "("
        main = self if has_marks or len(self.text) > len(other.text) else other
        text, right = f"{self.text} {other.text}", max(self.right, other.right)
        cell = PrintedCell(
            PrintedSpan(text, self.left, main.top, right, main.bottom, main.size, main.style), self.order
        )
        cell.spans = self.spans + other.spans
        if min(len(self.text), len(other.text)) > 3:
            cell.style = self.style & other.style
        return cell

    def word_extents(self) -> list[Extent]:
        span = self.spans[0]
        edges = [span.left + share * (span.right - span.left) for share in unpack_edges(span.edges)]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def cut(self, before: Iterable[int]) -> list["PrintedCell"]:
        """Cuts a cell of one span before each of those words."""
        span, extents = self.spans[0], self.word_extents()
        words = span.text.split(" ")
        cells = []
        for first, last in pairwise([0, *before, len(words)]):
            edges = [edge for extent in extents[first:last] for edge in extent]
            left, right = min(edges), max(edges)
            part = span._replace(
                text=" ".join(words[first:last]), left=left, right=right, edges=pack_edges(edges, left, right)
            )
            cells.append(PrintedCell(part, self.order))
        return cells

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_prose(self) -> bool:
        return self.right - self.left > 8 * self.size and (
            self.text.count(" ") >= 3 or self.text[-1:] > "\u2e80"
        )


@dataclass(slots=True)
class Line:
    """Cells side by side, from the left."""

    cells: list[PrintedCell]
    left: float
    top: float
    right: float
    bottom: float
    size: float
    style: int

    @classmethod
    def of(cls, cells: list[PrintedCell]) -> Self:
        main, style = cells[0], cells[0].style
        for cell in cells[1:]:
            style &= cell.style
            if len(cell.text) > len(main.text):
                main = cell
        return cls(cells, cells[0].left, main.top, cells[-1].right, main.bottom, main.size, style)

    @property
    def text(self) -> str:
        return self.cells[0].text if len(self.cells) == 1 else " ".join([cell.text for cell in self.cells])


def side_by_side(cells: Iterable[PrintedCell]) -> list[list[PrintedCell]]:
    """The cells of each printed line, from the top."""
    groups: list[list[PrintedCell]] = []
    top = bottom = 0.0
    for cell in sorted(cells, key=lambda cell: cell.top + cell.bottom):
        height = cell.bottom - cell.top
        shared = min(bottom, cell.bottom) - max(top, cell.top)
        if groups and shared > 0.55 * min(height, bottom - top) and not (cell.block or groups[-1][0].block):
            groups[-1].append(cell)
            if len(cell.text) > 3 and (len(groups[-1][0].text) <= 3 or height < bottom - top):
                top, bottom = cell.top, cell.bottom
        else:
            groups.append([cell])
            top, bottom = cell.top, cell.bottom
    for group in groups:
        group.sort(key=attrgetter("left"))
    return groups


def lines_of(cells: Iterable[PrintedCell]) -> list[Line]:
    return [Line.of(group if len(group) == 1 else glued(group)) for group in side_by_side(cells)]


def glued(cells: Sequence[PrintedCell], *, lists: bool = True) -> list[PrintedCell]:
    """One line's cells, with signs joined to their figures and list markers to their items."""
    if any(" " in cell.text and cell.text[-1] in "0123456789)" for cell in cells[1:]):
        cells = [part for cell in cells for part in _figures_apart(cell)]
    done = [cells[0]]
    for cell in cells[1:]:
        if _belong_together(done[-1], cell):
            done[-1] = done[-1].joined(cell)
        else:
            done.append(cell)
    if lists and len(done) == 2 and _opens_item(*done):
        return [done[0].joined(done[1])]
    return done


def spans_of(lines: Iterable[Line]) -> Field:
    return [span for line in lines for cell in line.cells for span in cell.spans]


def text_block(lines: Sequence[Line], kind: RegionType = "TEXT") -> PrintedBlock:
    spans = spans_of(lines)
    style = lines[0].style & lines[-1].style
    return PrintedBlock(kind, around(spans), spans, lines[len(lines) // 2].size, style, len(lines))


def _figures_apart(cell: PrintedCell) -> list[PrintedCell]:
    """In a crowded table, columns of figures stand no further apart than words do."""
    if cell.spans[0].edges and len(cell.spans) == 1 and FIGURES_IN_A_ROW.fullmatch(cell.text):
        return cell.cut(range(1, cell.text.count(" ") + 1))
    return [cell]


def _belong_together(before: PrintedCell, after: PrintedCell) -> bool:
    gap = (after.left - before.right) / max(before.size, after.size)
    if after.text in CURRENCY:
        return False
    if before.text in CURRENCY:
        return is_figure(after.text) or after.text == "*"
    if (
        gap > 0.1
        and "." in before.text
        and "." in after.text
        and is_figure(before.text)
        and is_figure(after.text)
    ):
        return False
    drawn_next = abs(after.order - before.order) <= len(before.spans) + 1
    if (gap < 0.3 and (drawn_next or not (before.is_prose and after.is_prose))) or (
        gap < 2 and CLOSER.fullmatch(after.text) and not before.text[-1].isalpha()
    ):
        return True
    if (
        gap < 2.5
        and NOTE_MARK.fullmatch(after.text)
        and (after.size < 0.9 * before.size or after.text[1:2].isalpha())
    ):
        return True  # a footnote mark
    if (
        gap < 2.5
        and after.size < 0.8 * before.size
        and len(after.text) <= 3
        and after.bottom < before.bottom - 1
    ):
        return True  # likewise
    if gap < 5 and BULLET.fullmatch(before.text) and _LETTER.search(after.text):
        return before.text not in "-–—" or gap < 2.5
    return gap < 0.6 and drawn_next and not (is_figure(before.text) or is_figure(after.text))


def _opens_item(marker: PrintedCell, item: PrintedCell) -> bool:
    if not ENUMERATOR.fullmatch(marker.text) or not _LETTER.search(item.text) or is_figure(item.text):
        return False
    return item.left - marker.right < (2.2 if marker.text.isdigit() else 6) * item.size

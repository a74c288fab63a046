"""The ways in which a contents page may pair titles with page numbers."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pincite.products.discovery.pages import PageView, TextLine, stacked
from pincite.products.discovery.wording import clean_title

_PAGE = r"(?:[A-Za-z]{1,3}[-.]?|\d{1,2}\.)?\d{1,4}"
_RANGE = rf"{_PAGE}(?: ?[-–—/] ?{_PAGE})?"
_PAGE_WORD = r"(?i:(?:pages?|p[aá]g(?:ina)?s?|seite|str|blz|стр)\.? ?|(?:pp?|s)(?:\. ?| ))?"
_REFERENCE = re.compile(rf"{_PAGE_WORD}({_RANGE})(?:, ?{_RANGE}){{0,5}}")
_REFERENCE_LAST = re.compile(rf"(.+?)[ ,:|–-]{{0,3}} {_PAGE_WORD}({_RANGE})")
_REFERENCE_FIRST = re.compile(r"(\d{1,4}(?:[-–]\d{1,4})?)[ .|–-]+(\D.*)")
_LEADER = re.compile(r"(?: ?[._·…]){3,} ?| ?…+ ?|\t")
_MOST_CELLS = 1500
_LONGEST_CELL = 160
_MOST_LEVELS = 5
_ALIGNED, _COLUMN_GAP = 0.006, 0.12


class Pair(NamedTuple):
    title: TextLine
    reference: str
    level: int = 0
    above: str = ""
    """The line above, if it has no page number: the title's first half, or a group's name."""
    indented: bool = False
    """Whether the title starts to the right of the line above."""


def possible_layouts(page: PageView) -> Iterator[list[Pair]]:
    cells = [cell for line in page.lines for cell in _cells(line)]
    if (
        len(cells) > _MOST_CELLS
        or sum(cell.text[0].isdigit() or cell.text[-1].isdigit() for cell in cells) < 3
    ):
        return
    rows, stacks = _rows(cells), list(stacked(cells))
    yield _in_columns(_with_lines_above([pair for row in rows for pair in _title_then_page(row)], stacks))
    named = [cell for cell in cells if not cell.text.isdigit()]
    starts = Counter(round(cell.left + 2 * _ALIGNED, 2) for cell in named).most_common(6)
    centres = Counter(round((cell.left + cell.right) / 2, 2) for cell in named).most_common(2)
    numbered = [[cell for cell in row if _reference(cell)] for row in rows]
    pages_left = median([row[-1].left for row in numbered if row] or [0])
    for across, _ in starts + centres:
        yield list(_table_column(rows, across, pages_left))
    yield _in_columns([pair for row in rows for pair in _page_then_title(row)])
    for order in (1, -1):
        yield [pair for two in stacks if (pair := _in_grid(*two[::order]))]


def _cells(line: TextLine) -> list[TextLine]:
    parts = _LEADER.split(line.text[: 10 * _LONGEST_CELL])
    return [line._replace(text=part) for part in map(str.strip, parts) if 0 < len(part) <= _LONGEST_CELL]


def _rows(cells: Sequence[TextLine]) -> list[list[TextLine]]:
    rows: list[list[TextLine]] = []
    for cell in sorted(cells, key=lambda cell: cell.middle):
        if rows and cell.middle - rows[-1][-1].middle < 0.4 * min(cell.size, rows[-1][-1].size):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def _reference(cell: TextLine) -> str | None:
    found = _REFERENCE.fullmatch(cell.text)
    return found[1] if found else None


def _pair(title: TextLine, reference: str) -> Pair:
    return Pair(title._replace(text=clean_title(title.text)), reference)


def _title_then_page(row: Sequence[TextLine]) -> Iterator[Pair]:
    """Reads "LUNA .... 4", in any number of columns."""
    title = None
    for place, cell in enumerate(row):
        numbered_next = place + 1 < len(row) and _reference(row[place + 1])
        if title and (reference := _reference(cell)):
            yield _pair(title, reference)
            title = None
        elif not numbered_next and (joined := _REFERENCE_LAST.fullmatch(cell.text)):
            yield _pair(cell._replace(text=joined[1]), joined[2])
            title = None
        elif title is None and any(map(str.isalnum, cell.text)):
            title = cell


def _with_lines_above(pairs: Sequence[Pair], stacks: Sequence[tuple[TextLine, TextLine]]) -> list[Pair]:
    tops = {pair.title.top for pair in pairs}
    above = {(line.left, line.top): before for before, line in stacks if before.top not in tops}
    return [
        pair._replace(above=before.text, indented=pair.title.left - before.left > _ALIGNED)
        if (before := above.get((pair.title.left, pair.title.top)))
        else pair
        for pair in pairs
    ]


def _table_column(rows: Sequence[Sequence[TextLine]], across: float, pages_left: float) -> Iterator[Pair]:
    """Reads a table with names in the column at `across` and pages last. A row may take two lines."""
    title = None
    for row in rows:
        title = next((cell for cell in row if cell.left <= across <= cell.right), title)
        cells = (cell for cell in reversed(row) if cell is not title and cell.right > pages_left)
        if title and (reference := next(filter(None, map(_reference, cells)), None)):
            yield _pair(title, reference)
            title = None


def _page_then_title(row: Sequence[TextLine]) -> Iterator[Pair]:
    for place, cell in enumerate(row):
        if place + 1 < len(row) and (reference := _reference(cell)) and not row[place + 1].text.isdigit():
            yield _pair(row[place + 1], reference)
        elif joined := _REFERENCE_FIRST.fullmatch(cell.text):
            yield _pair(cell._replace(text=joined[2]), joined[1])


def _in_grid(title: TextLine, number: TextLine) -> Pair | None:
    """Reads a grid of pictures, each with a name and a page number one above the other."""
    reference = _reference(number)
    return _pair(title, reference) if reference and not title.text.isdigit() else None


def _in_columns(pairs: Sequence[Pair]) -> list[Pair]:
    """Puts the pairs in reading order, and gives each the level that its indent shows."""
    edges = _cluster_starts((pair.title.left for pair in pairs), _COLUMN_GAP)
    placed = [(edges[bisect_right(edges, pair.title.left) - 1], pair) for pair in pairs]
    placed.sort(key=lambda found: found[0])
    indents = _cluster_starts((pair.title.left - edge for edge, pair in placed), _ALIGNED)
    if len(indents) > _MOST_LEVELS:  # the titles are centred or ragged, so indents mean nothing
        indents = []
    return [pair._replace(level=bisect_right(indents, pair.title.left - edge)) for edge, pair in placed]


def _cluster_starts(places: Iterable[float], gap: float) -> list[float]:
    """The smallest value of each cluster of places."""
    ordered = sorted(set(places))
    return ordered[:1] + [place for before, place in pairwise(ordered) if place - before > gap]

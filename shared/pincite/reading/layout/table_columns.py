"""The columns of a table that has no ruled grid, and which of them each cell stands in."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from pincite.models.printed import Rect
from pincite.reading.layout.pieces import Extent, Line, PrintedCell
from pincite.reading.layout.wording import is_figure, is_period

_LEFT, _RIGHT = itemgetter(0), itemgetter(1)


def find_columns(body: Sequence[Line], header: Sequence[Line]) -> list[Extent]:
    """The fullest lines are read first, so that a cell which spans columns can be recognised."""
    columns: list[Extent] = []
    for line in sorted(body, key=lambda line: -len(line.cells)):
        if len(line.cells) > 1 or not columns or line.right < columns[0][0]:
            for cell in line.cells:
                _widen(columns, cell)
    columns = _merge_halves(columns, [*body, *header[-1:]])
    for line in header[::-1][:2]:  # a column may be empty but for its header
        for cell in line.cells:
            first, last = _overlapped(columns, cell)
            if first > last and _is_spare(columns, first, line):
                columns.insert(first, (cell.left, cell.right))
    return columns


def place(lines: Sequence[Line], columns: Sequence[Extent]) -> None:
    for line in lines:
        for cell in line.cells:
            first, last = _overlapped(columns, cell)
            if first > last:
                first = last = _nearest(columns, cell, max(last, 0), min(first, len(columns) - 1))
            elif first < last and is_figure(cell.text):
                first = last = _nearest(columns, cell, first, last)
            cell.column, cell.last_column = first, last


def spread_headers(header: Sequence[Line], columns: Sequence[Extent], rules: Sequence[Rect]) -> None:
    """Widen each header that stands over several columns to all of them."""
    for at, line in enumerate(header):
        below = [cell for lower in header[at + 1 :] for cell in lower.cells if cell.column > 0]
        cells = [cell for cell in line.cells if cell.last_column > 0]
        if not below:
            _keep_apart(line, columns)
            continue
        if _spread_evenly(cells, header[-1], len(columns)):
            continue
        for index, cell in enumerate(cells):
            low = cells[index - 1].last_column + 1 if index else 1
            high = cells[index + 1].column - 1 if index + 1 < len(cells) else len(columns) - 1
            if underlined := _underlined(cell, cells, columns, rules):
                cell.column, cell.last_column = underlined
            elif _may_span(cell, cells, below):
                cell.column, cell.last_column = _centred(cell, columns, below, low, high)


def _overlapped(columns: Sequence[Extent], cell: PrintedCell) -> tuple[int, int]:
    """The first and last column under the cell. If there is none, the last comes before the first."""
    return bisect_right(columns, cell.left, key=_RIGHT), bisect_left(columns, cell.right, key=_LEFT) - 1


def _widen(columns: list[Extent], cell: PrintedCell) -> None:
    first, last = _overlapped(columns, cell)
    if first > last:
        insort(columns, (cell.left, cell.right))
    elif first == last:
        left, right = columns[first]
        if cell.left < left or cell.right > right:
            columns[first] = (min(left, cell.left), max(right, cell.right))


def _merge_halves(columns: list[Extent], lines: Sequence[Line]) -> list[Extent]:
    """Indented labels, or dashes centred among figures, look like a second column that no row also uses.

    The wide spaces of a justified cell look like one too, but most lines run across it.
    """
    together, bridged = Counter[int](), Counter[int]()
    for line in lines:
        reaches = [_overlapped(columns, cell) for cell in line.cells]
        used = {first for first, last in reaches if first == last}
        together.update([column for column in used if column + 1 in used])
        for first, last in reaches:
            if first < last:
                bridged.update(range(first, last))
    merged, size = columns[:1], lines[0].size
    for index, (left, right) in enumerate(columns[1:]):
        apart = index in together or left - merged[-1][1] > 2 * size or merged[-1] != columns[index]
        if apart and (index == 0 or bridged[index] <= 2 * together[index] + 1):
            merged.append((left, right))
        else:
            merged[-1] = (merged[-1][0], right)
    return merged


def _is_spare(columns: Sequence[Extent], index: int, line: Line) -> bool:
    """Whether the columns on both sides of a gap have headers of their own."""
    neighbours = [columns[at] for at in (index - 1, index) if 0 < at < len(columns)]
    return len(line.cells) >= len(columns) - 1 and all(
        any(cell.left < right and left < cell.right for cell in line.cells) for left, right in neighbours
    )


def _nearest(columns: Sequence[Extent], cell: PrintedCell, first: int, last: int) -> int:
    def distance(index: int) -> float:
        left, right = columns[index]
        return max(left - cell.right, cell.left - right)

    return min(range(first, last + 1), key=distance)


def _keep_apart(line: Line, columns: Sequence[Extent]) -> None:
    """The lowest headers go to the columns in order, if there is one for each, or for each pair."""
    cells = [cell for cell in line.cells if cell.left > columns[0][1]]
    if len(cells) == len(columns) - 1:
        for column, cell in enumerate(cells, 1):
            cell.column = cell.last_column = column
    elif 2 * len(cells) == len(columns) - 1 and all(
        (cell.column - 1) // 2 == at for at, cell in enumerate(cells)
    ):
        for at, cell in enumerate(cells):
            cell.column, cell.last_column = 2 * at + 1, 2 * at + 2


def _spread_evenly(cells: Sequence[PrintedCell], lowest: Line, column_count: int) -> bool:
    """Where the lowest headers come in as many like groups as there are cells, each cell has one group."""
    names = [cell.text for cell in lowest.cells if cell.column > 0]
    width = len(names) // max(len(cells), 1)
    if width < 2 or len(cells) < 2 or names != names[:width] * len(cells) or len(names) != column_count - 1:
        return False
    groups = [(1 + at * width, (at + 1) * width) for at in range(len(cells))]
    if len({cell.text for cell in cells}) == 1 or not all(
        first <= cell.column <= last for cell, (first, last) in zip(cells, groups, strict=True)
    ):
        return False
    for cell, group in zip(cells, groups, strict=True):
        cell.column, cell.last_column = group
    return True


def _underlined(
    cell: PrintedCell, cells: Sequence[PrintedCell], columns: Sequence[Extent], rules: Sequence[Rect]
) -> tuple[int, int] | None:
    for rule in rules:
        if (
            cell.bottom - 0.3 * cell.size < rule.top < cell.bottom + 0.9 * cell.size
            and rule.left < cell.middle < rule.right
        ):
            covered = [
                at for at, (left, right) in enumerate(columns) if rule.left < (left + right) / 2 < rule.right
            ]
            alone = sum(rule.left < other.middle < rule.right for other in cells) == 1
            if covered and covered[0] > 0 and alone and rule.right - rule.left > cell.right - cell.left + 2:
                return covered[0], covered[-1]
    return None


def _may_span(cell: PrintedCell, cells: Sequence[PrintedCell], below: Sequence[PrintedCell]) -> bool:
    """Whether a header may span columns, rather than be the first line of one column's header."""
    under = [
        other for other in below if other.column <= cell.last_column and cell.column <= other.last_column
    ]
    if cell.column < cell.last_column or not under:
        return True
    nearest = under[0]
    if (
        min(abs(nearest.middle - cell.middle), abs(nearest.right - cell.right), abs(nearest.left - cell.left))
        > cell.size / 2
    ):
        return True
    if (
        2 * len(cells) > len({other.column for other in below})
        or sum(other.text == cell.text for other in cells) > 1
    ):
        return False
    repeated = (
        sum(other.text == nearest.text for other in below) > 1 and len({other.text for other in cells}) > 1
    )
    return (
        is_period(nearest.text[-4:])
        or is_period(cell.text[-4:])
        or repeated
        or nearest.top - cell.bottom > 0.45 * cell.size
    )


def _centred(
    cell: PrintedCell, columns: Sequence[Extent], below: Sequence[PrintedCell], low: int, high: int
) -> tuple[int, int]:
    """The widest range of columns that has the cell over its middle."""
    lefts, rights = list(map(_LEFT, columns)), list(map(_RIGHT, columns))
    for other in below:
        if other.column == other.last_column:
            lefts[other.column] = min(lefts[other.column], other.left)
            rights[other.column] = max(rights[other.column], other.right)
    best, best_score = (max(cell.column, 1), cell.last_column), float("-inf")
    for first in range(max(low, cell.column - 12), max(cell.column, 1) + 1):
        for last in range(max(cell.last_column, first), min(high, cell.last_column + 12) + 1):
            pitch = (rights[last] - lefts[first]) / (last - first + 1)
            off_centre = abs((lefts[first] + rights[last]) / 2 - cell.middle) / max(pitch, 1)
            if off_centre < 0.35 and last - first - off_centre > best_score:
                best, best_score = (first, last), last - first - off_centre
    return best

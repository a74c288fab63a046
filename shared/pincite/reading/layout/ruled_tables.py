"""Tables whose cells are drawn with lines."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from pincite.models.printed import BOLD, Rect
from pincite.reading.geometry import around, holds
from pincite.reading.layout.merged_cells import merged_cells
from pincite.reading.layout.pieces import Extent, Line, PrintedBlock, PrintedCell, glued, side_by_side
from pincite.reading.layout.table_finding import has_amounts
from pincite.reading.layout.tables import (
    MOST_COLUMNS,
    PrintedRow,
    count_header_lines,
    join_lines,
    open_table,
    table_block,
)
from pincite.reading.layout.wording import CURRENCY, is_amount, is_figure

_TOUCH = 3.0
_MOST_RULES = 1500


@dataclass
class Lattice:
    """Rules that touch each other: `across` from the top, `down` from the left."""

    across: list[Rect]
    down: list[Rect]
    box: Rect


def lattices(across: Sequence[Rect], down: Sequence[Rect]) -> Iterator[Lattice]:
    """The smallest first, so that a table is taken before the frame around it. `across` is from the top."""
    down = [rule for rule in down if rule.bottom - rule.top > 6]
    if not down or len(across) < 2 or len(across) + len(down) > _MOST_RULES:
        return
    parents = list(range(len(across)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    levels = [rule.top for rule in across]
    anchors = []
    for rule in down:
        reach = range(bisect_left(levels, rule.top - _TOUCH), bisect_right(levels, rule.bottom + _TOUCH))
        met = [at for at in reach if across[at].left - _TOUCH <= rule.left <= across[at].right + _TOUCH]
        for at in met[1:]:
            parents[root(at)] = root(met[0])
        anchors += [(met[0], rule)] if met else []
    groups: dict[int, tuple[list[Rect], list[Rect]]] = defaultdict(lambda: ([], []))
    for at, rule in enumerate(across):
        groups[root(at)][0].append(rule)
    for at, rule in anchors:
        groups[root(at)][1].append(rule)
    found = [
        Lattice(flat, sorted(upright), around(flat + upright))
        for flat, upright in groups.values()
        if len(flat) > 1 and upright
    ]
    yield from sorted(filter(_is_walled, found), key=lambda lattice: lattice.box.bottom - lattice.box.top)


def _is_walled(lattice: Lattice) -> bool:
    """Slivers of shading between the columns of every other row look like rules, but are short."""
    return max(rule.bottom - rule.top for rule in lattice.down) > 0.7 * (lattice.box.bottom - lattice.box.top)


def ruled_table(lattice: Lattice, cells: Sequence[PrintedCell]) -> PrintedBlock | None:
    """None if the rules are a frame, a chart or a page's decoration rather than a table."""
    pieces = [piece for cell in cells for piece in _cut_at_rules(cell, lattice.down)]
    walls = {piece: _walls(piece, lattice) for piece in pieces}
    columns = _columns(list(walls.values()))
    if not 2 <= len(columns) <= MOST_COLUMNS:
        return None
    lines = [Line.of(_placed(group, walls, columns)) for group in side_by_side(pieces)]
    bands = _bands(lines, lattice)
    if len(bands) < 2 or _is_page_layout(bands, len(columns)):
        return None
    if _has_unruled_columns(lines):
        return open_table(
            [Line.of(glued(group, lists=False)) for group in side_by_side(pieces)], lattice.across
        )
    header_count = _count_header_bands(bands)
    header = [[cell for line in band for cell in line.cells] for band in bands[:header_count]]
    rows = [row for band in bands[header_count:] for row in _rows(band, columns, len(bands))]
    block = table_block(header, rows, columns, lines)
    if block.grid:
        first = len(block.grid.rows) - len(rows)
        block.grid.merged = list(merged_cells(rows, first, lattice.across))
    block.box, block.settled = around([block.box, lattice.box]), True
    return block


def is_chart(lattice: Lattice, cells: Sequence[PrintedCell]) -> bool:
    """Whether the grid is nearly empty, as a chart's is."""
    box = lattice.box
    rows = sum(rule.right - rule.left > 0.7 * (box.right - box.left) for rule in lattice.across)
    columns = sum(rule.bottom - rule.top > 0.7 * (box.bottom - box.top) for rule in lattice.down)
    room = min(0.4 * (rows - 1) * (columns - 1), 2 * columns + rows)
    return min(rows, columns) >= 4 and len(cells) < room and not any(cell.is_prose for cell in cells[2:])


def cells_in(lattice: Lattice, cells: Sequence[PrintedCell]) -> list[PrintedCell]:
    return [cell for cell in cells if not cell.block and holds(lattice.box, cell)]


def _cut_at_rules(cell: PrintedCell, down: Sequence[Rect]) -> list[PrintedCell]:
    """In a tight table, the words of two cells stand no further apart than those of one."""
    span, level = cell.spans[0], (cell.top + cell.bottom) / 2
    cuts = [
        rule.left for rule in down if cell.left < rule.left < cell.right and rule.top < level < rule.bottom
    ]
    if not cuts or not span.edges or span.backwards:
        return [cell]
    gaps = enumerate(pairwise(cell.word_extents()), 1)
    return cell.cut(
        at for at, (word, following) in gaps if any(word[1] - 1 < x < following[0] + 1 for x in cuts)
    )


def _walls(cell: PrintedCell, lattice: Lattice) -> Extent:
    level, middle = (cell.top + cell.bottom) / 2, cell.middle
    left = lattice.box.left
    for rule in lattice.down:
        if rule.top < level < rule.bottom:
            if rule.left > middle:
                return left, rule.left
            left = rule.left
    return left, lattice.box.right


def _columns(walls: list[Extent]) -> list[Extent]:
    """The narrowest spaces between walls that hold text; a wider one spans several."""
    columns: list[Extent] = []
    for left, right in sorted(set(walls), key=lambda extent: extent[1] - extent[0]):
        if all(min(right, other[1]) - max(left, other[0]) < _TOUCH for other in columns):
            columns.append((left, right))
    return sorted(columns)


def _placed(
    group: list[PrintedCell], walls: dict[PrintedCell, Extent], columns: list[Extent]
) -> list[PrintedCell]:
    shared: dict[Extent, list[PrintedCell]] = defaultdict(list)
    for cell in group:
        shared[walls[cell]].append(cell)
    placed = []
    for (left, right), cells in shared.items():
        covered = [
            at for at, column in enumerate(columns) if min(right, column[1]) - max(left, column[0]) >= _TOUCH
        ] or [0]
        parts = glued(cells)
        for cell in parts:
            cell.column, cell.last_column = covered[0], covered[-1]
            if len(parts) > 1 and len(covered) > 1:  # rules that are drawn in some rows only
                cell.column = cell.last_column = min(
                    covered, key=lambda at: abs(sum(columns[at]) / 2 - cell.middle)
                )
        placed += parts
    return placed


def _bands(lines: list[Line], lattice: Lattice) -> list[list[Line]]:
    """The lines between each two rules. A cell that spans rows goes to the first of them."""
    levels = [rule.top for rule in lattice.across]
    bands: dict[int, list[list[PrintedCell]]] = defaultdict(list)
    for line in lines:
        parts: dict[int, list[PrintedCell]] = defaultdict(list)
        for cell in line.cells:
            at = bisect_left(levels, (cell.top + cell.bottom) / 2) - 1
            while at >= 0 and not _roofs(lattice.across[at], cell):
                at -= 1
            parts[round(levels[at] if at >= 0 else lattice.box.top)].append(cell)
        for level, cells in parts.items():
            bands[level].append(cells)
    return [[Line.of(cells) for cells in bands[level]] for level in sorted(bands)]


def _roofs(rule: Rect, cell: PrintedCell) -> bool:
    return rule.left < cell.middle < rule.right


def _is_page_layout(bands: list[list[Line]], column_count: int) -> bool:
    filled = [len({cell.column for line in band for cell in line.cells}) for band in bands]
    if (
        sum(count > 1 for count in filled) < min(2, len(bands) - 1)
        or sum(filled) < 0.25 * len(bands) * column_count
    ):
        return True
    tallest = max(bands, key=len)
    prose = sum(cell.is_prose for line in tallest for cell in line.cells)
    return (
        len(tallest) > 20
        and prose > 0.6 * len(tallest)
        and len(bands) < 5
        and sum(map(has_amounts, tallest)) < len(tallest) / 2
    )


def _has_unruled_columns(lines: list[Line]) -> bool:
    """Rules may part groups of columns only, or a currency sign from its figure."""
    crowded = sum(
        any(
            (one.column == other.column and is_figure(other.text)) or one.text in CURRENCY
            for one, other in pairwise(line.cells)
        )
        for line in lines
    )
    return crowded > max(1, 0.3 * len(lines))


def _count_header_bands(bands: list[list[Line]]) -> int:
    if len(bands[0]) > 8 or any(has_amounts(line) for line in bands[0][:1]):
        return 0
    merged = [
        Line.of(sorted((cell for line in band for cell in line.cells), key=attrgetter("left")))
        for band in bands
    ]
    count = 1
    # Under a header that spans columns come the headers of those columns.
    while count < min(4, len(bands) - 1) and any(
        cell.column < cell.last_column for cell in merged[count - 1].cells
    ):
        below = merged[count]
        if below.cells[0].column == 0 and has_amounts(below) and not below.style & BOLD:
            break
        count += 1
    if count > 1 and len(merged[count - 1].cells) > 1:
        return count
    names_amounts = count_header_lines(merged) or count_header_lines(
        [line for band in bands for line in band]
    )
    return int(bool(names_amounts) and len(merged[0].cells) > 1)


def _rows(band: list[Line], columns: list[Extent], band_count: int) -> list[PrintedRow]:
    """The rows between two rules: usually one."""
    cells = [cell for line in band for cell in line.cells]
    if len(band) > 1:
        amounts = Counter(cell.column for cell in cells if is_amount(cell.text))
        labels = sum(line.cells[0].column == 0 for line in band)
        stacked = [count for count in amounts.values() if count > 1]
        if (stacked and (labels > 1 or max(stacked) > 2) and 2 * len(stacked) >= len(amounts)) or (
            band_count <= 3 and labels > 3
        ):
            return join_lines(band, columns, [])
    return [cells]

"""The cells of a ruled table that reach over several rows or columns."""

from collections.abc import Iterator, Sequence

from pincite.models.pages import MergedCell
from pincite.models.printed import Rect
from pincite.reading.layout.pieces import PrintedCell
from pincite.reading.layout.tables import PrintedRow


def merged_cells(rows: Sequence[PrintedRow], first: int, across: Sequence[Rect]) -> Iterator[MergedCell]:
    """`rows` are the table's from number `first` on; `across` its level rules, from the top."""
    for at, row in enumerate(rows):
        for cell in {cell.column: cell for cell in row}.values():
            last = at
            while last + 1 < len(rows) and _reaches(cell, rows[last], rows[last + 1], across):
                last += 1
            if last > at or cell.last_column > cell.column:
                yield MergedCell(
                    row=first + at, column=cell.column, last_row=first + last, last_column=cell.last_column
                )


def _reaches(cell: PrintedCell, above: PrintedRow, below: PrintedRow, across: Sequence[Rect]) -> bool:
    """Whether the rule between two rows leaves a gap under the cell, with nothing written there."""
    if any(other.column <= cell.column <= other.last_column for other in below):
        return False
    top, bottom = (min((each.top + each.bottom) / 2 for each in row) for row in (above, below))
    between = [rule for rule in across if top < rule.top < bottom]
    return bool(between) and not any(rule.left < cell.middle < rule.right for rule in between)

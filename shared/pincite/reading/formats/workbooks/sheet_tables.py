"""Finding the tables, titles and notes among a worksheet's cells."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from pincite.errors import DocumentError
from pincite.reading.formats.blocks import Block
from pincite.reading.formats.cells import (
    FileRow,
    form_starts,
    has_figures,
    may_be_header,
    split_at_columns,
)
from pincite.reading.formats.grids import make_grid
from pincite.reading.formats.workbooks.sheet_breaks import ROWS_COMPARED, OpenTable, is_title
from pincite.text.cell_values import is_amount

_LONGEST_ITEM = 60
_LONGEST_TITLE = 200
_MOST_TITLES = 3


def check_cells(name: str, count: int, most: int) -> None:
    if count > most:
        raise DocumentError(f"{name} has more cells than the limit of {most:,}: split it.")


def sheet_blocks(rows: Sequence[FileRow], *, is_export: bool = False) -> Iterator[Block]:
    """An export, such as a CSV file, has no tables side by side, and no bold to mark its header."""
    if _is_a_list(rows):
        yield Block("TABLE", grid=make_grid(rows, int(not has_figures(rows[0]))))
        return
    for lone, table in _tables_from_top(rows, is_export):
        titles = len(list(takewhile(_may_be_title, lone[: -_MOST_TITLES - 1 : -1]))) if table else 0
        for at, (cell,) in enumerate(lone):
            yield Block(
                "CAPTION" if at >= len(lone) - titles else "TEXT", cell.text, cell=(cell.row, cell.column)
            )
        sides = [] if is_export else _sides(table)
        if len(sides) > 1:
            yield from (block for side in sides for block in sheet_blocks(side))
        elif table:
            yield Block("TABLE", grid=make_grid(table, expects_header=is_export))


def _may_be_title(row: FileRow) -> bool:
    text = row[0].text
    return len(text) <= _LONGEST_TITLE and not text.endswith(".") and not is_amount(text)


def _is_a_list(rows: Sequence[FileRow]) -> bool:
    """Whether the rows are one column of names or figures, and not of sentences."""
    is_one_column = len(rows) > 2 and all(
        len(row) == 1 and row[0].column == rows[0][0].column for row in rows
    )
    return is_one_column and all(
        len(cell.text) <= _LONGEST_ITEM and cell.text[-1] not in ".:!?" for (cell,) in rows
    )


def _tables_from_top(
    rows: Sequence[FileRow], is_export: bool
) -> Iterator[tuple[list[FileRow], list[FileRow]]]:
    """Each table, as the one-cell rows above it and its own rows."""
    above: list[FileRow] = []
    lone: list[FileRow] = []
    table = OpenTable(is_export=is_export)
    for at, row in enumerate(rows):
        below = (
            _rows_before_gap(rows, at + 1)
            if len(table.rows) < 2 or row[0].row > table.rows[-1][0].row + 1
            else []
        )
        if not table.rows and len(row) > 1 and len(below) > 1 and is_title(row, below[0], below[1:]):
            row = [row[0]._replace(text=", ".join(cell.text for cell in row))]
        if len(row) == 1:
            lone.append(row)
            continue
        if table.rows and table.ends_before(row, lone, below):
            lone = table.take_last(lone)
            yield above, table.rows
            table = OpenTable(is_export=is_export)
        if not table.rows:
            # A name over some of the columns belongs to the header.
            is_header = (
                bool(lone) and lone[-1][0].row + 1 == row[0].row and _spans_some_columns(lone[-1], row)
            )
            above, lone = (lone[:-1], lone[-1:]) if is_header else (lone, [])
        for each in (*lone, row):
            table.add(each)
        lone = []
    if table.rows:
        lone = table.take_last(lone)
        yield above, table.rows
    yield lone, []


def _rows_before_gap(rows: Sequence[FileRow], first: int) -> list[FileRow]:
    """A few rows from `first` on, stopping at an empty row."""
    some = enumerate(rows[first : first + ROWS_COMPARED])
    return [row for _, row in takewhile(lambda each: each[1][0].row == rows[first][0].row + each[0], some)]


def _spans_some_columns(lone: FileRow, row: FileRow) -> bool:
    return lone[0].column > row[0].column and lone[0].columns > 1


def _sides(rows: Sequence[FileRow]) -> list[list[FileRow]]:
    """Splits tables that stand side by side. An empty column may also be mere spacing within one table."""
    starts, reach = list[int](), -1
    for first, last in sorted(
        {(cell.column, cell.last_column) for row in rows if len(row) > 1 for cell in row}
    ):
        if not starts or (first > reach + 1 and _is_separate_table(rows, starts[-1], first)):
            starts.append(first)
        reach = max(reach, last)
    return split_at_columns(rows, starts if len(starts) > 1 else form_starts(rows) or starts[:1] or [0])


def _is_separate_table(rows: Sequence[FileRow], left_start: int, right_start: int) -> bool:
    """Whether the cells on the right have their own labels or their own header."""
    right = [
        (at, cells) for at, row in enumerate(rows) if (cells := [c for c in row if c.column >= right_start])
    ]
    left_width = len({c.column for row in rows for c in row if left_start <= c.column < right_start})
    (top, opening), body = right[0], [cells for _, cells in right[1 : 1 + ROWS_COMPARED]]
    if not any(len(cells) > 1 for cells in body):
        return False
    beside = [cell for cell in rows[top] if cell.column < right_start]
    labels = [c[0].text for c in body if c[0].column == right_start]
    has_labels = 2 * sum(any(map(str.isalpha, each)) and not is_amount(each) for each in labels) > len(body)
    if left_width < 2:  # such as an address beside a form
        return has_labels and opening[0].column != right_start
    is_in_step = len(right) == len(rows) and all(row[0].column < right_start for row in rows)
    if is_in_step and not any(map(has_figures, body)):  # these are more columns about the same things
        return False
    return has_labels or (may_be_header(opening) and has_figures(beside))

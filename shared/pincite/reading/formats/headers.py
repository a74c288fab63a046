"""Which of a table's first rows are its header, and what they call each column."""

import re
from collections.abc import Sequence

from pincite.models.pages import MergedCell
from pincite.reading.formats.cells import (
    FileCell,
    FileRow,
    form_starts,
    is_bold,
    lacks_value,
    may_be_header,
)
from pincite.text.cell_values import is_amount, is_nothing, is_unit, read_dates, read_number

_DIGITS = re.compile(r"\(?-?\d[\d,]*\)?")
_UNIT_LABELS = ("unit", "units")
_MOST_HEADER_ROWS = 4
_ROWS_COMPARED = 5


def count_header_rows(
    rows: Sequence[FileRow], marked: int, columns: Sequence[int], expects_header: bool
) -> int:
    if len(rows) < 2 or not (marked or _opens_with_header(rows, columns, expects_header)):
        return 0
    count = max(marked, 1)
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and _header_goes_on(rows, count, columns[0]):
        count += 1
    return count


def _opens_with_header(rows: Sequence[FileRow], columns: Sequence[int], expects_header: bool) -> bool:
    first, below = rows[0], rows[1 : 1 + _ROWS_COMPARED]
    if len(first) == 1 and first[0].column == columns[0]:
        # The first row may be a title across the table, with the column names under it.
        return len(rows) > 2 and len(rows[1]) > 1 and _opens_with_header(rows[1:], columns, expects_header)
    if first[0].column != columns[0] or (is_bold(first) and not all(map(is_bold, below))):
        return True
    if any(cell.text.endswith(":") for cell in first) or form_starts(rows):
        return False
    if len(first) > 2 and all(_differs_from_column(cell, below) for cell in first[1:]):
        return True
    if may_be_header(first) and (expects_header or len(columns) > 2):
        return True
    # Two columns may be labels and values. They have a header only if a word heads a column of one type.
    return any(
        not is_amount(cell.text) and any(map(str.isalnum, cell.text)) and _stands_over_values(cell, below)
        for cell in first[1:]
    )


def _stands_over_values(cell: FileCell, below: Sequence[FileRow]) -> bool:
    under = [c.text for row in below for c in row if c.column == cell.column and not lacks_value(c.text)]
    if under and all(map(is_amount, under)):
        return True
    types = (read_number, read_dates, lambda text: text.lower() in ("true", "false"))
    return len(under) > 1 and any(all(map(is_of, under)) and not is_of(cell.text) for is_of in types)


def _differs_from_column(cell: FileCell, below: Sequence[FileRow]) -> bool:
    """A header such as "500 ml" over prices is a figure too, but it is written in another pattern."""
    shapes = {_DIGITS.sub("0", each.text) for row in below for each in row if each.column == cell.column}
    return len(below) > 1 and bool(shapes) and _DIGITS.sub("0", cell.text) not in shapes


def _header_goes_on(rows: Sequence[FileRow], at: int, first_column: int) -> bool:
    above, row = rows[at - 1], rows[at]
    names = [cell for cell in row if cell.column != first_column]
    if not names:
        return False
    is_unlabelled = (
        row[0].column != first_column or is_nothing(row[0].text) or row[0].text.lower() in _UNIT_LABELS
    )
    if (
        is_unlabelled
        and all(is_unit(cell.text) or is_nothing(cell.text) for cell in names)
        and any(is_unit(cell.text) for cell in names)
    ):
        return True
    divided = (c for c in above if sum(c.column <= each.column <= c.last_column for each in row) > 1)
    if any(divided) and (row[0].column != first_column or is_bold(row)):
        return True
    if not may_be_header(row):
        return False
    figures = {c.column for each in rows[at + 1 : at + 1 + _ROWS_COMPARED] for c in each if is_amount(c.text)}
    data_follows = figures.issuperset(cell.column for cell in names)
    return 2 * sum(cell.column != first_column for cell in above) <= len(names) or (
        data_follows and (row[0].column != first_column or is_bold(row))
    )


def column_names(rows: Sequence[list[str]], merged: Sequence[MergedCell]) -> list[str]:
    """Each column's whole name: "First half, Sales"."""
    filled = []
    for at, row in enumerate(rows):
        wide = [each for each in merged if each.row == at and each.last_column > each.column]
        names = list(row) if wide or at == len(rows) - 1 else _spread(row, rows[at + 1])
        for each in wide:
            # a title across the whole table is not repeated for each column
            if each.column or sum(map(bool, row)) > 1:
                names[each.column : each.last_column + 1] = [row[each.column]] * (
                    each.last_column - each.column + 1
                )
        filled.append(names)
    return [
        ", ".join(
            dict.fromkeys(
                name.rstrip(",") for name in column if name and not (len(rows) > 1 and is_nothing(name))
            )
        )
        for column in zip(*filled, strict=True)
    ]


def _spread(row: list[str], below: list[str]) -> list[str]:
    """Copies a name that heads several columns, but is typed once at their left or right end, to each."""
    names, named = row[1:], [at for at, name in enumerate(row[1:]) if name]
    if not named or 2 * len(named) > sum(map(bool, below[1:])):
        return list(row)
    order = reversed(range(len(names))) if names[-1] and not names[0] else range(len(names))
    name = ""
    for at in order:
        name = names[at] = names[at] or name
    return [row[0], *names]

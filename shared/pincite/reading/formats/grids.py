"""From any format's cells to the rows, columns and header that a PDF's table has."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pincite.models.pages import MergedCell
from pincite.reading.formats.cells import (
    FileRow,
    has_figures,
)
from pincite.reading.formats.headers import column_names, count_header_rows


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    headers: list[str]
    header_rows: int
    merged: list[MergedCell]
    row_numbers: list[int]
    column_numbers: list[int]
    groups: list[int]
    bold_rows: list[int]
    """The rows with a bold label. Empty if most rows have one."""
    values: list[list[str | datetime | None]]
    """A workbook's exact values. Empty if no cell has one."""


def make_grid(rows: Sequence[FileRow], marked_header_rows: int = 0, *, expects_header: bool = False) -> Grid:
    """Rows and columns in which no text begins are dropped."""
    row_numbers = [row[0].row for row in rows]
    column_numbers = sorted({cell.column for row in rows for cell in row})
    places = {number: at for at, number in enumerate(column_numbers)}
    texts, merged = [[""] * len(places) for _ in rows], []
    has_values = any(cell.value for row in rows for cell in row)
    values: list[list[str | datetime | None]] = [[None] * len(places) for _ in rows] if has_values else []
    for at, row in enumerate(rows):
        for cell in row:
            column = places[cell.column]
            texts[at][column] = cell.text
            if cell.value:
                values[at][column] = cell.value
            if cell.rows > 1 or cell.columns > 1:
                last_row = bisect_right(row_numbers, cell.row + cell.rows - 1) - 1
                last_column = bisect_right(column_numbers, cell.last_column) - 1
                if (last_row, last_column) != (at, column):
                    merged.append(
                        MergedCell(row=at, column=column, last_row=last_row, last_column=last_column)
                    )
    count = count_header_rows(rows, min(marked_header_rows, len(rows) - 1), column_numbers, expects_header)
    bold = [at for at, row in enumerate(rows) if row[0].is_bold]
    headers = column_names(texts[:count], [each for each in merged if each.row < count]) or [""] * len(places)
    return Grid(
        texts,
        headers,
        count,
        [m for m in merged if m.row >= count],
        row_numbers,
        column_numbers,
        _groups(rows, count),
        bold if 2 * len(bold) <= len(rows) + count else [],
        values,
    )


def _groups(rows: Sequence[FileRow], first: int) -> list[int]:
    """The bold rows that sum the rows below them, as in a pivot table."""
    bold = [at for at in range(first, len(rows)) if rows[at][0].is_bold and has_figures(rows[at][1:])]
    return bold if bold[:1] == [first] and 1 < len(bold) <= (len(rows) - first + 1) // 2 else []

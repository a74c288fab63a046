"""A table's cells as a format gives them, and what a row of them looks like."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pincite.text.cell_values import is_amount, is_error, is_nothing

_NO_VALUE = re.compile(r"\?+|tb[acd]", re.IGNORECASE)


class FileCell(NamedTuple):
    """A cell that holds text. Row and column numbers may have gaps."""

    row: int
    column: int
    text: str
    is_bold: bool = False
    rows: int = 1
    columns: int = 1
    value: str | datetime | None = None
    """A workbook's exact digits or date, which the text may show rounded."""

    @property
    def last_column(self) -> int:
        return self.column + self.columns - 1


FileRow = list[FileCell]
"""Cells from left to right. A row is never empty."""


def form_starts(rows: Sequence[FileRow]) -> list[int]:
    """If the rows are a form, the columns of its labels. A label is bold or ends in a colon."""
    labels = {cell.column for row in rows for cell in row if len(row) > 1 and _is_label(cell)}
    pairs = [cell for row in rows if len(row) > 1 for cell in row]
    is_form = all(_is_label(cell) == (cell.column in labels) for cell in pairs)
    columns = sorted({cell.column for cell in pairs})
    return columns[::2] if is_form and len(columns) % 2 == 0 and labels == set(columns[::2]) else []


def split_at_columns(rows: Sequence[FileRow], starts: Sequence[int]) -> list[list[FileRow]]:
    """Splits the rows into tables that stand side by side, one from each column in `starts`."""
    sides: list[dict[int, FileRow]] = [{} for _ in starts]
    for cell in (cell for row in rows for cell in row):
        sides[max(bisect_right(starts, cell.column) - 1, 0)].setdefault(cell.row, []).append(cell)
    return [list(side.values()) for side in sides]


def _is_label(cell: FileCell) -> bool:
    return cell.is_bold or cell.text.endswith(":")


def has_figures(row: FileRow) -> bool:
    return any(is_amount(cell.text) for cell in row)


def is_bold(row: FileRow) -> bool:
    return all(cell.is_bold for cell in row)


def may_be_header(row: FileRow) -> bool:
    """Whether the row has only words: no figures, and no dashes that stand for missing ones."""
    return not has_figures(row) and not any(lacks_value(cell.text) for cell in row[1:])


def lacks_value(text: str) -> bool:
    return is_nothing(text) or is_error(text) or bool(_NO_VALUE.fullmatch(text))

"""The cells of a spreadsheet that a span of its text covers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pincite.models.pages import StoredPage

_PLAIN_NAME = re.compile(r"(?![A-Za-z]{1,3}\d+$)[^\W\d][\w.]*")


class CellRange(NamedTuple):
    first_row: int
    last_row: int
    first_column: int
    last_column: int

    def __str__(self) -> str:
        first = f"{column_letters(self.first_column)}{self.first_row}"
        last = f"{column_letters(self.last_column)}{self.last_row}"
        return first if first == last else f"{first}:{last}"


def column_letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def sheet_reference(sheet: str, cells: str | None) -> str:
    """Writes the range as a formula does, so that it can be pasted into Excel's name box."""
    name = sheet if _PLAIN_NAME.fullmatch(sheet) else "'" + sheet.replace("'", "''") + "'"
    return f"{name}!{cells}" if cells else f"sheet {name}"


def cells_of(start: int, end: int, pages: Sequence[StoredPage]) -> CellRange | None:
    """The smallest range that holds every filled cell that the span touches."""
    if not (touched := [cell for page in pages for cell in _touched(start, end, page)]):
        return None
    rows, columns = zip(*touched, strict=True)
    return CellRange(min(rows), max(rows), min(columns), max(columns))


def _touched(start: int, end: int, page: StoredPage) -> Iterator[tuple[int, int]]:
    text, offset = page.text, page.start_position
    for region in page.regions:
        if region.rows and region.start_position < end and start < region.end_position:
            top = region.start_position - offset
            first, stop = max(start - offset, top), min(end, region.end_position) - offset
            row = text.count("\n", top, first)
            column = text.count("\t", max(text.rfind("\n", top, first), top), first)
            for line in text[first:stop].split("\n"):
                cells = enumerate(line.split("\t"), start=column)
                yield from ((region.rows[row], region.columns[at]) for at, cell in cells if cell)
                row, column = row + 1, 0

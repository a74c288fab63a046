"""Writing an .xls, .xlsb or .ods file's cells out, so that it is cited like an .xlsx file."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime

from pincite.locations.cells import column_letters
from pincite.models.pages import DocumentText
from pincite.reading.characters import clean_typed
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import Block, notes
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.left_out import Unread
from pincite.reading.formats.office.number_formats import own_value, shown_number, shown_text
from pincite.reading.formats.workbooks.sheet_tables import check_cells, sheet_blocks
from pincite.reading.formats.workbooks.sheet_warnings import about_hidden_sheets, about_sheet
from pincite.reading.formats.workbooks.styles import Style
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.symbol_fonts import in_font
from pincite.settings.limits import Limits

Shown = tuple[str, str | datetime | None]
"""A cell's text, and its exact value."""
EXCEL_ERRORS = {
    0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"
}  # fmt: skip


def as_shown(value: str | bool | float, code: str, counts_from_1904: bool) -> Shown:
    if isinstance(value, str):
        return shown_text(value, code), None
    if isinstance(value, bool):
        return str(value).upper(), None
    text = shown_number(value, code, counts_from_1904=counts_from_1904)
    # Plain digits need no separate value, and with leading zeros they are a code.
    is_plain = text.isdecimal() and int(text) == value
    return text, None if is_plain else own_value(value, code, counts_from_1904=counts_from_1904)


def cell_comment(row: int, column: int, author: str | None, text: str) -> Iterator[Block]:
    return notes(f"{comment_prefix(author)} on {column_letters(column)}{row}", text, "comment", (row, column))


@dataclass
class FilledSheet:
    """Rows and columns count from 1. Set the hidden ones before adding cells."""

    book: "FilledBook"
    title: str
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    rows_left_out: set[int] = field(default_factory=set)
    """The rows in which some hidden text was left out."""
    struck_rows: set[int] = field(default_factory=set)
    asides: list[Block] = field(default_factory=list)
    _rows: dict[int, dict[int, FileCell]] = field(default_factory=dict)
    _columns_left_out: set[int] = field(default_factory=set)

    def add(self, row: int, column: int, shown: Shown, style: Style) -> None:
        if not (text := clean_typed(in_font(shown[0], style.font))):
            return
        self.book.count_cell()
        if row in self.hidden_rows:
            self.rows_left_out.add(row)
        elif column in self.hidden_columns:
            self._columns_left_out.add(column)
        elif style.is_struck:
            self.struck_rows.add(row)
        else:
            self._rows.setdefault(row, {})[column] = FileCell(
                row, column, text, style.is_bold, value=shown[1]
            )

    def merge(self, row: int, column: int, down: int, across: int) -> None:
        if cell := self._rows.get(row, {}).get(column):
            self._rows[row][column] = cell._replace(rows=down, columns=across)

    def comment(self, row: int, column: int, author: str, text: str) -> None:
        if row not in self.hidden_rows and column not in self.hidden_columns:
            self.asides += cell_comment(row, column, author.strip(), text.removeprefix(f"{author}:"))

    def division(self) -> Division:
        rows = [[row[column] for column in sorted(row)] for _, row in sorted(self._rows.items())]
        return Division([*sheet_blocks(rows), *self.asides], sheet=self.title, has_cells=True)

    def warnings(self) -> list[str]:
        return about_sheet(self.title, self.rows_left_out, self.struck_rows, self._columns_left_out)


@dataclass
class FilledBook:
    name: str
    limits: Limits
    hidden_sheets: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unread: Unread = field(default_factory=Unread)
    _cells: int = 0

    def if_sheet_fails(self, title: str) -> AbstractContextManager[None]:
        self.unread.place = f'on sheet "{title}"'
        return self.unread.if_it_fails("some or all of the cells")

    def count_cell(self) -> None:
        self._cells += 1
        check_cells(self.name, self._cells, self.limits.max_cells)

    def write(self, sheets: Iterable[FilledSheet]) -> DocumentText:
        """Holds only one worksheet in memory at a time."""
        writer = DocumentWriter(self.name, self.limits.max_document_characters)
        for sheet in sheets:
            writer.write(sheet.division())
            self.warnings += sheet.warnings()
        return writer.finish(
            "xlsx", "", about_hidden_sheets(self.hidden_sheets) + self.warnings + self.unread.warnings()
        )

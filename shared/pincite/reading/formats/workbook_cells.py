"""The cells of one worksheet, as they are shown."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from operator import attrgetter
from typing import Any

from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.datetime import MAC_EPOCH, to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Words
from pincite.reading.formats.cells import (
    FileCell,
    FileRow,
)
from pincite.reading.formats.number_formats import own_value, shown_number, shown_text
from pincite.reading.formats.workbook_styles import DATE, Style
from pincite.text.cell_values import NOT_CALCULATED

_ON = ("1", "true")


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's public ways in either hold every cell or lose the merged and hidden ones."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        is_empty = not cell["value"] and element.get("t") not in ("str", "b")
        cell["is_empty_formula"] = is_empty and element.find(FORMULA_TAG) is not None
        return cell


@dataclass
class SheetCells:
    worksheet: Any
    styles: list[Style]
    is_uncalculated: bool
    """The program that wrote it left the formulas to Excel, and may have put 0 for their results."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    """Like the rows, only those that hold something."""
    struck_rows: set[int] = field(default_factory=set)
    rows_without_results: set[int] = field(default_factory=set)
    _merged: list[Any] = field(default_factory=list)

    def rows(self) -> Iterator[FileRow]:
        counts_from_1904 = self.worksheet.parent.epoch == MAC_EPOCH
        with self.worksheet._get_source() as source:
            parser = _Parser(source, self.worksheet._shared_strings, data_only=True, rich_text=True)
            hidden: set[int] | None = None
            for number, cells in parser.parse():
                hidden = _hidden_columns(parser) if hidden is None else hidden
                row = [cell for each in cells if (cell := self._cell(number, each, counts_from_1904))]
                self.hidden_columns |= hidden.intersection(cell.column for cell in row)
                if parser.row_dimensions.pop(str(number), {}).get("hidden") in _ON:
                    self.hidden_rows |= {cell.row for cell in row}
                elif row := [cell for cell in row if cell.column not in hidden]:
                    yield row
            self._merged = list(parser.merged_cells.mergeCell) if parser.merged_cells else []

    def merge(self, rows: list[FileRow]) -> None:
        """A sheet lists its merged cells after all its rows."""
        by_number = {row[0].row: row for row in rows}
        for area in self._merged:
            row = by_number.get(area.min_row, [])
            at = bisect_left(row, area.min_col, key=attrgetter("column"))
            if at < len(row) and row[at].column == area.min_col:
                row[at] = row[at]._replace(rows=area.size["rows"], columns=area.size["columns"])

    def _cell(self, row: int, parsed: dict[str, Any], counts_from_1904: bool) -> FileCell | None:
        value, style_id = parsed["value"], parsed["style_id"] or 0
        if parsed["is_empty_formula"] and (value is None or self.is_uncalculated):
            self.rows_without_results.add(row)
            return FileCell(row, parsed["column"], NOT_CALCULATED)
        if value is None:
            return None
        style = self.styles[style_id] if style_id < len(self.styles) else Style()
        own = None
        if isinstance(value, CellRichText):
            text = self._rich_text(row, value, style)
        elif style.is_struck:
            self.struck_rows.add(row)
            return None
        elif isinstance(value, bool):
            text = str(value).upper()
        elif isinstance(value, date | time | timedelta):
            code = DATE if style.code == "General" else style.code
            text, own = shown_number(to_excel(value), code), own_value(to_excel(value), code)
        elif isinstance(value, str):
            text = shown_text(unescape(value), style.code)
        else:
            text = shown_number(value, style.code, counts_from_1904=counts_from_1904)
            # Digits alone say it all, and with noughts in front they are a code.
            is_plain = text.isdecimal() and isinstance(value, int) and int(text) == value
            own = None if is_plain else own_value(value, style.code, counts_from_1904=counts_from_1904)
        text = clean_typed(text)
        return FileCell(row, parsed["column"], text, style.is_bold, value=own) if text else None

    def _rich_text(self, row: int, runs: CellRichText, style: Style) -> str:
        words = Words()
        for run in runs:
            font = getattr(run, "font", None)
            if font.strike if font else style.is_struck:
                self.struck_rows.add(row)
            else:
                words.add(unescape(str(run)), is_raised=getattr(font, "vertAlign", "") == "superscript")
        return words.text


def _hidden_columns(parser: Any) -> set[int]:
    return {
        column
        for each in parser.column_dimensions.values()
        if each.get("hidden") in _ON
        for column in range(int(each["min"]), int(each["max"]) + 1)
    }

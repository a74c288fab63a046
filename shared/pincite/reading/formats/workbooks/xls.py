"""Excel's .xls files."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd

from pincite.models.pages import DocumentText
from pincite.reading.formats.blocks import Words
from pincite.reading.formats.office.archives import encrypted
from pincite.reading.formats.workbooks.filled_sheets import (
    EXCEL_ERRORS,
    FilledBook,
    FilledSheet,
    as_shown,
)
from pincite.reading.formats.workbooks.styles import EXCEL_FORMATS, Style
from pincite.reading.symbol_fonts import in_font
from pincite.settings.limits import Limits

_BOLD_WEIGHT, _SUPERSCRIPT = 700, 1
_FIXED_FORMATS_SINCE = 50
"""Excel 5. An older file declares all its number formats, with its own numbering."""
_SHORT_DATES = (14, 22)
_DRAWN = re.compile(rb"\x5d\x00..\x15\x00\x12\x00[\x05\x06\x08]\x00", re.DOTALL)
"""The record of a chart, a text box or a picture, which xlrd ignores."""
_NOT_READ = "Its text boxes, charts or pictures were not read: save it as .xlsx, and add that."


def read_old_workbook(data: bytes, name: str, limits: Limits) -> DocumentText:
    try:
        source = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # some exporters use a sector twice, and Excel opens such files
            logfile=StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise encrypted(name) from error
        raise
    book = FilledBook(name, limits, warnings=[_NOT_READ] * bool(_DRAWN.search(data)))
    return book.write(_sheets(source, book))


def _sheets(source: Any, book: FilledBook) -> Iterator[FilledSheet]:
    styles = [_style(source, each) for each in source.xf_list]
    for at, title in enumerate(source.sheet_names()):
        with book.if_sheet_fails(title):
            cells = source.sheet_by_index(at)
            if cells.visibility:
                book.hidden_sheets.append(title)
            else:
                yield _filled(cells, FilledSheet(book, title), styles)
            source.unload_sheet(at)


def _style(source: Any, record: Any) -> Style:
    key, font = record.format_key, source.font_list[min(record.font_index, len(source.font_list) - 1)]
    # xlrd fills in the formats that a file does not declare, with America's dates and dollars.
    declared = getattr(source.format_map.get(key), "format_str", None)
    is_own = (
        declared != xlrd.formatting.std_format_strings.get(key) or source.biff_version < _FIXED_FORMATS_SINCE
    )
    code = declared if declared and is_own and key not in _SHORT_DATES else EXCEL_FORMATS.get(key, "General")
    return Style(code, font.weight >= _BOLD_WEIGHT, bool(font.struck_out), font.name)


def _filled(cells: Any, sheet: FilledSheet, styles: list[Style]) -> FilledSheet:
    sheet.hidden_rows = {at + 1 for at, row in cells.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {at + 1 for at, column in cells.colinfo_map.items() if column.hidden}
    for row in range(cells.nrows):
        for column, (kind, value) in enumerate(zip(cells.row_types(row), cells.row_values(row), strict=True)):
            if value == "":
                continue
            at = cells.cell_xf_index(row, column)
            style = styles[at] if at < len(styles) else Style()
            if kind == xlrd.XL_CELL_BOOLEAN:
                value = bool(value)
            elif kind == xlrd.XL_CELL_ERROR:
                value = EXCEL_ERRORS.get(value, "#N/A")
            elif (row, column) in cells.rich_text_runlist_map:
                value, style = _rich_text(cells, row, column, sheet), style._replace(is_struck=False, font="")
            sheet.add(row + 1, column + 1, as_shown(value, style.code, bool(cells.book.datemode)), style)
    for top, bottom, left, right in cells.merged_cells:
        sheet.merge(top + 1, left + 1, bottom - top, right - left)
    for (row, column), note in sorted(cells.cell_note_map.items()):
        sheet.comment(row + 1, column + 1, note.author, note.text)
    return sheet


def _rich_text(cells: Any, row: int, column: int, sheet: FilledSheet) -> str:
    text, words = cells.cell_value(row, column), Words()
    own_font = cells.book.xf_list[cells.cell_xf_index(row, column)].font_index
    runs = [(0, own_font), *cells.rich_text_runlist_map[row, column], (len(text), own_font)]
    for (start, at), (end, _) in pairwise(runs):
        font = cells.book.font_list[at if at < len(cells.book.font_list) else own_font]
        if not font.struck_out:
            words.add(in_font(text[start:end], font.name), is_raised=font.escapement == _SUPERSCRIPT)
        elif text[start:end].strip():
            sheet.struck_rows.add(row + 1)
    return words.text

"""Excel's .xlsb files. pyxlsb2's own workbook gives no number formats, so we follow its stream of records."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from pyxlsb2 import records, recordtypes
from pyxlsb2.recordreader import RecordReader

from pincite.models.pages import DocumentText
from pincite.reading.formats.office.archives import open_archive
from pincite.reading.formats.office.package_parts import Package, PackagePart
from pincite.reading.formats.workbooks.filled_sheets import (
    EXCEL_ERRORS,
    FilledBook,
    FilledSheet,
    as_shown,
)
from pincite.reading.formats.workbooks.styles import EXCEL_FORMATS, Style
from pincite.reading.warnings import listed
from pincite.settings.limits import Limits

_WORKBOOK = "xl/workbook.bin"
_UNKNOWN_CELLS = (*range(13, 19), 62)
"""The records of short-form cells and inline rich text. Excel writes neither."""
_HIDDEN_ROW, _HIDDEN_COLUMN, _STRUCK, _BOLD_WEIGHT = 0x1000, 0x1, 0x8, 700
_FONT_NAME_AT = 25
_NOT_READ = (
    "Comments, text boxes, charts, pictures or objects in {} were not read: save it as .xlsx, and add that."
)


class _Fields:
    """Reads a record's first fields: `longs` 32-bit numbers, and then `shorts` 16-bit ones."""

    def __init__(self, longs: int, shorts: int = 0) -> None:
        self._counts = longs, shorts

    def read(self, reader: Any, *_: int) -> list[int]:
        longs, shorts = self._counts
        return [reader.read_int() for _ in range(longs)] + [reader.read_short() for _ in range(shorts)]


class _Font:
    def read(self, reader: Any, _: int, size: int) -> tuple[bool, bool, str]:
        """Whether it is bold and struck, and its name."""
        _height, flags, weight = (reader.read_short() for _ in range(3))
        name = bytes(reader.read(size - 6))[_FONT_NAME_AT - 6 :].decode("utf-16-le", "ignore")
        return weight >= _BOLD_WEIGHT, bool(flags & _STRUCK), name


class _Records(RecordReader):  # type: ignore[misc]
    """Adds what the library skips: merged cells, and the flags for hidden, bold and struck."""

    _records = RecordReader._records | {
        recordtypes.ROW_HDR: _Fields(2, 2),
        recordtypes.COL_INFO: _Fields(4, 1),
        recordtypes.FONT: _Font(),
        recordtypes.MERGE_CELL: _Fields(4),
        recordtypes.NAME: _Fields(0),  # we do not need names, and the library fails on some
    }


def read_binary_workbook(data: bytes, name: str, limits: Limits) -> DocumentText:
    book = FilledBook(name, limits)
    return book.write(_Workbook(open_archive(data, name, limits), book).sheets())


class _Workbook:
    def __init__(self, archive: ZipFile, book: FilledBook) -> None:
        self._main, self._book = Package(archive, book.unread).part(_WORKBOOK), book
        strings = (each for part in self._main.related("sharedStrings") for each in _Records(part.read()))
        self._strings = [record.t for kind, record in strings if kind == recordtypes.SST_ITEM]
        self._styles = [each for part in self._main.related("styles") for each in self._cell_styles(part)]
        self._counts_from_1904 = False

    def sheets(self) -> Iterator[FilledSheet]:
        unread = []
        for kind, record in _Records(self._main.read()):
            if kind == recordtypes.WB_PROP:
                self._counts_from_1904 = record.date1904
            elif kind == recordtypes.BUNDLE_SH and record.state != records.SheetState.VISIBLE:
                self._book.hidden_sheets.append(record.name)
            elif kind == recordtypes.BUNDLE_SH:
                with self._book.if_sheet_fails(record.name):
                    part = self._main[record.rId]
                    if part.related("comments", "drawing", "vmlDrawing", "oleObject"):
                        unread.append(f'"{record.name}"')
                    if part in self._main.related("worksheet"):
                        yield self._filled(part, FilledSheet(self._book, record.name))
        self._book.warnings += [_NOT_READ.format(listed(unread))] if unread else []

    def _cell_styles(self, part: PackagePart) -> Iterator[Style]:
        codes, fonts, is_of_cells = dict(EXCEL_FORMATS), dict[int, tuple[bool, bool, str]](), False
        for kind, record in _Records(part.read()):
            is_of_cells |= kind == recordtypes.BEGIN_CELL_XFS
            if kind == recordtypes.FMT:
                codes[record.fmtId] = record.fmtCode
            elif kind == recordtypes.FONT:
                fonts[len(fonts)] = record
            elif kind == recordtypes.XF and is_of_cells:
                yield Style(codes.get(record.numFmtId, "General"), *fonts.get(record.fontId, ()))

    def _filled(self, part: PackagePart, sheet: FilledSheet) -> FilledSheet:
        row = 0
        for kind, record in _Records(part.read()):
            if isinstance(record, records.CellRecord):
                self._add(
                    sheet, row, self._strings[record.v] if kind == recordtypes.CELL_ISST else record.v, record
                )
            elif kind == recordtypes.ROW_HDR:
                row = record[0] + 1
                sheet.hidden_rows.update([row] if record[-1] & _HIDDEN_ROW else [])
            elif kind == recordtypes.COL_INFO and record[-1] & _HIDDEN_COLUMN:
                sheet.hidden_columns.update(range(record[0] + 1, record[1] + 2))
            elif kind == recordtypes.MERGE_CELL:
                top, bottom, left, right = record
                sheet.merge(top + 1, left + 1, bottom - top + 1, right - left + 1)
            elif kind in _UNKNOWN_CELLS:
                self._book.unread.add(f"a cell in row {row}")
        return sheet

    def _add(self, sheet: FilledSheet, row: int, value: Any, record: Any) -> None:
        at = record.style & 0xFFFFFF  # the rest are flags
        style = self._styles[at] if at < len(self._styles) else Style()
        if isinstance(value, records.ErrorValue):
            value = EXCEL_ERRORS.get(value.value, "#N/A")
        if value is not None:
            sheet.add(row, record.c + 1, as_shown(value, style.code, self._counts_from_1904), style)

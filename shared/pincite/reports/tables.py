"""A document's tables as a workbook, with a sheet each, or as one CSV file. Each row ends with its place."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from typing import Any

from pincite.models.queries import ListedRow
from pincite.models.tables import Column, DataTable
from pincite.reports.spreadsheets import csv_bytes, write_text

Listed = Sequence[tuple[DataTable, Sequence[ListedRow]]]
_LONGEST_TITLE = 31
_SURE_DIGITS = 15
_FIRST_YEAR = 1900
_WIDTHS = range(10, 51)
_ROWS_MEASURED = 100


def tables_csv(tables: Listed) -> bytes:
    """If there are several tables, each is headed by its name and title, with an empty line between them."""

    def lines() -> Iterator[list[str]]:
        for at, (table, rows) in enumerate(tables):
            if at:
                yield []
            if len(tables) > 1:
                yield [": ".join(filter(None, (table.name, table.title)))]
            yield _header(table)
            for row in rows:
                yield [
                    *(value or text for value, text in zip(row.values, row.texts, strict=True)),
                    _place(row),
                ]

    return csv_bytes(lines())


def tables_xlsx(tables: Listed) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, bold = Workbook(write_only=True), Font(bold=True)

    def cell(text: str, value: object, is_bold: bool) -> Any:
        own = WriteOnlyCell(sheet, value)
        if value is None:
            write_text(own, text)
        elif isinstance(value, Decimal) and text == str(value) and (places := text.partition(".")[2]):
            own.number_format = f"0.{'0' * len(places)}"  # or version 1.10 would look like 1.1
        if is_bold:
            own.font = bold
        return own

    for table, rows in tables:
        sheet, header = book.create_sheet(table.name[-_LONGEST_TITLE:]), _header(table)
        sheet.freeze_panes = "A2"
        first = [header, *([*row.texts, _place(row)] for row in rows[:_ROWS_MEASURED])]
        for at, texts in enumerate(zip(*first, strict=True), start=1):
            width = min(max(_WIDTHS[0], *(len(text) + 2 for text in texts)), _WIDTHS[-1])
            sheet.column_dimensions[get_column_letter(at)].width = width
        sheet.append([cell(text, None, True) for text in header])
        for row in rows:
            values = [*map(_typed, row.values, table.columns), row.page_number]
            cells = zip([*row.texts, row.place], values, strict=True)
            sheet.append([cell(text, value, row.kind != "body") for text, value in cells])
    book.save(content := BytesIO())
    return content.getvalue()


WRITERS = {".xlsx": tables_xlsx, ".csv": tables_csv}


def _header(table: DataTable) -> list[str]:
    """Headers carry the unit and scale, since the values are written bare."""
    return [
        *(each.heading for each in table.columns),
        "Page" if table.pages and not table.attachment else "Place",
    ]


def _place(row: ListedRow) -> str:
    return str(row.page_number or row.place)


def _typed(value: str | None, column: Column) -> object:
    """None for what Excel cannot hold: a number of many digits, or an early date."""
    if value is None:
        return None
    if column.type == "number":
        return (
            number if len((number := Decimal(value)).normalize().as_tuple().digits) <= _SURE_DIGITS else None
        )
    if column.type == "date":
        day = (datetime if " " in value else date).fromisoformat(value)
        return day if day.year >= _FIRST_YEAR else None
    return value == "true"

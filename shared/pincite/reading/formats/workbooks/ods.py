"""OpenDocument spreadsheets, whose cells hold both their value and the text that they show."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import product

from odfdo import Cell

from pincite.locations.cells import column_letters
from pincite.models.pages import DocumentText
from pincite.reading.formats.blocks import Block
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.open_documents import (
    DRAW,
    FONT,
    OFFICE,
    TABLE,
    OdfFile,
    comment_of,
    is_struck,
    open_document,
    plain_text,
)
from pincite.reading.formats.office.open_pictures import frame_picture, is_picture, picture_path
from pincite.reading.formats.office.packages import Element, attribute, outermost, tag_of
from pincite.reading.formats.workbooks.filled_sheets import FilledBook, FilledSheet, Shown
from pincite.reading.formats.workbooks.styles import Style
from pincite.reading.symbol_fonts import is_symbol_font
from pincite.reading.warnings import about_unread
from pincite.settings.limits import Limits
from pincite.text.cell_values import NOT_CALCULATED

_MOST_ROWS, _MOST_COLUMNS = 1 << 24, 1 << 14
_REGIONAL_DATE = re.compile(r"(?<!\d)\d\d?[./-]\d\d?[./-]\d+")
_FIGURE, _NEGATIVE = re.compile("[1-9]"), re.compile(r"[-−–(<▲△▼]|[CD][Rr]\b")
_BOLD = ("bold", "600", "700", "800", "900")
_NO_RESULTS = 'Formulas in sheet "{}" have no saved result: open the file, and save it again.'


def read_open_workbook(data: bytes, name: str, limits: Limits) -> DocumentText:
    file, book = open_document(data, name, limits), FilledBook(name, limits)
    return book.write(_sheets(file, book))._replace(objects=file.objects)


def _sheets(file: OdfFile, book: FilledBook) -> Iterator[FilledSheet]:
    for table in file.content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        title = attribute(table, "name")
        if file.look("table", attribute(table, "style-name")).get("display") == "false":
            book.hidden_sheets.append(title)
            continue
        book.warnings += about_unread(
            f'Objects in sheet "{title}"', file.embedded(table, f'on sheet "{title}"')
        )
        reader = _SheetReader(file, FilledSheet(book, title))
        with book.if_sheet_fails(title):
            reader.read(table)
        book.warnings += [_NO_RESULTS.format(title)] * reader.lacks_results
        table.clear()
        yield reader.sheet


def _repeats(elements: Iterator[Element], count: str, most: int) -> Iterator[tuple[range, Element]]:
    """Equal neighbours are stored once, with a count. odfdo would expand a worksheet's million empty rows."""
    first = 1
    for element in elements:
        stop = min(first + int(element.get(f"{TABLE}number-{count}-repeated", 1)), most + 1)
        yield range(first, stop), element
        first = stop


def _is_hidden(row_or_column: Element) -> bool:
    return row_or_column.get(f"{TABLE}visibility") in ("collapse", "filter")


class _SheetReader:
    def __init__(self, file: OdfFile, sheet: FilledSheet) -> None:
        self.sheet, self.lacks_results = sheet, False
        self._file = file
        self._column_styles: dict[int, str] = {}

    def read(self, table: Element) -> None:
        for shapes in table.iterfind("{*}shapes"):
            self._read_shapes(shapes)
        for columns, column in _repeats(table.iter(f"{TABLE}table-column"), "columns", _MOST_COLUMNS):
            self.sheet.hidden_columns.update(columns if _is_hidden(column) else ())
            self._column_styles |= dict.fromkeys(columns, attribute(column, "default-cell-style-name"))
        for rows, row in _repeats(outermost(table, ("table-row",)), "rows", _MOST_ROWS):
            cells = [
                (columns, cell)
                for columns, cell in _repeats(iter(row), "columns", _MOST_COLUMNS)
                if tag_of(cell) == "table-cell" and (len(cell) or _is_filled(cell))
            ]
            self.sheet.hidden_rows.update(rows if cells and _is_hidden(row) else ())
            for columns, cell in cells:
                with self.sheet.book.unread.if_it_fails(f"cell {column_letters(columns.start)}{rows.start}"):
                    self._read_cell(rows, columns, cell)

    def _read_cell(self, rows: range, columns: range, cell: Element) -> None:
        left_out, style = (
            LeftOut(),
            cell.get(f"{TABLE}style-name") or self._column_styles.get(columns.start, ""),
        )
        font = self._file.look("table-cell", style).get(FONT, "")
        for child in cell.iterchildren("{*}p"):
            self._file.tidy(child, left_out, {FONT: font} if is_symbol_font(font) else None)
        self.sheet.struck_rows.update(rows[:1] if left_out.struck else ())
        self.sheet.rows_left_out.update(rows[:1] if left_out.hidden else ())
        shown = _shown(cell)
        self.lacks_results |= shown[0] == NOT_CALCULATED
        spans = [int(cell.get(f"{TABLE}number-{each}-spanned", 1)) for each in ("rows", "columns")]
        for row, column in product(rows, columns) if shown[0] else ():
            look = self._file.look(
                "table-cell", cell.get(f"{TABLE}style-name") or self._column_styles.get(column, "")
            )
            self.sheet.add(row, column, shown, Style("", look.get("font-weight") in _BOLD, is_struck(look)))
            if max(spans) > 1:
                self.sheet.merge(row, column, *spans)
        for annotation in cell.iterchildren(f"{OFFICE}annotation"):
            self.sheet.comment(rows.start, columns.start, *comment_of(annotation))
        if rows.start not in self.sheet.hidden_rows:
            self._read_shapes(cell)

    def _read_shapes(self, holder: Element) -> None:
        for shape in holder.iterchildren(f"{DRAW}*"):
            self._file.tidy(shape, LeftOut())
            if text := " ".join(filter(None, map(plain_text, shape.iter("{*}p")))):
                self.sheet.asides.append(Block("TEXT", text, detail="text box"))
            for frame in filter(is_picture, shape.iter(f"{DRAW}frame")):
                with self.sheet.book.unread.if_it_fails("a picture"):
                    self.sheet.asides += frame_picture(
                        self._file, frame, self._file.archive.read(picture_path(frame))
                    )


def _is_filled(cell: Element) -> bool:
    return bool(cell.get(f"{OFFICE}value-type") or cell.get(f"{TABLE}formula"))


def _shown(element: Element) -> Shown:
    paragraphs = element.findall("{*}p")
    text, kind = " ".join(filter(None, map(plain_text, paragraphs))), element.get(f"{OFFICE}value-type")
    if not kind and not paragraphs:
        return NOT_CALCULATED if _is_filled(element) else "", None
    if not kind or (kind == "string" and paragraphs) or text.startswith(("#", "Err:")):
        return text, None
    value = Cell(tag_or_elem=element).value
    if isinstance(value, date):
        # 03/05/24 is a different day in another country.
        text = _REGIONAL_DATE.sub(value.isoformat()[:10], text, count=1)
        return text or str(value), datetime.fromisoformat(value.isoformat()).replace(tzinfo=None)
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return text or str(value), None
    # TRUE, or plain digits, which need no separate value
    if text.isalpha() or (text.isdecimal() and int(text) == value):
        return text, None
    if value < 0 and _FIGURE.search(text) and not _NEGATIVE.search(text):  # only its colour shows the sign
        text = f"-{text}"
    is_share = "%" in text if text else kind == "percentage"
    digits = f"{Decimal(f'{float(value):.15g}').scaleb(2 * is_share):f}"
    return text or digits + "%" * is_share, digits

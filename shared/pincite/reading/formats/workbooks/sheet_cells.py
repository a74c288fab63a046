"""The cells of one worksheet, as they are shown."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from operator import attrgetter

from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from pincite.locations.cells import column_letters
from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Words
from pincite.reading.formats.cells import FileCell, FileRow
from pincite.reading.formats.left_out import Unread
from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import ON, Element, attribute, tag_of
from pincite.reading.formats.workbooks.filled_sheets import as_shown
from pincite.reading.formats.workbooks.strings import StringRun, Text, streamed, text_in
from pincite.reading.formats.workbooks.styles import DATE, Style
from pincite.reading.symbol_fonts import in_font
from pincite.text.cell_values import NOT_CALCULATED

_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]')
_LAST_COLUMN = 16_384
_BESIDE_ROWS = {
    "col": "a column's width",
    "mergeCell": "a merged cell",
    "hyperlink": "a link",
    "headerFooter": "the header and footer",
    "oleObject": "an object",
    "control": "a form control",
    "drawing": "the drawings",
    "legacyDrawing": "the comments and form controls",
}


@dataclass
class Book:
    """What a workbook's worksheets share."""

    counts_from_1904: bool
    is_uncalculated: bool
    """The program that wrote it left the formulas to Excel, and may have put 0 for their results."""
    styles: list[Style] = field(default_factory=list)
    strings: list[Text] = field(default_factory=list)


@dataclass
class SheetCells:
    book: Book
    unread: Unread
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    """Only the hidden rows and columns that hold something are recorded."""
    struck_rows: set[int] = field(default_factory=set)
    rows_without_results: set[int] = field(default_factory=set)
    heights: dict[int, float] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    """Heights and widths are in pixels, where the worksheet states them. A hidden one is 0."""
    margins: dict[str, str] = field(default_factory=dict)
    """The codes of each header and footer, by its tag."""
    control_ids: list[str] = field(default_factory=list)
    link_ids: dict[tuple[int, int], str] = field(default_factory=dict)
    addresses: dict[tuple[int, int], str] = field(default_factory=dict)
    """The targets of HYPERLINK formulas."""
    _rows: dict[int, FileRow] = field(default_factory=dict)
    _number: int = 0

    def rows(self, sheet: PackagePart) -> list[FileRow]:
        """If the worksheet's XML breaks off, the rows before the break are returned."""
        with sheet.open() as source, self.unread.if_it_fails("some or all of the rows"):
            for element in streamed(source, "row", *_BESIDE_ROWS):
                if (tag := tag_of(element)) not in _BESIDE_ROWS:
                    self._row(element)
                    continue
                with self.unread.if_it_fails(_BESIDE_ROWS[tag]):
                    self._note(element, tag, sheet)
        rows, self._rows = self._rows, {}
        return [rows[number] for number in sorted(rows)]

    def shows(self, row: int, column: int) -> bool:
        return self.heights.get(row) != 0 and self.widths.get(column) != 0

    def _note(self, element: Element, tag: str, sheet: PackagePart) -> None:
        if tag == "headerFooter":
            self.margins = {tag_of(each): each.text or "" for each in element}
        elif tag in ("drawing", "legacyDrawing"):
            if not sheet.related("drawing", "vmlDrawing"):
                self.unread.add(_BESIDE_ROWS[tag])
        elif tag == "control":
            self.control_ids.append(attribute(element, "id"))
        elif tag == "oleObject":
            self.unread.embedded(sheet.path_of(attribute(element, "id")))
        elif tag == "col" and element.get("min"):
            width = 0 if element.get("hidden") in ON else 7 * float(element.get("width", "9")) + 1
            last = min(int(element.get("max")), _LAST_COLUMN)
            self.widths |= dict.fromkeys(range(int(element.get("min")), last + 1), width)
        elif tag != "col":
            left, top, right, bottom = range_boundaries(element.get("ref"))
            row = self._rows.get(top, [])
            at = bisect_left(row, left, key=attrgetter("column"))
            if tag == "hyperlink":
                self.link_ids[top, left] = attribute(element, "id")
            elif at < len(row) and row[at].column == left:
                row[at] = row[at]._replace(rows=bottom - top + 1, columns=right - left + 1)

    def _row(self, element: Element) -> None:
        if element.text and element.text.strip():  # this `row` element belongs to an object's anchor
            return
        number = self._number = int(float(element.get("r") or self._number + 1))
        if element.get("hidden") in ON:
            self.heights[number] = 0
        elif height := element.get("ht"):
            self.heights[number] = float(height) * 4 / 3 or 1
        row, column = [], 0
        for each in element.iterchildren("{*}c"):
            letters = each.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            try:
                cell = self._cell(each, number, column) if len(each) else None
            except (ValueError, LookupError, ArithmeticError):
                self.unread.add(f"cell {column_letters(column)}{number}")
                continue
            if cell and self.shows(number, column):
                row.append(cell)
            elif cell:
                self.hidden_rows.update([number] * (self.heights.get(number) == 0))
                self.hidden_columns.update([column] * (self.widths.get(column) == 0))
        if row:
            self._rows[number] = sorted(self._rows.get(number, []) + row, key=attrgetter("column"))

    def _cell(self, element: Element, row: int, column: int) -> FileCell | None:
        kind, styles, stored, formula = element.get("t", "n"), self.book.styles, "", None
        value: Text | float | None = None
        for child in element:
            if (tag := tag_of(child)) == "v":
                stored = child.text or ""
            elif tag == "f":
                formula = child.text or ""
            elif tag == "is":
                value = text_in(child)
        style = styles[at] if (at := int(element.get("s") or 0)) < len(styles) else Style()
        if stored and value is None:
            value = self._value(stored, kind)
            style = style._replace(code=DATE) if kind == "d" and style.code == "General" else style
        if formula is not None:
            if link := _LINK_FORMULA.match(formula):
                self.addresses[row, column] = link[1]
            if not value and kind != "str" and (value is None or self.book.is_uncalculated):
                self.rows_without_results.add(row)
                return FileCell(row, column, NOT_CALCULATED)
        if kind == "e" and element.get("vm"):  # a picture in a cell is stored as an error value
            self.unread.add("a picture in a cell")
            return None
        if kind == "b" and style.is_tick_box:
            value = "☒" if value == "TRUE" else "☐"
        return None if value is None else self._shown(row, column, value, style)

    def _value(self, stored: str, kind: str) -> Text | float:
        match kind:
            case "s":
                return self.book.strings[int(stored)]
            case "n":
                return int(stored) if stored.lstrip("-").isdecimal() else float(stored)
            case "b":
                return "TRUE" if stored.strip() in ON else "FALSE"
            case "d":
                return float(to_excel(from_ISO8601(stored))) - 1462 * self.book.counts_from_1904
        return str(unescape(stored))

    def _shown(self, row: int, column: int, value: Text | float, style: Style) -> FileCell | None:
        own = None
        if isinstance(value, list):
            text = self._rich_text(row, value, style)
        elif style.is_struck:
            self.struck_rows.add(row)
            return None
        else:
            text, own = as_shown(value, style.code, self.book.counts_from_1904)
            text = in_font(text, style.font)
        text = clean_typed(text)
        return FileCell(row, column, text, style.is_bold, value=own) if text else None

    def _rich_text(self, row: int, runs: list[StringRun], style: Style) -> str:
        words = Words()
        for run in (each for each in runs if each.text):
            if style.is_struck if run.is_struck is None else run.is_struck:
                self.struck_rows.add(row)
            else:
                words.add(in_font(run.text, run.font or style.font), is_raised=run.is_raised)
        return words.text

"""Whether a row of words in a worksheet is a new table's header, or one more row of the table above."""

import re
from collections.abc import Sequence

from pincite.reading.formats.cells import FileRow, has_figures, is_bold, may_be_header
from pincite.text.cell_values import is_amount
from pincite.text.words import words

ROWS_COMPARED = 20
_LONGEST_NAME = 25
_LONGEST_PREAMBLE = 10
"""The most rows such as "Account, 1234" that an export puts above its header."""
_LIKE_A_TITLE = re.compile(r": \S|\w \d{1,4}[-/.]\d\d?[-/.]\d{1,4}|^(?:by|as of|from|on|for) \w")
_SHAPE = re.compile(r"(\d+|[@/])|[^\d@/]+")


class OpenTable:
    """The rows of a table so far."""

    def __init__(self, *, is_export: bool) -> None:
        self.rows: list[FileRow] = []
        self._columns: set[int] = set()
        self._has_figures, self._is_export = False, is_export

    def add(self, row: FileRow) -> None:
        self.rows.append(row)
        self._columns.update(cell.column for cell in row)
        self._has_figures = self._has_figures or has_figures(row)

    def take_last(self, lone: list[FileRow]) -> list[FileRow]:
        """Adds the one-cell rows right under the table that are data, and returns the other rows."""
        at = 0
        while at < len(lone) and lone[at][0].row == self.rows[-1][0].row + 1 and self._is_data(lone[at]):
            self.add(lone[at])
            at += 1
        return lone[at:]

    def ends_before(self, row: FileRow, lone: Sequence[FileRow], below: Sequence[FileRow]) -> bool:
        """Whether `row` starts a new table.

        A table may contain empty rows and headings, so only a new header or new columns end it. `lone` holds
        the one-cell rows since the table's last row, and `below` some rows after this one.
        """
        gap, header = row[0].row - self.rows[-1][0].row - len(lone) - 1, self.rows[0]
        if not gap and not lone and len(self.rows) > _LONGEST_PREAMBLE:
            return False
        columns = {cell.column for cell in row}
        # A header of sizes or weights holds figures, so only its position and its bold type identify it.
        is_like_header = row[0].text == header[0].text or (bool(lone) and has_figures(header))
        if gap and is_bold(row) and is_bold(header) and is_like_header:
            return True
        if not may_be_header(row):
            return bool(gap) and len(self.rows) > 1 and 2 * len(columns & self._columns) <= len(columns) - 1
        if not gap:
            is_preamble = len(self.rows) <= _LONGEST_PREAMBLE and max(map(len, self.rows)) == 2 < len(row)
            is_titled = bool(lone) and is_bold(row)
            return (is_preamble or is_titled) and (self._has_figures or len(self.rows) > 1)
        opens_alike = row[0].text == header[0].text and self._has_figures and may_be_header(header)
        if is_bold(row) or opens_alike or not columns <= self._columns:
            return True
        if is_bold(header) or len(self.rows) == 1:
            return False
        return bool(lone) or self._is_new_header(row, gap, below)

    def _is_data(self, lone: FileRow) -> bool:
        """True for a figure, or for a last record that has only its name. A note is longer than a name."""
        names = [row[0].text for row in self.rows[-ROWS_COMPARED:] if row[0].column == lone[0].column]
        text = lone[0].text
        is_short = any(len(text) <= len(name) or len(text.split()) <= len(name.split()) for name in names)
        # A note in a script without spaces is one word, however long.
        is_a_name = is_short and len(text) <= max(_LONGEST_NAME, *map(len, names)) and text[-1].isalnum()
        return has_figures(lone) or (self._is_export and is_a_name and ":" not in text)

    def _is_new_header(self, row: FileRow, gap: int, below: Sequence[FileRow]) -> bool:
        """Decides for a row of words that follows an empty row, in a worksheet where nothing is bold."""
        above = self.rows[1:][-ROWS_COMPARED:]
        if not below or _values([row]) & _values(above) or _values([row]) & _values(below):
            return False
        if gap > 1 or _figure_columns(below) != _figure_columns(above) or len(row) != len(self.rows[0]):
            return bool(_figure_columns(below)) or len(row) == max(map(len, below))
        if _figure_columns(
            above
        ):  # words in a column of figures ("On request") are data, unless they resemble its header
            return not set(_words(row)).isdisjoint(_words(self.rows[0])) or any("(" in c.text for c in row)
        is_shaped_alike = _shapes([row]) & _shapes(above)
        return not (self._is_export or is_shaped_alike or _values(below) & _values(above))


def is_title(first: FileRow, second: FileRow, below: Sequence[FileRow]) -> bool:
    """Whether a row of several cells above a header is the table's title: "Sales, Exported 1 May"."""
    names = {cell.column for cell in second}
    heads_figures = may_be_header(second) and names >= _figure_columns(below) != set()
    if (
        not heads_figures
        or len({cell.text for cell in second}) < len(second)
        or first[0].column != second[0].column
    ):
        return False
    if any(cell.columns > 1 for cell in first) or has_figures(first[1:2]):
        return False
    return _title_signs(first) > _title_signs(second) or (is_bold(second) and not is_bold(first))


def _title_signs(row: FileRow) -> int:
    return sum(bool(_LIKE_A_TITLE.search(cell.text)) for cell in row)


def _figure_columns(rows: Sequence[FileRow]) -> set[int]:
    """The columns in which most cells are figures."""
    balances: dict[int, int] = {}
    for cell in (cell for row in rows for cell in row):
        balances[cell.column] = balances.get(cell.column, 0) + (1 if is_amount(cell.text) else -1)
    return {column for column, balance in balances.items() if balance > 0}


def _values(rows: Sequence[FileRow]) -> set[tuple[int, str]]:
    return {(cell.column, cell.text) for row in rows for cell in row}


def _shapes(rows: Sequence[FileRow]) -> set[tuple[int, str]]:
    """The patterns of cells that are codes, dates or addresses: "AB-12" gives "a0"."""
    shapes = (
        (at, _SHAPE.sub(lambda found: "0" if found[0].isdecimal() else found[1] or "a", text))
        for at, text in _values(rows)
    )
    return {(at, shape) for at, shape in shapes if shape != "a"}


def _words(row: FileRow) -> list[str]:
    return words(" ".join(cell.text for cell in row))

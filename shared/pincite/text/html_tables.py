"""Tables written in HTML, as Markdown allows and converters of PDFs write them."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import accumulate, takewhile

from pincite.text.table_text import TextRow, TextTable

_TABLE = re.compile(r"<table\b(?:(?!</?table\b).)*(?:</table>|\Z)", re.IGNORECASE | re.DOTALL)
_WIDEST_SPAN = 60


@dataclass
class _HtmlCell:
    is_header: bool
    rows: int
    columns: int
    text: str = ""

    @property
    def words(self) -> str:
        return " ".join(self.text.split())


@dataclass
class _HtmlRow:
    start: int
    end: int
    cells: list[_HtmlCell] = field(default_factory=list)


def html_tables(text: str) -> list[TextTable]:
    """A merged cell is repeated in every row and column that it spans."""
    tables = []
    for found in _TABLE.finditer(text):
        parser = _TableParser(found[0], found.start())
        rows = [row for row in parser.rows if row.cells]
        if len(rows) < 2:
            continue
        marked = len(list(takewhile(lambda row: all(cell.is_header for cell in row.cells), rows[:-1])))
        count = min(max(marked, *(cell.rows for cell in rows[0].cells)), len(rows) - 1)
        cells = _filled(rows)
        columns = [" ".join(dict.fromkeys(filter(None, each))) for each in zip(*cells[:count], strict=True)]
        body = [
            TextRow(row.start, row.end, each, merged=tuple(set(each) - {cell.words for cell in row.cells}))
            for row, each in zip(rows[count:], cells[count:], strict=True)
        ]
        header = TextRow(found.start(), rows[count - 1].end, columns)
        tables.append(TextTable(header, body, " ".join(parser.caption.split())))
    return tables


def _filled(rows: list[_HtmlRow]) -> list[list[str]]:
    placed: list[dict[int, str]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        column = 0
        for cell in row.cells:
            while column in placed[at]:
                column += 1
            is_heading = at > 0 and len(row.cells) == 1  # of the rows below it, however wide it is
            for below in placed[at : at + cell.rows]:
                reach = range(column, column + (1 if is_heading else cell.columns))
                below.update(dict.fromkeys(reach, cell.words))
    width = max(max(row) for row in placed) + 1
    return [[row.get(column, "") for column in range(width)] for row in placed]


class _TableParser(HTMLParser):
    def __init__(self, html: str, offset: int) -> None:
        super().__init__()
        self.rows: list[_HtmlRow] = []
        self.caption, self._open = "", ""
        self._line_starts = list(accumulate((len(line) + 1 for line in html.split("\n")), initial=offset))
        self._html, self._offset = html, offset
        # The parser raises on a malformed marked section, and a table has no use for one.
        self.feed(html.replace("<![", "< ["))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append(_HtmlRow(self._position, self._position))
        elif tag in ("td", "th") and self.rows:
            rows, columns = (_span(dict(attrs).get(name)) for name in ("rowspan", "colspan"))
            self.rows[-1].cells.append(_HtmlCell(tag == "th", rows, columns))
        elif tag in ("br", "p", "li"):
            self.handle_data(" ")
        if tag in ("tr", "td", "th", "caption"):
            self._open = tag
        self._reach()

    def handle_endtag(self, tag: str) -> None:
        if tag in ("tr", "td", "th"):
            self._reach()
        if tag in ("tr", "td", "th", "caption"):
            self._open = ""

    def handle_data(self, data: str) -> None:
        if self._open == "caption":
            self.caption += data
        elif self._open in ("td", "th") and self.rows:
            self.rows[-1].cells[-1].text += data
            self.rows[-1].end = self._position + len(data.rstrip())

    def _reach(self) -> None:
        """The open row runs at least to the end of this tag."""
        if self.rows and (self._open or self._html.startswith("</", self._position - self._offset)):
            self.rows[-1].end = self._offset + self._html.find(">", self._position - self._offset) + 1

    @property
    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column


def _span(value: str | None) -> int:
    return min(max(int(value), 1), _WIDEST_SPAN) if value and value.isdecimal() and len(value) < 5 else 1

"""Tables written in HTML inside plain text or Markdown, as PDF converters often write them."""

import re
from bisect import bisect_right

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.grids import make_grid
from pincite.reading.formats.web.html_cells import placed_rows
from pincite.tables.found import FoundRow, FoundTable, fill_merged
from pincite.text.nesting import is_nested_too_deeply
from pincite.text.sentences import Span, trimmed

_TABLE = re.compile(r"<table\b(?:(?!</?table\b).)*(?:</table>|\Z)", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(r"<(/?)(t[rdh]|table|thead|tbody|tfoot)\b[^<>]*>", re.IGNORECASE)
_BREAK = re.compile(r"<(?=(?:br|p|li)\b)", re.IGNORECASE)


def html_tables(text: str, offset: int) -> list[FoundTable]:
    found = (_Source(each[0], offset + each.start()).table() for each in _TABLE.finditer(text))
    return [table for table in found if table]


class _Source:
    """The parser keeps no positions, so each tag gets its position as an attribute before parsing."""

    def __init__(self, html: str, offset: int) -> None:
        self._html, self._offset = html, offset
        self._tags = list(_TAG.finditer(html))
        self._starts = [tag.start() for tag in self._tags]
        marked = _TAG.sub(
            lambda tag: f"<{tag[1]}{tag[2]} at='{tag.start()}'{tag[0][tag.end(2) - tag.start() :]}", html
        )
        parsed = LexborHTMLParser("" if is_nested_too_deeply(html) else _BREAK.sub(" <", marked))
        self._root = parsed.css_first("table")

    def table(self) -> FoundTable | None:
        placed = list(placed_rows(self._root)) if self._root else []
        rows = [
            [
                FileCell(at, c.column, text, False, c.down, c.across)
                for c in row.cells
                if (text := _words(c.node))
            ]
            for at, row in enumerate(placed)
        ]
        rows = [row for row in rows if row]
        if len(rows) < 2:
            return None
        marked = [*(placed[row[0].row].is_header for row in rows), False].index(False)
        grid = make_grid(rows, max(marked, *(cell.rows for cell in rows[0])))
        found = []
        for number, texts in zip(grid.row_numbers, grid.rows, strict=True):
            spans = {cell.column: self._content(cell.node) for cell in placed[number].cells}
            start, end = self._row(placed[number].node, list(spans.values()))
            found.append(
                FoundRow(start, end, texts, [spans.get(at, (start, start)) for at in grid.column_numbers])
            )
        fill_merged(found, grid.merged)
        header, body = found[: grid.header_rows], sorted(found[grid.header_rows :])
        caption = self._root and self._root.css_first("caption")
        lines = [row.texts for row in header]
        return FoundTable(self._offset, grid.headers, lines, body, _words(caption) if caption else "")

    def _tag_after(self, position: int) -> re.Match[str] | None:
        at = bisect_right(self._starts, position)
        return self._tags[at] if at < len(self._tags) else None

    def _content(self, cell: LexborNode) -> Span:
        opening = int(cell.attrs.sget("at", "0"))
        start, closing = self._html.find(">", opening) + 1, self._tag_after(opening)
        span = trimmed(self._html, start, closing.start() if closing else len(self._html)) or (start, start)
        return self._offset + span[0], self._offset + span[1]

    def _row(self, row: LexborNode, cells: list[Span]) -> Span:
        """The row's span, from its opening tag to the closing tags after its last cell."""
        end = cells[-1][1] - self._offset
        while (tag := self._tag_after(end - 1)) and tag[1] and len(tag[2]) == 2:
            end = tag.end()
        start = row.attrs.sget("at")  # None for a row without a <tr>, which the parser supplies
        return self._offset + int(start) if start else cells[0][0], self._offset + end


def _words(node: LexborNode) -> str:
    return " ".join(node.text().split())

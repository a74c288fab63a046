"""Tables in plain text: Markdown's, HTML's, and lines with bars, tabs or runs of spaces between cells."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from pincite.text.figures import blanked
from pincite.text.html_tables import html_tables
from pincite.text.ragged_tables import squared
from pincite.text.sentences import Span, lines_of
from pincite.text.table_text import TextRow, TextTable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BAR = r"(?<!\\)\|"
_RULE = re.compile(r"[\s|:+=-]*[-=][\s|:+=-]*")
_LONGEST_CAPTION = 200


def markdown_tables(text: str) -> list[TextTable]:
    """Those with a rule under their header, as GitHub shows them."""
    if "|" not in text:
        return []
    lines = list(lines_of(text, 0))
    tables: list[list[TextRow]] = []
    in_cell = False
    # A carriage return would shift the parser's count of lines.
    for token in _markdown().parse(text.replace("\r", " ")):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open" and token.map:
            tables[-1].append(TextRow(*lines[token.map[0]][0], []))
        elif token.type == "inline" and in_cell:
            tables[-1][-1].cells.append(_plain(token.content))
        in_cell = token.type in ("th_open", "td_open")
    # The parser takes a line of prose right under a table for one more row.
    return [
        TextTable(header, [row for row in rows if "|" in text[row.start : row.end]])
        for header, *rows in tables
    ]


def header_at(position: int, tables: Sequence[TextTable]) -> TextRow | None:
    """The header of the table that starts before that position and runs on past it."""
    after = bisect_left(tables, position, key=lambda table: table.header.start)
    return tables[after - 1].header if after and position <= tables[after - 1].end else None


def find_tables(text: str, carried: str = "") -> list[TextTable]:
    """Every table, in order. `carried` is the header line of a table that began before `text`."""
    in_html = html_tables(text)
    rest = blanked(text, [(table.header.start, table.end) for table in in_html])
    return sorted([*in_html, *_line_tables(rest, carried)], key=lambda table: table.header.start)


def _line_tables(text: str, carried: str) -> Iterator[TextTable]:
    ruled = {table.header.start: table for table in markdown_tables(text)}
    caption, read_to = "", -1
    for separator, group in groupby(lines_of(text, 0), key=lambda line: _separator(line[1])):
        lines = [line for line in group if line[0][0] >= read_to]
        opens_text = bool(lines) and lines[0][0][0] == 0
        tables = [ruled[start] for (start, _), line in lines if start in ruled and line.strip()]
        if tables := tables or list(_unruled(lines, separator, carried if opens_text else "")):
            yield from (table._replace(caption=caption) for table in tables)
            caption, read_to = "", tables[-1].end
        else:
            caption = next((line.strip("#*_ \r") for _, line in lines[::-1] if line.strip()), caption)
            introduces = caption.endswith(":")
            caption = caption[-_LONGEST_CAPTION:] if introduces or len(caption) < _LONGEST_CAPTION else ""


def _unruled(lines: list[tuple[Span, str]], separator: str, carried: str) -> Iterator[TextTable]:
    """Without Markdown's rule, it takes a line of dashes, equally many cells or rows of figures."""
    rows = [
        TextRow(*span, _cells(line, separator))
        for span, line in lines
        if separator and not _RULE.fullmatch(line)
    ]
    is_underlined = len(lines) > 1 and bool(_RULE.fullmatch(lines[1][1]))
    if rows and not is_underlined and _separator(carried):
        yield TextTable(TextRow(0, 0, _cells(carried, _separator(carried))), rows)
    elif separator == _BAR and not is_underlined and (table := squared(rows)):
        yield table
    elif len(rows) > 1 and (
        is_underlined or (len(rows[0].cells) > 1 and len({len(r.cells) for r in rows}) == 1)
    ):
        yield TextTable(rows[0], rows[1:])


def _separator(line: str) -> str:
    inside = line.strip()
    if "|" in inside:
        return _BAR
    if "\t" in inside:
        return "\t"
    return " {2,}" if re.search(r"[^\s.?!:]  +\S", inside[:1000]) else ""


def _cells(line: str, separator: str) -> list[str]:
    line = line.strip().removeprefix("|").removesuffix("|") if separator != "\t" else line
    return [_plain(cell) for cell in re.split(separator, line)]


def _plain(cell: str) -> str:
    return cell.replace("\u200b", "").strip().strip("*`")


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and most questions never need it

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "code"])

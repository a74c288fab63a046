"""Tables in plain text: Markdown's, HTML's, and lines with bars, tabs or runs of spaces between cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from pincite.tables.found import FoundRow, FoundTable
from pincite.tables.ragged import lined_up_table
from pincite.text.figures import blanked
from pincite.text.sentences import Span, lines_of, trimmed

FENCED = re.compile(r"^ {0,3}(```|~~~).*\n(?:.*\n){0,200}? {0,3}\1", re.MULTILINE)
_BAR, _TAB, _SPACES = re.compile(r"(?<!\\)\|"), re.compile("\t"), re.compile(" {2,}")
_RULE = re.compile(r"[\s|:+=>-]*")
_ESCAPE = re.compile(r"\\(?=[|$]|[-+(]\d)")
_EMPHASIZED_FIGURE = re.compile(r"(__?)([^_\d]{0,5}\d[^_]*)\1")
_GAP = re.compile(r"[^\s.?!:]  +\S")
_QUOTE_MARKS = re.compile(r"\s*(?:>\s*)*")
_LONGEST_CAPTION = 200
_Line = tuple[Span, str]


def find_tables(text: str, offset: int = 0) -> list[FoundTable]:
    """Every table outside code, in order. `text` starts at `offset` in the document."""
    rest = blanked(text, [found.span() for found in FENCED.finditer(text)])
    in_html = []
    if re.search("<table", rest, re.IGNORECASE):
        from pincite.tables.html_source import html_tables  # the HTML parser is slow to load

        in_html = html_tables(rest, offset)
        rest = blanked(rest, [(table.start - offset, table.end - offset) for table in in_html])
    return sorted([*in_html, *_line_tables(rest, offset)], key=attrgetter("start"))


def _line_tables(text: str, offset: int) -> Iterator[FoundTable]:
    caption = ""
    placed = zip(lines_of(text, offset), _line_starts(text, offset), strict=False)
    for separator, group in groupby(placed, key=lambda each: _separator(each[0][1])):
        lines = [(line, start) for line, start in group]
        if separator and (table := _table_in(lines, separator)):
            table.caption, caption = caption, ""
            yield table
        else:
            last = (line.strip("#*_ \r") for (_, line), _ in reversed(lines) if line.strip())
            caption = next(last, caption)
            introduces = caption.endswith(":")
            caption = caption[-_LONGEST_CAPTION:] if introduces or len(caption) < _LONGEST_CAPTION else ""


def _line_starts(text: str, offset: int) -> Iterator[int]:
    yield offset
    yield from (offset + found.end() for found in re.finditer("\n", text))


def _table_in(lines: Sequence[tuple[_Line, int]], separator: re.Pattern[str]) -> FoundTable | None:
    """Lines are a table if they have a rule under the header, equally many cells, or rows of figures."""
    is_rule = [bool(_RULE.fullmatch(line)) and ("-" in line or "=" in line) for (_, line), _ in lines]
    rows = {at: _row(*each, separator) for at, each in enumerate(lines) if not is_rule[at]}
    rules = [at for at, rule in enumerate(is_rule) if rule and at - 1 in rows]
    if (
        rules
        and (separator is _BAR or rules[0] == 1)
        and (rules[0] <= 2 or lines[rules[0]][0][1].count("-") > 2)
    ):
        header, *body = (row for at, row in rows.items() if at >= rules[0] - 1)
        return _table(header, [row.with_width(len(header.texts)) for row in body]) if body else None
    if not rows:
        return None
    header, *body = rows.values()
    if separator is _BAR and (table := lined_up_table([header, *body])):
        return table
    is_even = {len(row.texts) for row in body} == {len(header.texts)} != {1}
    return _table(header, body) if is_even else None


def _table(header: FoundRow, body: list[FoundRow]) -> FoundTable:
    return FoundTable(header.start, header.texts, [header.texts], body)


def _separator(line: str) -> re.Pattern[str] | None:
    inside = line.strip()
    if "|" in inside:
        return _BAR
    if "\t" in inside:
        return _TAB
    return _SPACES if "  " in inside and _GAP.search(inside, 0, 1000) else None


def _unmarked(cell: str) -> str:
    """The cell without Markdown's emphasis and escapes."""
    cell = cell.replace("\u200b", "").strip().strip("*`")
    if cell.startswith("_") and (emphasized := _EMPHASIZED_FIGURE.fullmatch(cell)):
        cell = emphasized[2]
    return _ESCAPE.sub("", cell) if "\\" in cell else cell


def _row(line: _Line, line_start: int, separator: re.Pattern[str]) -> FoundRow:
    (start, end), text = line
    first, last = 0, len(text)
    if separator is not _TAB:
        marks = _QUOTE_MARKS.match(text) if separator is _BAR else None
        first, last = marks.end() if marks else start - line_start, end - line_start
        first += text.startswith("|", first)
        last -= last > first and bool(_BAR.match(text, last - 1))
    cuts = [(first, first), *(found.span() for found in separator.finditer(text, first, last)), (last, last)]
    spans = [trimmed(text, left[1], right[0]) or (left[1], left[1]) for left, right in pairwise(cuts)]
    texts = [_unmarked(text[a:b]) for a, b in spans]
    return FoundRow(start, end, texts, [(line_start + a, line_start + b) for a, b in spans])

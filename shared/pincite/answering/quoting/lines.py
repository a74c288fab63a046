"""A quote as a line of an answer: sentences in quotation marks, or a row with its headers and units."""

import re
from collections.abc import Sequence
from textwrap import shorten

from pincite.citations.evidence.passages import FENCE, SourceSentence
from pincite.citations.evidence.statements import shared_start
from pincite.citations.evidence.tables import TableRow
from pincite.text.units import scales_in
from pincite.text.vocabulary import WHOLE_TERMS

_NOTE = re.compile(r"\([^()]{1,100}\)|(?:\S+ )?\b[Ii]n [^()\n]{1,60}$|^[^()\n]{1,40}$", re.MULTILINE)
_MARKS = [re.compile(mark) for mark in (r"\*", "`", "~(?=~)", r"\b_|_\b")]
_LONGEST_HEADER = 100
_MOST_COLUMNS = 6
"""A row with more columns than this shows only the figures that were asked for."""


def quote_line(
    sentences: list[SourceSentence], columns: Sequence[int], owner: str = "", *, is_sure: bool = False
) -> str:
    """`sentences` are adjacent sentences, or one row. `columns` are that row's asked columns."""
    row = sentences[0].row
    if row and not row.headings and row.title.term_set <= WHOLE_TERMS and row.title.words:
        owner = " › ".join(filter(None, (owner, sentences[0].heading.text)))  # a bare "Total" says too little
    if row and is_sure and len(columns) == 1 and columns[0] in row.value_columns:
        line = _value_line(row, columns[0])
    else:
        line = _row_line(row, columns) if row else _prose_line(sentences)
    line = " ".join(line.split())
    line = line if sentences[0].passage.map.kind == "markdown" else _as_markdown(line)
    return f"{_as_markdown(owner)}: {line}" if owner else line


def _prose_line(sentences: list[SourceSentence]) -> str:
    text = sentences[0].passage.slice(sentences[0].start, sentences[-1].end)
    if len(sentences) > 1 and sentences[0].is_heading and sentences[0].statement.text[-1].isalnum():
        text = f"{sentences[0].statement.text}: {text[sentences[1].start - sentences[0].start :]}"
    return _in_quotes(FENCE.sub("", text))


def _value_line(row: TableRow, column: int) -> str:
    """As in: 40 (in thousands) — “Exports › Freight”, Year ended 2024."""
    place = ", ".join(filter(None, (_in_quotes(row.name), _header(row, column))))
    return f"{with_scale(row, column)} — {place}"


def with_scale(row: TableRow, column: int) -> str:
    """The cell, with its table's scale unless it or its header has its own."""
    cell, header = row.cells[column].text, _header(row, column)
    is_scaled = row.scale(column) and not scales_in(f"{cell} {header}")
    return cell + (_scale_note(row) if is_scaled else "")


def _row_line(row: TableRow, asked: Sequence[int]) -> str:
    """As in: “Exports › Freight” (in thousands) — Year ended 2024: 40; 2023: 37."""
    first, *rest = (at for at, cell in enumerate(row.cells) if cell.text)
    named = [at for at in rest if at in asked]
    is_wide = named and len(rest) > _MOST_COLUMNS
    # Cells with words stay, because they say what the row is about.
    shown = [at for at in rest if not is_wide or at in named or any(map(str.isalpha, row.cells[at].text))]
    headers = [_header(row, at) for at in shown]
    # A start that all headers share is shown once.
    shared = "".join(f"{part}, " for part in shared_start(*(header.split(", ")[:-1] for header in headers)))
    headers[1:] = [header.removeprefix(shared) for header in headers[1:]]
    cells = [
        ": ".join(filter(None, (header, row.cells[at].text)))
        for header, at in zip(headers, shown, strict=True)
    ]
    # A bare number says nothing without its header: "Order 1006".
    label = row.cells[first].text
    label = label if any(map(str.isalpha, label)) else f"{_header(row, first)} {label}"
    name = " › ".join((*row.headings, label))
    return _in_quotes(name) + _scale_note(row) + (f" — {'; '.join(cells)}" if cells else "")


def _header(row: TableRow, column: int) -> str:
    return shorten(row.header(column).text, _LONGEST_HEADER, placeholder="…")


def _scale_note(row: TableRow) -> str:
    notes = [*_NOTE.findall(row.grid.column(0).text), *_NOTE.findall(row.grid.table.title)]
    return next((f" ({note.strip('() ')})" for note in notes if scales_in(note)), "")


def _in_quotes(text: str) -> str:
    text = " ".join(text.split())
    return text if text.startswith(("“", '"')) and text.endswith(("”", '"')) else f"“{text}”"


def _as_markdown(line: str) -> str:
    """Escapes marks that Markdown would take for formatting. A lone mark needs no escape."""
    for mark in _MARKS:
        line = mark.sub(r"\\\g<0>", line) if len(mark.findall(line)) > 1 else line
    return line

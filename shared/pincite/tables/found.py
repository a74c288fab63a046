"""A table's rows as they stand in the text, before their values are typed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from pincite.models.pages import MergedCell, Region, StoredPage, Table
from pincite.text.sentences import Span


class FoundRow(NamedTuple):
    start: int
    end: int
    texts: list[str]
    spans: list[Span]
    is_ragged: bool = False
    indent: float = 0
    """As a share of the page's width."""
    is_bold: bool = False
    sums_those_below: bool = False
    values: Sequence[Any] = ()
    """The exact values that a workbook stores. Empty for other formats."""

    def with_width(self, width: int) -> "FoundRow":
        """The row cut or padded to that many cells."""
        if width == len(self.texts):
            return self
        lacking = max(width - len(self.texts), 0)
        spans = self.spans[:width] + [(self.end, self.end)] * lacking
        return self._replace(texts=self.texts[:width] + [""] * lacking, spans=spans)


@dataclass
class FoundTable:
    """A table, or the part of one that is on one page."""

    start: int
    columns: list[str]
    header_lines: list[list[str]]
    rows: list[FoundRow] = field(default_factory=list)
    caption: str = ""
    is_spreadsheet: bool = False

    @property
    def end(self) -> int:
        return self.rows[-1].end


def in_region(page: StoredPage, region: Region, table: Table) -> FoundTable:
    offset = page.start_position
    lines = page.text[region.start_position - offset : region.end_position - offset].split("\n")
    lefts = {run.start: run.left for run in page.runs}
    rows, start, bold, groups = [], region.start_position, set(table.bold_lines), set(table.groups)
    for at, line in enumerate(lines):
        texts = line.split("\t")
        spans = list(_spans(start, texts))
        # A row keeps its leading tabs, which say which column its first cell is in.
        end, values = start + len(line.rstrip()), table.values[at] if table.values else ()
        values = list(values) if table.merged else values  # copied, since `fill_merged` changes them
        texts = [text.strip() for text in texts]
        rows.append(
            FoundRow(start, end, texts, spans, False, lefts.get(start, 0), at in bold, at in groups, values)
        )
        start += len(line) + 1
    fill_merged(rows, table.merged)
    header, body = (
        rows[: table.header_rows],
        [row for row in rows[table.header_rows :] if row.end > row.start],
    )
    lines_of_header = [row.texts for row in header]
    return FoundTable(
        region.start_position, table.columns, lines_of_header, body, table.caption, bool(region.rows)
    )


def fill_merged(rows: Sequence[FoundRow], merged: Iterable[MergedCell]) -> None:
    """Copies a merged cell into every place that it covers. One that is alone in its row is a heading."""
    for cell in merged:
        first = rows[cell.row]
        if sum(map(bool, first.texts)) > 1:
            for row in rows[cell.row : cell.last_row + 1]:
                for column in range(cell.column, min(cell.last_column + 1, len(row.texts))):
                    if not row.texts[column]:
                        row.texts[column], row.spans[column] = (
                            first.texts[cell.column],
                            first.spans[cell.column],
                        )
                        if isinstance(row.values, list) and row.values:
                            row.values[column] = first.values[cell.column]


def _spans(start: int, texts: Sequence[str]) -> Iterator[Span]:
    starts = accumulate((len(text) + 1 for text in texts), initial=start)
    return ((at, at + len(text)) for at, text in zip(starts, texts, strict=False))

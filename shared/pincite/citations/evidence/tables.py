"""Tables as evidence: a PDF's TABLE regions, and the pipe, tab and space tables of a text file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pincite.citations.evidence.statements import Statement
from pincite.models.pages import Table
from pincite.text.figures import PLAIN_AMOUNT
from pincite.text.sentences import Span
from pincite.text.tables import find_tables


@dataclass(eq=False)
class ParsedTable:
    table: Table
    rows: list["TableRow"] = field(default_factory=list)

    @cached_property
    def columns(self) -> list[Statement]:
        return [Statement(column) for column in self.table.columns]

    @cached_property
    def context(self) -> Statement:
        return Statement(self.table.context)

    def column(self, index: int) -> Statement:
        return self.columns[index] if index < len(self.columns) else Statement("")


@dataclass(eq=False)
class TableRow:
    grid: ParsedTable
    span: Span
    cells: list[Statement]
    group: Statement
    """The heading within the table that this row stands under."""

    @cached_property
    def value_columns(self) -> list[int]:
        """The cells that hold a figure and little else. The first cell names the row, whatever it holds."""
        return [at for at, cell in enumerate(self.cells) if at and _is_a_value(cell)]

    @cached_property
    def label(self) -> Statement:
        return Statement("\t".join(c.text for at, c in enumerate(self.cells) if at not in self.value_columns))


def _is_a_value(cell: Statement) -> bool:
    if PLAIN_AMOUNT.fullmatch(cell.text):
        return True
    return any(map(str.isalnum, cell.text)) and bool(cell.figures) and len(cell.wording) <= 2


def parsed_table(table: Table, lines: list[tuple[Span, list[str]]]) -> ParsedTable:
    grid, group = ParsedTable(table), Statement("")
    for span, cells in lines:
        row = TableRow(grid, span, [Statement(cell.strip()) for cell in cells], group)
        grid.rows.append(row)
        if cells[0].strip() and not "".join(cells[1:]).strip():
            group = row.cells[0]
    return grid


def text_tables(text: str, offset: int, carried: str) -> Iterator[tuple[Span, ParsedTable]]:
    """The tables of a text file. `carried` is the header of one that began before `text` does."""
    for found in find_tables(text, carried):
        rows = [((offset + row.start, offset + row.end), row.cells) for row in found.rows]
        table = parsed_table(Table(columns=found.header.cells, caption=found.caption), rows)
        yield (offset + found.header.start, offset + found.end), table

"""Typed tables as evidence: each row and cell as a statement that a claim can be compared with."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from pincite.citations.evidence.statements import Statement
from pincite.models.tables import Cell, DataTable, Row, TablePart
from pincite.text.figures import PLAIN_AMOUNT, Figure, unit_named
from pincite.text.sentences import Span

_NO_HEADER = Statement("")


@dataclass(eq=False)
class TableEvidence:
    """The part of a table that is on one page."""

    table: DataTable
    part: TablePart

    @cached_property
    def rows(self) -> list["TableRow"]:
        return [TableRow(self, at) for at in range(len(self.part.starts))]

    @cached_property
    def columns(self) -> list[Statement]:
        return [Statement(column.title) for column in self.table.columns]

    @cached_property
    def context(self) -> Statement:
        return Statement("\n".join(filter(None, (self.table.title, self.table.header))))

    @cached_property
    def caption(self) -> Statement:
        """The title and the first column's header, which both describe every column."""
        return Statement(f"{self.table.title}\n{self.table.columns[0].title}")

    def column(self, index: int) -> Statement:
        return self.columns[index]

    @cached_property
    def key_columns(self) -> dict["TableRow", int]:
        """For rows with the same label, the column that tells them apart, such as a rope's diameter."""
        runs = [list(run) for _, run in groupby(self.rows, key=lambda row: row.label_text)]
        shared = (row for run in runs if len(run) > 1 and run[0].label_text for row in run)
        return {row: row.value_columns[0] for row in shared if len(row.value_columns) > 1}


@dataclass(eq=False)
class TableRow:
    grid: TableEvidence
    at: int

    @cached_property
    def typed(self) -> Row:
        return self.grid.part.row(self.at, self.grid.table)

    @property
    def span(self) -> Span:
        return self.grid.part.starts[self.at], self.grid.part.ends[self.at]

    @property
    def headings(self) -> tuple[str, ...]:
        return self.grid.part.headings.get(self.at, ())

    @cached_property
    def texts(self) -> list[str]:
        """The cells' texts, with merged cells and a total's missing label filled in."""
        label, (first, *rest) = (
            self.grid.part.label(self.at),
            (c.texts[self.at] for c in self.grid.part.columns),
        )
        return [label, *(text if first or text != label else "" for text in rest)]

    @cached_property
    def statement(self) -> Statement:
        return Statement("\t".join(self.texts), _settled(*self.typed.cells))

    @cached_property
    def cells(self) -> list[Statement]:
        return [
            Statement(text, _settled(cell)) for text, cell in zip(self.texts, self.typed.cells, strict=True)
        ]

    @cached_property
    def group(self) -> Statement:
        """The headings within the table that this row stands under."""
        return Statement(" › ".join(self.headings))

    @cached_property
    def terms(self) -> frozenset[str]:
        """The row's words and codes, found without parsing its cells."""
        return Statement(" ".join(self.texts)).spellings

    @cached_property
    def value_columns(self) -> list[int]:
        """The cells that hold a figure and little else. The first cell is always the row's name."""
        return [at for at, cell in enumerate(self.cells) if at and _is_a_value(self.typed.cells[at], cell)]

    @cached_property
    def label_text(self) -> str:
        return "\t".join(
            c.text for at, c in enumerate(self.cells) if at not in self.value_columns and c.words
        )

    @cached_property
    def label(self) -> Statement:
        key = self.grid.key_columns.get(self)
        return Statement(self.label_text if key is None else f"{self.label_text}\t{self.cells[key].text}")

    @cached_property
    def title(self) -> Statement:
        """The part of the label before the row's first figure. Later text only describes the row."""
        first = self.value_columns[0] + (self in self.grid.key_columns) if self.value_columns else 1
        return Statement(" ".join(cell.text for cell in self.cells[:first] if cell.words))

    @cached_property
    def name(self) -> str:
        """The row's name with its headings: "North America › Operating income"."""
        return " › ".join(filter(None, (*self.headings, self.title.text)))

    @property
    def in_place(self) -> str:
        """The row's cells, the first with its headings, so that the line can be read alone."""
        first, *rest = self.texts
        return "\t".join([" › ".join(filter(None, (*self.headings, first))), *rest]).rstrip("\t")

    @property
    def place_name(self) -> str:
        """What the printed row does not show itself: its headings, and merged cells from rows above."""
        printed = {cell.text for cell in self.typed.cells if cell.start >= self.span[0]} | {""}
        return " › ".join(
            (*self.headings, *dict.fromkeys(text for text in self.texts if text not in printed))
        )

    @property
    def context(self) -> str:
        """What a reader needs beside the printed row. The header is the last line."""
        header = "" if self.typed.is_ragged else self.grid.table.header
        return "\n".join(filter(None, (self.grid.table.title, self.place_name, header)))

    def figures(self, column: int) -> list[Figure]:
        """A cell's figures, with the table's unit.

        A workbook's stored value comes before the displayed one.
        """
        cell, figures = self.typed.cells[column], self.cells[column].figures
        if not isinstance(cell.value, Decimal) or not figures:
            return figures
        shown = replace(figures[0], unit=figures[0].unit or unit_named(cell.unit), is_year=False, counted="")
        own = abs(cell.value).scaleb(-shown.scale)
        return (
            [shown] if own == shown.values[0] or cell.is_ambiguous else [replace(shown, values=(own,)), shown]
        )

    def header(self, column: int) -> Statement:
        return _NO_HEADER if self.typed.is_ragged else self.grid.column(column)

    def scale(self, column: int) -> int:
        return self.typed.cells[column].scale


def _settled(*cells: Cell) -> frozenset[Decimal | date]:
    values = (cell.value for cell in cells if not cell.is_ambiguous)
    return frozenset(abs(v) if isinstance(v, Decimal) else v for v in values if isinstance(v, Decimal | date))


def _is_a_value(cell: Cell, statement: Statement) -> bool:
    """Whether the cell is a number, or short text such as "10 to 12 mm"."""
    if isinstance(cell.value, Decimal):
        return bool(PLAIN_AMOUNT.fullmatch(statement.text) or statement.figures)  # the first is quicker
    return any(map(str.isalnum, statement.text)) and bool(statement.figures) and len(statement.wording) <= 2

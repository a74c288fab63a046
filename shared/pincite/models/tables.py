"""The one model of a table, whatever format it came from. The document's text still holds it as lines."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, Field

from pincite.models.chunks import Location
from pincite.text.vocabulary import CURRENCIES

CellValue: TypeAlias = Decimal | date | bool | str | None
ColumnType = Literal["number", "date", "boolean", "text"]
RowKind = Literal["heading", "body", "total"]

NUMBER, AMBIGUOUS_NUMBER, DATE, BOOLEAN, TEXT, NOTHING, UNKNOWN = "nadbt-?"
"""What a cell holds. NOTHING is a blank or a dash; UNKNOWN is an error, or a formula without a result."""
_SCALES = {0: "", 3: "thousands", 6: "millions", 9: "billions"}


def measure_in_words(unit: str, scale: int) -> str:
    return " ".join(filter(None, (unit, _SCALES.get(scale, f"×10^{scale}"))))


class Column(BaseModel):
    name: str = Field(description="As SQL knows it: its title, unless that is empty or another's too.")
    title: str = Field("", description="Its whole header.")
    path: list[str] = Field([], description='The same by level: ["2023", "Q1"].')
    type: ColumnType
    unit: str = ""
    scale: int = Field(0, description="Its figures count in this power of ten: 6 for millions.")

    @property
    def described(self) -> str:
        """ "number, $ millions"."""
        return ", ".join(filter(None, (self.type, measure_in_words(self.unit, self.scale))))

    @property
    def heading(self) -> str:
        """Its name, with what that leaves unsaid of its unit and scale."""
        words = measure_in_words(self.unit, self.scale).split()
        name = self.name.lower()
        said = " ".join([name, *(CURRENCIES.get(word.strip("()[],"), "") for word in name.split())])
        unsaid = [each for each in words if each.lower() not in said]
        return f"{self.name} ({' '.join(unsaid)})" if unsaid else self.name


class DataTable(Location):
    name: str = Field("", description="As SQL knows it.")
    reference: str = ""
    title: str = ""
    unit: str = Field("", description="What its title or header declares for the whole table.")
    scale: int = 0
    columns: list[Column]
    row_count: int = Field(description="Below the header, with headings and totals.")
    warnings: list[str] = Field([], description="What is ambiguous in it, or was left out of it.")

    @property
    def header(self) -> str:
        """On one line, with tabs between the columns."""
        return "\t".join(column.title for column in self.columns).rstrip("\t")


class Cell(NamedTuple):
    text: str
    start: int
    end: int
    """For a merged cell, `start` and `end` are where its text is written."""
    value: CellValue
    unit: str
    scale: int
    is_ambiguous: bool
    """Its decimal mark could be either, and `value` is the likelier reading."""


class Row(NamedTuple):
    start: int
    end: int
    kind: RowKind
    headings: tuple[str, ...]
    """The table's own headings that the row stands under, outermost first."""
    label: str
    """Its first cell, or what an empty one stands for."""
    cells: list[Cell]
    is_ragged: bool
    """It lacks some cells, so the columns of the others are not known."""


class StoredCells(BaseModel):
    """One column of a part. Lists, since an object for each of a million cells would take seconds to load."""

    texts: list[str]
    starts: list[int]
    """Each cell's offset from the start of its row."""
    lengths: list[int]
    holds: str
    """What each cell holds, as one letter: NUMBER, DATE and so on."""
    values: list[str]
    """A number's digits, or an ISO date."""
    measures: dict[int, tuple[str, int]] = {}
    """The unit and scale of each number whose own are not its column's."""

    def value(self, at: int) -> CellValue:
        holds, value = self.holds[at], self.values[at]
        if holds in (NUMBER, AMBIGUOUS_NUMBER):
            return Decimal(value)
        if holds == DATE:
            return (datetime if " " in value else date).fromisoformat(value)
        return value == "1" if holds == BOOLEAN else self.texts[at] if holds == TEXT else None


class TablePart(BaseModel):
    """The rows of one table that lie on one page."""

    table: int
    """Its place among the version's tables, from 0."""
    start: int
    """The position of the header if this page prints one, and else of the first row."""
    has_plain_header: bool
    """True if the header is printed on this page, on one line."""
    starts: list[int]
    ends: list[int]
    kinds: list[RowKind]
    headings: dict[int, tuple[str, ...]] = {}
    labels: dict[int, str] = {}
    """The label of each row whose label is not its first cell's text."""
    ragged: list[int] = []
    columns: list[StoredCells]

    def label(self, at: int) -> str:
        return self.labels.get(at, self.columns[0].texts[at])

    def row(self, at: int, table: DataTable) -> Row:
        cells = []
        for stored, column in zip(self.columns, table.columns, strict=True):
            start, holds = self.starts[at] + stored.starts[at], stored.holds[at]
            usual = (column.unit, column.scale) if holds in (NUMBER, AMBIGUOUS_NUMBER) else ("", 0)
            span, measure = (start, start + stored.lengths[at]), stored.measures.get(at, usual)
            cells.append(Cell(stored.texts[at], *span, stored.value(at), *measure, holds == AMBIGUOUS_NUMBER))
        span, headings = (self.starts[at], self.ends[at]), self.headings.get(at, ())
        return Row(*span, self.kinds[at], headings, self.label(at), cells, at in self.ragged)


class Tables(NamedTuple):
    """A version's tables, with all of their parts or those that were asked for."""

    tables: list[DataTable]
    parts: list[TablePart]

"""A table as it is compared: which columns name its rows, and which match another table's columns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from pincite.alignment.numbering import prefix_of
from pincite.alignment.sentences import ComparedSentence
from pincite.alignment.tokens import words_of
from pincite.models.tables import DataTable

CellKey = tuple[str, ...]
MOSTLY = 0.9
_NOTE_MARKS = re.compile(r"(?<=[^\W\d]{2})(?: ?\(\w\),?)+$")


@dataclass(eq=False)
class RowRun:
    """A table, together with any tables of the same width that follow it directly."""

    table: DataTable
    caption: CellKey
    """The words of its section's heading and of its title."""
    cells: dict[int, list[CellKey]] = field(default_factory=dict)
    """Each row's cells, by the row's index among the sentences."""
    under: dict[int, CellKey] = field(default_factory=dict)
    """For each row, the label of the nearest heading row above it."""

    @cached_property
    def first(self) -> int:
        return next(iter(self.cells))

    @cached_property
    def titles(self) -> list[CellKey]:
        return [_cell_words(each.title) for each in self.table.columns]

    @cached_property
    def naming(self) -> list[int]:
        """The columns that may name a row, likeliest first. A column that only numbers the rows is last."""
        others = [at for at, each in enumerate(self.table.columns) if at and each.type != "number"]
        firsts = [row[0] for row in self.cells.values()]
        counting = (each == (str(at),) or _is_dotted(each) for at, each in enumerate(firsts, 1))
        counts = sum(counting) >= MOSTLY * len(firsts)
        repeats = self.table.columns[0].type == "number" and len(set(firsts)) < MOSTLY * len(firsts)
        return [*others, 0] if counts or repeats or not any(firsts) else [0, *others]

    @cached_property
    def names(self) -> set[CellKey]:
        """Its row labels and column headers, by which it is recognised in the other document."""
        return {*self.titles, *(row[at] for row in self.cells.values() for at in self.naming[:2])} - {()}

    @cached_property
    def values(self) -> set[CellKey]:
        return {cell for row in self.cells.values() for cell in row}


class TablePair(NamedTuple):
    old: RowRun
    new: RowRun
    columns: list[tuple[int | None, int | None]]
    """Each column's index on both sides. Empty if the columns cannot be matched."""

    @property
    def is_headed_alike(self) -> bool:
        return self.old.titles == self.new.titles


def rows_in(side: Sequence[ComparedSentence]) -> Iterator[tuple[int, CellKey, ComparedSentence]]:
    """Each table row, with its index and its section's heading."""
    section: CellKey = ()
    for at, sentence in enumerate(side):
        section = sentence.words if sentence.is_heading else section
        if sentence.row:
            yield at, section, sentence


def runs_of(side: Sequence[ComparedSentence]) -> list[RowRun]:
    runs: list[RowRun] = []
    under: CellKey = ()
    for at, section, sentence in rows_in(side):
        row = sentence.row
        assert row
        last = runs[-1] if runs else None
        goes_on = last and at - 1 in last.cells and len(last.table.columns) == len(row.table.columns)
        if not (last and (last.table is row.table or goes_on)):
            runs.append(RowRun(row.table, (*section, *words_of(row.table.title))))
            under = ()
        texts = row.texts
        texts[0] = row.part.label(row.at)
        if sentence.is_numbered:
            texts[0] = texts[0][len(prefix_of(texts[0])) :]
        cells = runs[-1].cells[at] = list(map(_cell_words, texts))
        runs[-1].under[at] = () if row.is_heading else under
        under = cells[0] if row.is_heading else under
    return runs


def pair_columns(one: RowRun, other: RowRun) -> list[tuple[int | None, int | None]]:
    """Matches columns by header, and the rest by position: "Price 2024" may have become "Price 2025"."""
    places = defaultdict(list)
    for at, title in enumerate(other.titles):
        places[title].append(at)
    twins = {at: places[title].pop(0) for at, title in enumerate(one.titles) if places[title]}
    is_as_wide = len(one.titles) == len(other.titles)
    if not any(one.titles[at] for at in twins):
        return [(at, at) for at in range(len(one.titles))] if is_as_wide else []
    for at in range(len(one.titles)):
        place = twins.get(at - 1, -2) + 1 if at else 0
        if at not in twins and 0 <= place < len(other.titles) and place not in twins.values():
            twins[at] = place
    olds = {place: at for at, place in twins.items()}
    removed = [(at, None) for at in range(len(one.titles)) if at not in twins]
    return [*((olds.get(place), place) for place in range(len(other.titles))), *removed]


@lru_cache(maxsize=100_000)
def _cell_words(text: str) -> CellKey:
    return words_of(_NOTE_MARKS.sub("", text))


def _is_dotted(cell: CellKey) -> bool:
    """True for a clause's number such as "4.2"."""
    return len(cell) == 1 and bool(re.fullmatch(r"\d\d?(?:\.\d\d?)+", cell[0]))

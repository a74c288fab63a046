"""Whether a claim names a table's cell, by its row and its column, and gives its value."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement, Token
from pincite.citations.evidence.tables import TableRow
from pincite.citations.evidence.tick_boxes import answer_in
from pincite.citations.support.comparing import is_other, is_same, signs_differ, units_differ
from pincite.citations.support.verdicts import Proof
from pincite.text.figures import Day, Figure
from pincite.text.vocabulary import LINKING_TERMS, MEASURES, NEGATIVE_TERMS, REPORTING_WORDS, UNITS
from pincite.text.words import stem

Keys = frozenset[str]
_LINKING = LINKING_TERMS | frozenset(map(stem, REPORTING_WORDS))
_MEASURES = [
    frozenset(stem(word) for word in (noun, *others) if not word.endswith("er"))
    for noun, others in MEASURES.items()
]
"""A noun with its verbs and adjectives: "weighs" names the column "Weight". "Heavier" compares."""
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN_CELLS = re.compile(r";|,? and\b")
_MOST_CELLS = 12


class Fit(NamedTuple):
    """How well a claim names a cell."""

    words: int
    has_header: bool
    has_headings: bool
    has_asides: bool
    """Those of its row's label."""
    has_unit: bool


class Cell(NamedTuple):
    row: TableRow
    column: int
    fit: Fit

    @property
    def place(self) -> str:
        header = self.row.header(self.column).text
        return f'the row "{self.row.name}"' + (f', column "{header}"' if header else "")


class Named(NamedTuple):
    """How well a table's cells are named, and what they say of the claim. None, if they leave it open."""

    fit: int
    proof: Proof | None


def cell_proof(claim: Statement, background: Keys, tables: Sequence[Quotable]) -> Proof | None:
    """`tables` has a row of each. `background` counts as the claim's words if it names no cell itself."""
    whole = _one_cell(claim.tokens, frozenset(), tables) or _several_cells(claim, tables)
    return whole or (_one_cell(claim.tokens, background, tables) if background and claim.amounts else None)


def keys_of(tokens: Sequence[Token]) -> Keys:
    keys: set[str] = set()
    for key, _ in tokens:
        if isinstance(key, Day):
            (month, day), *others = key.readings
            keys.add(key.text if others else f"{month}/{day or ''}")
        else:
            keys.add(UNITS.get(key, key) if isinstance(key, str) else f"{key.signed.normalize():f}")
    return frozenset(keys)


def _several_cells(claim: Statement, tables: Sequence[Quotable]) -> Proof | None:
    """ "Sales; 2018 5; 2017 4". A part that names no row has that of the first."""
    parts = [Statement(each) for each in _BETWEEN_CELLS.split(claim.text)]
    if not 1 < len(parts) <= _MOST_CELLS or not all(each.amounts for each in parts[1:]):
        return None
    opening = keys_of([each for each in parts[0].tokens if isinstance(each.key, str)])
    period = frozenset(map(str, parts[0].years))
    proofs = []
    for part in parts[not parts[0].amounts :]:
        own = (
            _one_cell(part.tokens, frozenset(), tables)
            if parts[0].amounts and (part.years or not period)
            else None
        )
        if not (proof := own or _one_cell(part.tokens, opening if part.years else opening | period, tables)):
            return None
        proofs.append(proof)
    rows = list({each.key: each for proof in proofs for each in proof.quotables}.values())
    return next((each for each in proofs if each.note), Proof(rows))


def _one_cell(tokens: Sequence[Token], more: Keys, tables: Sequence[Quotable]) -> Proof | None:
    """Any figure may be the value, and the others part of a name."""
    figures = [(at, each.key) for at, each in enumerate(tokens) if isinstance(each.key, Figure)]
    readings = [[named for each in tables for named in _in_words(tokens, each)] if not more else []]
    for at, value in ([each for each in figures if not each[1].is_year] or figures)[-_MOST_CELLS:]:
        said = keys_of([*tokens[:at], *tokens[at + 1 :]]) | more
        named = ((_cells_named(said, each, value), each) for each in tables)
        readings.append([Named(own[0].fit.words, _compared(value, own, each)) for own, each in named if own])
    for at, day in ((at, each.key) for at, each in enumerate(tokens) if isinstance(each.key, Day)):
        year = [
            each.key for each in tokens[at + 1 : at + 2] if isinstance(each.key, Figure) and each.key.is_year
        ]
        said = keys_of([*tokens[:at], *tokens[at + 1 + len(year) :]])
        readings.append(
            [named for each in tables for named in _dated(day, year, said, each)] if not more else []
        )
    proofs = [_of_best(each) for each in readings if each]
    return next((each for each in proofs if each and not each.note), proofs[0] if len(proofs) == 1 else None)


def _of_best(found: Sequence[Named]) -> Proof | None:
    """Of tables that are named equally well, one that bears it out comes before one that refutes it."""
    best = [each.proof for each in found if each.fit == max(other.fit for other in found)]
    proofs = [each for each in best if each]
    return min(proofs, key=lambda each: bool(each.note), default=None)


def _cells_named(said: Keys, quotable: Quotable, value: Figure | None) -> list[Cell]:
    """Those that account for every word, and are named best."""
    assert quotable.row
    grid, cells = quotable.row.grid, []
    said = said.union(*(each for each in _MEASURES if each & said and each & _keys(grid.table.header)))
    needed = (
        said
        - _around(quotable)
        - frozenset().union(*(m for m in _MEASURES if m <= said and m & _keys(grid.table.header)))
    )
    for row in (each for each in grid.rows if not each.terms.isdisjoint(said)):
        naming = [at for at, text in enumerate(row.texts) if _is_named(text, said) and _is_a_name(row, at)]
        if row.typed.is_ragged or not any(_names_rows(row, at) for at in naming):
            continue
        above = _keys(row.group.text)
        own = above.union(*(_keys(row.texts[at]) | _keys(row.header(at).text) for at in naming))
        for at in (at for at in range(len(row.texts)) if at not in naming):
            header = row.header(at).text
            names = own | _keys(header)
            if needed <= names and (
                value is None or _may_hold(row, at, value, bool(said & _keys(header) - own))
            ):
                fit = Fit(
                    len(said & names - _LINKING),
                    _is_named(header, said),
                    _required(row.group.text) <= said,
                    _keys(row.texts[naming[0]]) - _LINKING <= said,
                    value is not None and any(each.unit == value.unit != "" for each in row.figures(at)),
                )
                cells.append(Cell(row, at, fit))
    best = max((each.fit for each in cells), default=None)
    return [each for each in cells if each.fit == best]


def _around(quotable: Quotable) -> Keys:
    """The words that need no cell: those of its caption, its heading and its document."""
    assert quotable.row
    texts = quotable.row.grid.caption.text, quotable.heading.text, quotable.snippet.document.text
    return _LINKING.union(*map(_keys, texts))


def _is_a_name(row: TableRow, at: int) -> bool:
    """A figure is one only where rows share their label: a rope's diameter."""
    return at not in row.value_columns or at == row.grid.key_columns.get(row)


def _names_rows(row: TableRow, at: int) -> bool:
    """Of a table that goes on elsewhere, only a column that repeats nothing can single out a row."""
    grid = row.grid
    if at in row.value_columns:
        return False
    texts = [text for text in grid.part.columns[at].texts if text]
    return grid.table.row_count == len(grid.rows) or grid.table.cells is None or len(set(texts)) == len(texts)


def _may_hold(row: TableRow, at: int, value: Figure, is_named: bool) -> bool:
    """A column that the claim does not name must hold figures, in the claim's unit."""
    figures = row.figures(at) if at in row.value_columns else []
    return is_named or any(not units_differ(value, each) for each in figures)


def _compared(value: Figure, cells: Sequence[Cell], quotable: Quotable) -> Proof | None:
    given = [(cell, _figures(cell, quotable), _scales(cell)) for cell in cells]
    rows = [quotable.beside(cells[0].row)]
    # No claim could tell apart the columns of one row that have the same header.
    holding = {
        _name(c) for c, figures, scales in given if any(is_same(value, each, scales) for each in figures)
    }
    if holding == set(map(_name, cells)):
        return Proof(rows)
    cell, figures, scales = given[0]
    if not figures:
        return None
    is_worded = (
        signs_differ(value, figures[0])
        and _keys(f"{cell.row.name} {cell.row.header(cell.column).text}") & NEGATIVE_TERMS
    )
    is_meant = len(cells) == 1 and cell.fit.has_headings
    if is_meant and not is_worded and all(is_other(value, each, scales) for each in figures):
        return Proof(
            rows, f"The table has {cell.row.texts[cell.column]} in {cell.place}, not {value.text}.", value
        )
    return None


def _name(cell: Cell) -> tuple[TableRow, str]:
    return cell.row, cell.row.header(cell.column).text or str(cell.column)


def _scales(cell: Cell) -> Set[int]:
    scale = cell.row.scale(cell.column)
    return {scale} if scale or cell.row.grid.table.scale else frozenset()


def _figures(cell: Cell, quotable: Quotable) -> list[Figure]:
    """None for "up to 5", which is not 5. A table with a scale and no currency has its page's."""
    typed, statement = cell.row.typed.cells[cell.column], cell.row.cells[cell.column]
    figures = (
        cell.row.figures(cell.column)
        if isinstance(typed.value, Decimal) or len(statement.tokens) == 1
        else []
    )
    currency = quotable.snippet.currency if typed.scale else ""
    return [replace(each, unit=each.unit or currency) for each in figures]


def _dated(day: Day, year: Sequence[Figure], said: Keys, quotable: Quotable) -> Iterator[Named]:
    cells = [(cell, cell.row.typed.cells[cell.column].value) for cell in _cells_named(said, quotable, None)]
    dates = [
        (cell, value)
        for cell, value in cells
        if isinstance(value, date) and said & _keys(cell.row.header(cell.column).text)
    ]
    for cell, value in dates if len(dates) == len(day.readings) == 1 else ():
        agrees = day.readings & {(value.month, value.day), (value.month, None)} and all(
            value.year in y.values for y in year
        )
        note = "" if agrees else f"The table has {value.day} {value:%B %Y} in {cell.place}."
        yield Named(cell.fit.words, Proof([quotable.beside(cell.row)], note))


def _in_words(tokens: Sequence[Token], quotable: Quotable) -> Iterator[Named]:
    """A cell of text, given whole beside its row's name; or a tick, whose column is named."""
    assert quotable.row
    said, grid = keys_of(tokens), quotable.row.grid
    needed = said - _around(quotable)
    for row in (each for each in grid.rows if not each.terms.isdisjoint(said) and not each.typed.is_ragged):
        given = [at for at, text in enumerate(row.texts) if _keys(text) and _keys(text) <= said]
        is_pair = len(given) == 2 and given[1] not in row.value_columns and _names_rows(row, given[0])
        if is_pair and grid.part.columns[given[0]].texts.count(row.texts[given[0]]) == 1:
            # Only the value's column may be named, or two names could change places.
            own = _keys(row.texts[given[0]]) | _keys(row.texts[given[1]]) | _keys(row.header(given[1]).text)
            if needed <= own | _keys(row.group.text):
                yield Named(len(said & own - _LINKING), Proof([quotable.beside(row)]))
    for cell in _cells_named(said - {"not", "no"}, quotable, None):
        text = cell.row.texts[cell.column]
        if cell.fit.has_header and (answer := answer_in(text)) is not None:
            note = (
                "" if answer == said.isdisjoint({"not", "no"}) else f"The table has {text} in {cell.place}."
            )
            yield Named(cell.fit.words, Proof([quotable.beside(cell.row)], note))


def _is_named(text: str, said: Keys) -> bool:
    return bool(_required(text)) and _required(text) <= said


@lru_cache(maxsize=8192)
def _keys(text: str) -> Keys:
    """A date is also named by its month alone."""
    keys = keys_of(Statement(text).tokens)
    return keys | {key.partition("/")[0] + "/" for key in keys if re.fullmatch(r"\d+/\d+", key)}


@lru_cache(maxsize=8192)
def _required(text: str) -> Keys:
    """What a claim must say of a name: not its asides, nor "total"."""
    whole = keys_of(Statement(text).tokens)
    return keys_of(Statement(_ASIDE.sub(" ", text)).tokens) - _LINKING - {"total"} or whole

"""Whether a claim gives the value of the cell that it names: a figure, a date, a text or a tick."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement, Token
from pincite.citations.evidence.tick_boxes import answer_in
from pincite.citations.support.cell_names import (
    LINKING,
    Keys,
    NamedCell,
    around,
    cells_named,
    in_order,
    keys_in,
    keys_of,
)
from pincite.citations.support.comparing import is_other, is_same, signs_differ
from pincite.citations.support.verdicts import ExactMatch
from pincite.text.figures import Day, Figure
from pincite.text.vocabulary import NEGATIVE_TERMS

_BETWEEN_CELLS = re.compile(r";|,? and\b")
_MOST_CELLS = 12
_DENIALS = ("not", "no")


class _Candidate(NamedTuple):
    """The cell of one table that a claim may be about."""

    fit: tuple[int, ...]
    """How well the claim names the cell. Higher is better."""
    exact: ExactMatch | None
    """None if the cell neither confirms nor contradicts the claim."""


def cell_match(claim: Statement, background: Keys, tables: Sequence[SourceSentence]) -> ExactMatch | None:
    """`tables` holds one row of each table. `background` helps only if the claim names no cell by itself."""
    whole = _one_cell(claim.tokens, frozenset(), tables) or _several_cells(claim, tables)
    return whole or (_one_cell(claim.tokens, background, tables) if background and claim.amounts else None)


def _several_cells(claim: Statement, tables: Sequence[SourceSentence]) -> ExactMatch | None:
    """Checks each part of "Sales; 2018 5; 2017 4". A part that names no row or year takes the first's."""
    first, *others = map(Statement, _BETWEEN_CELLS.split(claim.text))
    if not 0 < len(others) < _MOST_CELLS or not all(each.amounts for each in others):
        return None
    opening = keys_of([each for each in first.tokens if isinstance(each.key, str)])
    matches = []
    for part in [first, *others] if first.amounts else others:
        period = frozenset(() if part.years else map(str, first.years))
        own = _one_cell(part.tokens, period, tables) if first.amounts else None
        if not (exact := own or _one_cell(part.tokens, opening | period, tables)):
            return None
        matches.append(exact)
    rows = list({each.key: each for exact in matches for each in exact.sentences}.values())
    return next((each for each in matches if not each.agrees), ExactMatch(rows))


def _one_cell(tokens: Sequence[Token], implied: Keys, tables: Sequence[SourceSentence]) -> ExactMatch | None:
    """Tries each figure, date and text of the claim as the cell's value, and the rest as the cell's name.

    One reading that agrees is enough. A contradiction counts only if there is no other reading.
    """
    words = [*in_order(tokens), *sorted(implied)]
    readings = list(_figure_readings(tokens, words, tables))
    if not implied:
        as_text = [
            found for each in tables for found in (*_text_cells(words, each), *_tick_cells(words, each))
        ]
        readings = [as_text, *readings, *_date_readings(tokens, words, tables)]
    matches = [_best_named(each) for each in readings if each]
    return next((each for each in matches if each and each.agrees), matches[0] if len(matches) == 1 else None)


def _best_named(found: Sequence[_Candidate]) -> ExactMatch | None:
    """If the claim names several tables equally well and they disagree, code cannot tell which is meant."""
    best = max(each.fit for each in found)
    matches = [each.exact for each in found if each.exact and each.fit == best]
    return matches[0] if len({each.agrees for each in matches}) == 1 else None


def _figure_readings(
    tokens: Sequence[Token], words: Sequence[str], tables: Sequence[SourceSentence]
) -> Iterator[list[_Candidate]]:
    """One reading for each amount. A year is taken as the value only in a claim with no amount."""
    figures = [(at, each.key) for at, each in enumerate(tokens) if isinstance(each.key, Figure)]
    amounts = [(at, figure) for at, figure in figures if not figure.is_year]
    for at, value in (amounts or figures)[-_MOST_CELLS:]:
        name = [*words[:at], *words[at + 1 :]]
        yield [
            _Candidate(_fit(cells[0], words, table), _compare(value, cells, table))
            for table in tables
            if (cells := cells_named(name, table, value))
        ]


def _fit(cell: NamedCell, words: Sequence[str], table: SourceSentence) -> tuple[int, ...]:
    """Words of the table's caption and heading count too: "in Europe" picks the table headed Europe."""
    above = keys_in(f"{cell.row.grid.caption.text}\t{table.heading.text}") - LINKING
    own = keys_in(f"{cell.row.name}\t{cell.header}")
    return cell.fit.words + len(above.intersection(words) - own), cell.fit.has_header


def _compare(value: Figure, cells: Sequence[NamedCell], table: SourceSentence) -> ExactMatch | None:
    """`cells` are named equally well. All must hold the value, and only a lone one can contradict it."""
    first = cells[0]
    holding = [c for c in cells if any(is_same(value, each, _scales(c)) for each in _figures(c, table))]
    if _distinct(holding) == _distinct(cells):
        return ExactMatch([table.beside(first.row)])
    if len(cells) == 1 and _contradicts(first, value, table):
        note = f"The table has {first.row.texts[first.column]} in {first.place}, not {value.text}."
        return ExactMatch([table.beside(first.row)], note, value)
    return None


def _distinct(cells: Sequence[NamedCell]) -> set[object]:
    """Cells of one row with the same header count as one, since no claim could tell them apart."""
    return {(cell.row, cell.header or cell.column) for cell in cells}


def _contradicts(cell: NamedCell, value: Figure, table: SourceSentence) -> bool:
    figures = _figures(cell, table)
    if not figures or not all(is_other(value, each, _scales(cell)) for each in figures):
        return False
    # "A loss of 420" may leave out the minus that the row "Net loss" prints.
    is_sign_in_name = bool(keys_in(f"{cell.row.name} {cell.header}") & NEGATIVE_TERMS)
    return not (is_sign_in_name and signs_differ(value, figures[0]))


def _scales(cell: NamedCell) -> Set[int]:
    scale = cell.row.scale(cell.column)
    return {scale} if scale or cell.row.grid.table.scale else frozenset()


def _figures(cell: NamedCell, table: SourceSentence) -> list[Figure]:
    """Empty for "up to 5", which is not 5. A cell with a scale and no currency takes its page's currency."""
    typed, statement = cell.row.typed.cells[cell.column], cell.row.cells[cell.column]
    if not (isinstance(typed.value, Decimal) or len(statement.tokens) == 1):
        return []
    currency = table.passage.currency if typed.scale else ""
    return [replace(each, unit=each.unit or currency) for each in cell.row.figures(cell.column)]


def _date_readings(
    tokens: Sequence[Token], words: Sequence[str], tables: Sequence[SourceSentence]
) -> Iterator[list[_Candidate]]:
    """One reading for each date, with the year that follows it."""
    for at, token in enumerate(tokens):
        if isinstance(token.key, Day):
            year = [t.key for t in tokens[at + 1 : at + 2] if isinstance(t.key, Figure) and t.key.is_year]
            name = [*words[:at], *words[at + 1 + len(year) :]]
            yield [found for table in tables if (found := _date_cell(token.key, year, name, table))]


def _date_cell(
    day: Day, year: Sequence[Figure], name: Sequence[str], table: SourceSentence
) -> _Candidate | None:
    """None unless the claim names one date's column and row, and its own date has only one reading."""
    named = (each for each in cells_named(name, table, None) if not keys_in(each.header).isdisjoint(name))
    dates = [(c, value) for c in named if isinstance(value := c.row.typed.cells[c.column].value, date)]
    if len(dates) != 1 or len(day.readings) != 1:
        return None
    cell, value = dates[0]
    is_that_day = day.readings & {(value.month, value.day), (value.month, None)}
    agrees = is_that_day and all(value.year in each.values for each in year)
    note = "" if agrees else f"The table has {value.day} {value:%B %Y} in {cell.place}."
    return _Candidate(cell.fit[:3], ExactMatch([table.beside(cell.row)], note))


def _text_cells(words: Sequence[str], table: SourceSentence) -> Iterator[_Candidate]:
    """Matches "[The status of] A-1 is overdue": a column, a row and a cell's text, in that order."""
    assert table.row
    grid, spare = table.row.grid, around(table)
    for row in (each for each in grid.rows if not each.terms.isdisjoint(words) and not each.typed.is_ragged):
        name = in_order(row.cells[0].tokens)
        at = next((at for at in range(len(words)) if name and words[at : at + len(name)] == name), None)
        is_unique = grid.part.columns[0].texts.count(row.texts[0]) == 1
        if at is None or not is_unique:
            continue
        before, after = set(words[:at]) - spare, words[at + len(name) :]
        for column in (each for each in range(1, len(row.texts)) if each not in row.value_columns):
            text = in_order(row.cells[column].tokens)
            ends_with_text = text and after[-len(text) :] == text and LINKING.issuperset(after[: -len(text)])
            if ends_with_text and before <= keys_in(row.header(column).text):
                yield _Candidate((len(name) + len(text) + len(before),), ExactMatch([table.beside(row)]))


def _tick_cells(words: Sequence[str], table: SourceSentence) -> Iterator[_Candidate]:
    """Matches "Basic has no API access" with a cell that holds only a tick, a cross, yes or no."""
    assert table.row
    if all(answer_in(text) is None for column in table.row.grid.part.columns for text in column.texts):
        return
    says_yes = all(each not in words for each in _DENIALS)
    for cell in cells_named([each for each in words if each not in _DENIALS], table, None):
        text = cell.row.texts[cell.column]
        if cell.fit.has_header and (answer := answer_in(text)) is not None:
            note = "" if answer == says_yes else f"The table has {text} in {cell.place}."
            yield _Candidate((cell.fit.words,), ExactMatch([table.beside(cell.row)], note))

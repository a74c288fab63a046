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


class Named(NamedTuple):
    """How well one table's cell is named, and what it says of the claim. None, if it leaves that open."""

    fit: tuple[int, ...]
    exact: ExactMatch | None


def cell_match(claim: Statement, background: Keys, tables: Sequence[SourceSentence]) -> ExactMatch | None:
    """`tables` has a row of each. `background` counts as the claim's words if it names no cell itself."""
    whole = _one_cell(claim.tokens, frozenset(), tables) or _several_cells(claim, tables)
    return whole or (_one_cell(claim.tokens, background, tables) if background and claim.amounts else None)


def _several_cells(claim: Statement, tables: Sequence[SourceSentence]) -> ExactMatch | None:
    """ "Sales; 2018 5; 2017 4". A part that names no row has that of the first."""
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
    return next((each for each in matches if each.note), ExactMatch(rows))


def _one_cell(tokens: Sequence[Token], more: Keys, tables: Sequence[SourceSentence]) -> ExactMatch | None:
    """Any figure or date may be the value, and the others part of a name."""
    words = [*in_order(tokens), *sorted(more)]
    figures = [(at, each.key) for at, each in enumerate(tokens) if isinstance(each.key, Figure)]
    readings = [
        [] if more else [named for each in tables for named in (*_worded(words, each), *_ticked(words, each))]
    ]
    for at, value in ([each for each in figures if not each[1].is_year] or figures)[-_MOST_CELLS:]:
        found = ((cells_named([*words[:at], *words[at + 1 :]], each, value), each) for each in tables)
        readings.append(
            [Named(_rank(own[0], words, each), _compared(value, own, each)) for own, each in found if own]
        )
    for at, day in (
        (at, each.key) for at, each in enumerate(tokens) if isinstance(each.key, Day) and not more
    ):
        year = [value for place, value in figures if place == at + 1 and value.is_year]
        rest = [*words[:at], *words[at + 1 + len(year) :]]
        readings.append([named for each in tables for named in _dated(day, year, rest, each)])
    matches = [_of_best(each) for each in readings if each]
    return next(
        (each for each in matches if each and not each.note), matches[0] if len(matches) == 1 else None
    )


def _rank(cell: NamedCell, words: Sequence[str], sentence: SourceSentence) -> tuple[int, ...]:
    """A table is also named by its caption and its heading: "in Europe"."""
    assert sentence.row
    above = keys_in(f"{sentence.row.grid.caption.text}\t{sentence.heading.text}") - LINKING
    own = keys_in(f"{cell.row.name}\t{cell.header}")
    return cell.fit.words + len(above.intersection(words) - own), cell.fit.has_header


def _of_best(found: Sequence[Named]) -> ExactMatch | None:
    """Tables that are named equally well must agree, or nothing says which is meant."""
    matches = [each.exact for each in found if each.exact and each.fit == max(other.fit for other in found)]
    return matches[0] if len({bool(each.note) for each in matches}) == 1 else None


def _compared(value: Figure, cells: Sequence[NamedCell], sentence: SourceSentence) -> ExactMatch | None:
    given = [(cell, _figures(cell, sentence), _scales(cell)) for cell in cells]
    rows = [sentence.beside(cells[0].row)]
    # No claim could tell apart the columns of one row that have the same header.
    names = {cell: (cell.row, cell.header or cell.column) for cell in cells}
    holding = {
        names[c] for c, figures, scales in given if any(is_same(value, each, scales) for each in figures)
    }
    if holding == set(names.values()):
        return ExactMatch(rows)
    cell, figures, scales = given[0]
    if len(cells) > 1 or not figures or not all(is_other(value, each, scales) for each in figures):
        return None
    if signs_differ(value, figures[0]) and keys_in(f"{cell.row.name} {cell.header}") & NEGATIVE_TERMS:
        return None
    return ExactMatch(
        rows, f"The table has {cell.row.texts[cell.column]} in {cell.place}, not {value.text}.", value
    )


def _scales(cell: NamedCell) -> Set[int]:
    scale = cell.row.scale(cell.column)
    return {scale} if scale or cell.row.grid.table.scale else frozenset()


def _figures(cell: NamedCell, sentence: SourceSentence) -> list[Figure]:
    """None for "up to 5", which is not 5. A table with a scale and no currency has its page's."""
    typed, statement = cell.row.typed.cells[cell.column], cell.row.cells[cell.column]
    is_one = isinstance(typed.value, Decimal) or len(statement.tokens) == 1
    currency = sentence.passage.currency if typed.scale else ""
    return [replace(each, unit=each.unit or currency) for each in cell.row.figures(cell.column) if is_one]


def _dated(
    day: Day, year: Sequence[Figure], words: Sequence[str], sentence: SourceSentence
) -> Iterator[Named]:
    named = (
        each for each in cells_named(words, sentence, None) if not keys_in(each.header).isdisjoint(words)
    )
    values = ((cell, cell.row.typed.cells[cell.column].value) for cell in named)
    dates = [(cell, value) for cell, value in values if isinstance(value, date)]
    for cell, value in dates if len(dates) == len(day.readings) == 1 else ():
        is_that_day = day.readings & {(value.month, value.day), (value.month, None)}
        agrees = is_that_day and all(value.year in each.values for each in year)
        note = "" if agrees else f"The table has {value.day} {value:%B %Y} in {cell.place}."
        yield Named(cell.fit[:3], ExactMatch([sentence.beside(cell.row)], note))


def _worded(words: Sequence[str], sentence: SourceSentence) -> Iterator[Named]:
    """ "[The status of] A-1 is overdue": a column, a row and a text, whose order fixes their roles."""
    assert sentence.row
    grid, spare = sentence.row.grid, around(sentence)
    for row in (each for each in grid.rows if not each.terms.isdisjoint(words) and not each.typed.is_ragged):
        name = in_order(row.cells[0].tokens)
        at = next((at for at in range(len(words)) if name and words[at : at + len(name)] == name), None)
        if at is None or grid.part.columns[0].texts.count(row.texts[0]) != 1:
            continue
        opening, rest = set(words[:at]) - spare, words[at + len(name) :]
        for column in (each for each in range(1, len(row.texts)) if each not in row.value_columns):
            own = in_order(row.cells[column].tokens)
            is_given = own and rest[-len(own) :] == own and LINKING.issuperset(rest[: -len(own)])
            if is_given and opening <= keys_in(row.header(column).text):
                yield Named((len(name) + len(own) + len(opening),), ExactMatch([sentence.beside(row)]))


def _ticked(words: Sequence[str], sentence: SourceSentence) -> Iterator[Named]:
    assert sentence.row
    if all(answer_in(text) is None for column in sentence.row.grid.part.columns for text in column.texts):
        return
    for cell in cells_named([each for each in words if each not in _DENIALS], sentence, None):
        text = cell.row.texts[cell.column]
        if cell.fit.has_header and (answer := answer_in(text)) is not None:
            agrees = answer == all(each not in words for each in _DENIALS)
            note = "" if agrees else f"The table has {text} in {cell.place}."
            yield Named((cell.fit.words,), ExactMatch([sentence.beside(cell.row)], note))

"""Whether a claim names a table's cell, by its row and its column, and gives its value."""

import re
from collections.abc import Iterator, Sequence, Set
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
_MEASURES = [frozenset(map(stem, (noun, others[0]))) for noun, others in MEASURES.items()]
"""A noun with its verb: "weighs" names the column "Weight"."""
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN_CELLS = re.compile(r";|,? and\b")
_MOST_CELLS = 12


class Cell(NamedTuple):
    row: TableRow
    column: int
    fit: tuple[int, bool]
    """How many of the claim's words name it, and whether its whole name is given."""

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
            keys.update(f"{month}/{day or ''}" for month, day in sorted(key.readings)[:1])
        else:
            keys.add(UNITS.get(key, key) if isinstance(key, str) else f"{key.signed.normalize():f}")
    return frozenset(keys)


def _several_cells(claim: Statement, tables: Sequence[Quotable]) -> Proof | None:
    """ "Sales; 2018 5; 2017 4". A part that names no row has that of the first."""
    parts = [Statement(each) for each in _BETWEEN_CELLS.split(claim.text)]
    if not 1 < len(parts) <= _MOST_CELLS or not all(each.amounts for each in parts[1:]):
        return None
    opening = keys_of([each for each in parts[0].tokens if isinstance(each.key, str)])
    proofs = []
    for part in parts[not parts[0].amounts :]:
        own = _one_cell(part.tokens, frozenset(), tables) if parts[0].amounts else None
        if not (proof := own or _one_cell(part.tokens, opening, tables)):
            return None
        proofs.append(proof)
    rows = list({each.key: each for proof in proofs for each in proof.quotables}.values())
    return next((each for each in proofs if each.note), Proof(rows))


def _one_cell(tokens: Sequence[Token], more: Keys, tables: Sequence[Quotable]) -> Proof | None:
    """Any figure may be the value. Tables that are named equally well must not leave it to chance."""
    found: list[Named] = []
    figures = [(at, each.key) for at, each in enumerate(tokens) if isinstance(each.key, Figure)]
    values = [each for each in figures if not each[1].is_year] or figures
    for quotable in tables:
        for at, value in values[-_MOST_CELLS:]:
            said = keys_of([*tokens[:at], *tokens[at + 1 :]]) | more
            if cells := _cells_named(said, quotable, value):
                found.append(Named(cells[0].fit[0], _compared(value, cells, quotable)))
        found += _in_words(tokens, quotable) if not more else ()
    best = [each.proof for each in found if each.fit == max(other.fit for other in found)]
    agreeing = [each for each in best if each and not each.note]
    return agreeing[0] if agreeing else best[0] if best and all(best) else None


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
        naming = [at for at, text in enumerate(row.texts) if _is_named(text, said)]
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
                is_whole = _is_named(header, said) and _required(row.group.text) <= said
                cells.append(Cell(row, at, (len(said & names - _LINKING), is_whole)))
    return (
        [each for each in cells if each.fit == max(other.fit for other in cells)] if len(cells) < 500 else []
    )


def _around(quotable: Quotable) -> Keys:
    """The words that need no cell: those of its caption, its heading and its document."""
    assert quotable.row
    texts = quotable.row.grid.caption.text, quotable.heading.text, quotable.snippet.document.text
    return _LINKING.union(*map(_keys, texts))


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
    given = [(cell, cell.row.figures(cell.column), _scales(cell)) for cell in cells]
    rows = [quotable.beside(cells[0].row)]
    if any(len(cell.row.cells[cell.column].figures) != 1 or _has_words(cell) for cell in cells):
        return None
    if all(any(is_same(value, each, scales) for each in figures) for _, figures, scales in given):
        return Proof(rows)
    cell, figures, scales = given[0]
    is_worded = (
        signs_differ(value, figures[0])
        and _keys(f"{cell.row.name} {cell.row.header(cell.column).text}") & NEGATIVE_TERMS
    )
    is_meant = len(cells) == 1 and (cell.fit[1] or not cell.row.headings)
    if is_meant and not is_worded and all(is_other(value, each, scales) for each in figures):
        return Proof(
            rows, f"The table has {cell.row.texts[cell.column]} in {cell.place}, not {value.text}.", value
        )
    return None


def _scales(cell: Cell) -> Set[int]:
    scale = cell.row.scale(cell.column)
    return {scale} if scale or cell.row.grid.table.scale else frozenset()


def _has_words(cell: Cell) -> bool:
    """As "up to 5" has, which is not 5."""
    is_text = isinstance(cell.row.typed.cells[cell.column].value, str)
    return is_text and len(cell.row.cells[cell.column].tokens) > 1


def _in_words(tokens: Sequence[Token], quotable: Quotable) -> Iterator[Named]:
    """A cell of text, given whole beside its row's name; or a tick, whose column is named."""
    assert quotable.row
    said, grid = keys_of(tokens), quotable.row.grid
    needed = said - _around(quotable)
    for row in (each for each in grid.rows if not each.terms.isdisjoint(said) and not each.typed.is_ragged):
        given = [at for at, text in enumerate(row.texts) if _keys(text) and _keys(text) <= said]
        if len(given) == 2 and _names_rows(row, given[0]) and given[1] not in row.value_columns:
            # Only the value's column may be named, or two names could change places.
            own = _keys(row.texts[given[0]]) | _keys(row.texts[given[1]]) | _keys(row.header(given[1]).text)
            if needed <= own | _keys(row.group.text):
                yield Named(len(said & own - _LINKING), Proof([quotable.beside(row)]))
    for cell in _cells_named(said - {"not", "no"}, quotable, None):
        text = cell.row.texts[cell.column]
        if cell.fit[1] and (answer := answer_in(text)) is not None:
            note = (
                "" if answer == said.isdisjoint({"not", "no"}) else f"The table has {text} in {cell.place}."
            )
            yield Named(cell.fit[0], Proof([quotable.beside(cell.row)], note))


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

"""Whether a claim gives a table's figure with the right row, column and unit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tables import TableRow
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.verdicts import Objection, gravest
from pincite.text.figures import Figure
from pincite.text.units import units_in
from pincite.text.values import MONEY, digit_runs, same_unit, same_value
from pincite.text.vocabulary import FRAMING_TERMS, MEASURES, WHOLE_TERMS
from pincite.text.words import stem

_MEASURES = [{stem(word) for word in (noun, *others)} for noun, others in MEASURES.items()]
_CHANGE = re.compile(r"%|change|increase|decrease|growth|variance", re.IGNORECASE)
_CHANGE_TERMS = Statement("change increase decrease growth variance percent").term_set
_CAPITALISED = re.compile(r"\b(?:[A-Z]{2}|Not|No|Other|For|Against|Before|After)\b(?! [a-z])")
_FISCAL = re.compile(r"\bFY|\bfiscal", re.IGNORECASE)
_LAST_MONTH_OF_A_LATE_YEAR = 3
"""A fiscal year that ends by this month may be named after the calendar year before."""


class CellFigure(NamedTuple):
    row: TableRow
    column: int
    figure: Figure

    @property
    def header(self) -> Statement:
        return self.row.header(self.column)


class _Name(NamedTuple):
    """What a row or a column is called."""

    label: frozenset[str]
    above: frozenset[str] = frozenset()
    is_whole: bool = False
    description: frozenset[str] = frozenset()
    """Words that may name it, and need not."""

    @property
    def terms(self) -> frozenset[str]:
        return self.label | self.above


class _Asked(NamedTuple):
    """The terms with which a claim names one row, or one column, from the surest to the least sure."""

    words: frozenset[str]
    inherited: frozenset[str]
    background: frozenset[str]

    def fit(self, name: _Name) -> tuple[int, int]:
        terms = name.terms | name.description
        return len(terms & self.words), len(terms & self.inherited)

    def unnamed(self, terms: frozenset[str]) -> frozenset[str]:
        return terms - self.words - self.inherited - self.background

    def prefers(self, rival: _Name, own: _Name) -> bool:
        """Whether the claim names the rival better, or names no part and the rival is the whole."""
        is_named = not self.unnamed(rival.label)
        if self.fit(rival) == self.fit(own):
            is_whole = (rival.is_whole or any(self.fit(rival))) and not self.unnamed(rival.terms - own.terms)
            has_same_words = rival.terms & self.words == own.terms & self.words
            return is_whole and has_same_words and bool(self.unnamed(own.terms - rival.terms))
        if self.fit(rival) < self.fit(own):
            return False
        if not self.unnamed(own.label) and (any(self.fit(own)) or own.is_whole):
            return (
                is_named and rival.terms >= own.terms & self.words and self.fit(rival)[0] > self.fit(own)[0]
            )
        return is_named or self.fit(rival)[0] > self.fit(own)[0]


def cells_holding(claimed: Figure, row: TableRow) -> Iterator[CellFigure]:
    runs, may_be_scaled = digit_runs(claimed), claimed.scale or claimed.values[0] >= 1000
    for column in row.value_columns:
        if any(run in row.cells[column].digits for run in runs):
            # Where no scale is declared, the same digits are found, and `_unproven_scale` has its say.
            scales = frozenset({(row.scale(column) if may_be_scaled else 0) or claimed.scale})
            figures = row.cells[column].figures
            yield from (CellFigure(row, column, f) for f in figures if same_value(claimed, f, scales))


def years_in(statement: Statement) -> frozenset[int]:
    return frozenset(int(figure.values[0]) for figure in statement.figures if figure.is_year)


def may_be_fiscal(year: int, claim: Statement, header: Statement) -> bool:
    """Whether "fiscal 2022" can be the column that ends in January 2023."""
    ends_early = any(m <= _LAST_MONTH_OF_A_LATE_YEAR for day in header.days for m, _ in day.readings)
    return ends_early and year + 1 in years_in(header) and bool(_FISCAL.search(claim.text))


def objection_to(
    claim: ParsedClaim, amount: Amount, cell: CellFigure, document: Statement
) -> Objection | None:
    others = [
        (other, held)
        for other in claim.amounts
        if other is not amount
        for row in cell.row.grid.rows
        if any(run in row.digits for run in digit_runs(other.figure))
        for held in cells_holding(other.figure, row)
    ]
    objections = (
        _wrong_unit(amount.figure, cell),
        _unproven_scale(amount.figure, cell),
        _wrong_period(claim, amount, cell),
        _wrong_column(claim, amount, cell, [held for _, held in others if held.row is cell.row]),
        _wrong_row(claim, amount, cell, [held.row for _, held in others], document),
        _out_of_order(claim, amount, cell, others),
    )
    return gravest(objections)


def _wrong_unit(claimed: Figure, cell: CellFigure) -> Objection | None:
    if not claimed.unit or cell.figure.unit:
        return None
    row = cell.row
    declared = units_in(cell.header.text) | units_in(row.label.text)
    around = units_in(f"{row.group.text} {row.grid.caption.text}")
    above = {f.unit for other in row.grid.rows for c in other.cells[cell.column :][:1] for f in c.figures}
    beside = units_in(" ".join(each.text for each in row.cells))
    units = declared or around | beside | above - {""}
    # A table prints its currency sign on a few rows only.
    is_money = claimed.unit in MONEY
    allowed = units | (around | above | beside if is_money and "%" not in declared else set())
    if units and not any(same_unit(claimed.unit, unit) for unit in allowed):
        note = f"The table does not give {cell.figure.text} in that unit."
        return Objection(note, "fact" if declared else "open")
    return None


def _unproven_scale(claimed: Figure, cell: CellFigure) -> Objection | None:
    if same_value(claimed, cell.figure, {cell.row.scale(cell.column)}):
        return None
    return Objection(
        f"The table has {cell.figure.text}, and does not give it that scale.",
        "unproven",
        missing=claimed.text,
    )


def _wrong_period(claim: ParsedClaim, amount: Amount, cell: CellFigure) -> Objection | None:
    """A year in the row's own name, as in "Notes due 2030", is no period."""
    asked, given = amount.years - years_in(cell.row.label) - years_in(cell.row.group), years_in(cell.header)
    if not asked or not given or asked & given:
        return None
    note = f'{amount.figure.text} is in the column "{cell.header.text}".'
    if any(may_be_fiscal(year, claim.statement, cell.header) for year in asked):
        is_clear = not asked & years_in(cell.row.grid.context) or bool(claim.statement.days)
        return None if is_clear else Objection(note, "open")
    return Objection(note)


def _wrong_column(
    claim: ParsedClaim, amount: Amount, cell: CellFigure, others: list[CellFigure]
) -> Objection | None:
    row, header, unit = cell.row, cell.header, amount.figure.unit
    differing = [
        at for at in row.value_columns if not any(same_value(cell.figure, f) for f in row.cells[at].figures)
    ]
    unused = set(differing) - {other.column for other in others} - {row.grid.key_columns.get(row)}
    if not header.words:
        note = f"The column that holds {amount.figure.text} has no header."
        return Objection(note, "open") if unused and not amount.is_operand else None
    # "3.5% in 2018" may stand under "% change", and periods have had their own test.
    is_dated = bool(years_in(header)) or _CHANGE.search(header.text + cell.figure.unit)
    years = frozenset() if is_dated else frozenset(map(str, amount.years))
    spoken = amount.words | frozenset(amount.part.stems)
    spoken = spoken.union(years, *(measure for measure in _MEASURES if measure & spoken))
    implied = _CHANGE_TERMS if amount.is_change or unit == "%" else frozenset()
    own = _column_name(header)
    taken = frozenset(t for t in row.label.term_set if amount.part.stems.count(t) < 2)
    asked = _Asked(spoken - taken, amount.inherited - taken, claim.background | implied)
    has_its_unit = unit in units_in(header.text) | {cell.figure.unit} - {"", "%", *MONEY}
    note = f'{amount.figure.text} is in the column "{header.text}".'
    for at in range(1, len(row.grid.columns)):
        rival = row.header(at)
        is_same_period = not years_in(header) or not years_in(rival) or years_in(header) & years_in(rival)
        if not rival.words or at == cell.column or (at in row.value_columns and at not in differing):
            continue
        if at in differing and at not in unused and not _column_name(rival).terms & asked.words:
            continue
        is_in_another_unit = unit not in ("%", *MONEY) and units_in(rival.text) - {unit}
        is_told_by_unit = has_its_unit and at in differing and (at not in unused or is_in_another_unit)
        printed_units = {figure.unit for each in row.cells[at : at + 1] for figure in each.figures}
        if at == row.grid.key_columns.get(row) or is_told_by_unit or (unit and printed_units - {"", unit}):
            continue
        name = _column_name(rival, with_years=bool(years))
        is_exact = name.label and name.label <= asked.words and asked.unnamed(own.label)
        if (is_same_period or not amount.years) and (
            asked.prefers(name, own) or (is_exact and asked.fit(name) == asked.fit(own))
        ):
            return Objection(
                note, "open" if asked.unnamed(name.label) and not any(asked.fit(name)) else "fact"
            )
    # A claim may leave out the period, but not what is measured, unless its unit says that.
    is_told = own.terms & (spoken | amount.inherited | claim.background) or header.digits or own.is_whole
    is_told = is_told or unit or cell.figure.unit or amount.is_operand
    return Objection(note, "open") if unused and not is_told else None


def _wrong_row(
    claim: ParsedClaim, amount: Amount, cell: CellFigure, others: list[TableRow], document: Statement
) -> Objection | None:
    row, own = cell.row, _row_name(cell.row)
    if amount.is_operand and not amount.part.wording - FRAMING_TERMS:
        return None
    taken = cell.header.term_set - own.terms
    spoken = amount.words | frozenset(map(str, amount.years - years_in(cell.header)))
    asked = _Asked(spoken - taken, amount.inherited - taken, claim.background)
    note = f'{amount.figure.text} is in the row "{row.name}".'
    is_about = own.terms | row.grid.context.term_set
    names = {stem(word) for name in amount.part.names for word in name.terms} - is_about
    # By "total", or by the name of the document's subject.
    is_of_the_whole = bool(
        amount.words & (WHOLE_TERMS | names & document.spellings) - row.title.term_set - cell.header.term_set
    )
    doubt = None
    for rival in row.grid.rows:
        if (
            rival is row
            or not rival.may_be_named_by(spoken | amount.inherited)
            or cell.column not in rival.value_columns
        ):
            continue
        name = _row_name(rival)
        if any(same_value(cell.figure, figure) for figure in rival.cells[cell.column].figures):
            continue
        if rival in others and not (name.terms - own.terms) & asked.words:
            continue
        if asked.prefers(name, own):
            is_meant = not asked.unnamed(name.label) and (name.terms | is_about) & asked.words - FRAMING_TERMS
            # Rows that share their label are told apart by a column, which a claim may leave out.
            if is_meant and not (name.label <= own.label and row in row.grid.key_columns):
                return Objection(note)
            doubt = Objection(note, "open")
        elif is_of_the_whole and name.label == own.label and asked.fit(name) == asked.fit(own):
            # One of several like rows, each a part.
            doubt = Objection(note) if asked.unnamed(own.above - name.above) else doubt
        elif own.is_whole and name.is_whole and own.label - _proper(row) == name.label - _proper(rival):
            # "Total Domestic revenue" beside "Total International revenue".
            is_unnamed = _proper(row) and asked.unnamed(_proper(row)) == _proper(row)
            doubt = Objection(note) if is_unnamed and _proper(rival) else doubt
    is_named = any(asked.fit(own)) or own.terms & claim.background or not own.label or amount.is_operand
    return doubt or (None if is_named else Objection(note, "open"))


def _out_of_order(
    claim: ParsedClaim, amount: Amount, cell: CellFigure, others: list[tuple[Amount, CellFigure]]
) -> Objection | None:
    """With "respectively", figures come in the order in which the claim names their rows or columns."""
    terms = claim.statement.terms
    for other, held in others if "respectively" in claim.statement.words else ():
        if held.row is cell.row:
            mine, theirs, kind = cell.header, held.header, "column"
        elif held.column == cell.column:
            mine, theirs, kind = cell.row.label, held.row.label, "row"
        else:
            continue
        own = [at for at, term in enumerate(terms) if term in mine.term_set - theirs.term_set]
        rival = [at for at, term in enumerate(terms) if term in theirs.term_set - mine.term_set]
        if own and rival and amount.figure.start < other.figure.start and min(own) > max(rival):
            return Objection(f'{amount.figure.text} is in the {kind} "{mine.text}".')
    return None


def _proper(row: TableRow) -> frozenset[str]:
    """The terms of the proper names in a label that is otherwise in lower case."""
    _, *rest = row.title.text.split() or [""]
    named = " ".join(word for word in rest if word[0].isupper())
    return (
        Statement(named).term_set if any(word.islower() and len(word) > 3 for word in rest) else frozenset()
    )


def _row_name(row: TableRow) -> _Name:
    label, above = row.title.term_set, row.group.term_set
    description = row.label.term_set - label
    return _Name(label - WHOLE_TERMS, above - WHOLE_TERMS, bool(label & WHOLE_TERMS), description)


def _column_name(header: Statement, *, with_years: bool = False) -> _Name:
    """With the small words that it capitalises: "For", "Against", "LE"."""
    terms = header.term_set | set(Statement(" ".join(_CAPITALISED.findall(header.text))).stems)
    terms = terms or frozenset(header.stems)
    years = frozenset() if with_years else frozenset(map(str, years_in(header)))
    return _Name(terms - WHOLE_TERMS - years, is_whole=bool(terms & WHOLE_TERMS))

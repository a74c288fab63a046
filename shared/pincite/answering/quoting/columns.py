"""The cells of a row that a question asks for."""

import re

from pincite.answering.quoting.question import RELATIVE, Question
from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tables import TableRow
from pincite.text.vocabulary import WHOLE_TERMS

_FISCAL = re.compile(r"\bFY|\bfiscal", re.IGNORECASE)
_LAST_MONTH_OF_A_LATE_YEAR = 3
"""A fiscal year that ends by this month may be named after the calendar year before."""


def asked_columns(question: Question, row: TableRow) -> list[int]:
    """Those that fit best: one, unless the question names several or does not tell them apart."""
    fits = {at: _fit(question, row, at) for at in range(1, len(row.cells)) if row.cells[at].words}
    best = max(fits.values(), default=None)
    return [at for at, fit in fits.items() if fit == best]


def is_in_period(question: Question, row: TableRow, column: int) -> bool | None:
    """None if the question or the table names no year."""
    header = row.header(column)
    given = header.years or row.label.years or row.group.years or row.grid.caption.years
    if not question.years or not given:
        return None
    return any(year in given or _may_be_fiscal(year, question.statement, header) for year in question.years)


def _is_relative(row: TableRow, column: int) -> bool:
    """A share or a change, as opposed to the amount itself."""
    return bool(RELATIVE.search(f"{row.header(column).text} {row.cells[column].text}"))


def _fit(question: Question, row: TableRow, column: int) -> tuple[int, ...]:
    """What tells columns apart, in order of weight."""
    header = row.header(column)
    return (
        is_in_period(question, row, column) is not False,
        len(question.found_in(header) - question.found_in(row.title)),
        _is_relative(row, column) == question.wants_relative,
        bool(question.years & header.years),
        bool(header.term_set & WHOLE_TERMS),
        # The latest is meant, where no year is asked for.
        0 if question.years else max(header.years, default=0),
    )


def _may_be_fiscal(year: int, question: Statement, header: Statement) -> bool:
    """Whether "fiscal 2022" can be the column that ends in January 2023."""
    ends_early = any(m <= _LAST_MONTH_OF_A_LATE_YEAR for day in header.days for m, _ in day.readings)
    return ends_early and year + 1 in header.years and bool(_FISCAL.search(question.text))

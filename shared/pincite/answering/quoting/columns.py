"""The cells of a row that a question asks for."""

from pincite.answering.quoting.question import RELATIVE, Question
from pincite.citations.evidence.tables import TableRow
from pincite.text.vocabulary import WHOLE_TERMS


def asked_columns(question: Question, row: TableRow) -> list[int]:
    """Returns the columns that fit best. There are several if the question does not tell them apart."""
    fits = {at: _fit(question, row, at) for at in range(1, len(row.cells)) if row.cells[at].words}
    best = max(fits.values(), default=None)
    return [at for at, fit in fits.items() if fit == best]


def is_in_period(question: Question, row: TableRow, column: int) -> bool | None:
    """Whether the cell is of the year that was asked for. None if question or table names no year."""
    if not question.years:
        return None
    given = row.header(column).years or row.label.years or row.group.years or row.grid.caption.years
    return bool(question.years & given) if given else None


def _is_relative(row: TableRow, column: int) -> bool:
    """True for a share or a change, as opposed to the amount itself."""
    return bool(RELATIVE.search(f"{row.header(column).text} {row.cells[column].text}"))


def _fit(question: Question, row: TableRow, column: int) -> tuple[int, ...]:
    """The sort key of a column, with the most important test first."""
    header = row.header(column)
    return (
        len(question.found_in(header) - question.found_in(row.title)),
        _is_relative(row, column) == question.wants_relative,
        bool(question.years & header.years),
        bool(header.term_set & WHOLE_TERMS),
        # A question that names no year means the latest.
        0 if question.years else max(header.years, default=0),
    )

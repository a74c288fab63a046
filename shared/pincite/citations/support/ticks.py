"""Whether a claim agrees with the tick boxes, and the bare yes or no, of a form or a table."""

from collections.abc import Iterator, Sequence

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tick_boxes import Option, answer_in, options_in
from pincite.citations.support.verdicts import Objection
from pincite.text.vocabulary import NEGATIONS

_LONGEST_OPTION = 120
_NAMES_AN_OPTION = 0.6
"""The share of a tick box's words that a claim must have to be about it."""


def tick_objections(claim: Statement, quotables: Sequence[Quotable]) -> Iterator[Objection | None]:
    """One for each quote with an option that the claim is about: None where the two agree."""
    for quotable in quotables:
        fits = []
        for option in _options(quotable, claim):
            label = Statement(option.text)
            shared = len(label.term_set & claim.term_set)
            if shared and shared >= _NAMES_AN_OPTION * min(len(label.term_set), len(claim.term_set)):
                fits.append(((shared, -len(label.term_set)), option, label))
        best = max((fit for fit, _, _ in fits), default=None)
        agreeing = {
            (_is_negated(claim) == _is_negated(label)) == option.is_ticked: option
            for fit, option, label in fits
            if fit == best
        }
        if True in agreeing:
            yield None
        elif wrong := agreeing.get(False):
            state = "yes" if wrong.is_ticked else "no"
            yield Objection(f'The document says {state} to "{wrong.text[:_LONGEST_OPTION]}".')


def _options(quotable: Quotable, claim: Statement) -> list[Option]:
    if (row := quotable.row) and row.cells[0].term_set & claim.term_set:
        answers = [
            (at, answer) for at, cell in enumerate(row.cells) if (answer := answer_in(cell.text)) is not None
        ]
        # Under a header that is itself a yes or a no, the mark only chooses the column.
        headed = [
            (at, each)
            for at, each in answers
            if row.header(at).terms and answer_in(row.header(at).text) is None
        ]
        if len(headed) > 1 or (headed and row.header(headed[0][0]).term_set & claim.term_set):
            return [Option(row.header(at).text, answer) for at, answer in headed]
    neighbours = quotable.with_neighbours(1)
    at, text = neighbours.index(quotable), quotable.statement.text
    if options := options_in(text, neighbours[at - 1].statement.text if at else ""):
        return options
    following = (options_in(each.statement.text, text) for each in neighbours[at + 1 :])
    return [option for options in following for option in options if option.text == text]


def _is_negated(statement: Statement) -> bool:
    """A "No," that opens an answer denies the question, not the sentence."""
    return not NEGATIONS.isdisjoint(statement.words[statement.text.startswith("No,") :])

"""What code can say against a claim, given the sentences and rows that were chosen for it."""

from collections.abc import Iterator, Sequence

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tick_boxes import options_in
from pincite.citations.support.amounts import deciding, is_given_otherwise, may_be_counted, rival_for
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.directions import direction_objections
from pincite.citations.support.mentions import check_mentions
from pincite.citations.support.reversals import bound, denies_alone, is_reversed
from pincite.citations.support.verdicts import Holding, Objection, Verdict
from pincite.text.figures import code_key
from pincite.text.values import same_value
from pincite.text.vocabulary import NEGATIONS

_LONGEST_LABEL = 6
"""A row with more terms than this in its cells of words is read as prose too."""
_LONGEST_OPTION = 120
_NAMES_AN_OPTION = 0.6
"""The share of a tick box's words that a claim must have to be about it."""


def check_amounts(
    claim: ParsedClaim, verdict: Verdict, holdings: dict[Amount, list[Holding]], *, verbatim: bool = False
) -> None:
    """Notes each as found or not. Words that were copied as they stand cannot have been paired wrongly."""
    quotables, statement = verdict.quotables, claim.statement
    holders = {each.quotable for held in holdings.values() for each in held}
    others = [each for each in quotables if each not in holders]
    for amount, held in holdings.items():
        holding = deciding(amount, held, others)
        is_counted = not amount.is_operand and may_be_counted(statement, amount.figure, quotables)
        if holding and not (holding.objection and is_counted and amount.figure.text.isalpha()):
            if verbatim and holding.figure.sign == amount.figure.sign:
                holding = holding._replace(objection=None)
            elif not amount.is_operand and (
                rival := rival_for(
                    statement,
                    amount.figure,
                    amount.part.wording | set(map(code_key, amount.part.codes)),
                    holding.quotable,
                    quotables,
                )
            ):
                holding = holding._replace(objection=rival)
            verdict.found[amount] = holding
        elif is_given_otherwise(amount.figure, quotables):
            continue
        elif is_counted or _is_the_questions_bound(claim, amount):
            verdict.counts.append(amount.figure.text)
        else:
            verdict.unfound.append(amount)


def check_the_rest(claim: ParsedClaim, verdict: Verdict, *, verbatim: bool) -> None:
    """Dates, codes and names, directions, tick boxes and negations."""
    quotables, statement = verdict.quotables, claim.statement
    check_mentions(claim, verdict, verbatim=verbatim)
    if not verbatim:
        verdict.objections += direction_objections(claim, verdict)
        for year in (figure for figure in statement.figures if figure.is_year):
            holder = next((each for each in quotables if year.text in each.statement.text), None)
            if holder and (rival := rival_for(statement, year, statement.wording, holder, quotables)):
                verdict.objections.append(rival._replace(kind="wording" if rival.kind == "fact" else "open"))
    ticks = list(_tick_objections(statement, quotables))
    verdict.objections += filter(None, ticks)
    prose = [
        each.statement for each in quotables if not each.row or len(each.row.label.terms) > _LONGEST_LABEL
    ]
    if not prose or ticks or (verbatim and len(quotables) > 1):
        return
    if is_reversed(statement, prose):
        verdict.objections.append(Objection("The quoted words say the opposite.", "wording"))
    elif len(prose) == len(quotables) and denies_alone(statement, prose):
        verdict.objections.append(Objection("The quoted words deny nothing.", "open"))


def _is_the_questions_bound(claim: ParsedClaim, amount: Amount) -> bool:
    """ "More than 20%", where the question set that threshold."""
    is_asked = any(
        same_value(amount.figure, each) and bound(each, claim.question) for each in claim.question.figures
    )
    return is_asked and bool(bound(amount.figure, claim.statement))


def _tick_objections(claim: Statement, quotables: Sequence[Quotable]) -> Iterator[Objection | None]:
    """One for each quote with a tick box that the claim is about: None where the two agree."""
    for quotable in quotables:
        neighbours = quotable.with_neighbours(1)
        at = neighbours.index(quotable)
        before = neighbours[at - 1].statement.text if at else ""
        options = options_in(quotable.statement.text, before)
        for following in neighbours[at + 1 : at + 2] if not options else ():
            answers = options_in(following.statement.text, quotable.statement.text)
            options = [each for each in answers if each.text == quotable.statement.text]
        fits = []
        for option in options:
            label = Statement(option.text)
            shared = len(label.term_set & claim.term_set)
            if shared and shared >= _NAMES_AN_OPTION * min(len(label.term_set), len(claim.term_set)):
                fits.append(((shared, -len(label.term_set)), option, label))
        if fits:
            _, option, label = max(fits, key=lambda fit: fit[0])
            agrees = (_is_negated(claim) == _is_negated(label)) == option.is_ticked
            state = "yes" if option.is_ticked else "no"
            yield (
                None if agrees else Objection(f'The form says {state} to "{option.text[:_LONGEST_OPTION]}".')
            )


def _is_negated(statement: Statement) -> bool:
    return not NEGATIONS.isdisjoint(
        statement.words[statement.words[:1] == ["no"] and "," in statement.text[:3] :]
    )

"""What code can say against a claim, given the sentences and rows that were chosen for it."""

from pincite.citations.support.amounts import deciding, is_given_otherwise, may_be_counted, rival_for
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.directions import direction_objections
from pincite.citations.support.mentions import check_mentions
from pincite.citations.support.reversals import bound, denies_alone, is_reversed
from pincite.citations.support.ticks import tick_objections
from pincite.citations.support.verdicts import Holding, Objection, Verdict
from pincite.text.figures import code_key
from pincite.text.values import same_value

_LONGEST_LABEL = 6
"""A row with more terms than this in its cells of words is read as prose too."""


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
            elif not amount.is_operand:
                words = amount.part.wording | set(map(code_key, amount.part.codes))
                rival = rival_for(statement, amount.figure, words, holding.quotable, quotables)
                holding = holding._replace(objection=rival or holding.objection)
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
        if claim.has_too_many:
            verdict.objections.append(Objection("It has too many figures to check them all.", "unproven"))
        verdict.objections += direction_objections(claim, verdict)
        for year in (figure for figure in statement.figures if figure.is_year):
            holder = next((each for each in quotables if year.text in each.statement.text), None)
            if holder and (rival := rival_for(statement, year, statement.wording, holder, quotables)):
                verdict.objections.append(rival._replace(kind="wording" if rival.kind == "fact" else "open"))
    ticks = list(tick_objections(statement, quotables))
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

"""Whether right arithmetic is the arithmetic for what the claim says it is."""

from collections.abc import Iterator

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.cells import years_in
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.directions import against
from pincite.citations.support.quantities import Quantity
from pincite.citations.support.verdicts import Holding, Objection, Verdict
from pincite.text.vocabulary import DIRECTIONS, FRAMING_TERMS, WHOLE_TERMS


def working_objections(
    claim: ParsedClaim, amount: Amount, quantity: Quantity, verdict: Verdict
) -> Iterator[Objection]:
    first = next(each for each in claim.amounts if each.clause == amount.clause)
    lead = Statement(claim.statement.text[: first.figure.start]) if not amount.clause else first.part
    if amount is first or first.is_operand:
        yield from _of_something_else(lead, amount, quantity, verdict)
    said = [DIRECTIONS[word] for word in (*lead.words, *amount.part.words) if word in DIRECTIONS]
    if len(set(said)) == 1 and " − " in quantity.expression and (dated := _by_year(quantity.operands)):
        old, new = dated
        is_signed = amount.figure.is_negative or quantity.readings[0] < 0
        if first.is_operand and not (is_signed and said[0] > 0):  # "growth was -3%"
            yield from against(said[0], old.figure, new.figure)
        if amount.figure.unit == "%" and quantity.operands[2:] and quantity.operands[2].figure is new.figure:
            yield Objection(f"A change is measured against the earlier figure, {old.figure.text}.")


def _of_something_else(
    lead: Statement, amount: Amount, quantity: Quantity, verdict: Verdict
) -> Iterator[Objection]:
    """The claim names just what the evidence has a figure for, and works from other figures."""
    used = {each.quotable for each in quantity.operands}
    subject = (
        lead.wording
        - FRAMING_TERMS
        - WHOLE_TERMS
        - {t for each in used for t in each.snippet.document.spellings}
    )
    if not subject or any(subject <= each.terms for each in used):
        return
    for quotable in verdict.scope:
        if subject <= quotable.terms and _gives(quotable, subject, amount):
            name = quotable.row.name if quotable.row else quotable.statement.text
            yield Objection(f'The working does not use "{name}".', "unproven")
            return


def _gives(quotable: Quotable, subject: frozenset[str], amount: Amount) -> bool:
    own = quotable.row.title if quotable.row else quotable.statement
    units = {figure.unit for figure in quotable.statement.figures if not figure.is_year}
    is_alike = amount.is_change or (amount.figure.unit == "%") == ("%" in units)
    return bool(units) and is_alike and own.wording - FRAMING_TERMS - WHOLE_TERMS == subject


def _by_year(operands: tuple[Holding, ...]) -> tuple[Holding, Holding] | None:
    """The earlier and the later, if they are just two cells of one row."""
    dated = {
        max(years_in(row.header(each.column)), default=0): each
        for each in operands
        if (row := each.quotable.row) and each.column is not None
    }
    is_a_pair = len({(each.quotable.key, each.column) for each in operands}) == len(dated) == 2
    is_one_row = len({each.quotable.key for each in operands}) == 1
    return (dated[min(dated)], dated[max(dated)]) if is_a_pair and is_one_row and 0 not in dated else None

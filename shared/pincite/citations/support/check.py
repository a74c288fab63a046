"""Whether the quoted sentences and rows hold a claim. No model is asked."""

import re
from collections.abc import Sequence

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Name, Statement
from pincite.citations.support.amounts import check_figures
from pincite.citations.support.cells import Objection
from pincite.citations.support.reversals import is_reversed
from pincite.citations.support.verdicts import PARTIAL, Operand, Verdict
from pincite.text.figures import Day

_COMMON_ENDING = re.compile(r"(?:ly|ing|ed|tions?|ments?|ness|[ae]nces?|able|[eo]rs|ees|ties)$")
"""A word that opens a sentence and ends like this is taken for no name."""


def holds_day(statement: Statement, claimed: Day) -> bool:
    readings = {reading for day in statement.days for reading in day.readings}
    return bool(claimed.readings & (readings | {(month, None) for month, _ in readings}))


def judge(
    claim: Statement,
    quotables: list[Quotable],
    coverage: float,
    *,
    verbatim: bool,
    earlier: Sequence[Operand],
) -> Verdict:
    """`earlier` are the figures that the answer has already cited, from which this claim may calculate."""
    verdict = Verdict(quotables, coverage)
    check_figures(claim, verdict, verbatim, earlier)
    near = [statement for quotable in quotables for statement in (quotable.statement, *quotable.context)]
    about = [quotable.snippet.document for quotable in quotables]
    passages = [quotable.snippet.passage for quotable in quotables]
    for day in claim.days:
        places = near if any(each.days for each in near) else near + passages
        if not any(holds_day(statement, day) for statement in places):
            verdict.missing.append(day.text)
    if not verbatim:
        named = [
            *map(Name.of_code, claim.codes),
            *(n for n in claim.names if coverage >= PARTIAL or not n.opens),
        ]
        verdict.missing += [
            name.text for name in named if _lacks(name, claim, quotables, near + about, passages)
        ]
    prose = [
        quotable.statement for quotable in quotables if not quotable.row or len(quotable.row.label.terms) > 6
    ]
    if prose and not (verbatim and len(quotables) > 1) and is_reversed(claim, prose):
        verdict.objections.append(Objection("The quoted words say the opposite."))
    verdict.missing = list(dict.fromkeys(verdict.missing))
    return verdict


def _lacks(
    name: Name, claim: Statement, quotables: list[Quotable], near: list[Statement], passages: list[Statement]
) -> bool:
    if name.opens and not name.is_in(near) and _COMMON_ENDING.search(name.text):
        return False
    return not name.is_in(near + passages) or _is_replaced(name, claim, quotables)


def _is_replaced(name: Name, claim: Statement, quotables: list[Quotable]) -> bool:
    """Whether the sentence that says the rest of the claim has another name or code in this one's place."""
    rest = claim.wording - Statement(name.text).term_set
    closest = max(
        quotables,
        key=lambda quotable: (len(rest & quotable.statement.term_set), name.is_in([quotable.statement])),
    )
    sentence = closest.statement
    if closest.row or name.is_in([sentence, *closest.context, closest.snippet.document]):
        return False
    rivals = [other.text for other in sentence.names] + sentence.codes
    rivals = [rival for rival in rivals if not Name.of_code(rival).is_in([claim])]
    # A name that had to be fetched from far away, to a sentence that lacks nothing else, belongs there.
    is_fetched = not name.is_in([closest.snippet.passage])
    if is_fetched and rivals and rest and rest <= sentence.term_set:
        return True
    place = _place(name.text, claim)
    is_about_it = len(rest & sentence.term_set) >= 0.7 * len(rest)
    return is_about_it and any(_place(rival, sentence) == place for rival in rivals)


def _place(text: str, statement: Statement) -> tuple[list[str], list[str]]:
    before, _, after = statement.text.partition(text)
    return Statement(before[-30:]).stems[-1:], Statement(after[:30]).stems[:1]

"""Whether the quotes have a claim's years, dates, codes and names."""

import re
from collections.abc import Sequence

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Name, Statement
from pincite.citations.support.cells import may_be_fiscal, years_in
from pincite.citations.support.claims import ParsedClaim
from pincite.citations.support.verdicts import Verdict
from pincite.text.figures import Day
from pincite.text.values import same_value
from pincite.text.vocabulary import FRAMING_TERMS

_PERIOD = re.compile(r"[QH][1-4]|[1-4][QH]")
_SAYS_THE_REST = 0.7
"""The share of a claim's other words that a sentence must have to be saying the same of someone else."""


def holds_day(statement: Statement, claimed: Day) -> bool:
    readings = {reading for day in statement.days for reading in day.readings}
    return bool(claimed.readings & (readings | {(month, None) for month, _ in readings}))


def check_mentions(claim: ParsedClaim, verdict: Verdict, *, verbatim: bool = False) -> None:
    """Sets what the verdict's quotes lack. A date that they leave out may come from their passages."""
    statement, quotables = claim.statement, verdict.quotables
    near = [each for quotable in quotables for each in (quotable.statement, *quotable.context)]
    about = [quotable.snippet.document for quotable in quotables]
    passages = [quotable.snippet.passage for quotable in quotables]
    shown = list(dict.fromkeys(each.snippet.passage for each in verdict.scope)) + near + about
    facts: list[str] = []
    words: list[str] = []
    dated = near if any(map(years_in, near)) else near + about + passages
    for year in (figure for figure in statement.figures if figure.is_year):
        value = int(year.values[0])
        if not any(
            may_be_fiscal(value, statement, each) or any(same_value(year, f) for f in each.figures)
            for each in dated
        ):
            is_shown = any(value in years_in(each) for each in shown)
            (words if is_shown else facts).append(year.text)
    for day in statement.days:
        if not any(holds_day(each, day) for each in (near if any(n.days for n in near) else near + passages)):
            (words if any(holds_day(each, day) for each in shown) else facts).append(day.text)
    for code in map(Name.of_code, statement.codes):
        if not code.is_in(near + about + passages):
            (words if _PERIOD.fullmatch(code.text) else facts).append(code.text)
        elif _is_replaced(code, statement, quotables):
            facts.append(code.text)
    for name in () if verbatim else statement.names:
        if _lacks(name, verdict, near + about + passages) or _is_replaced(name, statement, quotables):
            words.append(name.text)
    verdict.missing_facts, verdict.missing_words = facts, words


def _lacks(name: Name, verdict: Verdict, statements: list[Statement]) -> bool:
    """A capital that opens a sentence marks no name. A calculated figure has a name of its own: "ROA"."""
    if verdict.workings and name.text.split()[-1].isupper():
        return False
    if name.opens or name.is_in(statements):
        return False
    return not (name.leads and name._replace(terms=name.terms[1:]).is_in(statements))


def _is_replaced(name: Name, claim: Statement, quotables: Sequence[Quotable]) -> bool:
    """Whether the sentence that says the rest of the claim has another name or code in this one's place."""
    own = Statement(name.text).term_set
    rest = claim.wording - own
    closest = max(
        quotables,
        key=lambda quotable: (len(rest & quotable.statement.term_set), name.is_in([quotable.statement])),
        default=None,
    )
    if closest is None or closest.row or (name.opens and own <= FRAMING_TERMS):
        return False
    sentence = closest.statement
    if name.is_in([sentence, *closest.context, closest.snippet.document]):
        return False
    rivals = [other.text for other in sentence.names] + sentence.codes
    rivals = [rival for rival in rivals if not Name.of_code(rival).is_in([claim])]
    # A name that had to be fetched from far away, to a sentence that lacks nothing else, belongs there.
    is_fetched = not name.opens and not name.is_in([closest.snippet.passage])
    if is_fetched and rivals and rest and rest <= sentence.term_set:
        return True
    place = _place(name.text, claim)
    is_about_it = len(rest & sentence.term_set) >= _SAYS_THE_REST * len(rest)
    return is_about_it and any(_place(rival, sentence) == place for rival in rivals)


def _place(text: str, statement: Statement) -> tuple[list[str], list[str]]:
    before, _, after = statement.text.partition(text)
    return Statement(before[-30:]).stems[-1:], Statement(after[:30]).stems[:1]

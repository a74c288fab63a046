"""A claim that uses its evidence's words to say the opposite."""

import re
from collections.abc import Sequence

from pincite.citations.evidence.statements import Statement, shared_start
from pincite.text.figures import Figure
from pincite.text.values import same_value
from pincite.text.vocabulary import NEGATIONS, OPPOSITES

_CLAUSE = re.compile(
    r"[;:()，、；]|,\s|(?<=\w{3})\.\s|\s[-–—]\s|\b(?:but|while|whereas|although|unless|except|aber|mais|pero)\b"
)
_NO_NEGATION = re.compile(
    r"\bnot (?:only|just|limited)\b|\bor not\b|\bno\.\s?\d|^\W*no\s*[,.!:–—-]|\bwithout limitation"
    r"|\bnot? (?:more|less|fewer|later|earlier) than|\bnot (?:to )?exceed",
    re.IGNORECASE,
)
_UNSPACED_NEGATION = re.compile(r"不(?![同过過仅僅断少])|没|沒|无法|無法|未(?![来來])|ない|ません|않|없")
_NEGATING_PREFIX = re.compile(r"^(?:un|in|im|ir|il|dis)(?=\w{5})")
_DENYING = re.compile(
    r"\b(?:un\w{5}|non|fail|refus|den[yi]|lack|absen|free|only|yet|declin|avoid|prevent)", re.I
)
_BOUND = re.compile(
    r"\b(?P<negated>not? (?:to |be )?)?(?:(?P<least>over|above|(?:more|greater|older|longer|later) than"
    r"|at least|exceed(?:s|ing)?|über|mehr als|mindestens|plus de|más de)"
    r"|under|below|(?:less|fewer|younger|shorter|earlier) than|at most|up to|within"
    r"|unter|weniger als|bis zu|höchstens|moins de|menos de) (?:the age of |age )?$",
    re.IGNORECASE,
)
_DATED = re.compile(r"[\s)]*(?:\w+ ){0,2}?(?:in|for|during|im Jahr|en) (?:fiscal |year |FY)*$")


def is_reversed(claim: Statement, evidence: Sequence[Statement]) -> bool:
    """Whether the clause that says the same thing differs in a negation or by an opposite."""
    theirs = [clause for statement in evidence for clause in _clauses(statement)]
    for mine, negated in _clauses(claim):
        shared = [
            len(mine.term_set & clause.term_set) + len(mine.pairs & clause.pairs) for clause, _ in theirs
        ]
        closest = [each for each, count in zip(theirs, shared, strict=True) if count and count == max(shared)]
        if closest and all(_differs(mine, negated, *each) for each in closest):
            return True
    return False


def denies_alone(claim: Statement, evidence: Sequence[Statement]) -> bool:
    """Whether the claim has a negation, and the evidence nothing that it could stand for."""
    if not any(negated for _, negated in _clauses(claim)) or _UNSPACED_NEGATION.search(claim.text):
        return False
    return not any(
        NEGATIONS.intersection(each.words) or are_opposed(claim, each) or _DENYING.search(each.text)
        for each in evidence
    )


def are_opposed(mine: Statement, theirs: Statement) -> bool:
    """Whether one has a word, such as "rose" or "unsafe", of which the other has only the opposite."""
    my_stems, their_stems = set(mine.stems), set(theirs.stems)
    prefixed = {
        (_NEGATING_PREFIX.sub("", term), side)
        for side, terms in enumerate((my_stems - their_stems, their_stems - my_stems))
        for term in terms
        if _NEGATING_PREFIX.match(term)
    }
    if any(term in (their_stems - my_stems, my_stems - their_stems)[side] for term, side in prefixed):
        return True
    return any(
        my_stems & one and their_stems & other and not my_stems & other and not their_stems & one
        for sides in OPPOSITES
        for one, other in (sides, sides[::-1])
    )


def in_its_place(claim: Statement, claimed: Figure, sentence: Statement) -> Figure | None:
    """The other figure that a sentence which says the same thing has between the same words."""
    if len(claim.wording & sentence.term_set) < 0.7 * len(claim.wording):
        return None
    before, after = claim.surroundings[claimed]
    fits: dict[Figure, int] = {}
    for figure, (its_before, its_after) in sentence.surroundings.items():
        if figure.label in ("", claimed.label):
            fits[figure] = len(shared_start(before, its_before)) + len(shared_start(after, its_after))
    closest = max(fits.values(), default=0)
    best = [figure for figure, fit in fits.items() if fit == closest]
    if not best or any(same_value(claimed, f, {claimed.scale}) or same_value(f, claimed) for f in best):
        return None
    if elsewhere := [fit for figure, fit in fits.items() if same_value(claimed, figure)]:
        # "Sales were 4 in 2017" takes its start and its end from different places, and is right.
        return best[0] if closest >= max(elsewhere) + 4 else None
    is_alike = best[0].is_year == claimed.is_year and best[0].unit == claimed.unit
    return best[0] if closest >= (2 if is_alike else 3) else None


def is_bound_reversed(claim: Statement, claimed: Figure, sentence: Statement) -> bool:
    """Whether the claim has "over six" where the sentence has only "under six", or the other way round."""
    mine = bound(claimed, claim)
    theirs = {bound(figure, sentence) for figure in sentence.figures if mine and same_value(claimed, figure)}
    return theirs == {-mine}


def bound(figure: Figure, statement: Statement) -> int:
    """1 for a least value, -1 for a greatest, 0 for neither."""
    found = _BOUND.search(statement.text, max(figure.start - 40, 0), figure.start)
    return (1 if found["least"] else -1) * (-1 if found["negated"] else 1) if found else 0


def other_year(claim: Statement, claimed: Figure, sentence: Statement) -> Figure | None:
    """The year that the sentence gives for the figure, if the claim gives it another of the sentence's."""
    if not any(figure.is_year for figure in sentence.figures):
        return None
    years = [figure for figure in claim.figures if figure.is_year]
    amounts = len(claim.figures) - len(years)
    year = _year_of(claimed, claim) or (years[0] if len(years) == amounts == 1 else None)
    if not year or not any(same_value(year, figure) for figure in sentence.figures):
        return None
    given = [_year_of(figure, sentence) for figure in sentence.figures if same_value(claimed, figure)]
    return given[0] if all(each and each.values != year.values for each in given) and given else None


def _year_of(amount: Figure, statement: Statement) -> Figure | None:
    figures = statement.figures
    years = [figure for figure in figures if figure.is_year]
    amounts = [figure for figure in figures if not figure.is_year and figure.unit == amount.unit]
    if "respectively" in statement.words:
        return years[amounts.index(amount)] if len(years) == len(amounts) and amount in amounts else None
    following = next((figure for figure in figures if figure.start >= amount.end), None)
    if following and following.is_year and _DATED.match(statement.text[amount.end : following.start]):
        return following
    return None


def _clauses(statement: Statement) -> list[tuple[Statement, frozenset[str]]]:
    """Each clause, with the terms that it negates."""
    clauses = [Statement(text) for text in _CLAUSE.split(_NO_NEGATION.sub(" ", statement.text))]
    return [(clause, _negated(clause)) for clause in clauses]


def _negated(clause: Statement) -> frozenset[str]:
    if _UNSPACED_NEGATION.search(clause.text):
        return clause.term_set
    negated: list[str] = []
    for at, word in enumerate(clause.words):
        if word in NEGATIONS:
            after = Statement(" ".join(clause.words[at + 1 : at + 8])).terms[:1]
            negated += after or Statement(" ".join(clause.words[max(at - 6, 0) : at])).terms[-1:]
    return frozenset(negated)


def _differs(
    mine: Statement, my_negated: frozenset[str], theirs: Statement, their_negated: frozenset[str]
) -> bool:
    shared = mine.term_set & theirs.term_set
    if len(shared) * 2 < min(len(mine.term_set), len(theirs.term_set)):
        return False
    if my_negated and their_negated and len(shared) < 0.9 * len(mine.term_set):
        return False
    # "Not allowed" is "forbidden": a negation and an opposite cancel out.
    if are_opposed(mine, theirs):
        return bool(my_negated) == bool(their_negated)
    if my_negated and their_negated:
        return len(my_negated & shared) != len(their_negated & shared) and not _UNSPACED_NEGATION.search(
            mine.text
        )
    return bool((my_negated | their_negated) & shared)

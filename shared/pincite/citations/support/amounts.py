"""Whether a sentence or row gives one of a claim's figures, and gives it for the same thing."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Name, Statement
from pincite.citations.support.cells import cells_holding, objection_to
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.reversals import in_its_place, is_bound_reversed, other_year
from pincite.citations.support.signs import wrong_sign
from pincite.citations.support.verdicts import Holding, Objection, gravest, gravity
from pincite.text.figures import Figure
from pincite.text.units import scales_in
from pincite.text.values import digit_count, digit_runs, same_value
from pincite.text.vocabulary import FRAMING_TERMS, ORDINALS, WHOLE_TERMS

_NAMED_PART = re.compile(
    r"\b([A-Z][\w&]+(?: [A-Z&][\w&]*){0,3})(?:['’]s)? (?:[Ss]egment|[Dd]ivision|SEGMENT)\b"
)
_ANY_PART = frozenset(Statement("business operating reportable total selected segment").terms)
_TWINS = 0.6
"""Two sentences that share this much of their words say the same of different things."""
_MOST_COUNTED = 12
_SHORT_FIGURE = 3
"""A figure of no more digits is soon met by chance."""
_NIL = frozenset("-–—")
_NOTE_MARK = re.compile(r"\(\d\)")


def holding_in(quotable: Quotable, claim: ParsedClaim, amount: Amount) -> Holding | None:
    """Where it has the amount more than once, the place with least against it."""
    if not any(run in quotable.statement.digits for run in digit_runs(amount.figure)):
        return None
    return least_doubted(list(_holdings(quotable, claim, amount)))


def least_doubted(holdings: Sequence[Holding]) -> Holding | None:
    return min(holdings, key=lambda each: gravity(each.objection), default=None)


def deciding(amount: Amount, holdings: Sequence[Holding], others: Sequence[Quotable]) -> Holding | None:
    """The place that the claim names decides, however well the figure fits some other.

    `others` are the quotes that hold none of the claim's figures.
    """
    terms = amount.words | set(map(str, amount.years))
    terms |= frozenset() if amount.part.wording - FRAMING_TERMS else amount.inherited

    def said(quotable: Quotable, among: Set[str] = terms) -> int:
        return len(
            {term for each in (quotable.statement, *quotable.context) for term in among & each.term_set}
        )

    ranked = [((said(each.quotable), said(each.quotable, amount.inherited)), each) for each in holdings]
    most = max((fit for fit, _ in ranked), default=(0, 0))
    holding = least_doubted([each for fit, each in ranked if fit == most])
    if holding and holding.objection and holding.objection.kind in ("open", "unproven"):
        holding = least_doubted([each for fit, each in ranked if fit[0] >= most[0] - 1])
    if holding is None or amount.is_operand or holding.objection or amount.figure.text.isalpha():
        return holding
    own, text = said(holding.quotable), amount.figure.text
    for quotable in (each for each in others if said(each) > own):
        row, is_unrelated = quotable.row, 2 * own <= said(quotable)
        if row and row.value_columns and row.title.term_set and row.title.term_set - WHOLE_TERMS <= terms:
            note = f'{text} is not in the row "{row.name}".'
            return holding._replace(objection=Objection(note, "fact" if is_unrelated else "open"))
        is_by_chance = own <= 1 and 2 * own < len(terms) and digit_count(amount.figure) <= _SHORT_FIGURE
        if is_by_chance and not quotable.is_near(holding.quotable):
            return holding._replace(objection=Objection(f"{text} is given for something else.", "open"))
    return holding


def found_in(statement: Statement, claimed: Figure, quotable: Quotable) -> list[Figure]:
    scales = scales_in(quotable.snippet.text) if claimed.scale and statement.figures else frozenset()
    same = (found for found in statement.figures if same_value(claimed, found, scales))
    return [found for found in same if found.text == claimed.text or not _NOTE_MARK.fullmatch(found.text)]


def is_given_otherwise(claimed: Figure, quotables: Sequence[Quotable]) -> bool:
    """In a heading or header, as separate numbers, or as "third" or "one"."""
    above = (
        f for each in quotables for statement in each.context for f in found_in(statement, claimed, each)
    )
    if any(
        found.unit in ("", claimed.unit) or (not found.text[0].isalpha() and not claimed.sign)
        for found in above
    ):
        return True
    figures = [figure for quotable in quotables for figure in quotable.statement.figures]
    numbers = {number for figure in figures for number in figure.values + figure.parts}
    if claimed.parts and numbers.issuperset(claimed.parts):
        return True
    value = claimed.values[0]
    said = {word for each in quotables if not each.row for word in each.statement.words}
    is_small = value in range(1, 11) and not claimed.unit and not claimed.scale
    return is_small and (ORDINALS[int(value) - 1] in said or (value == 1 and "one" in said))


def may_be_counted(claim: Statement, claimed: Figure, quotables: Sequence[Quotable]) -> bool:
    """Whether it is a small number of things of which no quote gives another number."""
    is_small = claimed.text.isalpha() or (claimed.text.isdecimal() and claimed.values[0] <= _MOST_COUNTED)
    is_nothing = claimed.values[0] == 0 and claimed.unit in ("", "%")  # "flat", "none"
    if not is_nothing and (not is_small or claimed.unit or claimed.scale or claimed.label):
        return False
    if is_nothing and any(cell.text in _NIL for each in quotables if each.row for cell in each.row.cells):
        return True
    things = set(Statement(claim.text[claimed.end :][:40]).terms[:2])
    for quotable in quotables:
        text = quotable.statement.text
        after = (Statement(text[figure.end :][:40]).terms[:2] for figure in quotable.statement.figures)
        is_named = bool(quotable.row) and any(
            not things.isdisjoint(each.term_set) for each in (quotable.statement, *quotable.context)
        )
        if any(map(things.intersection, after)) or in_its_place(claim, claimed, quotable.statement):
            return False
        if is_named and not claimed.text.isalpha():
            return False
    return bool(things) or claimed.text.isalpha() or is_nothing


def rival_for(
    claim: Statement, claimed: Figure, words: Set[str], holder: Quotable, quotables: Sequence[Quotable]
) -> Objection | None:
    """Another sentence with more of the figure's `words` than `holder` has, and a like figure."""
    first = quotables[0]
    rival = None if first.row else in_its_place(claim, claimed, first.statement)
    rival = rival if rival and (first is holder or _are_alike(claimed, rival)) else None
    if rival := rival or _counting_the_same(claim, claimed, [each for each in quotables if not each.row]):
        return Objection(f"The sentence that says this has {rival.text}, not {claimed.text}.")
    said = words & holder.statement.spellings
    for quotable in () if holder.row else quotables:
        sentence = quotable.statement
        if not said < words & sentence.spellings or found_in(sentence, claimed, quotable):
            continue
        mine, theirs = holder.statement.wording, sentence.wording
        is_twin = len(mine & theirs) >= _TWINS * max(len(mine), len(theirs))
        if not (is_twin or words <= sentence.spellings or 2 * len(said) <= len(words)):
            continue
        for rival in sentence.figures:
            # The claim may give that figure too, rightly for something else, unless the two are swapped.
            is_given_too = said and any(same_value(own, rival) for own in claim.figures)
            if _are_alike(claimed, rival) and not is_given_too:
                note = f"The sentence that says this has {rival.text}, not {claimed.text}."
                return Objection(note, "fact" if is_twin else "unproven")
    return None


def _counting_the_same(claim: Statement, claimed: Figure, quotables: Sequence[Quotable]) -> Figure | None:
    """The number before the claim's next two words, "18 data centers", if none of them is the claim's."""
    things = claim.surroundings[claimed][1][:2]
    if claimed.unit or claimed.is_year or len(Statement(" ".join(things)).wording) < 2:
        return None
    counts = [
        f
        for each in quotables
        for f, (_, after) in each.statement.surroundings.items()
        if after[:2] == things
    ]
    return None if any(same_value(claimed, each) for each in counts) else next(iter(counts), None)


def _are_alike(one: Figure, other: Figure) -> bool:
    sizes = [each.values[0].adjusted() + each.scale for each in (one, other)]
    is_one_kind = (one.unit, one.is_year, one.label) == (other.unit, other.is_year, other.label)
    return is_one_kind and (
        abs(sizes[0] - sizes[1]) <= 1 or bool(one.counted and one.counted == other.counted)
    )


def _holdings(quotable: Quotable, claim: ParsedClaim, amount: Amount) -> Iterator[Holding]:
    claimed, row = amount.figure, quotable.row
    for cell in cells_holding(claimed, row) if row else ():
        scale = cell.row.scale(cell.column)
        objections = (
            wrong_sign(amount, cell.figure, quotable),
            objection_to(claim, amount, cell, quotable.snippet.document),
            _of_a_part(claim, amount, quotable),
        )
        objection = gravest(objections)
        yield Holding(quotable, cell.figure, cell.figure.scale or scale, cell.column, objection)
    for found in found_in(Statement(row.label_text) if row else quotable.statement, claimed, quotable):
        objection = wrong_sign(amount, found, quotable) or _in_prose(claim, amount, quotable)
        yield Holding(quotable, found, found.scale, None, objection)


def _of_a_part(claim: ParsedClaim, amount: Amount, quotable: Quotable) -> Objection | None:
    """A figure that is given for a named segment, in a claim that does not name it."""
    own = quotable.row.grid.caption if quotable.row else quotable.statement
    said = claim.statement.term_set | claim.subject.term_set
    is_whole = bool(amount.words & WHOLE_TERMS - {"compani"})
    names = _NAMED_PART.findall(own.text) or _NAMED_PART.findall(quotable.heading.text)
    parts = {terms: name for name in names if (terms := Statement(name).term_set - _ANY_PART)}
    if len(parts) != 1 or amount.is_operand:
        return None
    ((terms, name),) = parts.items()
    if terms & said or (terms & claim.background and not is_whole):
        return None
    return Objection(f"{amount.figure.text} is given for the segment {name}.", "fact" if is_whole else "open")


def _in_prose(claim: ParsedClaim, amount: Amount, quotable: Quotable) -> Objection | None:
    claimed, sentence = amount.figure, quotable.statement
    if is_bound_reversed(claim.statement, claimed, sentence):
        return Objection("The quoted words say the opposite.")
    if quotable.row:
        return None
    if len(codes := amount.part.codes) == len(sentence.codes) == 1:
        is_its_own = Name.of_code(codes[0]).is_in([sentence, *quotable.context, quotable.snippet.document])
        if not is_its_own and codes[0][0] == sentence.codes[0][0]:
            return Objection(f"{claimed.text} is given for {sentence.codes[0]}.")
    if year := other_year(claim.statement, claimed, sentence):
        return Objection(f"{claimed.text} is given for {year.text}.")
    if _stands_in_columns(claimed, sentence, claim.statement):
        return Objection(f"The column that holds {claimed.text} has no header.", "open")
    return _of_a_part(claim, amount, quotable)


def _stands_in_columns(claimed: Figure, sentence: Statement, claim: Statement) -> bool:
    """Whether it is one of several figures side by side, as in a table that was read as text."""
    for pair in pairwise(figure for figure in sentence.figures if not figure.is_year):
        is_row = re.fullmatch(r"[\s$]+", sentence.text[pair[0].end : pair[1].start])
        if is_row and any(same_value(claimed, each, {claimed.scale}) for each in pair):
            return not all(any(same_value(own, each, {own.scale}) for own in claim.figures) for each in pair)
    return False

"""Finds the candidates in the passages, with the features that rank them. weights.json has the weights."""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from pincite.answering.quoting.candidates import Candidate
from pincite.answering.quoting.question import Question
from pincite.answering.quoting.subjects import Subjects
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.rarity import Rarity
from pincite.text.units import units_in
from pincite.text.vocabulary import WHOLE_TERMS

_SHORTLIST = 128
"""Parsing figures and columns is slow, so only this many sentences get it. More find no more answers."""
_SHORTLIST_RANK_WEIGHT = 0.15
"""How much a passage's rank counts for the shortlist, beside the two shares of the question's words."""


class Features(NamedTuple):
    rank: float
    """Minus the logarithm of the passage's place in the search results."""
    words: float
    """The share of the question's terms that the candidate has. Rare terms count more."""
    words_around: float
    """The same share, counting its heading and its caption or previous sentence too."""
    phrases: float
    """The share of the question's pairs of adjacent words that the candidate has."""
    unasked: float
    """The logarithm of the number of words in a row's name that were not asked for."""
    exact: float
    """The candidate's label is what was asked for, no more and no less."""
    whole: float
    """The candidate is a row that is called a total, or consolidated."""
    period: float
    """1 for the year that was asked for, -1 for another year."""
    value: float
    """The question needs a figure, and the candidate has one."""
    unit: float
    """The candidate has the kind of value that was asked for: a weight, a date, a count of those things."""
    repeated: float = 0
    """The logarithm of the number of pages that give the same figure. A report repeats its main figures."""
    largest: float = 0
    """No row of the same name has a larger figure, so this row is likely the total."""
    model_score: float = 0
    """The cross-encoder's log odds that the candidate answers."""
    passage_model_score: float = 0
    """The same for its whole passage."""


def candidates_in(
    question: Question, passages: Sequence[LoadedPassage], subjects: Subjects
) -> dict[Candidate, Features]:
    """Returns the most promising sentences and rows, with the features that need no cross-encoder."""
    rarity = Rarity(passages)
    rarities = {term: rarity(term) for term in question.terms}
    ranks: dict[Candidate, float] = {}
    seen: set[tuple[str, int]] = set()  # passages overlap
    for at, passage in enumerate(passages):
        new = [each for each in passage.sentences if each.key not in seen]
        seen.update(each.key for each in new)
        ranks |= {Candidate(each, question, subjects): -math.log1p(at) for each in new}
    shortlist = set(sorted(ranks, key=lambda each: -_rough_score(each, ranks[each], rarities))[:_SHORTLIST])
    found = {each: _features(each, rank, rarities) for each, rank in ranks.items() if each in shortlist}
    return found | _with_figures_compared(found) if question.kind == "figure" else found


def _rough_score(candidate: Candidate, rank: float, rarities: dict[str, float]) -> float:
    """A score from words alone, which parses no figure."""
    question, sentence = candidate.question, candidate.sentence
    own = question.words_in(sentence.statement, *(candidate.named_place if question.exact_terms else ()))
    around = own | question.words_in(*sentence.context)
    shares = math.fsum(rarities[each] for each in (*own, *around)) / (math.fsum(rarities.values()) or 1)
    return shares + _SHORTLIST_RANK_WEIGHT * rank


def _features(candidate: Candidate, rank: float, rarities: dict[str, float]) -> Features:
    question, is_row = candidate.question, bool(candidate.sentence.row)
    own, around = question.found_in(*candidate.own), question.found_in(*candidate.around)
    # An off-topic candidate is scored as if it lacked one more rare term.
    total = math.fsum([*rarities.values(), candidate.is_off_topic * max(rarities.values(), default=0)]) or 1
    phrases = question.phrases.intersection(pair for each in candidate.own for pair in pairwise(each.stems))
    asked, unasked = max((_label_match(question, each) for each in candidate.names), key=itemgetter(0))
    return Features(
        rank=rank,
        words=math.fsum(rarities[each] for each in own) / total,
        words_around=math.fsum(rarities[each] for each in around) / total,
        phrases=len(phrases) / (len(question.phrases) or 1),
        unasked=math.log1p(unasked) if is_row else 0,
        exact=asked == 1 and around == question.terms and not candidate.is_off_topic,
        whole=is_row and any(each.term_set & WHOLE_TERMS for each in candidate.around),
        period={True: 1, None: 0, False: -1}[candidate.is_in_period],
        value=question.needs_figure and bool(candidate.values),
        unit=_has_the_unit(candidate),
    )


def _label_match(question: Question, label: Statement) -> tuple[float, int]:
    """Returns the share of the label's words that were asked for, and how many were not."""
    # "Other" is a small word in a sentence, but "Other assets" are not the assets.
    named = (label.wording - WHOLE_TERMS) | ({"other"} & set(label.words))
    unasked = named - question.known_terms - set(question.statement.words)
    return (1 - len(unasked) / len(named) if named else 0), len(unasked)


def _has_the_unit(candidate: Candidate) -> bool:
    question, statement = candidate.question, candidate.sentence.statement
    if question.needs_date:
        return bool(statement.years or statement.days)
    if candidate.sentence.row:
        return bool(question.units and question.units & units_in(candidate.as_sentence))
    return any(
        each.unit in question.units
        or question.counted.intersection(Statement(statement.text[each.end :]).terms[:3])
        for each in (candidate.values if question.units or question.counted else ())
    )


def _with_figures_compared(candidates: dict[Candidate, Features]) -> dict[Candidate, Features]:
    """Sets `repeated` and `largest`, which compare a candidate's figure with the others'."""
    near = [
        candidate for candidate, features in candidates.items() if features.words_around and candidate.values
    ]
    names = {
        candidate: candidate.question.found_in(candidate.label)
        for candidate in near
        if candidate.sentence.row
    }
    pages: dict[Decimal, set[int | None]] = defaultdict(set)
    largest: dict[frozenset[str], Decimal] = defaultdict(Decimal)
    for candidate in near:
        pages[candidate.amount].add(candidate.sentence.location.page_number)
    for candidate, name in names.items():
        largest[name] = max(largest[name], candidate.amount)
    return {
        candidate: candidates[candidate]._replace(
            repeated=math.log(len(pages[candidate.amount])),
            largest=candidate in names and candidate.amount == largest[names[candidate]],
        )
        for candidate in near
    }

"""What speaks for or against each lead. How much each sign counts is fitted, in weights.json."""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from pincite.answering.quoting.leads import Lead
from pincite.answering.quoting.question import Question
from pincite.answering.quoting.subjects import Subjects
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.rarity import Rarity
from pincite.text.units import units_in
from pincite.text.vocabulary import WHOLE_TERMS


class Signs(NamedTuple):
    rank: float
    """Minus the logarithm of its passage's place in the search."""
    words: float
    """The share of the question that it has itself, rare words counting more."""
    words_around: float
    """The same, with what stands around it."""
    phrases: float
    """The share of the question's pairs of words that it has."""
    unasked: float
    """The logarithm of the number of words in a row's name that were not asked for."""
    exact: float
    """Its label is what was asked, no more and no less."""
    whole: float
    """It is a row that is called a total, or consolidated."""
    period: float
    """1 for the year that was asked, -1 for another."""
    value: float
    """It has a figure, and one is needed."""
    unit: float
    """It has the kind of value that was asked for: a weight, a date, a count of those things."""
    repeated: float = 0
    """The logarithm of the number of pages that give its figure: a report repeats its main ones."""
    largest: float = 0
    """Of the rows with its name, it has the largest figure, as the whole does."""
    lead_read: float = 0
    """The cross-encoder's log odds that it answers."""
    passage_read: float = 0
    """The same for its whole passage."""


def leads_in(question: Question, passages: Sequence[LoadedPassage], subjects: Subjects) -> dict[Lead, Signs]:
    """Every sentence and row, once, with the signs that need no cross-encoder."""
    rarity = Rarity(passages)
    rarities = {term: rarity(term) for term in question.terms}
    found: dict[tuple[str, int], tuple[Lead, Signs]] = {}
    for at, passage in enumerate(passages):
        for lead in (Lead(each, question, subjects) for each in passage.sentences if each.key not in found):
            found[lead.sentence.key] = lead, _signs(lead, at, rarities)
    leads = dict(found.values())
    return leads | _main_figures(leads) if question.kind == "figure" else leads


def _signs(lead: Lead, rank: int, rarities: dict[str, float]) -> Signs:
    question, sentence = lead.question, lead.sentence
    own, around = question.found_in(*lead.own), question.found_in(*lead.around)
    # What is elsewhere lacks one word more: its subject.
    whole_question = (
        math.fsum([*rarities.values(), lead.is_elsewhere * max(rarities.values(), default=0)]) or 1
    )
    phrases = question.phrases.intersection(pair for each in lead.own for pair in pairwise(each.stems))
    asked, unasked = max((_naming(question, each) for each in lead.names), key=itemgetter(0))
    return Signs(
        rank=-math.log1p(rank),
        words=math.fsum(rarities[each] for each in own) / whole_question,
        words_around=math.fsum(rarities[each] for each in around) / whole_question,
        phrases=len(phrases) / (len(question.phrases) or 1),
        unasked=math.log1p(unasked) if sentence.row else 0,
        exact=asked == 1 and around == question.terms and not lead.is_elsewhere,
        whole=bool(sentence.row) and any(each.term_set & WHOLE_TERMS for each in lead.around),
        period={True: 1, None: 0, False: -1}[lead.is_in_period],
        value=bool(lead.values) and question.needs_figure,
        unit=_has_the_unit(lead),
    )


def _naming(question: Question, label: Statement) -> tuple[float, int]:
    """The share of the label's words that were asked for, and how many were not."""
    # "Other" is a small word in a sentence, but "Other assets" are not the assets.
    named = (label.wording - WHOLE_TERMS) | ({"other"} & set(label.words))
    unasked = named - question.spoken - set(question.statement.words)
    return (1 - len(unasked) / len(named) if named else 0), len(unasked)


def _has_the_unit(lead: Lead) -> bool:
    question, statement = lead.question, lead.sentence.statement
    if question.needs_date:
        return bool(statement.years or statement.days)
    if lead.sentence.row:
        return bool(question.units and question.units & units_in(lead.as_sentence))
    return any(
        each.unit in question.units
        or question.counted.intersection(Statement(statement.text[each.end :]).terms[:3])
        for each in (lead.values if question.units or question.counted else ())
    )


def _main_figures(leads: dict[Lead, Signs]) -> dict[Lead, Signs]:
    near = [lead for lead, signs in leads.items() if lead.values and signs.words_around]
    names = {lead: lead.question.found_in(lead.label) for lead in near if lead.sentence.row}
    pages: dict[Decimal, set[int | None]] = defaultdict(set)
    largest: dict[frozenset[str], Decimal] = defaultdict(Decimal)
    for lead in near:
        pages[lead.amount].add(lead.sentence.location.page_number)
    for lead, name in names.items():
        largest[name] = max(largest[name], lead.amount)
    return {
        lead: leads[lead]._replace(
            repeated=math.log(len(pages[lead.amount])),
            largest=lead in names and lead.amount == largest[names[lead]],
        )
        for lead in near
    }

"""How well each sentence or table row would lead an answer."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pincite.answering.quoting.columns import asked_columns, is_in_period, is_relative
from pincite.answering.quoting.opposites import are_opposed
from pincite.answering.quoting.question import Question
from pincite.answering.quoting.reading import Reader
from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.matching import Rarity
from pincite.text.figures import Figure
from pincite.text.units import units_in
from pincite.text.vocabulary import WHOLE_TERMS

_POINTS_ELSEWHERE = re.compile(r"(?:\. ?){5}|…{2}")
_FAULTS = re.compile(r"problem|symptom|fault|trouble|issue|error", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")
_NARROWING = frozenset(("other", "non"))
DISMISSED = -6
"""The cross-encoder's log odds below which it sees nothing in a passage, and tells none from another."""
_READ_AGAIN = 16
"""How many of the best rows and sentences the cross-encoder reads alone. It helps only with figures."""


class Signs(NamedTuple):
    """What speaks for a lead, or the weight of each. Weights are in log odds."""

    passage_read: float = 0
    """The cross-encoder's log odds that its passage answers."""
    rank: float = 0
    """Minus the logarithm of its passage's place in our own order."""
    words: float = 0
    """The share of the question that it has itself, rare words counting more."""
    words_around: float = 0
    """The same, with its heading and caption."""
    phrases: float = 0
    """The share of the question's pairs of words that it has."""
    label: float = 0
    """The share of its label that was asked for."""
    exact: float = 0
    """Its label is what was asked, no more and no less."""
    whole: float = 0
    """It calls itself a total, or consolidated."""
    period: float = 0
    """1 for the year that was asked, -1 for another."""
    value: float = 0
    """It has a figure, and one is needed."""
    unit: float = 0
    """That figure is of the kind asked for."""
    section: float = 0
    """It is a sentence with a figure, under a heading that is the question's topic."""
    remedy: float = 0
    """For a fault, `label` again if it is a row of a table of faults."""
    row: float = 0
    beside_the_point: float = 0
    """A line of contents, a bare header, a share for an amount, or the opposite of the question."""


FOR_FIGURES = Signs(
    passage_read=0.3, rank=0.5, words=2, words_around=1, phrases=2.4, label=1.5, exact=1.1, whole=1.5,
    period=1, value=1.5, unit=2.1, section=2.5, row=-1, beside_the_point=-1.5,
)  # fmt: skip
FOR_PROSE = Signs(
    passage_read=0.4, rank=0.6, words=3.4, words_around=2.6, phrases=1.2, label=0.8,
    period=1.3, remedy=10, row=-1.5, beside_the_point=-3,
)  # fmt: skip
_LEAD_READ = 0.4
_REPEATED = 1.1
"""By the logarithm of the number of pages that give the figure: a report repeats its main ones."""
_LARGEST = 1.0
"""Of rows with one name, the largest is the whole."""
_OUTDATED = -2.0
"""Where no year is asked, the latest is meant."""


@dataclass(eq=False)
class Lead:
    quotable: Quotable
    question: Question
    passage_odds: float | None = None
    signs: Signs = field(default_factory=Signs)
    score: float = 0
    odds: float | None = None
    """The cross-encoder's, where it read the lead alone."""

    @cached_property
    def columns(self) -> list[int]:
        """Of a row, those asked for."""
        return asked_columns(self.question, self.quotable.row) if self.quotable.row else []

    @cached_property
    def values(self) -> list[Figure]:
        """The figures that could be the answer."""
        statement = self.quotable.statement
        if row := self.quotable.row:
            return [f for at in self.columns if at in row.value_columns for f in row.cells[at].figures[:1]]
        amounts = (each for each in statement.figures if not each.is_year and not statement.is_a_label(each))
        return [each for each in amounts if each.text not in self.question.text]

    @cached_property
    def label(self) -> Statement:
        """A row's name, or what stands before a colon. A bare "Total" is that of its heading."""
        if not (row := self.quotable.row):
            label, colon, _ = self.quotable.statement.text.partition(":")
            return Statement(label if colon else "")
        is_bare = row.title.term_set <= WHOLE_TERMS
        return (row.group if row.group.words else self.quotable.heading) if is_bare else row.title

    @cached_property
    def own(self) -> list[Statement]:
        row = self.quotable.row
        return [
            self.quotable.statement,
            *self.named_place,
            *((*map(row.header, self.columns), row.group, self.label) if row else ()),
        ]

    @cached_property
    def named_place(self) -> list[Statement]:
        """ "slide 5" or "clause 4.2", if the question speaks of slides or clauses."""
        place = self.quotable.location
        names = map(Statement, filter(None, (f"slide {place.page_number}" * place.is_slide, place.detail)))
        return [each for each in names if each.wording & self.question.terms]

    @property
    def is_the_place_asked(self) -> bool:
        """The question asks no more than what stands there."""
        return bool(self.question.exacts) and self.question.found_in(*self.named_place) == self.question.terms

    @cached_property
    def around(self) -> list[Statement]:
        quotable = self.quotable
        caption = [quotable.row.grid.caption] if quotable.row else []
        return [*self.own, quotable.heading, *caption, Statement(quotable.snippet.product)]

    @property
    def as_sentence(self) -> str:
        if not (row := self.quotable.row):
            return self.quotable.statement.text
        return f"{row.name}: " + "; ".join(
            f"{row.header(at).text} {row.cells[at].text}" for at in self.columns
        )


def ranked_leads(question: Question, snippets: Sequence[Snippet], reader: Reader) -> list[Lead]:
    """Best first."""
    # On a long question the cross-encoder does worse than our own order.
    odds = None if question.is_long else reader.read(question.text, [each.passage.text for each in snippets])
    rarity = Rarity(snippets)
    rarities = {term: rarity(term) for term in question.terms}
    weights = FOR_FIGURES if question.kind == "figure" else FOR_PROSE
    found: dict[tuple[str, int], Lead] = {}
    for at, snippet in enumerate(snippets):
        for quotable in (each for each in snippet.quotables if each.key not in found):
            lead = found[quotable.key] = Lead(quotable, question, odds[at] if odds else None)
            lead.signs = _signs(lead, rarities)._replace(rank=-math.log1p(at))
            lead.score = sum(sign * weight for sign, weight in zip(lead.signs, weights, strict=True))
    if question.kind != "figure" or question.is_long:
        return _best_first(list(found.values()))
    _prefer_main_figures([each for each in found.values() if each.values and each.signs.words_around])
    leads = _best_first(list(found.values()))[:_READ_AGAIN]
    again = reader.read(question.text, [each.as_sentence for each in leads]) if odds else None
    for lead, own_odds in zip(leads, again or (), strict=False):
        lead.odds, lead.score = own_odds, lead.score + _LEAD_READ * own_odds
    return _best_first(leads)


def _best_first(leads: list[Lead]) -> list[Lead]:
    return sorted(leads, key=lambda lead: -lead.score)


def _prefer_main_figures(leads: Sequence[Lead]) -> None:
    pages: dict[Decimal, set[int | None]] = defaultdict(set)
    namesakes: dict[frozenset[str], list[Lead]] = defaultdict(list)
    for lead in leads:
        pages[lead.values[0].values[0]].add(lead.quotable.location.page_number)
        if lead.quotable.row:
            namesakes[lead.question.found_in(lead.label)].append(lead)
    for lead in leads:
        lead.score += _REPEATED * math.log(len(pages[lead.values[0].values[0]]))
    for rows in namesakes.values():
        largest = max(each.values[0].values[0] for each in rows)
        years = {each: max(Statement(each.as_sentence).years, default=0) for each in rows}
        for lead in rows:
            is_outdated = not lead.question.years and 0 < years[lead] < max(years.values())
            lead.score += _LARGEST * (lead.values[0].values[0] == largest) + _OUTDATED * is_outdated


def _signs(lead: Lead, rarities: dict[str, float]) -> Signs:
    question, row = lead.question, lead.quotable.row
    words, words_around = (
        sum(rarities[term] for term in question.found_in(*place)) / (sum(rarities.values()) or 1)
        for place in (lead.own, lead.around)
    )
    phrases = question.phrases.intersection(pair for each in lead.own for pair in pairwise(each.stems))
    label = Statement(_ASIDE.sub(" ", lead.label.text))
    named = (label.wording - WHOLE_TERMS) | _NARROWING.intersection(label.words)
    asked = len(named & question.spoken) / (len(named) or 1)
    heading = lead.quotable.heading
    return Signs(
        passage_read=max(lead.passage_odds or 0, DISMISSED),
        words=words,
        words_around=words_around,
        phrases=len(phrases) / (len(question.phrases) or 1),
        label=asked,
        exact=bool(named) and named <= question.spoken and question.found_in(*lead.around) == question.terms,
        whole=bool(row) and any(each.term_set & WHOLE_TERMS for each in lead.around),
        period={True: 1, None: 0, False: -1}[_is_in_period(lead)],
        value=bool(lead.values) and question.needs_figure,
        unit=_has_unit(lead),
        section=not row and bool(lead.values) and heading.term_set == question.topic,
        remedy=asked if row and question.is_fault and _FAULTS.search(row.header(0).text) else 0,
        row=bool(row),
        beside_the_point=_is_beside_the_point(lead),
    )


def _is_in_period(lead: Lead) -> bool | None:
    if lead.quotable.row and lead.columns:
        return is_in_period(lead.question, lead.quotable.row, lead.columns[0])
    given, asked = lead.quotable.statement.years, lead.question.years
    return bool(given & asked) if given and asked else None


def _has_unit(lead: Lead) -> bool:
    """What "how many" asks about is the unit of a count."""
    question, text = lead.question, lead.quotable.statement.text
    if lead.quotable.row:
        return bool(question.units & units_in(lead.as_sentence))
    return any(
        each.unit in question.units
        or question.counted.intersection(Statement(text[each.end :][:40]).terms[:3])
        for each in lead.values
    )


def _is_beside_the_point(lead: Lead) -> bool:
    question, quotable, row = lead.question, lead.quotable, lead.quotable.row
    if _POINTS_ELSEWHERE.search(quotable.statement.text) or (
        row and are_opposed(question.statement, row.label)
    ):
        return True
    if not row:
        last = quotable.with_neighbours(1)[-1]
        is_header = "\t" in quotable.statement.text and last.row is not None
        if is_header or (last is quotable and quotable.statement.term_set <= question.spoken):
            return True
    if not lead.values or question.kind != "figure" or question.wants_relative:
        return False
    return is_relative(row, lead.columns[0]) if row else all(each.unit == "%" for each in lead.values)

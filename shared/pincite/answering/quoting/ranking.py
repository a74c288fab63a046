"""Which lead answers best, and how likely it is to be right. benchmarks/quoting/fit.py sets the weights."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pkgutil import get_data
from typing import NamedTuple

from pincite.answering.quoting.extent import quote_at
from pincite.answering.quoting.leads import Lead
from pincite.answering.quoting.reading import Reader
from pincite.answering.quoting.signs import Signs

_LEADS_READ, _PASSAGES_READ = 24, 10
"""What the cross-encoder reads of the words' best. More finds no more answers."""
_DOUBT = 0.01
"""Keeps log odds finite."""


class Grounds(NamedTuple):
    """What speaks for the best lead being right, and for any lead being so."""

    bias: float
    clear: float
    """The log odds of two shares, multiplied: of the question's words, and of the chance among the leads."""
    in_prose: float
    """A figure is asked for, and it is a sentence, which may well count only a part."""
    lead_read: float
    relevance: float
    """The best that search gave a lead's passage."""
    most_words: float
    """The most `words_around` of any lead."""


class Weights(NamedTuple):
    """In log odds, each under the name of a sign or ground."""

    signs: Mapping[str, float]
    right: Mapping[str, float]
    """Of some grounds, for the first quote holding the answer."""
    near: Mapping[str, float]
    """Of others, for any lead holding it."""
    least_right: float
    """The chance from which an answer is `high`."""
    least_near: float
    """The chance below which the question is declined."""


@dataclass(frozen=True)
class Ranking:
    signs: Mapping[Lead, Signs]
    weights: Weights

    @cached_property
    def scores(self) -> dict[Lead, float]:
        """Best first."""
        scores = {lead: weighed(signs, self.weights.signs) for lead, signs in self.signs.items()}
        return dict(sorted(scores.items(), key=lambda each: -each[1]))

    @property
    def best(self) -> Lead:
        return next(iter(self.scores))

    @cached_property
    def grounds(self) -> Grounds:
        best, signs = self.best, self.signs[self.best]
        quoted = {each.key for each in quote_at(best)}
        odds = {lead: math.exp(score - self.scores[best]) for lead, score in self.scores.items()}
        same = sum(odds[each] for each in odds if each.sentence.key in quoted or best.agrees_with(each))
        clear = signs.words * same / sum(odds.values())
        return Grounds(
            bias=1,
            clear=math.log((clear + _DOUBT) / (1 - clear + _DOUBT)),
            in_prose=best.question.kind == "figure" and not best.sentence.row,
            lead_read=signs.lead_read,
            relevance=max(each.sentence.passage.source.relevance for each in self.signs),
            most_words=max(each.words_around for each in self.signs.values()),
        )

    @property
    def may_be_sure(self) -> bool:
        """One word does not show what a sentence counts: "300 of our employees are in a union"."""
        return not self.best.is_amiss and not (self.grounds.in_prose and len(self.best.question.terms) == 1)

    @property
    def is_sure(self) -> bool:
        return self.may_be_sure and chance(self.grounds, self.weights.right) >= self.weights.least_right

    @property
    def is_near(self) -> bool:
        """Search's relevance depends on the embedder, so it decides only where the words leave it open."""
        if self.signs[self.best].words_around == 1:
            return True
        has_a_sign = bool(self.grounds.most_words or self.grounds.lead_read)
        return has_a_sign and chance(self.grounds, self.weights.near) >= self.weights.least_near


def ranked(leads: Mapping[Lead, Signs], reader: Reader) -> Ranking:
    by_words = Ranking(leads, fitted("words"))
    read = read_again(by_words, reader)
    return Ranking(read, fitted("read")) if read else by_words


def read_again(ranking: Ranking, reader: Reader) -> dict[Lead, Signs] | None:
    """The best leads, with the cross-encoder's view of each and of its passage. None if it has none."""
    if ranking.best.question.is_long:  # it takes longer, and does worse than the words
        return None
    leads = list(ranking.scores)[:_LEADS_READ]
    passages = list(dict.fromkeys(each.sentence.passage for each in leads))[:_PASSAGES_READ]
    leads = [each for each in leads if each.sentence.passage in passages]
    texts = [*(each.statement.text for each in passages), *(each.as_sentence for each in leads)]
    if not (odds := reader.read(ranking.best.question.text, texts)):
        return None
    of_passage = dict(zip(passages, odds, strict=False))
    return {
        lead: ranking.signs[lead]._replace(lead_read=own, passage_read=of_passage[lead.sentence.passage])
        for lead, own in zip(leads, odds[len(passages) :], strict=True)
    }


def weighed(values: Signs | Grounds, weights: Mapping[str, float]) -> float:
    return math.fsum(weight * getattr(values, name) for name, weight in weights.items())


def chance(grounds: Grounds, weights: Mapping[str, float]) -> float:
    return (1 + math.tanh(weighed(grounds, weights) / 2)) / 2


@cache
def fitted(name: str) -> Weights:
    """Those for "words" alone, or for leads that the cross-encoder has "read"."""
    return Weights(**json.loads(get_data(__name__, "weights.json") or b"")[name])

"""Ranks the candidates, and says how likely the best is right. benchmarks/quoting/fit.py sets the weights."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pkgutil import get_data
from typing import NamedTuple

from pincite.answering.quoting.candidates import Candidate
from pincite.answering.quoting.extent import quote_at
from pincite.answering.quoting.features import Features
from pincite.answering.quoting.scorer import Scorer, is_english
from pincite.citations.evidence.passages import LoadedPassage

_CANDIDATES_RESCORED, _PASSAGES_RESCORED = 24, 5
"""The cross-encoder takes most of an answer's time, and reading more finds no more answers."""
_HOPELESS_GAP = 7
"""A candidate whose log odds are this far below the best is not worth the cross-encoder's time."""
_LANGUAGE_SAMPLE = 3
"""The language is told from this many passages."""
_SMOOTHING = 0.01
"""Keeps log odds finite."""


class ConfidenceFeatures(NamedTuple):
    """The features that predict whether the best candidate is right, and whether any is."""

    bias: float
    clear: float
    """The best's share of the question's words, times its share of all candidates' odds, as log odds."""
    in_prose: float
    """A figure is asked for, and the best is a sentence. A sentence often counts only a part of the whole."""
    model_score: float
    relevance: float
    """The highest that search gave to any candidate's passage."""
    best_words_around: float


class Weights(NamedTuple):
    """Three linear models in log odds. Each maps a feature's name to its weight."""

    features: Mapping[str, float]
    """Ranks the candidates."""
    right: Mapping[str, float]
    """Predicts that the first quote holds the answer."""
    near: Mapping[str, float]
    """Predicts that some candidate holds the answer."""
    least_right: float
    """The chance from which an answer is `high`."""
    least_near: float
    """The chance below which the question is declined."""


@dataclass(frozen=True)
class Ranking:
    features: Mapping[Candidate, Features]
    weights: Weights

    @cached_property
    def scores(self) -> dict[Candidate, float]:
        """Each candidate's score, best first."""
        scores = {each: _weighted_sum(own, self.weights.features) for each, own in self.features.items()}
        return dict(sorted(scores.items(), key=lambda each: -each[1]))

    @property
    def best(self) -> Candidate:
        return next(iter(self.scores))

    @cached_property
    def confidence_features(self) -> ConfidenceFeatures:
        best, features = self.best, self.features[self.best]
        quoted = {each.key for each in quote_at(best)}
        odds = {each: math.exp(score - self.scores[best]) for each, score in self.scores.items()}
        same = sum(odds[each] for each in odds if each.sentence.key in quoted or best.agrees_with(each))
        clear = features.words * same / sum(odds.values())
        return ConfidenceFeatures(
            bias=1,
            clear=math.log((clear + _SMOOTHING) / (1 - clear + _SMOOTHING)),
            in_prose=best.question.kind == "figure" and not best.sentence.row,
            model_score=features.model_score,
            relevance=max(each.sentence.passage.source.relevance for each in self.features),
            best_words_around=max(each.words_around for each in self.features.values()),
        )

    @property
    def may_be_sure(self) -> bool:
        """One word is too little for prose: "employees" also fits "300 of our employees are in a union"."""
        is_vague = self.confidence_features.in_prose and len(self.best.question.terms) == 1
        return not self.best.is_ruled_out and not is_vague

    @property
    def is_sure(self) -> bool:
        right = chance(self.confidence_features, self.weights.right)
        return self.may_be_sure and right >= self.weights.least_right

    @property
    def is_near(self) -> bool:
        """Whether to answer at all. Relevance varies with the embedder, so the words decide if they can."""
        if self.features[self.best].words_around == 1:
            return True
        features = self.confidence_features
        has_evidence = bool(features.best_words_around or features.model_score)
        return has_evidence and chance(features, self.weights.near) >= self.weights.least_near


def ranked(candidates: Mapping[Candidate, Features], scorer: Scorer) -> Ranking:
    by_words = Ranking(candidates, _fitted("words"))
    best = rescored(by_words, scorer)
    return Ranking(best, _fitted("cross_encoder")) if best else by_words


def rescored(ranking: Ranking, scorer: Scorer) -> dict[Candidate, Features] | None:
    """Adds the cross-encoder's scores to the best candidates. Returns None if it is not used."""
    question, scores = ranking.best.question, ranking.scores
    sample = " ".join(each.statement.text for each in _passages_of(scores)[:_LANGUAGE_SAMPLE])
    # On a long question the cross-encoder is slow, and does worse than the words.
    if question.is_long or not is_english(sample):
        return None
    least = scores[ranking.best] - _HOPELESS_GAP
    candidates = [each for each in scores if scores[each] > least][:_CANDIDATES_RESCORED]
    if not (odds := scorer.log_odds(question.text, [each.as_sentence for each in candidates])):
        return None
    own = dict(zip(candidates, odds, strict=True))
    # A passage takes much longer than a sentence, so only those of the best so far are scored.
    passages = _passages_of(sorted(own, key=lambda each: -own[each] - scores[each]))[:_PASSAGES_RESCORED]
    if not (odds := scorer.log_odds(question.text, [each.statement.text for each in passages])):
        return None
    return {
        each: ranking.features[each]._replace(model_score=own[each], passage_model_score=score)
        for passage, score in zip(passages, odds, strict=True)
        for each in candidates
        if each.sentence.passage is passage
    }


def chance(features: ConfidenceFeatures, weights: Mapping[str, float]) -> float:
    return (1 + math.tanh(_weighted_sum(features, weights) / 2)) / 2


def _passages_of(candidates: Iterable[Candidate]) -> list[LoadedPassage]:
    return list(dict.fromkeys(each.sentence.passage for each in candidates))


def _weighted_sum(features: Features | ConfidenceFeatures, weights: Mapping[str, float]) -> float:
    return math.fsum(weight * getattr(features, name) for name, weight in weights.items())


@cache
def _fitted(name: str) -> Weights:
    return Weights(**json.loads(get_data(__name__, "weights.json") or b"")[name])

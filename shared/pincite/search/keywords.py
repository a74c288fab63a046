"""How well a passage's words match a question's.

A term counts for a document as far as it is commoner there than in the library, and for a passage as far as
it is rare in the passage's own document. So a company's name finds its report, and the other words the page.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import log, log1p
from typing import NamedTuple

from pincite.models.chunks import Passage
from pincite.ports.index import TermCounts, VersionKey
from pincite.search.labels import DOCUMENT, name_terms
from pincite.search.query import Query, spaced
from pincite.search.terms import passage_terms, rarity, search_terms
from pincite.text.vocabulary import FUNCTION_WORDS

_K1, _B, _USUAL_LENGTH = 1.2, 0.5, 150
_PASSAGE_WEIGHT = 4.0
_LIBRARY_WEIGHT = 0.5
_NAME_WEIGHT = 1.5
_NAME_SHARE = 0.3
"""A term of a document's name counts as in this share of its chunks, so that the cover page does not win."""
_PRIOR_CHUNKS = 30
"""Keeps every word of a very short document from seeming to be its subject."""
_PHRASE_WEIGHT = 0.5
_HEADING_WEIGHT = 0.75


class Match(NamedTuple):
    document: float
    passage: float
    coverage: float
    """The share of the question's terms, by rarity, that the passage or its document's name holds."""


@dataclass(frozen=True)
class _Document:
    score: float
    named: Collection[str]
    usual: dict[str, float]
    """For each term, about the share of this document's chunks that hold it."""


def terms_to_count(query: Query, passages: Iterable[Passage]) -> list[str]:
    """What `Keywords` needs counted to judge the documents of these passages."""
    asked = query.weights.keys() | query.compounds.keys()
    names = {term for passage in passages for term in name_terms(passage.filename, passage.title) & asked}
    return [*query.weights, DOCUMENT, *(DOCUMENT + term for term in sorted(names))]


class Keywords:
    def __init__(self, query: Query, term_counts: TermCounts) -> None:
        self._query, self._term_counts = query, term_counts
        self._documents: dict[VersionKey, _Document] = {}
        chunks, holding = term_counts.whole
        self._background = {
            term: _LIBRARY_WEIGHT * (holding[term] + 1) / (chunks + _PRIOR_CHUNKS) for term in query.weights
        }
        self._importance = {
            term: query.weights[term] * rarity(holding[term] + 1, chunks + _PRIOR_CHUNKS)
            for term in query.own_terms
        }
        self._total_importance = sum(self._importance.values()) or 1.0

    def match(self, passage: Passage, implied: Collection[str] = ()) -> Match:
        """`implied` are terms that apply to the passage whether or not it holds them."""
        document, weights = self._document(passage), self._query.weights
        terms = passage_terms(passage)
        counts = Counter(filter(weights.__contains__, (*terms, *implied)))
        damping = _K1 * (1 - _B + _B * len(terms) / _USUAL_LENGTH)
        gains = {
            term: weights[term] * log1p(_PASSAGE_WEIGHT * count / (count + damping) / document.usual[term])
            for term, count in counts.items()
        }
        score = sum(gains.values()) + self._phrase_score(terms, gains) + _heading_score(passage, gains)
        found = counts.keys() | document.named
        for synonym, meant in self._query.synonyms.items():
            found.update(meant if synonym in spaced(terms) else ())
        covered = sum(self._importance[term] for term in found & self._query.own_terms)
        return Match(document.score, score, covered / self._total_importance)

    def _phrase_score(self, terms: list[str], gains: dict[str, float]) -> float:
        possible = [p for p in self._query.phrases if p.first in gains and p.last in gains]
        text = spaced(terms) if possible else ""
        return _PHRASE_WEIGHT * sum(min(gains[p.first], gains[p.last]) for p in possible if p.text in text)

    def _document(self, passage: Passage) -> _Document:
        key = passage.document_id, passage.version
        if key not in self._documents:
            chunks, holding = self._term_counts.versions[key]
            named = self._named(name_terms(passage.filename, passage.title))
            usual = {
                term: holding[term] / (chunks + _PRIOR_CHUNKS) + _NAME_SHARE * (term in named) + background
                for term, background in self._background.items()
            }
            score = sum(
                weight * (log(usual[term]) + _NAME_WEIGHT * named.get(term, 0))
                for term, weight in self._query.weights.items()
            )
            self._documents[key] = _Document(score, named.keys(), usual)
        return self._documents[key]

    def _named(self, name: frozenset[str]) -> dict[str, float]:
        """The question's terms that this name holds, and how rare each is among names."""
        holding = self._term_counts.whole.holding
        named = {}
        for word in sorted(name):
            for term in [word] if word in self._query.weights else self._query.compounds.get(word, ()):
                # A name's term has no count only when there is one document, so that it tells nothing.
                named[term] = rarity(holding.get(DOCUMENT + word, holding[DOCUMENT]), holding[DOCUMENT])
        return named


def _heading_score(passage: Passage, gains: dict[str, float]) -> float:
    """The score is highest for a heading that has only words of the question."""
    heading = set(search_terms(passage.section_name or "")) - FUNCTION_WORDS
    asked = heading & gains.keys()
    return _HEADING_WEIGHT * sum(gains[term] for term in asked) * len(asked) / len(heading) if asked else 0.0

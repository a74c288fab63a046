"""Asking the index: first which documents a question is about, then which of their passages may answer it."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from functools import partial

from pincite.models.chunks import Passage
from pincite.ports.index import Filter, Hit, Index, Places, VersionKey
from pincite.ports.models import Vector
from pincite.search.labels import DOCUMENT
from pincite.search.product_focus import ProductFocus
from pincite.search.query import Query
from pincite.search.scope import Scope

_SURVEY_DEPTH = 20
_NAMES_DEPTH = 5
_NAMED_DOCUMENTS = 2
_FOCUS_DEPTH = 30
_PRODUCT_DEPTH = 20
_MOST_HITS = 1_000
_PLACE_BOOST = 3.0
_ANY_NAME = 0.01

Ask = Callable[[Filter, int], list[Hit]]


def version_of(passage: Passage) -> VersionKey:
    return passage.document_id, passage.version


@dataclass
class Candidates:
    passages: dict[str, Passage] = field(default_factory=dict)
    cosines: dict[str, float] = field(default_factory=dict)
    """The similarity of each passage that a vector search returned."""

    def add(self, hits: Iterable[Hit], *, by_vector: bool = False) -> None:
        for passage, score in hits:
            self.passages.setdefault(passage.id, passage)
            if by_vector:
                self.cosines[passage.id] = score


class CandidateFinder:
    """One query's calls to the index. Those that do not depend on each other overlap."""

    def __init__(self, index: Index, query: Query, vector: Future[Vector], pool: Executor) -> None:
        self.candidates = Candidates()
        self._index, self._query, self._vector, self._pool = index, query, vector, pool

    def survey(self, where: Filter, scope: Scope, k: int) -> None:
        """Finds the scope's best passages by words and by meaning, and the documents whose names match."""
        query, depth = self._query, max(k, _SURVEY_DEPTH)
        asks: list[tuple[Ask, int]] = [
            (self._nearest, depth),
            (partial(self._index.matching, query.weights), depth),
            (partial(self._index.matching, _name_weights(self._query)), _NAMES_DEPTH),
        ]
        for number, hits in enumerate(_live_hits(asks, where, scope, self._pool)):
            self.candidates.add(hits, by_vector=number == 0)

    def for_claim(self, scope: Scope, by_words: int, by_meaning: int) -> list[list[Passage]]:
        """Up to three lists: the best by words, by meaning, and by words in the documents that it names."""
        weights = {**self._query.weights, **dict.fromkeys(self._query.places, _PLACE_BOOST)}
        asks: list[tuple[Ask, int]] = [
            (partial(self._index.matching, weights), by_words),
            (self._nearest, by_meaning),
        ]
        if len(scope.filter.versions or ()) != 1:
            asks.append((partial(self._index.matching, _name_weights(self._query)), _NAMED_DOCUMENTS))
        found = _live_hits(asks, scope.filter, scope, self._pool)
        if named := frozenset(version_of(hit.passage) for hits in found[2:] for hit in hits):
            found[2] = self._index.matching(weights, replace(scope.filter, versions=named), by_words)
        return [[hit.passage for hit in hits] for hits in found]

    def focus(self, where: Filter, products: Sequence[ProductFocus], k: int) -> None:
        """Searches a few live versions more deeply, and the products' own pages."""
        depth = max(k, _FOCUS_DEPTH)
        weights = {**self._query.weights, **dict.fromkeys(self._query.places, _PLACE_BOOST)}
        by_words = [self._pool.submit(self._index.matching, weights, where, depth)]
        by_vector = [self._pool.submit(self._nearest, where, depth)]
        for product in products:
            version = frozenset({product.version_key})
            own = Filter(version, places=(*where.places, Places(product.own_pages)))
            by_words.append(self._pool.submit(self._index.matching, weights, own, _PRODUCT_DEPTH))
            by_vector.append(self._pool.submit(self._nearest, own, _PRODUCT_DEPTH))
        for future in by_words + by_vector:
            self.candidates.add(future.result(), by_vector=future in by_vector)

    def _nearest(self, where: Filter, k: int) -> list[Hit]:
        return self._index.nearest(self._vector.result(), where, k)


def by_name(scope: Scope, query: Query, k: int, pool: Executor) -> list[Passage]:
    """The first passages of documents in scope, those whose names best match the query first."""
    index, weights = scope.services.index(scope.embedder.name), {DOCUMENT: _ANY_NAME, **_name_weights(query)}
    (hits,) = _live_hits(
        [(partial(index.matching, weights), k)], replace(scope.filter, places=()), scope, pool
    )
    return [hit.passage for hit in hits]


def _name_weights(query: Query) -> dict[str, float]:
    return {DOCUMENT + term: query.weights.get(term, 1.0) for term in (*query.weights, *query.compounds)}


def _live_hits(asks: list[tuple[Ask, int]], where: Filter, scope: Scope, pool: Executor) -> list[list[Hit]]:
    """Runs each search. If versions that are not live crowd out its hits, it is repeated without them."""
    results: dict[int, list[Hit]] = {}
    growth = 1
    while waiting := {n: min(k * growth, _MOST_HITS) for n, (_, k) in enumerate(asks) if n not in results}:
        futures = {n: pool.submit(asks[n][0], where, depth) for n, depth in waiting.items()}
        found = {n: future.result() for n, future in futures.items()}
        stale = scope.stale(version_of(hit.passage) for hits in found.values() for hit in hits)
        for n, hits in found.items():
            kept, wanted = [hit for hit in hits if version_of(hit.passage) not in stale], asks[n][1]
            if len(kept) >= wanted or len(kept) == len(hits) or len(hits) < waiting[n]:
                results[n] = kept[:wanted]
        where, growth = replace(where, without=where.without | stale), growth * 2
    return [results[n] for n in range(len(asks))]

"""Keyword and vector evidence fused into one order, and into an absolute `relevance`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from pincite.models.chunks import Passage
from pincite.ports.index import VersionKey
from pincite.search.candidates import Candidates, version_of
from pincite.search.keywords import Keywords, Match
from pincite.search.labels import place_labels
from pincite.search.product_focus import ProductFocus
from pincite.search.profiles import Profile
from pincite.search.query import Query
from pincite.search.terms import search_terms

# The best keyword match and the best vector match together score 1, which is the unit of what follows.
_VECTOR_SPAN = 0.6
_LEAST_COSINE_SPREAD = 0.1
_NAMED_PAGE = 0.75
_NAMED_PART = 0.4
_NAMED_PRODUCT = 0.15
"""How much of a chosen product's advantage goes to one that the question only names."""
_OWN_PAGE = 1.0
_EXACT_CODE = 0.5
_TABLE = 0.1
"""A table's bonus for a numeric question: it states once what prose repeats, so it matches less."""
_SUPPORT_WEIGHT, _SUPPORT_REACH = 0.25, 0.5
"""A page's second passage helps its first, if it is within that reach of the best score of all."""
_SAME_PAGE_AGAIN = 0.1
"""What a page's second passage loses. Each later one loses twice that."""
_BEST_DOCUMENTS = 2


@dataclass
class Ranked:
    passage: Passage
    score: float
    relevance: float
    boost: float
    """The part of the score that it owes to a place or product asked for by name."""


@dataclass
class Ranker:
    query: Query
    keywords: Keywords
    profile: Profile
    products: Sequence[ProductFocus]
    product_chosen: bool
    """True if the user chose the product, false if the question only names it."""

    def __post_init__(self) -> None:
        self._matches: dict[str, Match] = {}

    def leading_versions(self, candidates: Candidates) -> frozenset[VersionKey]:
        """The versions with the best passages so far, and those that match best as a whole."""
        passages = [ranked.passage for ranked in self._scored(candidates)]
        as_a_whole = sorted(passages, key=lambda passage: -self._match(passage).document)
        orders = (list(dict.fromkeys(map(version_of, order))) for order in (passages, as_a_whole))
        return frozenset(version for order in orders for version in order[:_BEST_DOCUMENTS])

    def rank(self, candidates: Candidates) -> list[Ranked]:
        """Best first. A page's best passage gains from a good second one, and the others lose a little."""
        ranking = self._scored(candidates)
        pages: dict[tuple[str, int], list[Ranked]] = defaultdict(list)
        for ranked in ranking:
            if ranked.passage.page_number:
                pages[ranked.passage.document_id, ranked.passage.page_number].append(ranked)
        floor = ranking[0].score - _SUPPORT_REACH if ranking else 0
        for best, *others in pages.values():
            if others:
                best.score += _SUPPORT_WEIGHT * max(others[0].score - floor, 0)
            for place, other in enumerate(others, 1):
                other.score -= _SAME_PAGE_AGAIN * min(place, 2)
        return sorted(ranking, key=attrgetter("score"), reverse=True)

    def _scored(self, candidates: Candidates) -> list[Ranked]:
        passages = sorted(candidates.passages.values(), key=attrgetter("filename", "chunk_index"))
        matches = [self._match(passage) for passage in passages]
        best_match = max((match.passage for match in matches), default=0) or 1.0
        # A passage that no vector search returned is no nearer than the furthest that one did.
        furthest = min(candidates.cosines.values(), default=0)
        spread = max(max(candidates.cosines.values(), default=0) - furthest, _LEAST_COSINE_SPREAD)
        weight, ranking = self.profile.weight, []
        for passage, match in zip(passages, matches, strict=True):
            cosine = candidates.cosines.get(passage.id, furthest)
            score = (1 - weight) * (match.document + match.passage) / best_match
            score += weight * _VECTOR_SPAN * (cosine - furthest) / spread
            score += _TABLE * (self.query.is_numeric and "\t" in passage.content)
            place = self._place_score(passage)
            relevance = (1 - weight) * match.coverage + weight * self.profile.closeness(cosine)
            relevance += (1 - relevance) * place / 2
            boost = place + self._product_score(passage) + _EXACT_CODE * self._has_exact_code(passage)
            ranking.append(Ranked(passage, score + boost, relevance, boost))
        return sorted(ranking, key=attrgetter("score"), reverse=True)

    def _match(self, passage: Passage) -> Match:
        if passage.id not in self._matches:
            # The page with a product's sizes rarely repeats its name.
            names = [name for p in self.products if p.distance(passage) == 0 for name in p.names]
            self._matches[passage.id] = self.keywords.match(passage, set(search_terms(" ".join(names))))
        return self._matches[passage.id]

    def _has_exact_code(self, passage: Passage) -> bool:
        return any(code.search(passage.content) for code in self.query.exact_codes)

    def _place_score(self, passage: Passage) -> float:
        named = set(self.query.places).intersection(place_labels(passage)) if self.query.places else ()
        return max((_NAMED_PAGE if label.startswith("page:") else _NAMED_PART for label in named), default=0)

    def _product_score(self, passage: Passage) -> float:
        def score(product: ProductFocus) -> float:
            begins_there = any(
                first <= (passage.page_number or 0) <= last for first, last in product.own_pages
            )
            own = (product.distance(passage) == 0) * (1 if begins_there else 0.5)
            return product.score(passage) + _OWN_PAGE * own

        return max(map(score, self.products), default=0) * (1 if self.product_chosen else _NAMED_PRODUCT)


def non_increasing(values: Sequence[float]) -> list[float]:
    """The nearest sequence that never rises: neighbours that are out of order share their mean."""
    runs: list[tuple[float, int]] = []
    for value in values:
        mean, size = value, 1
        while runs and runs[-1][0] < mean:
            earlier, earlier_size = runs.pop()
            mean, size = (earlier * earlier_size + mean * size) / (earlier_size + size), earlier_size + size
        runs.append((mean, size))
    return [mean for mean, size in runs for _ in range(size)]

"""The passages that may bear out one claim.

A claim, unlike a question, has most of its evidence's words, and a text has hundreds of claims. So this
asks the index two to four times, where a question's search asks six times and weighs every passage.
"""

from collections import Counter
from concurrent.futures import Executor

from pincite.locations.locate import format_reference
from pincite.models.chunks import Source
from pincite.search.candidates import CandidateFinder
from pincite.search.query import parse_query
from pincite.search.scope import Scope
from pincite.search.terms import passage_terms, rarity

_BY_WORDS, _BY_MEANING = 10, 4
"""How many passages the search by words gives, and the search by meaning."""
_FIRST, _FULLEST = 2, 3
"""How many are kept from the top of each search, and from those with most of the claim's rare terms."""


def find_evidence(scope: Scope, claim: str, pool: Executor) -> list[Source]:
    """Best first. `relevance` is the share of the claim's terms that a passage has."""
    if scope.filter.versions == frozenset():
        return []
    # A question's search passes over "like ['a', 'b']", as a sample of the answer.
    query = parse_query(claim.replace("[", " "), scope.services.settings.glossary)
    index = scope.services.index(scope.embedder.name)
    finder = CandidateFinder(index, query, pool.submit(scope.embedder.embed_query, query.text), pool)
    found = finder.for_claim(scope, _BY_WORDS, _BY_MEANING)
    passages = {each.id: each for hits in found for each in hits}
    held = {id: query.own_terms.intersection(passage_terms(each)) for id, each in passages.items()}
    counts = Counter(term for terms in held.values() for term in terms)
    weights = {
        term: query.weights[term] * rarity(counts[term], 2 * len(passages)) for term in query.own_terms
    }
    shares = {
        id: sum(weights[term] for term in sorted(terms)) / (sum(weights.values()) or 1)
        for id, terms in held.items()
    }
    fullest = sorted(passages.values(), key=lambda each: -shares[each.id])
    kept = {each.id for hits in (fullest[:_FULLEST], *(hits[:_FIRST] for hits in found)) for each in hits}
    return [
        Source(
            **vars(each), reference=format_reference(each.filename, each), relevance=round(shares[each.id], 4)
        )
        for each in fullest
        if each.id in kept
    ]

"""Several searches' results as one list, in which each search's best pages come early."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from pincite.errors import InvalidRequestError
from pincite.models.chunks import Source
from pincite.ports.index import VersionKey
from pincite.search.ranking import non_increasing
from pincite.search.retrieval import search
from pincite.search.scope import Scope

MOST_SEARCHES = 4
"""The most searches in a model's plan."""
_MOST_QUERIES = 8
"""The most queries that a caller may add."""


class PlannedSearch(NamedTuple):
    text: str
    versions: frozenset[VersionKey] = frozenset()
    """The documents that this search is limited to. Empty for the whole scope."""


def search_all(scope: Scope, queries: Sequence[str], k: int) -> list[Source]:
    if len(queries) > _MOST_QUERIES + 1:
        raise InvalidRequestError(f"A search may have at most {_MOST_QUERIES} further queries.")
    with ThreadPoolExecutor(len(queries)) as pool:
        return merged(list(pool.map(lambda query: search(scope, query, k), dict.fromkeys(queries))), k)


def merged(results: Sequence[Sequence[Source]], k: int) -> list[Source]:
    """The searches take turns, each giving its best passage that has not been taken."""
    if len(results) == 1:
        return list(results[0])
    taken: dict[str, Source] = {}
    waiting = [iter(each) for each in results]
    while waiting and len(taken) < k:
        for turn in list(waiting):
            if source := next((each for each in turn if each.id not in taken), None):
                taken[source.id] = source
            else:
                waiting.remove(turn)
    sources = list(taken.values())[:k]
    relevances = non_increasing([each.relevance for each in sources])
    return [
        each.model_copy(update={"relevance": round(r, 4)})
        for each, r in zip(sources, relevances, strict=True)
    ]

"""Question in, ranked passages out."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace

from pincite.errors import InvalidRequestError, TooLargeError
from pincite.locations.locate import format_reference
from pincite.models.chunks import Source
from pincite.search.candidates import CandidateFinder, version_of
from pincite.search.keywords import Keywords, terms_to_count
from pincite.search.product_focus import ProductFocus
from pincite.search.profiles import profile_of
from pincite.search.query import Query, parse_query
from pincite.search.ranking import Ranked, Ranker, non_increasing
from pincite.search.reranking import reranked
from pincite.search.scope import Scope

_MOST_NAMED_PRODUCTS = 3
_PARALLEL_CALLS = 12


def search(scope: Scope, query: str, k: int) -> list[Source]:
    """At most `k` passages, best first."""
    services = scope.services
    query = checked_text(query, "The question", services.settings.max_question_characters)
    if not 1 <= k <= services.settings.max_k:
        raise InvalidRequestError(f"k must be from 1 to {services.settings.max_k}.")
    if scope.filter.versions == frozenset():
        return []
    parsed = parse_query(query, services.settings.glossary)
    with ThreadPoolExecutor(_PARALLEL_CALLS) as pool:
        ranking = _rank(scope, query, parsed, k, pool)
    ranking = reranked(services, query, ranking, k)
    relevances = non_increasing([ranked.relevance for ranked in ranking])
    return [_source(ranked, relevance) for ranked, relevance in zip(ranking[:k], relevances, strict=False)]


def checked_text(text: str, what: str, limit: int) -> str:
    """A user's text, without the lone surrogates that no store or model would take."""
    if len(text) > limit:
        raise TooLargeError(f"{what} is over {limit:,} characters long.")
    if not (text := text.encode(errors="ignore").decode().strip()):
        raise InvalidRequestError(f"{what} is empty.")
    return text


def _rank(scope: Scope, question: str, query: Query, k: int, pool: Executor) -> list[Ranked]:
    """Surveys the scope for its likeliest documents, unless it has only one, then searches those deeply."""
    where, few = scope.filter, scope.filter.few_versions
    index = scope.services.index(scope.embedder.name)
    finder = CandidateFinder(index, query, pool.submit(scope.embedder.embed_query, query.text), pool)
    candidates = finder.candidates
    named = pool.submit(scope.products_for, question)
    if few is None or len(few) > 1:
        finder.survey(where, scope, k)
        if not candidates.passages:
            return []
    products = [scope.product] if scope.product else _live(scope, named.result()[:_MOST_NAMED_PRODUCTS])
    versions = {
        *map(version_of, candidates.passages.values()),
        *(p.version_key for p in products),
        *(few or ()),
    }
    terms = terms_to_count(query, candidates.passages.values())
    counts = pool.submit(index.term_counts, terms, replace(where, places=()), versions)

    def make_ranker() -> Ranker:
        profile = profile_of(scope.embedder.name, scope.services.settings)
        return Ranker(query, Keywords(query, counts.result()), profile, products, bool(scope.product))

    if few is not None and len(few) == 1:
        finder.focus(where, products, k)
        return make_ranker().rank(candidates)
    ranker = make_ranker()
    finder.focus(replace(where, versions=ranker.leading_versions(candidates)), products, k)
    return ranker.rank(candidates)


def _live(scope: Scope, products: list[ProductFocus]) -> list[ProductFocus]:
    stale = scope.stale(product.version_key for product in products)
    return [product for product in products if product.version_key not in stale]


def _source(ranked: Ranked, relevance: float) -> Source:
    passage = ranked.passage
    reference = format_reference(passage.filename, passage)
    return Source(**vars(passage), reference=reference, relevance=round(relevance, 4))

"""An optional reranker. When it fails, the search goes on without it."""

import logging

from pincite.errors import PinciteError
from pincite.ports.services import Services
from pincite.search.passage_text import searched_text
from pincite.search.ranking import Ranked

_RERANKED = 40
_log = logging.getLogger(__name__)


def reranked(services: Services, question: str, ranking: list[Ranked], k: int) -> list[Ranked]:
    """The head of the ranking, with the reranker's scores as their relevance, in its order."""
    if services.reranker is None or not ranking:
        return ranking
    head = ranking[: max(k, _RERANKED)]
    texts = [f"{each.passage.filename}\n{searched_text(each.passage)}" for each in head]
    try:
        scores = services.reranker.rerank(question, texts)
    except PinciteError as error:
        services.count("RerankFailures", 1)
        # Only the code: a service's message may quote the question.
        _log.warning("Reranking failed (%s), so the search went on without it.", error.code)
        return ranking
    # A reranker knows nothing of pages or products, so those named in the question keep their boost.
    judged = [
        Ranked(r.passage, score + r.boost, score, r.boost) for r, score in zip(head, scores, strict=True)
    ]
    return sorted(judged, key=lambda each: -each.score)

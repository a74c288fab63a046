"""Citing and checking a text that was written elsewhere."""

import time
from bisect import bisect_right
from concurrent.futures import ThreadPoolExecutor

from pincite.answering.results import answered
from pincite.answering.snippets import load_snippets
from pincite.answering.waiting import result_by
from pincite.citations.assembly import assemble
from pincite.citations.attribution import attribute_foreign
from pincite.citations.replies.reply import read_reply
from pincite.models.answers import Answer
from pincite.models.chunks import Source
from pincite.search.coverage import coverage_of
from pincite.search.retrieval import checked_text, search
from pincite.search.scope import Scope

_PARALLEL_SEARCHES = 4


def check_text(scope: Scope, text: str) -> Answer:
    services, settings = scope.services, scope.services.settings
    text = checked_text(text, "The text", settings.max_check_characters)
    claims = [sentence for sentence in read_reply(text, ()).sentences if sentence.is_claim]
    queries = [" ".join(each.claim.text.split())[: settings.max_question_characters] for each in claims]
    found = _search_each(scope, queries)
    by_relevance = sorted((s for sources in found.values() for s in sources), key=lambda s: s.relevance)
    sources = sorted({source.id: source for source in by_relevance}.values(), key=lambda s: -s.relevance)
    coverage = coverage_of(scope, whole=True)
    if claims and not sources:
        coverage.require_index()
    snippets = {snippet.source.id: snippet for snippet in load_snippets(services.files, sources)}

    # Read again, now that the passages can tell a document's own brackets and pages from the writer's.
    reply = read_reply(text, sources)
    evidence = []
    for sentence in reply.sentences:
        index = max(bisect_right(claims, sentence.end - 1, key=lambda claim: claim.start) - 1, 0)
        evidence.append([snippets[source.id] for source in found[queries[index]]] if claims else [])
    cited = assemble(reply.text, *attribute_foreign(reply, evidence))
    if not cited.citations:  # no model was shown these pages, so the text cannot rest on them
        cited = cited._replace(method="none")
    answer = answered(cited, sources, "none", "cited", settings.top_pages)
    answer.warnings = coverage.warnings
    return answer


def _search_each(scope: Scope, queries: list[str]) -> dict[str, list[Source]]:
    services = scope.services
    deadline = time.monotonic() + services.settings.answer_seconds
    pool = ThreadPoolExecutor(_PARALLEL_SEARCHES)
    try:
        searches = {
            query: pool.submit(search, scope, query, services.settings.passages)
            for query in dict.fromkeys(queries)
        }
        return {query: result_by(deadline, future) for query, future in searches.items()}
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

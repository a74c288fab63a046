"""Citing and checking a text that was written elsewhere."""

import re
import time
from bisect import bisect_right
from concurrent.futures import ThreadPoolExecutor

from pincite.answering.judge import Review, judge_named
from pincite.answering.omissions import note_omissions
from pincite.answering.results import answered
from pincite.answering.waiting import result_by
from pincite.citations.assembly import assemble
from pincite.citations.attribution import attribute_foreign
from pincite.citations.evidence.statements import Statement
from pincite.citations.replies.reply import read_reply
from pincite.citations.replies.sentence import ReplySentence
from pincite.models.answers import Answer
from pincite.models.chunks import Source
from pincite.search.evidence import find_evidence
from pincite.search.readiness import readiness_of
from pincite.search.retrieval import checked_text
from pincite.search.scope import Scope
from pincite.settings.budget import budget_for
from pincite.text.figures import blanked
from pincite.toolbox.coverage import coverage_of
from pincite.toolbox.loading import load_passages
from pincite.toolbox.workspace import Workspace

_PARALLEL_SEARCHES = 4
_LONG_FIGURE = re.compile(r"\d{1,3}(?:[,.]\d{3})+")
_FIGURES_SOUGHT, _PLACES_OF_A_FIGURE = 2, 2
_NOTHING_SEARCHED = "There is no document to check against, so no claim could be supported."


def check_text(scope: Scope, text: str, model: str | None) -> Answer:
    services, settings = scope.services, scope.services.settings
    text = checked_text(text, "The text", settings.max_check_characters)
    model = model or settings.judge_model or settings.model
    deadline = time.monotonic() + budget_for(settings, model).answer_seconds
    workspace = Workspace(scope)
    judge = judge_named(workspace, model, deadline)
    claims = [sentence for sentence in read_reply(text, ()).sentences if sentence.is_claim or sentence.is_gap]
    queries = [_query(each, text)[: settings.max_question_characters] for each in claims]
    found = _search_each(scope, queries, deadline)
    _add_figures(scope, dict(zip(queries, claims, strict=True)), found, deadline)
    by_relevance = sorted((s for sources in found.values() for s in sources), key=lambda s: s.relevance)
    sources = sorted({source.id: source for source in by_relevance}.values(), key=lambda s: -s.relevance)
    readiness = readiness_of(scope, whole=True)
    if claims and not sources:
        readiness.require_index()
    loaded = load_passages(services.files, sources, scope.products_for(text))
    passages = {passage.source.id: passage for passage in loaded}

    # Read again, now that the passages can tell a document's own brackets and pages from the writer's.
    reply = read_reply(text, sources)
    evidence = []
    for sentence in reply.sentences:
        index = max(bisect_right(claims, sentence.end - 1, key=lambda claim: claim.start) - 1, 0)
        evidence.append([passages[source.id] for source in found[queries[index]]] if claims else [])
    findings, dropped = attribute_foreign(reply, evidence)
    review = judge.review(findings, list(passages.values())) if judge else Review()
    cited = assemble(reply.text, findings, dropped)
    if not cited.citations:  # the text's writer never saw these pages, so none is listed
        cited = cited._replace(method="none")
    answer = answered(cited, sources, judge.model.name if judge else "none", "cited", settings.top_pages)
    answer.usage, answer.warnings = review.usage, [*readiness.warnings, *review.warnings]
    if claims and not readiness.searched and not readiness.warnings:
        answer.warnings.append(_NOTHING_SEARCHED)
    answer.coverage = coverage_of(workspace, [*loaded, *review.results])
    note_omissions(answer, scope, [] if all(each.citations for each in answer.claims) else readiness.searched)
    return answer


def _query(sentence: ReplySentence, text: str) -> str:
    """The sentence plus its subject. The subject's figures are dropped: they would find the wrong page."""
    subject = Statement(sentence.subject)
    rest = blanked(subject.text, [(figure.start, figure.end) for figure in subject.figures])
    own = text[sentence.start : sentence.end] if sentence.is_gap else sentence.claim.text
    return " ".join(f"{own} {rest}".split())


def _add_figures(
    scope: Scope, claims: dict[str, ReplySentence], found: dict[str, list[Source]], deadline: float
) -> None:
    """Searches for long figures that a claim's search missed, since a table has few of a claim's words."""
    lacking = {}
    for query, claim in claims.items():
        figures = _LONG_FIGURE.findall(claim.claim.text)
        if absent := [each for each in figures if not any(each in s.content for s in found[query])]:
            lacking[query] = absent[:_FIGURES_SOUGHT]
    more = _search_each(scope, [each for figures in lacking.values() for each in figures], deadline)
    for query, figures in lacking.items():
        holders = ([s for s in more[each] if each in s.content][:_PLACES_OF_A_FIGURE] for each in figures)
        found[query] += [source for sources in holders for source in sources]


def _search_each(scope: Scope, queries: list[str], deadline: float) -> dict[str, list[Source]]:
    pool, calls = ThreadPoolExecutor(_PARALLEL_SEARCHES), ThreadPoolExecutor(3 * _PARALLEL_SEARCHES)
    try:
        searches = {
            query: pool.submit(find_evidence, scope, query, calls) for query in dict.fromkeys(queries)
        }
        return {query: result_by(deadline, future) for query, future in searches.items()}
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        calls.shutdown(wait=False)

"""Answers a question: yields progress and text, and then a cited Answer."""

import time
from collections.abc import Generator
from pathlib import PurePosixPath

from pincite.answering.answerer import Answerer, Retrieval
from pincite.answering.changes import point_to_compare
from pincite.answering.conversations import Conversations, history_of, keep_turn, recent_turns
from pincite.answering.omissions import note_omissions
from pincite.answering.planning.finding import find_passages
from pincite.answering.planning.planner import Planner, planner_named
from pincite.answering.quoting.answerer import PASSAGES_READ, QuotingAnswerer
from pincite.answering.quoting.planner import WordPlanner
from pincite.answering.results import declined
from pincite.answering.waiting import in_background, result_by
from pincite.models.answers import Answer, ChatEvent, References, StatusEvent, weakest_support
from pincite.models.conversations import Turn
from pincite.ports.services import Services
from pincite.records.answer_tally import tally_answer
from pincite.search.readiness import Readiness, readiness_of
from pincite.search.retrieval import checked_text
from pincite.search.scope import Scope
from pincite.settings.budget import budget_for
from pincite.settings.chat import EXTRACTIVE
from pincite.text.listing import first_few
from pincite.toolbox.loading import load_passages
from pincite.toolbox.workspace import Workspace

_MOST_NAMED = 3
_NONE_READY = "No document is ready to be searched."
_EMPTY_LIBRARY = "There is no document to search: add one first."
_NEEDS_REVIEW = "The product list needs review: the pages listed for {} may now be another product's."


def ask(
    scope: Scope,
    question: str,
    *,
    references: References | None,
    model: str | None,
    conversation_id: str | None,
    user: str | None,
    brief: bool,
    keep: bool,
) -> Generator[ChatEvent, None, None]:
    """The last event is the Answer. Bad arguments raise before the first event.

    With a `user`, their earlier turns and preferences apply, and with `keep` the turn is kept.
    """
    services, settings = scope.services, scope.services.settings
    conversations = Conversations(services)
    conversation = recent_turns(services, user, conversation_id) if user and conversation_id else None
    history = history_of(services, conversation)
    question = checked_text(question, "The question", settings.max_question_characters)
    references = references or (conversations.preferences(user).references if user else "cited")
    model = model or settings.model
    answerer = _answerer(services, model)
    planner: Planner | None = planner_named(scope, settings.rewrite_model or model)
    k = settings.passages
    if model == EXTRACTIVE:
        planner = planner or WordPlanner(scope)
        k = max(k, min(PASSAGES_READ, settings.max_k))
    deadline = time.monotonic() + budget_for(settings, model).answer_seconds
    readying = in_background(lambda: readiness_of(scope, whole=False))
    found = yield from find_passages(scope, question, history, planner, k, deadline)
    query, sources = found.plan.query, found.sources
    products = scope.products_for(query)
    loading = in_background(lambda: load_passages(services.files, sources, products))
    yield StatusEvent(stage="answering")
    readiness, workspace = result_by(deadline, readying), Workspace(scope)
    documents = readiness.searched
    retrieval = Retrieval(
        workspace,
        question,
        query,
        history,
        sources,
        loading,
        documents,
        references,
        deadline,
        products,
        brief,
    )
    answer = yield from _answer(answerer, retrieval, readiness)
    answer.searches, answer.usage = found.searches, answer.usage + found.plan.usage
    answer.warnings += found.plan.warnings
    answer.warnings += [_NEEDS_REVIEW.format(each.names[0]) for each in products if each.needs_review]
    _record_metrics(services, answer)
    tally_answer(services, answer)
    if user and keep:
        named = (each.name for each in documents if PurePosixPath(each.name).name in answer.answer)
        documents_used = sorted(workspace.consulted.union(named))
        turn = Turn(
            question=question, query=query, answer=answer, scope=scope.as_chosen(), documents=documents_used
        )
        keep_turn(services, user, conversation, turn)
    yield answer


def _answerer(services: Services, model: str) -> Answerer:
    if model == EXTRACTIVE:
        return QuotingAnswerer(services)
    from pincite.answering.writing.answerer import WritingAnswerer  # its tools are slow to load

    return WritingAnswerer(services, model)


def _answer(
    answerer: Answerer, retrieval: Retrieval, readiness: Readiness
) -> Generator[ChatEvent, None, Answer]:
    scope = retrieval.workspace.scope
    # A model can look at chosen pages that have no text.
    may_look = answerer.name != EXTRACTIVE and scope.as_chosen().pages and retrieval.documents
    if not retrieval.sources and not may_look:
        readiness = readiness_of(scope, whole=True)
        answer = _nothing_found(scope, readiness, answerer.name)
    else:
        answer = yield from answerer.answer(retrieval)
        if answer.status == "no_answer":
            readiness = readiness_of(scope, whole=True)
    answer.warnings[:0] = readiness.warnings
    searched_in_vain = readiness.searched if answer.status == "no_answer" else []
    note_omissions(answer, scope, searched_in_vain)
    if answerer.name == EXTRACTIVE:
        point_to_compare(answer, retrieval)
    return answer


def _nothing_found(scope: Scope, readiness: Readiness, model: str) -> Answer:
    readiness.require_index()
    answer = declined([], model)
    if not readiness.searched:
        answer.answer = _NONE_READY if readiness.warnings else _EMPTY_LIBRARY
    if scope.where and not scope.ids:
        chosen = scope.as_chosen().documents
        among = f" in {first_few(chosen, _MOST_NAMED)}" if chosen else ""
        answer.answer = f"No document{among} has {' and '.join(scope.where)}."
    elif readiness.searched and (pages := scope.as_chosen().pages):
        answer.answer = f"There is no text on pages {pages}."
    return answer


def _record_metrics(services: Services, answer: Answer) -> None:
    services.count("Answers", 1)
    services.count(f"CitationMethod.{answer.citation_method}", 1)
    if answer.status != "answered":
        services.count("NoAnswers" if answer.status == "no_answer" else "IncompleteAnswers", 1)
    if answer.dropped_pointers:
        services.count("DroppedPointers", answer.dropped_pointers)
    if support := weakest_support(answer.claims):
        services.count(f"Support.{support}", 1)

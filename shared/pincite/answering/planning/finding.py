"""Finds a question's passages: by the question itself, and by the searches that a planner adds."""

from collections.abc import Generator, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial

from pincite.answering.follow_ups import carry_over
from pincite.answering.naming import titles_of
from pincite.answering.planning.planner import Plan, Planner
from pincite.answering.waiting import in_background, result_by, seconds_until
from pincite.models.answers import StatusEvent
from pincite.models.chunks import Source
from pincite.models.conversations import Turn
from pincite.search.likely_documents import likely_documents
from pincite.search.merging import merged
from pincite.search.retrieval import search
from pincite.search.scope import Scope

_WAKING_SECONDS = 4
"""A search that takes longer is waiting for an index that had scaled to zero."""


@dataclass(frozen=True)
class PlannedSources:
    plan: Plan
    sources: list[Source]

    @property
    def searches(self) -> list[str]:
        return _texts(self.plan)


def find_passages(
    scope: Scope, question: str, history: Sequence[Turn], planner: Planner | None, k: int, deadline: float
) -> Generator[StatusEvent, None, PlannedSources]:
    """`query` is the question made to stand alone. Its own search, `plain`, runs while the planner works."""
    query = (carry_over(history[-1], question, partial(_titles, scope)) if history else None) or question
    query = query[-scope.services.settings.max_question_characters :]
    plain = in_background(partial(search, scope, query, k))
    planning = planner and in_background(partial(planner.plan, question, query, history, plain, deadline))
    yield StatusEvent(stage="searching")
    if wait([plain], min(_WAKING_SECONDS, seconds_until(deadline))).not_done:
        yield StatusEvent(stage="waking")
    result_by(deadline, plain)
    plan = result_by(deadline, planning) if planning else Plan(query)
    if plan.query != query:
        plain = in_background(partial(search, scope, plan.query, k))
    planned = [
        in_background(partial(search, scope.within(each.versions), each.text, k)) for each in plan.searches
    ]
    if planned:
        yield StatusEvent(stage="searching", searches=_texts(plan))
    return PlannedSources(plan, merged([result_by(deadline, each) for each in (*planned, plain)], k))


def _texts(plan: Plan) -> list[str]:
    return list(dict.fromkeys([plan.query, *(each.text for each in plan.searches)]))


def _titles(scope: Scope, text: str) -> list[str]:
    documents = likely_documents(scope, text, found=lambda: ())  # nothing has been searched yet
    return [title for each in documents for title in titles_of(each)]

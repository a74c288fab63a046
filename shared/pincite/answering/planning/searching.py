"""The `search` verb, where a model plans it."""

import logging
import time

from pincite.answering.planning.finding import find_passages
from pincite.answering.planning.planner import planner_named
from pincite.models.chunks import Source
from pincite.search.retrieval import checked_text
from pincite.search.scope import Scope
from pincite.settings.budget import budget_for

_logger = logging.getLogger("pincite")


def planned_search(scope: Scope, query: str, k: int, model: str) -> list[Source]:
    settings = scope.services.settings
    query = checked_text(query, "The question", settings.max_question_characters)
    deadline = time.monotonic() + budget_for(settings, model).answer_seconds
    finding = find_passages(scope, query, (), planner_named(scope, model), k, deadline)
    while True:
        try:
            next(finding)
        except StopIteration as end:
            found = end.value
            break
    if found.plan.warnings:
        # The warning itself is not logged, since a server's reason may quote the question.
        _logger.warning("%s did not plan the search, so the query was searched as written.", model)
    return list(found.sources)

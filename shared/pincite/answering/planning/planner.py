"""One short call to a model that says what to search for. If it fails, the plain search stands."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol

from pincite.answering.planning.prompt import INSTRUCTION, planning_message, read_plan
from pincite.answering.prompt_size import reply_tokens
from pincite.answering.waiting import result_by, seconds_until, whole_reply, why_not
from pincite.errors import PinciteError
from pincite.models.answers import Usage
from pincite.models.chunks import Source
from pincite.models.conversations import Turn
from pincite.ports.models import LanguageModel, Message, Prompt
from pincite.search.likely_documents import likely_documents
from pincite.search.merging import PlannedSearch
from pincite.search.scope import Scope
from pincite.settings.budget import budget_for
from pincite.settings.chat import names_a_model

_MOST_OF_THE_TIME = 1 / 3
"""The share of the answer's remaining time that planning may take."""
_PLAN_TOKENS = 500
_THINKING_SHARE = 0.4


@dataclass(frozen=True)
class Plan:
    query: str
    """The question, made to stand alone."""
    searches: Sequence[PlannedSearch] = ()
    usage: Usage = field(default_factory=Usage)
    warnings: Sequence[str] = ()


class Planner(Protocol):
    def plan(
        self, question: str, query: str, history: Sequence[Turn], plain: Future[list[Source]], deadline: float
    ) -> Plan:
        """`query` is our own guess at the whole question, and `plain` its search, which is under way."""


@dataclass(frozen=True)
class ModelPlanner:
    scope: Scope
    model: LanguageModel

    def plan(
        self, question: str, query: str, history: Sequence[Turn], plain: Future[list[Source]], deadline: float
    ) -> Plan:
        services = self.scope.services
        documents = likely_documents(self.scope, query, lambda: result_by(deadline, plain))
        if not documents:
            return Plan(query)
        settings, usage = services.settings, Usage()
        seconds = min(
            budget_for(settings, self.model.name).rewrite_seconds,
            _MOST_OF_THE_TIME * seconds_until(deadline),
        )
        metadata = {id: record.metadata for id, record in self.scope.pinned.copy().items()}
        message = Message("user", planning_message(question, documents, history, metadata))
        tokens = min(reply_tokens(settings, _PLAN_TOKENS, _THINKING_SHARE), settings.max_answer_tokens)
        try:
            reply, finish = whole_reply(self.model, Prompt(INSTRUCTION, [message], tokens, seconds))
            usage, fault = finish.usage, "its reply could not be used."
            if planned := read_plan(reply, documents):
                whole = (planned[0] or query) if history else query
                return Plan(whole[: settings.max_question_characters], planned[1], usage)
        except PinciteError as error:
            fault = why_not(error)
        services.count("RewriteFailures", 1)
        warning = (
            f"{self.model.name} did not plan the search, so the question was searched as written: {fault}"
        )
        return Plan(query, usage=usage, warnings=[warning])


def planner_named(scope: Scope, name: str | None) -> Planner | None:
    return ModelPlanner(scope, scope.services.language_model(name)) if names_a_model(name) else None

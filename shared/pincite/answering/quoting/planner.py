"""Plans the searches without a model: one for each part of the question, in the documents that it names."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from pincite.answering.planning.planner import Plan
from pincite.answering.quoting.abbreviations import spelled_out
from pincite.answering.quoting.parts import parts_of
from pincite.answering.waiting import result_by
from pincite.models.chunks import Source
from pincite.models.conversations import Turn
from pincite.search.likely_documents import likely_documents
from pincite.search.merging import PlannedSearch
from pincite.search.scope import Scope


@dataclass(frozen=True)
class WordPlanner:
    scope: Scope

    def plan(
        self, question: str, query: str, history: Sequence[Turn], plain: Future[list[Source]], deadline: float
    ) -> Plan:
        documents = likely_documents(self.scope, query, lambda: result_by(deadline, plain))
        found = [each.content for each in result_by(deadline, plain)]
        searches = []
        for part in parts_of(query, documents):
            meanings = [each for wordings in spelled_out(part.text, found).values() for each in wordings]
            text = " ".join((part.text, *meanings))[: self.scope.services.settings.max_question_characters]
            searches += [PlannedSearch(text, part.versions)] if text != query else []
        return Plan(query, searches)

from collections.abc import Generator

from pincite.answering.answerer import Retrieval
from pincite.answering.quoting.choice import quote_answer
from pincite.answering.results import answered, declined
from pincite.answering.waiting import result_by
from pincite.citations.assembly import unmarked
from pincite.models.answers import Answer, ChatEvent, Delta
from pincite.settings import Settings
from pincite.settings.chat import EXTRACTIVE


class QuotingAnswerer:
    name = EXTRACTIVE

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        snippets = result_by(retrieval.deadline, retrieval.snippets)
        cited = quote_answer(retrieval.query, snippets, self._settings.glossary)
        if cited is None:
            return declined(retrieval.sources, self.name)
        answer = answered(cited, retrieval.sources, self.name, retrieval.references, self._settings.top_pages)
        yield Delta(text=unmarked(answer.answer, answer.markers))
        return answer

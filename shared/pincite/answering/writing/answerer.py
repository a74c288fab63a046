from collections.abc import Generator, Sequence
from contextlib import closing

from pincite.answering.answerer import Retrieval
from pincite.answering.follow_ups import carry_over
from pincite.answering.results import answered, declined
from pincite.answering.waiting import seconds_until, stream_in_time
from pincite.answering.writing.deltas import DeltaFilter
from pincite.answering.writing.prompt import build_prompt, opens_with_signal, signal_spans, without_signal
from pincite.citations.assembly import cite, unmarked
from pincite.citations.evidence.snippets import Snippet
from pincite.errors import ModelError, PinciteError
from pincite.models.answers import Answer, ChatEvent, Delta, References, StatusEvent
from pincite.models.conversations import Turn
from pincite.ports.models import Finish, LanguageModel, Message, Prompt
from pincite.settings.chat import ChatSettings

_INSTRUCTION = (
    "Rewrite the last question of this conversation so that it can be understood alone, in its own language. "
    "If it already can, repeat it. Reply with the question only; do not answer it."
)
_REWRITE_SECONDS = 8


class WritingAnswerer:
    def __init__(self, model: LanguageModel, settings: ChatSettings) -> None:
        self.name, self._model, self._settings = model.name, model, settings

    def standalone_query(self, question: str, history: Sequence[Turn]) -> str | None:
        return self._rewrite(question, history) or carry_over(history[-1], question)

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        settings, sources = self._settings, retrieval.sources
        seconds = seconds_until(retrieval.deadline)
        prompt = build_prompt(
            retrieval.question, sources, retrieval.products, retrieval.history, settings, seconds
        )
        deltas, finish = DeltaFilter([source.content for source in sources]), Finish(complete=False)
        with closing(stream_in_time(self._model, prompt, settings.first_word_seconds)) as pieces:
            for piece in pieces:
                if isinstance(piece, Finish):
                    finish = piece
                elif text := deltas.feed(piece):
                    yield Delta(text=text)
        if text := deltas.finish():
            yield Delta(text=text)
        yield StatusEvent(stage="checking")
        answer = cited_reply(
            deltas.reply, retrieval.snippets.result(), self.name, retrieval.references, settings
        )
        if answer.status == "answered" and not finish.complete:
            answer.status = "incomplete"
        answer.usage = finish.usage
        return answer

    def _rewrite(self, question: str, history: Sequence[Turn]) -> str | None:
        earlier = "".join(
            f"Question: {turn.question}\nAnswer: {turn.answer.answer[:500]}\n\n" for turn in history
        )
        prompt = Prompt(
            _INSTRUCTION, [Message("user", f"{earlier}Last question: {question}")], 1000, _REWRITE_SECONDS
        )
        try:
            with closing(self._model.stream(prompt)) as reply:
                parts = list(reply)
        except PinciteError:
            return None
        complete = any(isinstance(part, Finish) and part.complete for part in parts)
        return "".join(part for part in parts if isinstance(part, str)).strip() if complete else None


def cited_reply(
    reply: str, snippets: Sequence[Snippet], model: str, references: References, settings: ChatSettings
) -> Answer:
    sources = [snippet.source for snippet in snippets]
    cited = cite(without_signal(reply), snippets, match=settings.match_sentences)
    plain = unmarked(cited.text, cited.markers)
    if opens_with_signal(reply) or (signal_spans(reply) and not cited.citations):
        return declined(sources, model, plain)
    if not plain:
        raise ModelError(f"The model {model} gave an empty reply.")
    return answered(cited, sources, model, references, settings.top_pages)

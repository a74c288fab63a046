from collections.abc import Generator, Sequence
from contextlib import closing

from pincite.answering.answerer import Retrieval
from pincite.answering.follow_ups import carry_over
from pincite.answering.judge import Judge, Review, judge_named
from pincite.answering.results import answered, declined
from pincite.answering.waiting import result_by, seconds_until, stream_in_time
from pincite.answering.writing.deltas import DeltaFilter
from pincite.answering.writing.prompt import build_prompt, opens_with_signal, signal_spans, without_signal
from pincite.citations.assembly import assemble, unmarked
from pincite.citations.attribution import Finding, attribute
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.replies.reply import read_reply
from pincite.errors import ModelError, PinciteError
from pincite.models.answers import Answer, ChatEvent, Delta, References, StatusEvent
from pincite.models.conversations import Turn
from pincite.ports.models import Finish, Message, Prompt
from pincite.ports.services import Services
from pincite.settings.chat import ChatSettings

_INSTRUCTION = (
    "Rewrite the last question of this conversation so that it can be understood alone, in its own language. "
    "If it already can, repeat it. Reply with the question only; do not answer it."
)
_REWRITE_SECONDS = 8
_REFUSED = "The model declined to answer this question."


class WritingAnswerer:
    def __init__(self, services: Services, model: str) -> None:
        self._services, self._settings, self._model = (
            services,
            services.settings,
            services.language_model(model),
        )
        self.name, self._judge = self._model.name, services.settings.judge_model or model

    def standalone_query(self, question: str, history: Sequence[Turn]) -> str | None:
        return self._rewrite(question, history) or carry_over(history[-1], question)

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        settings, sources = self._settings, retrieval.sources
        judge = judge_named(self._services, self._judge, retrieval.deadline)
        snippets = result_by(retrieval.deadline, retrieval.snippets)
        seconds = seconds_until(retrieval.deadline)
        prompt = build_prompt(retrieval.question, snippets, retrieval.history, settings, seconds)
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
        if finish.refused:
            answer = declined(sources, self.name, deltas.reply.strip() or _REFUSED)
        else:
            answer = cited_reply(
                deltas.reply,
                snippets,
                self.name,
                retrieval.references,
                settings,
                question=retrieval.query,
                judge=judge,
            )
        if answer.status == "answered" and not finish.complete:
            answer.status = "incomplete"
        answer.usage += finish.usage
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
    reply: str,
    snippets: Sequence[Snippet],
    model: str,
    references: References,
    settings: ChatSettings,
    *,
    question: str = "",
    judge: Judge | None = None,
) -> Answer:
    sources = [snippet.source for snippet in snippets]
    read = read_reply(without_signal(reply), sources)
    findings, dropped = attribute(read, snippets, match=settings.match_sentences, question=question)
    has_signal = opens_with_signal(reply) or (signal_spans(reply) and not any(f.quoted for f in findings))
    review = (
        judge.review(findings, snippets, question)
        if judge and not (has_signal or _declines(findings))
        else Review()
    )
    cited = assemble(read.text, findings, dropped)
    plain = unmarked(cited.text, cited.markers)
    if has_signal or _declines(findings):
        answer = declined(sources, model, plain)
    elif plain:
        answer = answered(cited, sources, model, references, settings.top_pages)
    else:
        raise ModelError(f"The model {model} gave an empty reply.")
    answer.usage, answer.warnings = review.usage, list(review.warnings)
    return answer


def _declines(findings: Sequence[Finding]) -> bool:
    """Whether it says in plain words that it has no answer, and gives no fact beside that."""
    has_fact = any(
        each.quoted or (each.matcher and each.verdict and each.matcher.parsed.amounts) for each in findings
    )
    return not has_fact and any(each.sentence.is_gap for each in findings)

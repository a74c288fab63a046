from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from pincite.answering.answerer import Retrieval
from pincite.answering.judge import Judge, Review, judge_named
from pincite.answering.prompt_size import MEND_CONTEXT, cut_warning, tokens_in
from pincite.answering.results import answered, declined
from pincite.answering.waiting import result_by, stream_in_time
from pincite.answering.writing.deltas import DeltaFilter
from pincite.answering.writing.prompt import fitted_prompt, opens_with_signal, signal_spans, without_signal
from pincite.answering.writing.values import written_value
from pincite.citations.assembly import assemble, unmarked
from pincite.citations.attribution import Finding, attribute
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.replies.reply import read_reply
from pincite.errors import ModelError
from pincite.models.answers import Answer, ChatEvent, Delta, References, StatusEvent, Usage
from pincite.ports.models import Finish, Prompt, PromptTooLongError, without_reasoning
from pincite.ports.services import Services
from pincite.settings.chat import ChatSettings
from pincite.settings.patience import patience_for

_REFUSED = "The model declined to answer this question."
_SHRINKING = 2
"""By what factor a prompt that proved too long is shortened."""


class _Draft(NamedTuple):
    reply: str
    finish: Finish
    snippets: Sequence[Snippet]
    """Those that the model was shown."""
    warnings: list[str]


class WritingAnswerer:
    def __init__(self, services: Services, model: str) -> None:
        self._services, self._model = services, services.language_model(model)
        self.name, self._judge = self._model.name, services.settings.judge_model or model

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        settings = self._services.settings
        judge = judge_named(self._services, self._judge, retrieval.deadline)
        found = result_by(retrieval.deadline, retrieval.snippets)
        reply, finish, snippets, warnings = yield from self._write(retrieval, found)
        yield StatusEvent(stage="checking")
        sources, references = [snippet.source for snippet in snippets], retrieval.references
        if finish.refused:
            answer = declined(sources, self.name, reply or _REFUSED)
        else:
            answer = cited_reply(
                reply, snippets, self.name, references, settings, question=retrieval.query, judge=judge
            )
        if answer.status == "answered" and not finish.complete:
            answer.status = "incomplete"
        if retrieval.is_brief and answer.status != "no_answer":
            answer.value = written_value(answer, retrieval.question)
        answer.usage += finish.usage
        answer.warnings += warnings
        return answer

    def _write(self, retrieval: Retrieval, found: Sequence[Snippet]) -> Generator[Delta, None, _Draft]:
        """A prompt that the server cuts or refuses is sent again shorter, while it has something to shed."""
        settings = self._services.settings
        most_tokens = patience_for(settings, self.name).prompt_tokens
        limit = f"to keep the prompt within {most_tokens:,} tokens (PINCITE_MAX_PROMPT_TOKENS)."
        prompt, snippets = fitted_prompt(retrieval, found, settings, most_tokens)
        wasted, is_watched = Usage(), True
        while True:
            most_tokens = tokens_in(prompt) // _SHRINKING
            can_shed = len(snippets) > 1 or len(prompt.messages) > 1
            try:
                reply, finish = yield from self._stream(prompt, snippets, is_watched=is_watched)
            except PromptTooLongError:
                if not can_shed:
                    raise
            else:
                if not (finish.cut_to and can_shed):
                    break
                # Its text has been shown, and a second reply would run on from it.
                wasted, is_watched = wasted + finish.usage, False
                most_tokens = min(most_tokens, finish.cut_to)
            limit = f"since its server takes no longer prompt: {MEND_CONTEXT}"
            prompt, snippets = fitted_prompt(retrieval, found, settings, most_tokens)
        warnings = [cut_warning(self.name, prompt, finish.cut_to)] if finish.cut_to else []
        if len(snippets) < len(found):
            warnings.append(f"{self.name} was shown only {len(snippets)} of {len(found)} passages, {limit}")
        return _Draft(reply, replace(finish, usage=wasted + finish.usage), snippets, warnings)

    def _stream(
        self, prompt: Prompt, snippets: Sequence[Snippet], *, is_watched: bool
    ) -> Generator[Delta, None, tuple[str, Finish]]:
        seconds = patience_for(self._services.settings, self.name).first_word_seconds
        deltas, finish = DeltaFilter([each.source.content for each in snippets]), Finish(complete=False)
        with closing(stream_in_time(self._model, prompt, seconds)) as pieces:
            for piece in pieces:
                if isinstance(piece, Finish):
                    finish = piece
                elif piece and (text := deltas.feed(piece)) and is_watched:
                    yield Delta(text=text)
        if (text := deltas.finish()) and is_watched:
            yield Delta(text=text)
        return without_reasoning(deltas.reply), finish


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
    has_fact = any(each.quoted or (each.verdict and each.sentence.claim.amounts) for each in findings)
    return not has_fact and any(each.sentence.is_gap for each in findings)

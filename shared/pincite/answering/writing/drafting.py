"""Getting the model's reply: with tools until it can answer, or else in one pass."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from pincite.answering.answerer import Retrieval
from pincite.answering.prompt_size import MEND_CONTEXT, MOST_PICTURES, cut_warning, tokens_in
from pincite.answering.waiting import seconds_until, stream_in_time, why_not
from pincite.answering.writing.deltas import DeltaFilter
from pincite.answering.writing.evidence_writer import EvidenceWriter
from pincite.answering.writing.prompt import opening
from pincite.answering.writing.small_scopes import rest_of_scope
from pincite.answering.writing.tool_use import ToolUse
from pincite.citations.evidence.non_text import ShownImage
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.support.sums import EvidenceItem
from pincite.errors import UnavailableError
from pincite.models.answers import Delta, Step, Usage
from pincite.ports.models import (
    BrokenCallError,
    Finish,
    LanguageModel,
    Message,
    NoToolsError,
    NoVisionError,
    Prompt,
    PromptTooLongError,
    without_reasoning,
)
from pincite.settings.budget import budget_for

_SHRINKING = 2
"""A prompt that proved too long is shortened by this factor."""
_LEAST_FOR_TOOLS = 8_000
"""With a context of fewer tokens, describing the tools would crowd out the passages."""
_TOOLS_SHARE, _SPARE_SHARE = 0.5, 0.2
"""The shares of an answer's time that go to tools, and that are kept for a last pass."""
_NO_FURTHER = "so it could not read on, look at a page or query a table"


@dataclass
class Draft:
    tools: ToolUse
    reply: str = ""
    finish: Finish = field(default_factory=lambda: Finish(complete=False))
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    warning_if_incomplete: str = ""
    """Why the model could not use tools. It is shown only if the answer is partial or declines."""


class Drafter:
    """Drafts one reply. Afterwards, the reply's markers are numbers of the workspace's evidence."""

    def __init__(self, retrieval: Retrieval, model: LanguageModel) -> None:
        self._retrieval, self._model, self._workspace = retrieval, model, retrieval.workspace
        self._settings = retrieval.workspace.scope.services.settings
        self._budget = budget = budget_for(self._settings, model.name)
        deadline = retrieval.deadline - (1 - _TOOLS_SHARE) * budget.answer_seconds
        self._draft = Draft(
            ToolUse(EvidenceWriter(self._workspace, has_tools=True), budget.reading_tokens, deadline)
        )
        self._is_streamed = True
        self._shortened: int | None = None
        """The most tokens that the server is thought to take, once it has refused or cut a prompt."""

    def write(self, found: Sequence[LoadedPassage]) -> Generator[Delta | Step, None, Draft]:
        draft, name, context = self._draft, self._model.name, self._budget.reading_tokens
        whole_tokens = min(self._settings.whole_scope_tokens, self._budget.prompt_tokens // 2)
        items: list[EvidenceItem] = [*found, *rest_of_scope(self._retrieval, found, whole_tokens)]
        self._number(items)
        if self._settings.max_steps and context < _LEAST_FOR_TOOLS:
            draft.warning_if_incomplete = (
                f"{name} is given only {context:,} tokens, {_NO_FURTHER}: if its context allows, raise "
                f"PINCITE_MAX_PROMPT_TOKENS to {_LEAST_FOR_TOOLS:,} or more."
            )
        elif self._settings.max_steps:
            try:
                if (yield from self._with_tools(items, len(found))):
                    return draft
            except NoToolsError:
                draft.warnings.append(f"{name} takes no tools, {_NO_FURTHER}.")
            except BrokenCallError:
                draft.warnings.append(f"{name} failed to call a tool, and answered from what it had read.")
            except UnavailableError as error:
                if not draft.tools.steps:
                    raise
                draft.warnings.append(f"{name} stopped reading: {why_not(error)}")
            if self._shortened:
                draft.warning_if_incomplete = (
                    f"The server of {name} takes no longer prompt, {_NO_FURTHER}: {MEND_CONTEXT}"
                )
        yield from self._in_one_pass(len(found))
        return draft

    def _with_tools(self, items: Sequence[EvidenceItem], found: int) -> Generator[Delta | Step, None, bool]:
        """Returns False if the model reached no answer."""
        most_tokens = min(self._budget.prompt_tokens, self._budget.reading_tokens)
        first, tools = opening(self._retrieval, items, most_tokens, has_tools=True), self._draft.tools
        prompt, tools.writer = first.prompt, first.writer
        self._number(first.items)
        while True:
            try:
                finish = yield from self._round(prompt)
            except NoVisionError:
                if tools.refuses_pictures:
                    raise
                *earlier, last = prompt.messages
                prompt = replace(prompt, messages=[*earlier, tools.without_pictures(last)])
                self._draft.warnings.append(
                    f"{self._model.name} cannot see pictures, so it could not look at a page."
                )
                continue
            if finish is None or (finish.calls and tools.limit):
                return False
            if not finish.calls:
                self._warn_of_dropped(len(first.items), found, most_tokens)
                return True
            prompt = replace(prompt, messages=[*prompt.messages, Message("assistant", *finish.parts)])
            results = yield from tools.reply_to(finish.calls, prompt)
            prompt = replace(prompt, messages=[*prompt.messages, results])

    def _in_one_pass(self, found: int) -> Generator[Delta, None, None]:
        """Asks without tools, from as much evidence as fits. What tools found is dropped last."""
        evidence, tools = list(self._workspace.evidence.values()), self._draft.tools
        own = evidence[found:] + evidence[:found] if tools.steps else evidence
        views = [each for each in own if isinstance(each, ShownImage)][MOST_PICTURES:]
        items = sorted(
            (e for e in own if e and e not in views), key=lambda each: isinstance(each, LoadedPassage)
        )
        most_tokens = self._budget.reading_tokens if tools.steps else self._budget.prompt_tokens
        while True:
            last = opening(self._retrieval, items, self._shortened or most_tokens, has_tools=False)
            self._number(last.items)
            can_shorten = len(last.items) > 1 or len(last.prompt.messages) > 1
            if finish := (yield from self._round(last.prompt, can_shorten=can_shorten)):
                break
        if finish.cut_to:
            self._draft.warnings.append(cut_warning(self._model.name, last.prompt, finish.cut_to))
        self._warn_of_dropped(len(last.items), len(items) if tools.steps else found, most_tokens)

    def _round(self, prompt: Prompt, *, can_shorten: bool = True) -> Generator[Delta, None, Finish | None]:
        """Returns None if the prompt proved too long and may be shortened."""
        draft, cut_to = self._draft, None
        try:
            draft.reply, draft.finish = yield from self._stream(prompt)
        except PromptTooLongError:
            if not can_shorten:
                raise
        else:
            draft.usage += draft.finish.usage
            if not (draft.finish.cut_to and can_shorten):
                return draft.finish
            # This reply was already streamed, so the retry is not: it would be appended to it.
            cut_to, self._is_streamed = draft.finish.cut_to, False
        self._shortened = min(filter(None, (tokens_in(prompt) // _SHRINKING, cut_to)))
        return None

    def _stream(self, prompt: Prompt) -> Generator[Delta, None, tuple[str, Finish]]:
        # After a tool call, time is kept back for a last pass, so that the reading is not wasted.
        spare = _SPARE_SHARE * self._budget.answer_seconds if prompt.has_called else 0
        prompt = replace(prompt, timeout=seconds_until(self._retrieval.deadline - spare))
        passages = [
            each.source.content
            for each in self._workspace.evidence.values()
            if isinstance(each, LoadedPassage)
        ]
        deltas, finish = DeltaFilter(passages), Finish(complete=False)
        with closing(stream_in_time(self._model, prompt, self._budget.first_word_seconds)) as pieces:
            for piece in pieces:
                if isinstance(piece, Finish):
                    finish = piece
                elif piece and (text := deltas.feed(piece)) and self._is_streamed:
                    yield Delta(text=text)
        if (text := deltas.finish()) and self._is_streamed and not finish.calls:
            yield Delta(text=text)
        return without_reasoning(deltas.reply), finish

    def _number(self, items: Sequence[EvidenceItem]) -> None:
        self._workspace.evidence = dict(enumerate(items, 1))

    def _warn_of_dropped(self, shown: int, count: int, most_tokens: int) -> None:
        why = (
            f"since its server takes no longer prompt: {MEND_CONTEXT}"
            if self._shortened
            else f"to keep the prompt within {most_tokens:,} tokens (PINCITE_MAX_PROMPT_TOKENS)."
        )
        if shown < count:
            self._draft.warnings.append(
                f"{self._model.name} was shown only {shown} of {count} passages, {why}"
            )

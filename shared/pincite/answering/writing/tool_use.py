"""Carrying out the answering model's calls of tools, within the limits of one answer."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import partial

from pincite.answering.departure import require_client
from pincite.answering.prompt_size import MOST_PICTURE_BYTES, MOST_PICTURES, tokens_in, tokens_of
from pincite.answering.waiting import in_background, seconds_until
from pincite.answering.writing.evidence_writer import EvidenceWriter, as_data
from pincite.citations.evidence.non_text import Result, ShownImage
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.support.sums import EvidenceItem
from pincite.errors import InvalidRequestError, PinciteError, UnavailableError
from pincite.models.answers import Step
from pincite.ports.models import Message, Picture, Prompt, ToolCall, ToolResult
from pincite.toolbox.arguments import Arguments
from pincite.toolbox.tools import read_call, use
from pincite.toolbox.workspace import Output, Stretch, ToolBudget

_MOST_TOKENS_AT_ONCE = 20_000
_LEAST_TOKENS = 600
"""With fewer tokens left, no tool could give anything useful."""
_SHARE_FOR_TEXT = 0.8
"""A tool counts only its own text. The rest of the budget is for the tags and labels around it."""
_SHORT_PASSAGE = 400
"""A passage this short is shown even if a longer one holds it, since it points at something specific."""
_NO_PICTURES = "You cannot be shown pictures. Answer from the text, and say if that is not enough."


@dataclass
class ToolUse:
    writer: EvidenceWriter
    most_tokens: int
    deadline: float
    """The deadline for tools, which leaves time to write and to judge."""
    steps: list[Step] = field(default_factory=list)
    results: dict[Result, Step] = field(default_factory=dict)
    stretches: list[Stretch] = field(default_factory=list)
    limit: str = ""
    """The limit at which a call was refused, in words."""
    refuses_pictures: bool = False
    _count: int = 0
    _made: list[tuple[str, Arguments]] = field(default_factory=list)

    def reply_to(self, calls: Sequence[ToolCall], prompt: Prompt) -> Generator[Step, None, Message]:
        tokens, pictures = tokens_in(prompt), [p for message in prompt.messages for p in message.pictures]
        results = []
        for call in calls:
            require_client()
            self.limit = self.limit or self._limit_at(tokens)
            self._count += 1
            try:
                output = self._output(call, self._budget(tokens, pictures))
            except PinciteError as error:
                results.append(ToolResult(call.id, as_data(str(error)), is_error=True))
            else:
                results.append(ToolResult(call.id, self._written(output), output.pictures))
                yield self._step(call.name, output)
            tokens, pictures = tokens + tokens_of(results[-1]), [*pictures, *results[-1].pictures]
        return Message("user", *results)

    def without_pictures(self, reply: Message) -> Message:
        """For a model that refuses pictures: removes them, and every record that it looked."""
        evidence, self.refuses_pictures = self.writer.workspace.evidence, True
        for number in [number for number, each in evidence.items() if isinstance(each, ShownImage)]:
            evidence[number] = None
        self.steps = [each for each in self.steps if each.tool != "look"]
        self.stretches = [each for each in self.stretches if not each.pictured]
        parts = (
            ToolResult(each.call_id, _NO_PICTURES, is_error=True)
            if isinstance(each, ToolResult) and each.pictures
            else each
            for each in reply.parts
        )
        return Message("user", *parts)

    def _limit_at(self, tokens: int) -> str:
        most_steps = self.writer.workspace.scope.services.settings.max_steps
        if self._count >= most_steps:
            return f"{most_steps} steps (PINCITE_MAX_STEPS)"
        if tokens + _LEAST_TOKENS > self.most_tokens:
            return f"{self.most_tokens:,} tokens (PINCITE_MAX_READING_TOKENS or PINCITE_MAX_PROMPT_TOKENS)"
        return "" if seconds_until(self.deadline) else "time (PINCITE_ANSWER_SECONDS)"

    def _budget(self, tokens: int, pictures: Sequence[Picture]) -> ToolBudget:
        budget = min(int((self.most_tokens - tokens) * _SHARE_FOR_TEXT), _MOST_TOKENS_AT_ONCE)
        return ToolBudget(
            budget,
            MOST_PICTURES - len(pictures),
            MOST_PICTURE_BYTES - sum(len(each.png) for each in pictures),
        )

    def _output(self, call: ToolCall, budget: ToolBudget) -> Output:
        if self.limit:
            raise InvalidRequestError(
                "No more tools can be used. Answer now from what you have, and say what is left unread."
            )
        if self.refuses_pictures and call.name == "look":
            raise InvalidRequestError(_NO_PICTURES)
        asked = read_call(call.name, call.arguments)
        if (call.name, asked) in self._made:
            raise InvalidRequestError("You have made this call before, and its result is above.")
        working = in_background(partial(use, self.writer.workspace, call.name, asked, budget))
        try:
            output = working.result(seconds_until(self.deadline))
        except TimeoutError:
            self.limit = self._limit_at(0)
            raise UnavailableError("There was no time left for it. Answer from what you have.") from None
        self._made.append((call.name, asked))
        return output

    def _written(self, output: Output) -> str:
        evidence, parts = self.writer.workspace.evidence, []
        for item in output.items:
            if isinstance(item, LoadedPassage) and (
                known := [n for n, each in evidence.items() if _holds(each, item)]
            ):
                parts.append(f"[{known[0]}], above, has {as_data(item.source.reference)}.")
            else:
                evidence[len(evidence) + 1] = item
                parts.append(self.writer.written(len(evidence), item))
        return "\n\n".join([*dict.fromkeys(parts), *map(as_data, output.notes)])

    def _step(self, tool: str, output: Output) -> Step:
        step = Step(tool=tool, summary=" ".join(output.summary.split()))
        self.steps.append(step)
        self.stretches += filter(None, [output.stretch])
        self.results |= {each: step for each in output.items if isinstance(each, Result) and tool == "query"}
        return step.model_copy()


def _holds(known: EvidenceItem | None, item: LoadedPassage) -> bool:
    if not isinstance(known, LoadedPassage) or item.change:
        return False
    old, new = known.source, item.source
    is_within = old.start_position <= new.start_position and new.end_position <= old.end_position
    is_worth_repeating = new.length <= _SHORT_PASSAGE and new.length < old.length
    return known.holder == item.holder and is_within and not is_worth_repeating

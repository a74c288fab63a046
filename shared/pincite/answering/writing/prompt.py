"""The answering model's first prompt: earlier turns, the evidence so far, and the question."""

from collections.abc import Sequence
from dataclasses import dataclass

from pincite.answering.answerer import Retrieval
from pincite.answering.prompt_size import tokens_in
from pincite.answering.waiting import seconds_until
from pincite.answering.writing.evidence_writer import EvidenceWriter, as_data
from pincite.answering.writing.instruction import NO_ANSWER, instruction
from pincite.citations.assembly import unmarked
from pincite.citations.evidence.non_text import ShownImage
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.support.sums import EvidenceItem
from pincite.models.answers import Answer
from pincite.ports.models import Message, Part, Prompt
from pincite.toolbox.coverage import readings_of
from pincite.toolbox.looking import picture_for
from pincite.toolbox.outlining import described
from pincite.toolbox.rendering import GLANCE_SIDE, SHARP_SIDE
from pincite.toolbox.tools import offered

_MOST_DESCRIBED = 16


@dataclass(frozen=True)
class Opening:
    prompt: Prompt
    items: Sequence[EvidenceItem]
    """The evidence in the prompt, numbered from 1."""
    writer: EvidenceWriter


def opening(
    retrieval: Retrieval, items: Sequence[EvidenceItem], most_tokens: int, *, has_tools: bool
) -> Opening:
    """If the prompt is too long, the oldest turns are dropped first, and then the last of the evidence."""
    settings = retrieval.workspace.scope.services.settings
    history = retrieval.history[max(len(retrieval.history) - settings.history_turns, 0) :]
    turns = [
        [Message("user", each.question), Message("assistant", _as_history(each.answer))] for each in history
    ]
    system = instruction(settings.citation_style, has_tools=has_tools, is_brief=retrieval.is_brief)
    items = list(items)
    while True:
        writer = EvidenceWriter(retrieval.workspace, has_tools)
        # Without the earlier turns, only the question that was made to stand alone can be understood.
        last = _message(retrieval, items, writer, retrieval.question if turns else retrieval.query)
        messages = [*(message for turn in turns for message in turn), last]
        seconds, tools = seconds_until(retrieval.deadline), offered() if has_tools else ()
        prompt = Prompt(system, messages, settings.max_answer_tokens, seconds, tools)
        if (tokens := tokens_in(prompt)) <= most_tokens or (not turns and len(items) <= 1):
            return Opening(prompt, items, writer)
        if turns:
            del turns[0]
        else:  # there may be hundreds, so several go at a time
            del items[-max(len(items) * (tokens - most_tokens) // tokens // 2, 1) :]


def _message(
    retrieval: Retrieval, items: Sequence[EvidenceItem], writer: EvidenceWriter, question: str
) -> Message:
    readings = readings_of(retrieval.workspace, items)
    whole = {id for id, each in readings.items() if each.is_whole}
    parts = list[Part]()
    for number, view in ((n, each) for n, each in enumerate(items, 1) if isinstance(each, ShownImage)):
        side = GLANCE_SIDE if view.is_glance else SHARP_SIDE
        parts += (writer.written(number, view), picture_for(retrieval.workspace, view, side))

    def order(numbered: tuple[int, EvidenceItem]) -> tuple[str, int]:
        """A document that is shown whole is shown in its own order."""
        _, item = numbered
        if isinstance(item, LoadedPassage) and item.source.document_id in whole:
            return item.source.filename, item.source.start_position
        return "", 0

    written = [
        writer.written(*each)
        for each in sorted(enumerate(items, 1), key=order)
        if not isinstance(each[1], ShownImage)
    ]
    if writer.has_tools:
        written.append(f"<documents>\n{as_data(_documents(retrieval, whole))}\n</documents>")
    return Message("user", *parts, "\n\n".join([*written, f"<question>\n{as_data(question)}\n</question>"]))


def _documents(retrieval: Retrieval, whole: set[str]) -> str:
    workspace, records = retrieval.workspace, retrieval.documents
    if not retrieval.sources:
        workspace.open(workspace.entries[:_MOST_DESCRIBED])
    lines = [
        described(each) + " Its text is all above, but for any running headers." * (id in whole)
        for id, each in workspace.opened.items()
    ]
    others = sorted(each.name for each in records if each.id not in workspace.opened)
    if len(others) > _MOST_DESCRIBED:
        return "\n".join([*lines, "There are more documents, which outline lists."])
    return "\n".join(lines + [f"Also in scope: {'; '.join(others)}"] * bool(others))


def _as_history(answer: Answer) -> str:
    """An earlier answer without its markers, whose numbers would now name other evidence."""
    text = unmarked(answer.answer, answer.markers)
    return f"{NO_ANSWER} {text}" if answer.status == "no_answer" else text or "…"

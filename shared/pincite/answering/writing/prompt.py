"""The answering model's first prompt: earlier turns, the evidence so far, and the question."""

from collections.abc import Sequence
from dataclasses import dataclass

from pincite.answering.answerer import Retrieval
from pincite.answering.prompt_size import tokens_in
from pincite.answering.waiting import seconds_until
from pincite.answering.writing.instruction import NO_ANSWER, instruction
from pincite.answering.writing.showing import Showing, as_data
from pincite.citations.assembly import unmarked
from pincite.citations.evidence.exhibits import View
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.support.sums import Item
from pincite.locations.spans import left_of
from pincite.models.answers import Answer
from pincite.ports.models import Message, Part, Prompt
from pincite.text.tokens import estimated_tokens
from pincite.toolbox.coverage import readings_of
from pincite.toolbox.documents import OpenDocument
from pincite.toolbox.looking import picture_for
from pincite.toolbox.outlining import described
from pincite.toolbox.reading import passages_within
from pincite.toolbox.rendering import GLANCE_SIDE, SHARP_SIDE
from pincite.toolbox.tools import offered

_MOST_SHOWN_WHOLE = 20
"""Documents."""
_MOST_CHARACTERS_PER_TOKEN = 8
_LEAST_TOKENS_PER_CHUNK = 20
"""With these two, a scope that is far too large is known without loading its text."""
_MOST_DESCRIBED = 16


@dataclass(frozen=True)
class Opening:
    prompt: Prompt
    items: Sequence[Item]
    """Those in it, numbered from 1."""
    showing: Showing


def rest_of_scope(retrieval: Retrieval, found: Sequence[Snippet], most_tokens: int) -> list[Snippet]:
    """All that the search did not find, if the whole scope takes no more tokens than that."""
    desk, records = retrieval.desk, retrieval.documents
    chunks = sum(each.live.chunk_count or 0 for each in records if each.live)
    is_narrowed = bool(desk.scope.filter.places)
    if len(records) > _MOST_SHOWN_WHOLE or (
        chunks * _LEAST_TOKENS_PER_CHUNK > most_tokens and not is_narrowed
    ):
        return []
    documents = [desk.keep(r.id, r.name, number) for r in records if (number := desk.scope.version_of(r))]
    spans = {each: each.spans_of(_own_pages(each)) for each in documents}
    if (
        sum(end - start for own in spans.values() for start, end in own)
        > most_tokens * _MOST_CHARACTERS_PER_TOKEN
    ):
        return []
    sources = [each.source for each in found]
    rest = (
        passage
        for document, own in spans.items()
        for span in left_of(
            own, ((s.start_position, s.end_position) for s in sources if s.document_id == document.id)
        )
        for passage in document.passages(*span)
    )
    room = most_tokens - sum(estimated_tokens(each.content) for each in sources)
    passages, stop = passages_within(room, rest)
    is_small = stop is None and sum(estimated_tokens(each.source.content) for each in passages) <= room
    return passages if is_small else []


def _own_pages(document: OpenDocument) -> list[int]:
    """A product's scope reaches into its neighbours' pages."""
    product = document.scope.product
    return [n for n in document.pages if not product or any(a <= n <= b for a, b in product.own_pages)]


def opening(retrieval: Retrieval, items: Sequence[Item], most_tokens: int, *, has_tools: bool) -> Opening:
    """To fit, it sheds the oldest turns and then the last of the evidence."""
    settings = retrieval.desk.scope.services.settings
    history = retrieval.history[max(len(retrieval.history) - settings.history_turns, 0) :]
    turns = [
        [Message("user", each.question), Message("assistant", _as_history(each.answer))] for each in history
    ]
    system = instruction(settings.citation_style, has_tools=has_tools, is_brief=retrieval.is_brief)
    items = list(items)
    while True:
        showing = Showing(retrieval.desk, has_tools)
        # Without the earlier turns, only the question made whole can be understood.
        last = _message(retrieval, items, showing, retrieval.question if turns else retrieval.query)
        messages = [*(message for turn in turns for message in turn), last]
        seconds, tools = seconds_until(retrieval.deadline), offered() if has_tools else ()
        prompt = Prompt(system, messages, settings.max_answer_tokens, seconds, tools)
        if (tokens := tokens_in(prompt)) <= most_tokens or (not turns and len(items) <= 1):
            return Opening(prompt, items, showing)
        if turns:
            del turns[0]
        else:  # of hundreds, many at a time
            del items[-max(len(items) * (tokens - most_tokens) // tokens // 2, 1) :]


def _message(retrieval: Retrieval, items: Sequence[Item], showing: Showing, question: str) -> Message:
    readings = readings_of(retrieval.desk, items)
    whole = {id for id, each in readings.items() if each.is_whole}
    parts = list[Part]()
    for number, view in ((n, each) for n, each in enumerate(items, 1) if isinstance(each, View)):
        side = GLANCE_SIDE if view.is_glance else SHARP_SIDE
        parts += (showing.written(number, view), picture_for(retrieval.desk, view, side))

    def order(numbered: tuple[int, Item]) -> tuple[str, int]:
        """A document that is shown whole is shown in its own order."""
        _, item = numbered
        if isinstance(item, Snippet) and item.source.document_id in whole:
            return item.source.filename, item.source.start_position
        return "", 0

    written = [
        showing.written(*each)
        for each in sorted(enumerate(items, 1), key=order)
        if not isinstance(each[1], View)
    ]
    if showing.has_tools:
        written.append(f"<documents>\n{as_data(_documents(retrieval, whole))}\n</documents>")
    return Message("user", *parts, "\n\n".join([*written, f"<question>\n{as_data(question)}\n</question>"]))


def _documents(retrieval: Retrieval, whole: set[str]) -> str:
    desk, records = retrieval.desk, retrieval.documents
    if not retrieval.sources:
        desk.open(desk.entries[:_MOST_DESCRIBED])
    lines = [
        described(each) + " Its text is all above, but for any running headers." * (id in whole)
        for id, each in desk.opened.items()
    ]
    others = sorted(each.name for each in records if each.id not in desk.opened)
    if len(others) > _MOST_DESCRIBED:
        return "\n".join([*lines, "There are more documents, which outline lists."])
    return "\n".join(lines + [f"Also in scope: {'; '.join(others)}"] * bool(others))


def _as_history(answer: Answer) -> str:
    """Without its markers, whose numbers would now name other evidence."""
    text = unmarked(answer.answer, answer.markers)
    return f"{NO_ANSWER} {text}" if answer.status == "no_answer" else text or "…"

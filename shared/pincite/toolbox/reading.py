"""`read`: the whole text of some pages or a section, as far as the budget allows."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from pincite.citations.evidence.passages import LoadedPassage
from pincite.errors import InvalidRequestError, NotFoundError
from pincite.locations.spans import common
from pincite.text.listing import first_few
from pincite.text.sentences import Span
from pincite.text.tokens import estimated_tokens
from pincite.text.words import words
from pincite.toolbox.arguments import ReadArguments
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.workspace import Output, Stretch, ToolBudget, Workspace

_TOKENS_AROUND_A_PASSAGE = 40
_MOST_SUGGESTED = 8


def read(workspace: Workspace, asked: ReadArguments, budget: ToolBudget) -> Output:
    document = workspace.document(asked.document)
    pages = document.pages_named(asked.named)
    spans, what, notes = document.spans_of(pages), document.in_words(pages), list[str]()
    if asked.section:
        heading, spans, notes = _section(document, asked.section, spans)
        pages, what = document.pages_of(spans), f'"{heading}"'
    wanted = common(spans, [(asked.start, document.map.page_ends[-1])])
    longest = budget.tokens  # in characters, none of which takes more than a token
    passages, stop = passages_within(
        budget.tokens, (p for s in wanted for p in document.passages(*s, longest))
    )
    if stop is not None:
        rest = document.pages_of(common(wanted, [(stop, wanted[-1][1])]))
        notes = [f"Still to be read: {document.in_words(rest)}. Make the same call with start={stop}."]
        pages = [each for each in pages if each <= rest[0]]
    notes += _without_text(document, [each for each in pages if document.span_of(each)[1] >= asked.start])
    if not (notes or passages):
        notes = ["There is no more text."]
    given = document.pages_of((each.source.start_position, each.source.end_position) for each in passages)
    shown = what if asked.section or not given else document.in_words(given)
    whose = (
        f"{shown} of {document.name}" if asked.section or document.is_cited_by_page or stop else document.name
    )
    words = f"{what} of {document.name}, which has {document.in_words(range(1, document.page_count + 1))}"
    stretch = Stretch(document, words, spans, is_named=bool(asked.section))
    return Output(f"Reading {whose}", notes, passages, stretch=stretch)


def passage_tokens(passage: LoadedPassage) -> int:
    return estimated_tokens(passage.source.context + passage.source.content) + _TOKENS_AROUND_A_PASSAGE


def passages_within(tokens: int, passages: Iterable[LoadedPassage]) -> tuple[list[LoadedPassage], int | None]:
    """The passages that fit (at least one), and the position where the next begins."""
    taken: list[LoadedPassage] = []
    for each in passages:
        tokens -= passage_tokens(each)
        if taken and tokens < 0:
            return taken, each.source.start_position
        taken.append(each)
    return taken, None


def _without_text(document: ScopedDocument, pages: Sequence[int]) -> list[str]:
    empty = [each for each in pages if len(set(document.span_of(each))) == 1]
    unread = [each for each in empty if each in document.unread_pages]
    blank = [each for each in empty if each not in unread]
    return [
        *[f"No text could be had of {document.in_words(unread)}: look, if it matters."] * bool(unread),
        *[f"There is no text on {document.in_words(blank)}."] * bool(blank),
    ]


def _section(
    document: ScopedDocument, name: str, within: Sequence[Span]
) -> tuple[str, list[Span], list[str]]:
    """Every section with that heading, or else with the one heading that has those words."""
    wanted = f" {' '.join(words(name))} "
    sections = [
        (f" {' '.join(words(each.name))} ", each.name, span)
        for each, span in zip(document.map.sections, document.section_spans(), strict=True)
        if each.name and common([span], within)
    ]
    found = [each for each in sections if each[0] == wanted] or [e for e in sections if wanted in e[0]]
    if len({key for key, _, _ in found}) != 1:
        headings = list(dict.fromkeys(heading for _, heading, _ in found or sections))
        near = headings if found else get_close_matches(name, headings, _MOST_SUGGESTED, cutoff=0)
        if not near:
            raise NotFoundError(f"{document.name} has no headings there: read it by pages.")
        listed = first_few([f'"{each}"' for each in near], _MOST_SUGGESTED)
        raise InvalidRequestError(f'"{name}" is not one heading of {document.name}. The nearest: {listed}.')
    spans, notes = common([span for _, _, span in found], within), []
    following = next((each for each in document.map.sections if each.start_position == spans[-1][1]), None)
    if following and following.name and document.has_image(document.page_at(following.start_position)):
        page = document.in_words([document.page_at(following.start_position)])
        notes = [
            f'The next heading is "{following.name}", on {page}. A PDF does not say how its headings nest: '
            "if that may be part of this section, see the outline and read on by pages."
        ]
    return found[0][1], spans, notes

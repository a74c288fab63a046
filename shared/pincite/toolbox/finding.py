"""`find`: every place where some words stand, and how many there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from pincite.citations.assembly import span_citation
from pincite.citations.evidence.non_text import Result
from pincite.citations.evidence.passages import LoadedPassage
from pincite.errors import InvalidRequestError, TooLargeError
from pincite.locations.page_ranges import merge_ranges
from pincite.models.citations import Citation
from pincite.models.queries import QueryResult, ResultValue
from pincite.text.listing import first_few
from pincite.text.sentences import Span
from pincite.text.words import INDIC, UNSPACED
from pincite.toolbox.arguments import FindArguments
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.reading import passage_tokens
from pincite.toolbox.workspace import Output, ToolBudget, Workspace

_MOST_DOCUMENTS, _MOST_PAGES, _MOST_PLACES = 200, 5_000, 100_000
_MOST_SHOWN, _MOST_ROWS, _MOST_CITED, _MOST_NAMED = 80, 100, 12, 6
_LONGEST_PASSAGE, _LONGEST_ENDING = 1_500, 30
_REACH = 160
"""How many characters of the line are shown on each side of a match."""
_LONGEST_PAGE_LIST = 400
_LETTER = rf"(?:[^\W_{UNSPACED}]|[{INDIC}])"
_ALIKE = ("'’‘", '"“”', "-‐‑–—−")


class _Occurrence(NamedTuple):
    document: ScopedDocument
    form: str
    span: Span
    around: Span


def find(workspace: Workspace, asked: FindArguments, budget: ToolBudget) -> Output:
    if not (sought := [each for each in asked.words if any(map(str.isalnum, each))]):
        raise InvalidRequestError("Give words to find.")
    patterns, notes = {each: _pattern(each) for each in sought}, list[str]()
    searched, places = _pages_to_search(workspace, asked, notes), list[_Occurrence]()
    for document, pages in searched.items():
        places += _places(document, pages, list(patterns.values()), notes)
        if len(places) > _MOST_PLACES:
            raise TooLargeError(f"They stand in more than {_MOST_PLACES:,} places: give rarer words.")
    passages, count = _shown(places, budget.tokens)
    left = [f"Those are {count} of the {len(places):,} places: narrow it, or read."] * (count < len(places))
    forms = {each.form for each in places}
    if lacking := [f'"{each}"' for each in sought if not any(map(patterns[each].match, forms))]:
        notes.append(f"Nowhere in the text: {', '.join(lacking)}.")
    quoted = first_few([f'"{each}"' for each in sought], _MOST_NAMED)
    where = ", ".join(_in_words(*each) for each in searched.items())
    where = where if len(searched) <= _MOST_NAMED else f"{len(searched)} documents"
    tally = Result(f"Every place where {quoted} stands in {where}", _tally(places, notes))
    found = f"{len(places):,} place{'s' * (len(places) != 1)}"
    return Output(f"Finding {quoted}: {found}", left, [tally, *passages])


def _in_words(document: ScopedDocument, pages: Sequence[int]) -> str:
    return f"{'all' if len(pages) == document.page_count else document.in_words(pages)} of {document.name}"


def _pages_to_search(
    workspace: Workspace, asked: FindArguments, notes: list[str]
) -> dict[ScopedDocument, list[int]]:
    too_much = (
        f"find reads {_MOST_DOCUMENTS} documents or {_MOST_PAGES:,} pages at once: name fewer, or search."
    )
    if len(asked.documents or workspace.entries) > _MOST_DOCUMENTS:
        raise TooLargeError(too_much)
    documents = list(map(workspace.document, asked.documents)) or workspace.open(workspace.entries)
    if not asked.documents and (
        unready := [each.name for each in workspace.entries if each.id not in workspace.opened]
    ):
        notes.append(f"Not searched, since they are not ready: {workspace.counted_or_named(unready)}.")
    workspace.consulted.update(each.name for each in documents)
    searched, refusal = {}, None
    for document in documents:
        try:
            searched[document] = document.pages_named(asked.pages)
        except InvalidRequestError as error:  # this document lacks those pages, but another may have them
            refusal = error
    if refusal and not searched:
        raise refusal
    if sum(map(len, searched.values())) > _MOST_PAGES:
        raise TooLargeError(too_much)
    return searched


def _pattern(phrase: str) -> re.Pattern[str]:
    """A word may continue ("risk" finds "risks") but a number may not. A phrase stays within one cell."""
    alike, phrase = {mark: f"[{re.escape(marks)}]" for marks in _ALIKE for mark in marks}, phrase.strip()
    body = r"[^\S\t]+".join("".join(alike.get(c, re.escape(c)) for c in word) for word in phrase.split())
    opening = rf"(?<!{_LETTER})(?<!\d[.,](?=\d))" if re.match(_LETTER, phrase) else ""
    ending = f"{_LETTER}{{0,{_LONGEST_ENDING}}}" if re.match(_LETTER, phrase[-1]) else ""
    return re.compile(opening + body + (r"(?![.,]?\d)" if phrase[-1].isdigit() else ending), re.IGNORECASE)


def _places(
    document: ScopedDocument, pages: Sequence[int], patterns: Sequence[re.Pattern[str]], notes: list[str]
) -> Iterator[_Occurrence]:
    texts, running = {}, []
    for number, page in document.load_pages(pages):
        texts[number] = page.text
        if any(each.search(line) for each in patterns for line in page.furniture):
            running.append(number)
    if running:
        where = document.in_words(running)[:_LONGEST_PAGE_LIST]
        notes.append(f"Not counted: the running headers or footers of {document.name} have it on {where}.")
    if unread := [each for each in pages if not texts[each] and each in document.unread_pages]:
        notes.append(f"Not searched, since no text could be had: {_in_words(document, unread)}.")
    for opening, closing in merge_ranges((each, each) for each in pages):
        text = "".join(texts[each] for each in range(opening, closing + 1))
        offset = document.span_of(opening)[0]
        matches = (found.span() for each in patterns for found in each.finditer(text))
        for first, last in sorted(set(islice(matches, _MOST_PLACES + 1))):
            (start, end), form = _around(text, first, last), " ".join(text[first:last].lower().split())
            yield _Occurrence(document, form, (offset + first, offset + last), (offset + start, offset + end))


def _around(text: str, start: int, end: int) -> Span:
    """The match's line, or as many of its whole words as lie within `_REACH`."""
    first, last = max(start - _REACH, 0), min(end + _REACH, len(text))
    opening = text.rfind("\n", first, start) + 1 or ((first and text.find(" ", first, start) + 1) or first)
    closing = next((at for at in (text.find("\n", end, last), text.rfind(" ", end, last)) if at >= 0), last)
    return opening, closing


def _shown(places: Sequence[_Occurrence], tokens: int) -> tuple[list[LoadedPassage], int]:
    """The passages that fit, and how many matches they hold. Documents take turns, so that each has some."""
    turns = []
    for order, (document, group) in enumerate(groupby(places, lambda each: each.document)):
        for turn, (start, end, held) in enumerate(islice(_run_together(group), _MOST_SHOWN)):
            turns.append((turn, order, document, start, end, held))
    taken, count = [], 0
    for _, order, document, start, end, held in sorted(turns, key=lambda each: each[:2])[:_MOST_SHOWN]:
        passage = document.passage(start, end)
        if (tokens := tokens - passage_tokens(passage)) < 0:
            break
        taken.append((order, start, passage))
        count += held
    return [passage for *_, passage in sorted(taken, key=lambda each: each[:2])], count


def _run_together(places: Iterable[_Occurrence]) -> Iterator[tuple[int, int, int]]:
    """Joins neighbouring matches into one span, and counts them."""
    start = end = held = 0
    for each in places:
        if held and (each.around[0] > end + 1 or each.around[1] - start > _LONGEST_PASSAGE):
            yield start, end, held
            held = 0
        start, end, held = start if held else each.around[0], each.around[1], held + 1
    if held:
        yield start, end, held


def _tally(places: Sequence[_Occurrence], notes: Sequence[str]) -> QueryResult:
    """A row for each form of the words in each document. It cites the form's first match on each page."""
    groups: dict[tuple[ScopedDocument, str], list[_Occurrence]] = defaultdict(list)
    for each in places:
        groups[each.document, each.form].append(each)
    rows: list[list[ResultValue]] = []
    citations, numbers = list[Citation](), []
    for (document, form), own in sorted(groups.items(), key=lambda each: -len(each[1]))[:_MOST_ROWS]:
        firsts = {document.page_at(each.span[0]): each for each in reversed(own)}
        rows.append(
            [form, document.name, len(own), len(firsts), document.in_words(firsts)[:_LONGEST_PAGE_LIST]]
        )
        cited = [_citation(firsts[page]) for page in sorted(firsts)[: max(_MOST_CITED // len(groups), 1)]]
        numbers.append(list(range(len(citations) + 1, len(citations) + len(cited) + 1)))
        citations += cited
    total = f"In all: {len(places):,}."
    return QueryResult(
        columns=["Words", "Document", "Times", "Pages", "Where"],
        rows=rows,
        citations=[each.model_copy(update={"number": number}) for number, each in enumerate(citations, 1)],
        row_citations=numbers,
        warnings=[
            total,
            *[f"The {len(groups) - len(rows)} rarest rows are left out."] * (len(groups) > len(rows)),
            *notes,
        ],
    )


def _citation(place: _Occurrence) -> Citation:
    return span_citation(place.document.passage(*place.span), *place.span)

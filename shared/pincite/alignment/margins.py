"""Running headers, footers and page numbers that are still in a document's text.

Readers find them because they repeat, and so miss those of a short file. Plain text keeps them all.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from pincite.alignment.tokens import words_of
from pincite.models.pages import StoredPage
from pincite.text.sentences import Span, lines_of

MarginKey = tuple[str, ...]
_EDGE_LINES = 2
_LONGEST = 200
_PAGE_NUMBER = re.compile(
    r"\bpage\b(?: ?\d{1,4})?(?: *(?:of|/)(?: ?\d{1,4}|\s*$))?|^\d+ ?(?:of|/) ?\d+$", re.IGNORECASE
)
"""The numbers are optional, since a Word file's footer is read without them."""
_PAGE_LINE = re.compile(
    r"^[ \t\f]*(?:page \d{1,4}(?: ?(?:of|/) ?\d{1,4})?|- \d{1,4} -)[ \t\f]*$", re.I | re.M
)
_IN_WORD_FILES = ("header", "footer")


class EdgeText(NamedTuple):
    """A line at the top or the foot of a page."""

    span: Span
    key: MarginKey
    is_on_first_page: bool


class Margins(NamedTuple):
    running: dict[MarginKey, str]
    """From each header or footer without its page number to its printed text."""
    usual: set[MarginKey]
    """The headers and footers that most pages have."""
    edges: list[EdgeText]
    certain: list[Span]
    """Spans of the text that are surely not content."""

    def spans(self, known: Set[MarginKey]) -> tuple[list[Span], list[Span]]:
        """The spans to leave out, and the doubtful ones on the first page, which may be the title.

        `known` holds the headers and footers of both documents.
        """
        found = [each for each in self.edges if not each.key or each.key in known]
        left_out = [each.span for each in found if not (each.key and each.is_on_first_page)]
        return [*self.certain, *left_out], [each.span for each in found if each.key and each.is_on_first_page]


def margins_of(pages: Sequence[StoredPage], text: str) -> Margins:
    margins, counts = Margins({}, set(), [], []), Counter[MarginKey]()
    printed = list(_pages(pages))
    for at, (content, offset, numbers, furniture) in enumerate(printed):
        edges = list(_edges(content, offset, numbers, at == 0))
        margins.edges.extend(edges)
        margins.running.update({_key(line, numbers): line for line in (" ".join(furniture), *furniture)})
        counts.update({*(_key(line, numbers) for line in furniture), *(each.key for each in edges)})
    margins.usual.update(key for key, count in counts.items() if key and count > max(len(printed) / 2, 1))
    for edge in (each for each in margins.edges if each.key in margins.usual):
        margins.running.setdefault(edge.key, text[slice(*edge.span)])
    for region in (each for page in pages for each in page.regions):
        if (region.detail or "").endswith(_IN_WORD_FILES):
            margins.certain.append((region.start_position, region.end_position))
            line = text[region.start_position : region.end_position]
            margins.running[key := _key(line, {"1"})] = line
            margins.usual.add(key)
    margins.certain.extend(found.span() for found in _PAGE_LINE.finditer(text))
    return margins


def _pages(pages: Sequence[StoredPage]) -> Iterator[tuple[str, int, set[str], list[str]]]:
    """For each page: its text, its position, the page numbers that it may print, and its removed headers."""
    for is_plain, group in groupby(pages, attrgetter("is_plain")):
        own = list(group)
        if is_plain and "\f" in (text := "".join(each.text for each in own)):
            typed = (found for found in re.finditer("[^\f]+", text) if found[0].strip())
            for number, found in enumerate(typed, 1):
                yield found[0], own[0].start_position + found.start(), {str(number)}, []
        # A slide's title or last line is content, however often it repeats.
        for page in (each for each in own if each.page_number and not each.is_slide):
            numbers = {str(page.attachment_page or page.page_number), (page.page_label or "").casefold()}
            yield page.text, page.start_position, numbers, page.furniture


def _edges(page: str, offset: int, numbers: Set[str], is_first: bool) -> Iterator[EdgeText]:
    lines = [(span, line) for span, line in lines_of(page, offset) if line.strip()]
    for span, line in dict.fromkeys(lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]):
        key = _key(line, numbers) if len(line) <= _LONGEST and "\t" not in line.strip() else None
        is_outermost = span in (lines[0][0], lines[-1][0])
        if key or (key == () and is_outermost and line.strip(" \t-–").isalnum()):
            yield EdgeText(span, key, is_first)


def _key(line: str, numbers: Set[str]) -> MarginKey:
    """The line's words without the page number. In a full sentence that number is a figure, and stays."""
    words = words_of(_PAGE_NUMBER.sub(" ", line))
    if line.rstrip().endswith("."):
        return words
    words = words[1:] if words and words[0] in numbers else words
    return words[:-1] if words and words[-1] in numbers else words

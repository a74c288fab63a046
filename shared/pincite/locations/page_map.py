"""From a position in the document's text to the page that holds it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple


class PageSpan(NamedTuple):
    page_number: int
    start_position: int
    end_position: int


def build_page_mapping(page_texts: Iterable[str]) -> list[PageSpan]:
    """Where each page lies in the pages' texts joined with nothing between them."""
    mapping, start = [], 0
    for page_number, text in enumerate(page_texts, start=1):
        mapping.append(PageSpan(page_number, start, start + len(text)))
        start += len(text)
    return mapping


def page_for_position(position: int, mapping: Sequence[PageSpan]) -> int | None:
    """The page that holds that character, or None outside the text."""
    found = bisect_right(mapping, position, key=attrgetter("end_position"))
    return mapping[found].page_number if position >= 0 and found < len(mapping) else None


def format_page_reference(page: int | None, page_end: int | None = None) -> str:
    """ "page 5" or "pages 5-6"; empty without a page."""
    return "" if page is None else format_range("page", page, page_end)


def format_range(noun: str, first: int, last: int | None) -> str:
    return f"{noun} {first}" if last in (None, first) else f"{noun}s {first}-{last}"

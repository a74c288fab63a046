"""Telling a catalogue's outline from that of a report, a manual or a book."""

from collections.abc import Callable, Sequence

from pincite.products.discovery.outline import OutlineEntry, opening_pages
from pincite.products.discovery.pages import PageView
from pincite.products.discovery.wording import reads_as_topic
from pincite.products.names import name_key

_WORDS_OF_A_SHORT_PAGE = 150


def reads_as_catalogue(entries: Sequence[OutlineEntry], pages: Sequence[PageView]) -> bool:
    """True if most entries open with measures. Failing that, they must look like brands or captions."""

    def most(holds: Callable[[str, PageView], bool]) -> bool:
        passing = sum(
            any(holds(entry.name, page) for page in opening_pages(entry, pages)) for entry in entries
        )
        return 2 * passing > len(entries)

    topics = sum(reads_as_topic(entry.name) for entry in entries) / len(entries)
    if most(lambda _, page: page.has_measures):
        return topics <= 1 / 2
    if topics > 1 / 8:
        return False
    brief = 2 * sum(page.word_count <= _WORDS_OF_A_SHORT_PAGE for page in pages) > len(pages)
    return most(_is_brand) or (
        brief and most(lambda name, page: page.is_pictures or _is_repeated(name, page))
    )


def _is_brand(name: str, page: PageView) -> bool:
    """Whether the name is written in capitals even in the middle of a sentence."""
    return name.isupper() and any(name in line.text and not line.text.isupper() for line in page.lines)


def _is_repeated(name: str, page: PageView) -> bool:
    return f" {name_key(page.stored.text)} ".count(f" {name_key(name)} ") > 1

"""Choosing which of a document's outlines lists its products, if any does."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from pincite.models.pages import DocumentMap
from pincite.products.discovery.contents import printed_outline
from pincite.products.discovery.genre import reads_as_catalogue
from pincite.products.discovery.headings import heading_outlines
from pincite.products.discovery.outline import OutlineEntry, opening_pages, products_in
from pincite.products.discovery.pages import PageView
from pincite.products.discovery.wording import clean_title
from pincite.products.names import is_named

_LEAST_PRODUCTS = 2
_FINER = 1.5
_NEARLY_ALL = 0.75
_PAGES_OF_A_GROUP = 4


def discover(document_map: DocumentMap, pages: Sequence[PageView]) -> list[OutlineEntry]:
    """Tries bookmarks, then the printed contents, then headings.

    A later source must find many more to win.
    """
    marks = [mark for mark in document_map.bookmarks if 1 <= mark.page_number <= len(pages)]
    best = _products(
        [OutlineEntry(clean_title(mark.title), mark.page_number, level=mark.level) for mark in marks], pages
    )
    listed = _products(printed_outline(pages, document_map.labels), pages)
    if len(listed) > _FINER * len(best) and (_misses_much(best, listed) or _are_long(best)):
        best = listed
    headed = _by_headings(pages)
    if len(headed) > 2 * len(best) and (_misses_much(best, headed) or _are_groups(best, headed, pages)):
        best = headed
    return best


def _by_headings(pages: Sequence[PageView]) -> list[OutlineEntry]:
    """A product's name is usually the largest thing on its first page."""
    best: list[OutlineEntry] = []
    most = 0
    for outline, under_larger_titles in heading_outlines(pages):
        found = _products(outline, pages)
        if len(pages) > 2 and len({entry.first for entry in found} - {1}) < 2:
            continue  # these are only the cover, or the headings of one page
        leading = sum(entry.first not in under_larger_titles for entry in found)
        if 2 * leading >= len(found) and leading > _FINER * most and not _are_parts(found, best, pages):
            best, most = found, leading
        elif best and len(found) > 2 * len(best) and _are_listings(found, pages) and not _share_pages(best):
            best, most = found, len(found)
    return best


def _products(outline: Sequence[OutlineEntry], pages: Sequence[PageView]) -> list[OutlineEntry]:
    found = products_in(outline, pages)
    return found if len(found) >= _LEAST_PRODUCTS and reads_as_catalogue(found, pages) else []


def _misses_much(coarse: Sequence[OutlineEntry], fine: Sequence[OutlineEntry]) -> bool:
    covered = {page for entry in coarse for page in range(entry.first, entry.last + 1)}
    return 3 * sum(entry.first in covered for entry in fine) < len(fine)


def _are_long(entries: Sequence[OutlineEntry]) -> bool:
    return bool(entries) and median(entry.page_count for entry in entries) >= _PAGES_OF_A_GROUP


def _are_groups(
    coarse: Sequence[OutlineEntry], fine: Sequence[OutlineEntry], pages: Sequence[PageView]
) -> bool:
    """Whether the `coarse` entries are groups of the `fine` ones.

    A long product may have subheadings too, so nearly every finer entry must have measures of its own.
    """
    measured = sum(any(page.has_measures for page in opening_pages(entry, pages)) for entry in fine)
    complete = measured >= _NEARLY_ALL * len(fine) or _are_listings(fine, pages)
    return complete and _are_long(coarse) and not _are_parts(fine, coarse, pages)


def _are_parts(
    fine: Sequence[OutlineEntry], coarse: Sequence[OutlineEntry], pages: Sequence[PageView]
) -> bool:
    """Whether the `fine` entries are parts of the `coarse` products.

    True for "Made to last" under "Luna", since its page names Luna again. False for "Luna" under "Chairs".
    """
    if not coarse or _misses_much(coarse, fine) or _are_listings(fine, pages):
        return False
    parents = {page: entry for entry in coarse for page in range(entry.first + 1, entry.last + 1)}
    inside = {entry.first for entry in fine} & parents.keys()
    return 3 * sum(is_named(parents[page].name, pages[page - 1].text) for page in inside) > len(inside)


def _share_pages(entries: Sequence[OutlineEntry]) -> bool:
    return len(entries) >= 2 * len({entry.first for entry in entries})


def _are_listings(entries: Sequence[OutlineEntry], pages: Sequence[PageView]) -> bool:
    """Whether the entries stand several to a page, as captions of pictures or each with the same labels."""
    if not _share_pages(entries):
        return False
    counts = Counter(entry.first for entry in entries)
    listed = sum(
        count
        for page, count in counts.items()
        if count > 1 and (pages[page - 1].is_pictures or count in pages[page - 1].labels.values())
    )
    return listed >= _NEARLY_ALL * len(entries)

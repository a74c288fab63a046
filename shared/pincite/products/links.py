"""Linking products to chunks, in time that grows with the text and the links, never with every pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pincite.errors import TooLargeError
from pincite.locations.page_ranges import PageRange, merge_ranges, pages_in
from pincite.models.chunks import Chunk, chunk_id
from pincite.models.products import Link
from pincite.products.names import NameFinder
from pincite.products.rows import PlacedProduct
from pincite.products.scoring import FAR, is_linked, link_score, page_distance, proximity
from pincite.settings.products import ProductSettings


class LinkRun(NamedTuple):
    """Chunks `first` up to `stop`, which start on one page and relate to a product for the same reason."""

    first: int
    stop: int
    page_number: int | None
    distance: int
    mentioned: bool


class _Stretch(NamedTuple):
    """Chunks `first` up to `stop`, which lie on the same pages."""

    first: int
    stop: int
    pages: range


def link_products(
    products: Sequence[PlacedProduct], chunks: Sequence[Chunk], max_links: int
) -> list[list[LinkRun]]:
    """For each product, every chunk that is near it or names it. `chunks` are a whole version's, in order."""
    stretches = _stretches_by_page(chunks)
    mentions = _mentions(products, chunks, max_links)
    links, total = [], 0
    for product, mentioning in zip(products, mentions, strict=True):
        links.append(_runs(product.pages, mentioning, stretches, chunks))
        total += max(len(links[-1]), sum(last - first + 1 for first, last in product.pages))
        _check_total(total, max_links)
    return links


def best_first(
    runs: Iterable[LinkRun], document_id: str, version: int, settings: ProductSettings
) -> list[Link]:
    """The links that reach the threshold.

    At equal scores, the product's own page beats a mention elsewhere.
    """
    linked = [run for run in runs if is_linked(run.distance, run.mentioned, settings)]
    linked.sort(key=lambda run: (-link_score(run.distance, run.mentioned, settings), run.distance, run.first))
    return [
        Link(
            chunk_id=chunk_id(document_id, version, index),
            page_number=run.page_number,
            relevance_score=link_score(run.distance, run.mentioned, settings),
            page_proximity=proximity(run.distance, settings),
            mentioned=run.mentioned,
        )
        for run in linked
        for index in range(run.first, run.stop)
    ]


def widened(ranges: Iterable[PageRange], reach: int) -> list[PageRange]:
    return merge_ranges((max(first - reach, 1), last + reach) for first, last in ranges)


def _stretches_by_page(chunks: Sequence[Chunk]) -> dict[int, list[_Stretch]]:
    by_page, first = defaultdict(list), 0
    for pages, group in groupby(chunk.pages for chunk in chunks):
        stretch = _Stretch(first, first + len(list(group)), pages)
        first = stretch.stop
        for page in pages:
            by_page[page].append(stretch)
    return by_page


def _mentions(products: Sequence[PlacedProduct], chunks: Sequence[Chunk], max_links: int) -> list[set[int]]:
    finder = NameFinder(product.names for product in products)
    mentions: list[set[int]] = [set() for _ in products]
    total = 0
    for index, chunk in enumerate(chunks):
        named = finder.find(chunk.content)
        total += len(named)
        _check_total(total, max_links)
        for place in named:
            mentions[place].add(index)
    return mentions


def _runs(
    ranges: Sequence[PageRange],
    mentioning: set[int],
    stretches: dict[int, list[_Stretch]],
    chunks: Sequence[Chunk],
) -> list[LinkRun]:
    near = {stretch for page in pages_in(widened(ranges, FAR - 1)) for stretch in stretches.get(page, ())}
    runs = [run for stretch in near for run in _split(stretch, ranges, mentioning)]
    far = mentioning.difference(*(range(run.first, run.stop) for run in runs if run.mentioned))
    runs += [LinkRun(index, index + 1, chunks[index].page_number, FAR, True) for index in far]
    return sorted(runs)


def _split(stretch: _Stretch, ranges: Sequence[PageRange], mentioning: set[int]) -> Iterator[LinkRun]:
    distance, first = page_distance(stretch.pages[0], stretch.pages[-1], ranges), stretch.first
    for mentioned, group in groupby(range(first, stretch.stop), mentioning.__contains__):
        stop = first + len(list(group))
        yield LinkRun(first, stop, stretch.pages[0], distance, mentioned)
        first = stop


def _check_total(total: int, max_links: int) -> None:
    if total > max_links:
        raise TooLargeError(
            f"The list would make more than {max_links:,} links: narrow its pages, or drop common words "
            "from its aliases."
        )

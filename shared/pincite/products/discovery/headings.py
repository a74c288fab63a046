"""Outlines made of the titles on the pages, one for each size of type."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pincite.products.discovery.outline import OutlineEntry
from pincite.products.discovery.pages import PageView, TextLine, stacked
from pincite.products.discovery.wording import clean_title, is_other_matter
from pincite.products.names import is_named, name_key

_LARGER_THAN_BODY = 1.12
_SAME_SIZE = 1.04
_MOST_LINES = 3
_MOST_SIZES = 12
_MOST_APPEARANCES = 2


class Headings(NamedTuple):
    outline: list[OutlineEntry]
    under_larger_titles: set[int]
    """The pages on which a larger title starts, other than a recurring one."""


class _Title(NamedTuple):
    page: int
    text: str
    size: float = 0


def heading_outlines(pages: Sequence[PageView]) -> Iterator[Headings]:
    """One outline for each size of type, largest first, and last one from the running headers."""
    body = _body_size(pages)
    titles = [title for page in pages for title in _titles(page, body)]
    recurring = _recurring(_appearances(titles))
    by_page = {page.number: list(page.stored.furniture) for page in pages}
    for title in titles:
        by_page[title.page].append(title.text)
    larger: list[OutlineEntry] = []
    for own in [*_by_size(titles)[:_MOST_SIZES], _running_headers(pages)]:
        appearances = _appearances(own)
        named = _names_among(appearances)
        led = {entry.first for entry in larger if name_key(entry.name) not in recurring}
        named = _from_first_mention(named, {title.page for title in own}, by_page)
        # Larger titles only mark where a product ends, so they go in without a name.
        ends = [OutlineEntry("", page) for page in led - {entry.first for entry in named}]
        yield Headings(sorted(named + ends, key=lambda entry: entry.first), led)
        larger += appearances


def _names_among(appearances: Sequence[OutlineEntry]) -> list[OutlineEntry]:
    """Drops titles that keep recurring, which are subheadings. If those are the majority, drops all."""
    recurring = _recurring(appearances)
    named = [entry for entry in appearances if name_key(entry.name) not in recurring]
    return named if 2 * sum(not is_other_matter(entry.name) for entry in named) >= len(appearances) else []


def _recurring(appearances: Iterable[OutlineEntry]) -> set[str]:
    counts = Counter(name_key(entry.name) for entry in appearances)
    return {key for key, count in counts.items() if count > _MOST_APPEARANCES}


def _appearances(titles: Iterable[_Title]) -> list[OutlineEntry]:
    """A title repeated within the next two pages counts once."""
    last_seen: dict[str, int] = {}
    found = []
    for title in titles:
        name = clean_title(title.text)
        key = name_key(name)
        if any(map(str.isalpha, key)) and title.page - last_seen.get(key, -2) > 2:
            found.append(OutlineEntry(name, title.page))
        last_seen[key] = title.page
    return found


def _from_first_mention(
    entries: Sequence[OutlineEntry], taken: set[int], titles: dict[int, list[str]]
) -> list[OutlineEntry]:
    """Starts a product a page earlier if a smaller title names it there, as on a spread."""
    return [
        replace(entry, first=before)
        if (before := entry.first - 1) not in taken
        and is_named(entry.name, ". ".join(titles.get(before, [])))
        else entry
        for entry in entries
    ]


def _running_headers(pages: Sequence[PageView]) -> list[_Title]:
    counts = Counter(line for page in pages for line in set(page.stored.furniture))
    return [
        _Title(page.number, line)
        for page in pages
        for line in page.stored.furniture
        if 1 < counts[line] <= len(pages) / 2
    ]


def _body_size(pages: Sequence[PageView]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 4)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _titles(page: PageView, body: float) -> Iterator[_Title]:
    """The lines that stand out, and the captions on a page of pictures."""
    prominent = [line for line in page.lines if line.in_title or line.size >= body * _LARGER_THAN_BODY]
    plain = [line for line in page.lines if line not in prominent] if page.is_pictures else []
    captions = [
        block for block in _blocks(plain) if not block[-1].text.endswith(".") and ":" not in block[0].text
    ]
    for block in _blocks(prominent) + captions:
        if len(block) <= _MOST_LINES:
            yield _Title(page.number, " ".join(line.text for line in block), block[0].size)


def _blocks(lines: Sequence[TextLine]) -> list[list[TextLine]]:
    blocks = {line: [line] for line in lines}
    tails = dict(blocks)
    for above, line in stacked(blocks):
        alike = above.size / _SAME_SIZE <= line.size <= above.size * _SAME_SIZE
        if alike and line.top - above.bottom < 0.7 * line.size and above in tails:
            tails[line] = tails.pop(above)
            tails[line] += blocks.pop(line)
    return list(blocks.values())


def _by_size(titles: Sequence[_Title]) -> list[list[_Title]]:
    """Groups the titles by size, largest first. Sizes within a few per cent of each other are one."""
    ranks: dict[float, int] = {}
    rank, before = -1, float("inf")
    for size in sorted({title.size for title in titles}, reverse=True):
        rank += size * _SAME_SIZE < before
        ranks[size], before = rank, size
    groups: list[list[_Title]] = [[] for _ in range(rank + 1)]
    for title in titles:
        groups[ranks[title.size]].append(title)
    return groups

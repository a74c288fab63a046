"""The outline from a document's printed table of contents."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, pairwise, takewhile

from pincite.locations.page_ranges import PageRange, range_pieces
from pincite.locations.printed_pages import PrintedPages
from pincite.products.discovery.contents_layouts import Pair, possible_layouts
from pincite.products.discovery.outline import OutlineEntry, is_on_its_pages
from pincite.products.discovery.pages import PageView
from pincite.products.discovery.wording import could_be_name, is_other_matter
from pincite.products.names import NameFinder, is_named, name_key

_NUMBERED = re.compile(r"(\D*)(\d+)(?:-\D*(\d+))?")
_LEAST_ENTRIES = 3
_LEAST_SHARE_CONFIRMED = 0.4
_PAGES_TO_A_SECTION = 6


def printed_outline(pages: Sequence[PageView], labels: Sequence[str | None]) -> list[OutlineEntry]:
    """Tries every layout of a contents page on every page, and keeps what the target pages confirm."""
    tried = [
        (page, pairs)
        for page in pages
        for pairs in dict.fromkeys(map(tuple, possible_layouts(page)))
        if _could_be_contents(pairs, page)
    ]
    locator = _Locator(pages, labels, {pair.title.text for _, pairs in tried for pair in pairs})
    lists: dict[int, list[OutlineEntry]] = {}
    most: Counter[int] = Counter()
    for page, pairs in tried:
        entries, confirmed = locator.locate(pairs, page)
        if confirmed >= max(_least_confirmed(pairs), most[page.number] + 1):
            lists[page.number], most[page.number] = entries, confirmed
    # An alphabetical index lists terms as well as products, so it is the last resort.
    in_order = {page: entries for page, entries in lists.items() if _is_in_page_order(entries)} or lists
    return _joined(in_order, max(in_order, key=most.__getitem__)) if in_order else []


def _could_be_contents(pairs: Sequence[Pair], page: PageView) -> bool:
    references = {pair.reference for pair in pairs}
    if len(references) < _LEAST_ENTRIES or page.word_count >= 30 * len(pairs) + 150:
        return False
    return sum(map(_is_title, {pair.title.text for pair in pairs})) >= _least_confirmed(pairs)


def _least_confirmed(pairs: Sequence[Pair]) -> float:
    return max(_LEAST_ENTRIES, _LEAST_SHARE_CONFIRMED * len(pairs))


@lru_cache(maxsize=4096)
def _is_title(text: str) -> bool:
    return could_be_name(text) or is_other_matter(text)


def _is_in_page_order(entries: Sequence[OutlineEntry]) -> bool:
    return sum(later.first < earlier.first for earlier, later in pairwise(entries)) <= len(entries) / 5


def _joined(lists: dict[int, list[OutlineEntry]], main: int) -> list[OutlineEntry]:
    """The main contents page, the pages that continue it, and any contents page of a single section."""
    sources = {main}
    for step in (-1, 1):
        sources.update(takewhile(lists.__contains__, count(main, step)))
    covered = {entry.first for page in sources for entry in lists[page]}
    for page, entries in lists.items():
        opens = 0 < entries[0].first - page <= _PAGES_TO_A_SECTION
        if opens and 2 * sum(entry.first in covered for entry in entries) < len(entries):
            sources.add(page)
            covered.update(entry.first for entry in entries)
    outline = [entry for page in sorted(sources) for entry in lists[page]]
    # An entry that opens with its own contents page is a section. It loses its name, and only marks where the
    # product before it ends.
    return [
        replace(entry, name="")
        if entry.first in sources or (entry.first + 1 in sources and entry.first > min(sources))
        else entry
        for entry in outline
    ]


class _Locator:
    """Turns printed references into pages: by the pages' labels, or by where the titles are found."""

    def __init__(self, pages: Sequence[PageView], labels: Sequence[str | None], titles: set[str]) -> None:
        self._pages, self._printed = pages, PrintedPages(labels)
        self._found_on: dict[str, list[int]] = defaultdict(list)
        names = [title for title in titles if len(title) > 2]
        finder = NameFinder([name] for name in names)
        for page in pages if names else ():
            for place in finder.find(page.text):
                self._found_on[names[place]].append(page.number)

    def locate(self, pairs: Sequence[Pair], source: PageView) -> tuple[list[OutlineEntry], int]:
        """The entries, and how many of them are confirmed by the pages that they point at."""
        ways = [[self._printed.candidates(pair.reference) for pair in pairs]]
        for per_page in (1, 2):  # a spread holds two printed pages
            offsets = self._offsets(pairs, source, per_page)
            ways.append([_shifted(pair.reference, offsets, per_page) for pair in pairs])
        options = [self._entries(pairs, ranges, source) for ranges in ways]
        return max(options, key=lambda option: option[1])

    def _entries(
        self, pairs: Sequence[Pair], ranges: Sequence[list[PageRange]], source: PageView
    ) -> tuple[list[OutlineEntry], int]:
        entries, proven = [], []
        for pair, candidates in zip(pairs, ranges, strict=True):
            options = [
                self._entry(pair, first, last)
                for first, last in candidates
                if 1 <= first <= last <= len(self._pages) and first != source.number
            ]
            confirmed = [entry for entry in options if self._is_proven(entry)]
            for entry in (confirmed or options)[:1]:
                if pair.indented and entry.name == pair.title.text:
                    entries.append(OutlineEntry(pair.above, entry.first, level=entry.level - 1))
                entries.append(entry)
            proven += confirmed[:1]
        if len({entry.first for entry in proven}) < _LEAST_ENTRIES:
            return [], 0
        return entries, len({name_key(entry.name) for entry in proven})

    def _entry(self, pair: Pair, first: int, last: int) -> OutlineEntry:
        whole = f"{pair.above} {pair.title.text}"
        name = whole if pair.above and is_named(whole, self._pages[first - 1].text) else pair.title.text
        return OutlineEntry(name, first, last if last > first else 0, pair.level)

    def _is_proven(self, entry: OutlineEntry) -> bool:
        """Whether the entry's name is on the page that it points at, and not on most other pages too."""
        common = len(self._found_on.get(entry.name, ())) > max(len(self._pages) / 2, 8)
        pictured = self._pages[entry.first - 1].word_count < 5
        on_page = replace(entry, last=0 if pictured else entry.first)
        return _is_title(entry.name) and not common and is_on_its_pages(on_page, self._pages)

    def _offsets(self, pairs: Sequence[Pair], source: PageView, per_page: int) -> dict[str, int]:
        """For each prefix of the printed numbers, how far the physical pages are ahead of them."""
        votes: dict[str, Counter[int]] = defaultdict(Counter)
        for pair in pairs:
            if numbered := _numbered(pair.reference):
                found = [page for page in self._found_on.get(pair.title.text, []) if page != source.number]
                starts = set(found) - {page + 1 for page in found}
                votes[numbered[1]].update(
                    page * per_page + side - int(numbered[2])
                    for page in sorted(starts)
                    for side in range(per_page)
                )
        best = {prefix: tally.most_common(1)[0] for prefix, tally in votes.items() if tally}
        return {prefix: offset for prefix, (offset, agreeing) in best.items() if agreeing > 1}


@lru_cache(maxsize=4096)
def _numbered(reference: str) -> re.Match[str] | None:
    return _NUMBERED.fullmatch("".join(range_pieces(reference)).replace(" ", "").replace("/", "-"))


def _shifted(reference: str, offsets: dict[str, int], per_page: int) -> list[PageRange]:
    numbered = _numbered(reference)
    if not numbered or numbered[1] not in offsets:
        return []
    first, last = (int(number) + offsets[numbered[1]] for number in (numbered[2], numbered[3] or numbered[2]))
    return [(first // per_page, last // per_page)]

"""From an outline of the document, whatever its source, to the entries that are products."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from pincite.products.discovery.pages import PageView
from pincite.products.discovery.wording import could_be_name, is_other_matter, without_section_numbers
from pincite.products.names import is_named, name_key
from pincite.text.words import terms

_REPEATS_OF_A_SUBHEADING = 3
_SHARE_OF_NAME_ON_PAGE = 0.6


@dataclass(frozen=True)
class OutlineEntry:
    name: str
    first: int
    last: int = 0
    """0 until it is known."""
    level: int = 1

    @property
    def page_count(self) -> int:
        return self.last - self.first + 1


@dataclass
class _Branch:
    entry: OutlineEntry
    children: list["_Branch"] = field(default_factory=list)


def products_in(outline: Sequence[OutlineEntry], pages: Sequence[PageView]) -> list[OutlineEntry]:
    """The outline's deepest entries that have names of their own, each with its last page."""
    names = without_section_numbers([entry.name for entry in outline])
    roots = _tree([replace(entry, name=name) for entry, name in zip(outline, names, strict=True)])
    repeated = _subheadings(roots)
    groups = [_leaves(root, repeated) for root in roots]
    starts = sorted({entry.first for root in roots for entry in _sections(root, repeated)})
    found = sorted((entry for group in groups for entry in group), key=lambda entry: entry.first)
    standing = [entry for entry in _with_ends(found, starts, pages) if is_on_its_pages(entry, pages)]
    return _without_front_and_back_matter(
        standing, _grouped_pages(roots, groups) or range(len(pages) + 1), pages
    )


def is_on_its_pages(entry: OutlineEntry, pages: Sequence[PageView]) -> bool:
    """Whether most of the name's words are on its first pages. Outlines shorten and misspell names."""
    wanted = set(terms(entry.name))
    printed = frozenset().union(*(page.terms for page in opening_pages(entry, pages)))
    return bool(wanted) and len(wanted & printed) >= _SHARE_OF_NAME_ON_PAGE * len(wanted)


def opening_pages(entry: OutlineEntry, pages: Sequence[PageView]) -> Sequence[PageView]:
    """The entry's first two pages, since a product often opens with a full-page picture."""
    return pages[entry.first - 1 : min(entry.first + 1, entry.last or len(pages))]


def _tree(outline: Sequence[OutlineEntry]) -> list[_Branch]:
    roots: list[_Branch] = []
    path: list[_Branch] = []
    for entry in outline:
        while path and (path[-1].entry.level >= entry.level or len(path) > 20):
            path.pop()
        branch = _Branch(entry)
        (path[-1].children if path else roots).append(branch)
        path.append(branch)
    while len(roots) == 1 and roots[0].children:  # a single root is the document's own title
        roots = roots[0].children
    return roots


def _subheadings(roots: Sequence[_Branch]) -> set[str]:
    """Titles that recur under several parents ("Wiring", "Spare parts") are parts of products."""
    parents: Counter[str] = Counter()
    waiting, parent_count = list(roots), 0
    while waiting:
        children = waiting.pop().children
        parents.update({name_key(child.entry.name) for child in children})
        parent_count += bool(children)
        waiting += children
    least = max(min(_REPEATS_OF_A_SUBHEADING, parent_count), 2)
    return {key for key, count in parents.items() if count >= least}


def _is_divided(branch: _Branch, repeated: set[str]) -> bool:
    """True if its children are mostly products or groups of them, and not parts of one product."""
    own = name_key(branch.entry.name)
    named = [
        child
        for child in branch.children
        if child.children or (_is_own_name(child.entry, repeated) and not _is_part_of(own, child.entry))
    ]
    return len(named) >= 3 or 2 * len(named) >= len(branch.children) > 0


def _is_own_name(entry: OutlineEntry, repeated: set[str]) -> bool:
    return could_be_name(entry.name) and name_key(entry.name) not in repeated


def _is_part_of(parent_key: str, entry: OutlineEntry) -> bool:
    """True for "Luna dimensions" under "Luna"."""
    return is_other_matter(name_key(entry.name).replace(parent_key, ""))


def _leaves(branch: _Branch, repeated: set[str]) -> list[OutlineEntry]:
    name = branch.entry.name
    if _is_divided(branch, repeated):
        leaves = [entry for child in branch.children for entry in _leaves(child, repeated)]
        # "Technical information" holds a few notes, but "Contents" or "Products" may hold everything.
        return [] if is_other_matter(name) and not _is_container(name, len(leaves)) else leaves
    return [branch.entry] if _is_own_name(branch.entry, repeated) else []


def _is_container(name: str, leaf_count: int) -> bool:
    return leaf_count > 10 or "prod" in name_key(name)


def _sections(branch: _Branch, repeated: set[str]) -> list[OutlineEntry]:
    """Every entry at which the product before it ends."""
    children = branch.children if _is_divided(branch, repeated) else []
    return [branch.entry, *(entry for child in children for entry in _sections(child, repeated))]


def _grouped_pages(roots: Sequence[_Branch], groups: Sequence[list[OutlineEntry]]) -> range | None:
    """The pages on which grouped products start, if most are grouped and no single one lies in between."""
    grouped = [group for root, group in zip(roots, groups, strict=True) if group and group != [root.entry]]
    firsts = [entry.first for group in grouped for entry in group]
    if len(grouped) < 2 or 2 * len(firsts) <= sum(map(len, groups)):
        return None
    span = range(min(firsts), max(firsts) + 1)
    return span if sum(entry.first in span for group in groups for entry in group) == len(firsts) else None


def _with_ends(
    entries: Sequence[OutlineEntry], starts: Sequence[int], pages: Sequence[PageView]
) -> list[OutlineEntry]:
    ended = []
    for entry in entries:
        following = bisect_right(starts, entry.first)
        ended.append(
            replace(entry, last=entry.last or (starts[following] - 1 if following < len(starts) else 0))
        )
    usual = int(median([entry.page_count for entry in ended if entry.last] or [len(pages)]))
    return [entry if entry.last else replace(entry, last=_last_page(entry, usual, pages)) for entry in ended]


def _last_page(entry: OutlineEntry, usual_length: int, pages: Sequence[PageView]) -> int:
    """Nothing marks the last product's end. It gets the usual length, and any next pages that name it."""
    last = min(entry.first + usual_length - 1, len(pages))
    while last < len(pages) and is_named(entry.name, pages[last].text):
        last += 1
    return last


def _without_front_and_back_matter(
    entries: list[OutlineEntry], grouped: range, pages: Sequence[PageView]
) -> list[OutlineEntry]:
    """Drops front and back matter: entries outside the groups, or without the labels that products share."""
    labels = [frozenset().union(*(page.labels for page in opening_pages(entry, pages))) for entry in entries]
    counts = Counter(label for own in labels for label in own)
    shared = {label for label, count in counts.items() if max(len(entries) / 3, 3) <= count < len(entries)}
    likeness = [len(own & shared) for own in labels]
    usual = median(likeness or [0])
    if usual < 2:
        return [entry for entry in entries if entry.first in grouped]

    def fits(entry: OutlineEntry, count: int) -> bool:
        if entry.first not in grouped:
            return count > 0.75 * usual
        return count > 0.25 * usual or any(page.has_measures for page in opening_pages(entry, pages))

    alike = [place for place, entry in enumerate(entries) if fits(entry, likeness[place])]
    return entries[alike[0] : alike[-1] + 1]

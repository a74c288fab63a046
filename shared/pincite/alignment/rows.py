"""Pairing tables, their columns by their headers, and their rows by their labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from pincite.alignment.equal import frame_of
from pincite.alignment.fragments import Fragment
from pincite.alignment.numbering import lead_of
from pincite.alignment.pairing import Pairing, single
from pincite.alignment.tokens import is_figure, words_of
from pincite.models.tables import DataTable

CellKey = tuple[str, ...]
_NOTE_MARKS = re.compile(r"(?<=[^\W\d]{2})(?: ?\(\w\),?)+$")
_LEAST_SHARED = 0.3
"""Of the smaller table's labels and headers."""
_CELLS_WEIGHT, _CAPTION_WEIGHT, _NEARNESS_WEIGHT = 0.5, 0.25, 0.6
_NEAR = 15
"""At this many fragments from its expected place, a table has half of the weight of nearness."""
_MOST_TRIED = 12
_MOST_BETWEEN = 2
"""Fragments between two parts of one table: a caption and a header."""
_MOSTLY = 0.9
_MOST_WEIGHED = 2_500
"""More pairs of rows than this are not tried one by one."""
_LEAST_HEADER_LIKENESS = 0.5
_LEAST_LABEL_LIKENESS, _LEAST_ROW_LIKENESS, _LEAST_WORDS_OF_A_LONG_ROW = 0.7, 0.85, 7


@lru_cache(maxsize=100_000)
def _cell_words(text: str) -> CellKey:
    return words_of(_NOTE_MARKS.sub("", text))


@dataclass(eq=False)
class RowRun:
    """A table, with those right after it that have the same header."""

    table: DataTable
    caption: CellKey
    """Its own, with its section's heading."""
    cells: dict[int, list[CellKey]] = field(default_factory=dict)
    """By the index of each row's fragment."""
    under: dict[int, CellKey] = field(default_factory=dict)
    """The nearest row above that is a heading."""

    @cached_property
    def first(self) -> int:
        return next(iter(self.cells))

    @cached_property
    def titles(self) -> list[CellKey]:
        return [_cell_words(each.title) for each in self.table.columns]

    @cached_property
    def naming(self) -> list[int]:
        """The columns that may name a row, likeliest first. A number that only counts the rows is last."""
        others = [at for at, each in enumerate(self.table.columns) if at and each.type != "number"]
        firsts = [row[0] for row in self.cells.values()]
        counting = (each == (str(at),) or _is_dotted(each) for at, each in enumerate(firsts, 1))
        counts = sum(counting) >= _MOSTLY * len(firsts)
        repeats = self.table.columns[0].type == "number" and len(set(firsts)) < _MOSTLY * len(firsts)
        return [*others, 0] if counts or repeats or not any(firsts) else [0, *others]

    @cached_property
    def names(self) -> set[CellKey]:
        """Its labels and headers, by which it is known."""
        return {*self.titles, *(row[at] for row in self.cells.values() for at in self.naming[:2])} - {()}

    @cached_property
    def values(self) -> set[CellKey]:
        return {cell for row in self.cells.values() for cell in row}


class TablePair(NamedTuple):
    old: RowRun
    new: RowRun
    columns: list[tuple[int | None, int | None]]
    """Each with its place on both sides. Empty if the two are not divided alike."""


def pair_rows(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> list[TablePair]:
    """A tie of two rows has its tables' place in the result."""
    pairs: list[TablePair] = []
    partners: dict[RowRun, RowRun] = {}
    for one, other in _likeliest(_runs(old), _runs(new), pairing):
        # One side may have as two tables what the other has as one.
        if (one in partners and not _adjoin(partners[one], other)) or (
            other in partners and not _adjoin(partners[other], one)
        ):
            continue
        pair = TablePair(one, other, _columns(one, other))
        if found := list(_rows(pair, pairing)):
            for a, b in found:
                pairing.tie(single(a, b, len(pairs)))
            _pair_headers(old, new, pair, pairing)
            pairs.append(pair)
            partners[one], partners[other] = other, one
    return pairs


def _pair_headers(
    old: Sequence[Fragment], new: Sequence[Fragment], pair: TablePair, pairing: Pairing
) -> None:
    a, b = pair.old.first - 1, pair.new.first - 1
    are_headers = min(a, b) >= 0 and old[a].header_of and new[b].header_of
    if not (are_headers and len(pair.old.titles) == len(pair.new.titles) and pairing.is_free(a, b)):
        return
    # A list without a header has its first row taken for one, and once it is sorted, another.
    if pair.old.titles[0] in pair.new.values - {()} or pair.new.titles[0] in pair.old.values - {()}:
        return
    # A header of several lines may end on another of them in each reading.
    least = 1 if old[a].is_running or new[b].is_running else _LEAST_HEADER_LIKENESS
    if Indel.normalized_similarity(frame_of(old[a]), frame_of(new[b])) >= least:
        pairing.tie(single(a, b))


def _runs(side: Sequence[Fragment]) -> list[RowRun]:
    runs: list[RowRun] = []
    section: CellKey = ()
    under: CellKey = ()
    for at, fragment in enumerate(side):
        section = fragment.words if fragment.is_heading else section
        if not (row := fragment.row):
            continue
        last = runs[-1] if runs else None
        goes_on = last and at - 1 in last.cells and len(last.table.columns) == len(row.table.columns)
        if not (last and (last.table is row.table or goes_on)):
            runs.append(RowRun(row.table, (*section, *words_of(row.table.title))))
            under = ()
        texts = row.texts
        texts[0] = row.part.label(row.at)
        if fragment.is_numbered:
            texts[0] = texts[0][len(lead_of(texts[0])) :]
        cells = runs[-1].cells[at] = list(map(_cell_words, texts))
        runs[-1].under[at] = () if row.is_heading else under
        under = cells[0] if row.is_heading else under
    return runs


def _likeliest(old: Sequence[RowRun], new: Sequence[RowRun], pairing: Pairing) -> list[tuple[RowRun, RowRun]]:
    """A report repeats one set of labels in many tables, so their figures and places count too."""
    holders, by_first = defaultdict(list), {each.first: each for each in new}
    for each in new:
        for name in each.names:
            holders[name].append(each.first)
    scored = []
    for one in old:
        near = (
            pairing.nearest(one.first, own, _MOST_TRIED)
            if len(own := holders.get(n, [])) > _MOST_TRIED
            else own
            for n in one.names
        )
        for other in map(by_first.__getitem__, set(chain.from_iterable(near))):
            if len(one.names & other.names) >= _LEAST_SHARED * min(len(one.names), len(other.names)):
                score = (
                    _overlap(one.names, other.names)
                    + _CELLS_WEIGHT * _overlap(one.values, other.values)
                    + _CAPTION_WEIGHT * Indel.normalized_similarity(one.caption, other.caption)
                    + _NEARNESS_WEIGHT / (1 + abs(other.first - pairing.expected(one.first)) / _NEAR)
                )
                scored.append((-score, one.first, other.first, one, other))
    return [(one, other) for *_, one, other in sorted(scored)]


def _is_dotted(cell: CellKey) -> bool:
    """Like a clause's number."""
    return len(cell) == 1 and bool(re.fullmatch(r"\d\d?(?:\.\d\d?)+", cell[0]))


def are_nearly_equal(one: CellKey, other: CellKey) -> bool:
    """Of two rows with other labels. Only long ones can be so alike that the labels do not matter."""
    is_long = min(len(one), len(other)) >= _LEAST_WORDS_OF_A_LONG_ROW
    return is_long and Indel.normalized_similarity(one, other) >= _LEAST_ROW_LIKENESS


def _overlap(one: set[CellKey], other: set[CellKey]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _adjoin(one: RowRun, other: RowRun) -> bool:
    first, second = sorted((one, other), key=lambda each: each.first)
    return second.first - next(reversed(first.cells)) <= _MOST_BETWEEN + 1


def _columns(one: RowRun, other: RowRun) -> list[tuple[int | None, int | None]]:
    """By their headers, and the rest by their places between those: "Price 2024" is now "Price 2025"."""
    places = defaultdict(list)
    for at, title in enumerate(other.titles):
        places[title].append(at)
    twins = {at: places[title].pop(0) for at, title in enumerate(one.titles) if places[title]}
    is_as_wide = len(one.titles) == len(other.titles)
    if not any(one.titles[at] for at in twins):
        return [(at, at) for at in range(len(one.titles))] if is_as_wide else []
    for at in range(len(one.titles)):
        place = twins.get(at - 1, -2) + 1 if at else 0
        if at not in twins and 0 <= place < len(other.titles) and place not in twins.values():
            twins[at] = place
    olds = {place: at for at, place in twins.items()}
    removed = [(at, None) for at in range(len(one.titles)) if at not in twins]
    return [*((olds.get(place), place) for place in range(len(other.titles))), *removed]


def _rows(pair: TablePair, pairing: Pairing) -> Iterator[tuple[int, int]]:
    """Equal rows first, then those of one label, and last those whose label was edited."""
    one, other = pair.old, pair.new
    shared = {a: b for a, b in pair.columns if a is not None and b is not None} or {0: 0}
    columns = [at for at in one.naming if at in shared]
    columns += [at for at in shared if at not in columns]
    olds = {at: [row[c] for c in columns] for at, row in one.cells.items() if not pairing.old[at]}
    news = {at: [row[shared[c]] for c in columns] for at, row in other.cells.items() if not pairing.new[at]}
    sides = (olds, one.under), (news, other.under)
    most = max(sum(at in shared for at in one.naming), 1)
    width = next((n for n in range(1, most) if all(_are_names(*side, n) for side in sides)), most)
    once = [Counter(cells[0] for cells in rows.values()) for rows, _ in sides]

    def take(key: Callable[[list[CellKey], CellKey], Hashable]) -> Iterator[tuple[int, int]]:
        buckets: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (rows, under) in enumerate(sides):
            for at, cells in rows.items():
                buckets[key(cells, under[at])][side].append(at)
        buckets.pop(None, None)
        for these, those in buckets.values():
            for a, b in _by_agreement(these, those, olds, news):
                del olds[a], news[b]
                yield a, b

    yield from take(lambda cells, under: (under, *cells))
    yield from take(lambda cells, under: (under, *cells[:width]))
    yield from take(lambda cells, _: tuple(cells))
    yield from take(lambda cells, _: tuple(cells[:width]))
    yield from take(lambda cells, _: cells[0] if max(each[cells[0]] for each in once) == 1 else None)
    yield from _relabelled(olds, news, width)


def _are_names(rows: dict[int, list[CellKey]], under: dict[int, CellKey], width: int) -> bool:
    """Whether that many columns tell the rows apart."""
    return len({(under[at], *cells[:width]) for at, cells in rows.items()}) >= _MOSTLY * len(rows)


def _by_agreement(
    these: Sequence[int], those: Sequence[int], olds: dict[int, list[CellKey]], news: dict[int, list[CellKey]]
) -> list[tuple[int, int]]:
    """Rows of one label go by how many cells they share, and then by their order."""
    if not 1 < len(these) * len(those) <= _MOST_WEIGHED:
        return list(zip(these, those, strict=False))
    differing = {
        (a, b): sum(x != y for x, y in zip(olds[a], news[b], strict=True)) for a, b in product(these, those)
    }
    return _each_once(sorted(differing, key=differing.__getitem__))


def _relabelled(
    olds: dict[int, list[CellKey]], news: dict[int, list[CellKey]], width: int
) -> list[tuple[int, int]]:
    """Their labels are nearly the same but for no figure, or are somewhat alike and all else is equal."""
    scored = []
    for (a, one), (b, other) in (
        product(olds.items(), news.items()) if len(olds) * len(news) <= _MOST_WEIGHED else ()
    ):
        labels = [list(chain.from_iterable(cells[:width])) for cells in (one, other)]
        likeness = Indel.normalized_similarity(*labels)
        is_reworded = likeness >= _LEAST_LABEL_LIKENESS and not any(
            map(is_figure, {*labels[0]} ^ {*labels[1]})
        )
        filled = sum(map(bool, one[width:])) if one[width:] == other[width:] else 0
        whole = (tuple(chain.from_iterable(cells)) for cells in (one, other))
        if is_reworded or filled > 1 or (filled and likeness) or are_nearly_equal(*whole):
            scored.append((-likeness - filled, a, b))
    return _each_once([(a, b) for _, a, b in sorted(scored)])


def _each_once(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    kept: dict[int, int] = {}
    for a, b in pairs:
        if a not in kept and b not in kept.values():
            kept[a] = b
    return list(kept.items())

"""Matching the rows of two tables by their labels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, product

from rapidfuzz.distance import Indel

from pincite.alignment.matches import Matching
from pincite.alignment.row_runs import MOSTLY, CellKey, TablePair, rows_in
from pincite.alignment.sentences import ComparedSentence
from pincite.alignment.tokens import is_figure

_MOST_PAIRS_SCORED = 2_500
"""Candidates are scored one by one only up to this many pairs of rows."""
_LEAST_LABEL_LIKENESS, _LEAST_ROW_LIKENESS, _LEAST_WORDS_OF_A_LONG_ROW = 0.7, 0.85, 7


def row_pairs(
    pair: TablePair, matching: Matching, unchanged: Sequence[set[int]]
) -> Iterator[tuple[int, int]]:
    """Pairs equal rows first, then rows with the same label, and last rows whose label was edited."""
    one, other = pair.old, pair.new
    shared = {a: b for a, b in pair.columns if a is not None and b is not None} or {0: 0}
    columns = [at for at in one.naming if at in shared]
    columns += [at for at in shared if at not in columns]
    olds = {at: [row[c] for c in columns] for at, row in one.cells.items() if not matching.old[at]}
    news = {at: [row[shared[c]] for c in columns] for at, row in other.cells.items() if not matching.new[at]}
    sides = (olds, one.under), (news, other.under)
    most = max(sum(at in shared for at in one.naming), 1)
    width = next((n for n in range(1, most) if all(_tells_rows_apart(*side, n) for side in sides)), most)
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
    yield from take(lambda cells, under: (under, *cells[:width]) if under else None)
    yield from take(lambda cells, _: tuple(cells))
    for rows, settled in zip((olds, news), unchanged, strict=True) if pair.is_headed_alike else ():
        for at in rows.keys() & settled:
            del rows[at]
    yield from take(lambda cells, _: tuple(cells[:width]))
    yield from take(lambda cells, _: cells[0] if max(each[cells[0]] for each in once) == 1 else None)
    yield from _relabelled(olds, news, width)


def unchanged_rows(old: Sequence[ComparedSentence], new: Sequence[ComparedSentence]) -> list[set[int]]:
    """For each side, the long rows that occur equally often in a section on both sides, in any table."""
    keys = [
        {
            at: (section, each.words)
            for at, section, each in rows_in(side)
            if len(each.words) >= _LEAST_WORDS_OF_A_LONG_ROW
        }
        for side in (old, new)
    ]
    counts = [Counter(each.values()) for each in keys]
    return [{at for at, key in each.items() if counts[0][key] == counts[1][key]} for each in keys]


def are_nearly_equal(one: CellKey, other: CellKey) -> bool:
    """Whether two rows are long and so alike that they match although their labels differ."""
    is_long = min(len(one), len(other)) >= _LEAST_WORDS_OF_A_LONG_ROW
    return is_long and Indel.normalized_similarity(one, other) >= _LEAST_ROW_LIKENESS


def _tells_rows_apart(rows: dict[int, list[CellKey]], under: dict[int, CellKey], width: int) -> bool:
    """Whether the first `width` columns tell nearly all the rows apart."""
    return len({(under[at], *cells[:width]) for at, cells in rows.items()}) >= MOSTLY * len(rows)


def _by_agreement(
    these: Sequence[int], those: Sequence[int], olds: dict[int, list[CellKey]], news: dict[int, list[CellKey]]
) -> list[tuple[int, int]]:
    """Pairs rows that have the same label: first by how many cells they share, then in order."""
    if not 1 < len(these) * len(those) <= _MOST_PAIRS_SCORED:
        return list(zip(these, those, strict=False))
    differing = {
        (a, b): sum(x != y for x, y in zip(olds[a], news[b], strict=True)) for a, b in product(these, those)
    }
    return _each_once(sorted(differing, key=differing.__getitem__))


def _relabelled(
    olds: dict[int, list[CellKey]], news: dict[int, list[CellKey]], width: int
) -> list[tuple[int, int]]:
    """Pairs rows whose labels were edited.

    Either the labels are alike and have the same figures, or the other cells are equal.
    """
    scored = []
    for (a, one), (b, other) in (
        product(olds.items(), news.items()) if len(olds) * len(news) <= _MOST_PAIRS_SCORED else ()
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

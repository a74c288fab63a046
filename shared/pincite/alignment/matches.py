"""The matches found so far between the sentences of the two documents."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple


class SentenceMatch(NamedTuple):
    """Old and new sentences that belong together, by index. One side may have more than the other."""

    old: range
    new: range
    table: int | None = None
    """For two rows of paired tables, the index of that `TablePair`. The order of such rows is ignored."""

    def through(self, later: "SentenceMatch") -> "SentenceMatch":
        return SentenceMatch(range(self.old.start, later.old.stop), range(self.new.start, later.new.stop))


def one_to_one(old: int, new: int, table: int | None = None) -> SentenceMatch:
    return SentenceMatch(range(old, old + 1), range(new, new + 1), table)


@dataclass
class Matching:
    old: list[SentenceMatch | None]
    new: list[SentenceMatch | None]
    """Each sentence's match, or None while it is free."""
    in_order: list[tuple[int, int]] = field(default_factory=list)
    """The indexes of equal sentences that are in the same order on both sides."""

    def add(self, match: SentenceMatch) -> None:
        for matches, indexes in ((self.old, match.old), (self.new, match.new)):
            matches[indexes.start : indexes.stop] = [match] * len(indexes)

    def is_free(self, old: int, new: int) -> bool:
        return self.old[old] is None and self.new[new] is None

    def matches(self) -> list[SentenceMatch]:
        """All matches, in the old document's order."""
        return [match for at, match in enumerate(self.old) if match and match.old.start == at]

    def expected(self, old: int) -> int:
        """Where an old sentence would be in the new document, had nothing near it changed."""
        at = bisect_right(self.in_order, (old, len(self.new)))
        first_old, first_new = self.in_order[at - 1] if at else (-1, -1)
        last_old, last_new = self.in_order[at] if at < len(self.in_order) else (len(self.old), len(self.new))
        return first_new + round((old - first_old) * (last_new - first_new) / (last_old - first_old))

    def nearest(self, old: int, among: Sequence[int], most: int) -> list[int]:
        """The `most` indexes of `among`, which is sorted, that lie closest to the expected place of `old`."""
        place = self.expected(old)
        at = bisect_left(among, place)
        return sorted(among[max(at - most, 0) : at + most], key=lambda each: abs(each - place))[:most]

    def adjoining(self, match: SentenceMatch) -> Iterator[SentenceMatch]:
        """The matches that directly follow or precede this one on both sides."""
        for a, b in ((match.old.stop, match.new.stop), (match.old.start - 1, match.new.start - 1)):
            if (found := _match_at(self.old, a)) and found == _match_at(self.new, b):
                yield found

    def is_enclosed(self, old: range, new: range) -> bool:
        """Whether both ranges lie between the same two matches."""
        sides = ((old.start - 1, new.start - 1), (old.stop, new.stop))
        return all(_match_at(self.old, a) == _match_at(self.new, b) for a, b in sides)

    def gaps(self) -> list[tuple[range, range]]:
        """Runs of free sentences, one from each side, that follow or precede the same match."""
        after, before = {}, {}
        for run in free_runs(self.new):
            after[_match_at(self.new, run.start - 1)] = before[_match_at(self.new, run.stop)] = run
        return [
            (run, other)
            for run in free_runs(self.old)
            for other in dict.fromkeys(
                (after.get(_match_at(self.old, run.start - 1)), before.get(_match_at(self.old, run.stop)))
            )
            if other
        ]


def free_runs(matches: Sequence[SentenceMatch | None]) -> Iterator[range]:
    at = 0
    for is_free, group in groupby(matches, lambda each: each is None):
        run = range(at, at := at + sum(1 for _ in group))
        if is_free:
            yield run


def heaviest_in_order(places: Sequence[int], weights: Sequence[int]) -> list[int]:
    """The indexes of the increasing subsequence of `places` that has the greatest total weight."""
    ends: list[int] = []
    """The last place of each subsequence that is worth extending, in increasing order."""
    best: list[tuple[int, int]] = []
    """The total weight and the last index of each of those subsequences."""
    previous = []
    for index, (place, weight) in enumerate(zip(places, weights, strict=True)):
        at = stop = bisect_left(ends, place)
        total, last = best[at - 1] if at else (0, -1)
        previous.append(last)
        while stop < len(best) and best[stop][0] <= total + weight:
            stop += 1
        ends[at:stop], best[at:stop] = [place], [(total + weight, index)]
    kept, index = [], best[-1][1] if best else -1
    while index >= 0:
        kept.append(index)
        index = previous[index]
    return kept[::-1]


def _match_at(matches: Sequence[SentenceMatch | None], at: int) -> SentenceMatch | None:
    return matches[at] if 0 <= at < len(matches) else None

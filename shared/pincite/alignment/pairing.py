"""The matches found so far between the sentences of the two documents."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple


class Tie(NamedTuple):
    """Old and new sentences that belong together, by index. One side may have more than the other."""

    old: range
    new: range
    table: int | None = None
    """For two rows of paired tables, the index of that `TablePair`. The order of such rows is ignored."""

    def through(self, later: "Tie") -> "Tie":
        return Tie(range(self.old.start, later.old.stop), range(self.new.start, later.new.stop))


def single(old: int, new: int, table: int | None = None) -> Tie:
    return Tie(range(old, old + 1), range(new, new + 1), table)


@dataclass
class Pairing:
    old: list[Tie | None]
    new: list[Tie | None]
    """Each sentence's match, or None while it is free."""
    backbone: list[tuple[int, int]] = field(default_factory=list)
    """The indexes of equal sentences that are in the same order on both sides."""

    def tie(self, tie: Tie) -> None:
        for ties, indexes in ((self.old, tie.old), (self.new, tie.new)):
            ties[indexes.start : indexes.stop] = [tie] * len(indexes)

    def is_free(self, old: int, new: int) -> bool:
        return self.old[old] is None and self.new[new] is None

    def ties(self) -> list[Tie]:
        """All matches, in the old document's order."""
        return [tie for at, tie in enumerate(self.old) if tie and tie.old.start == at]

    def expected(self, old: int) -> int:
        """Where an old fragment would be in the new document, had nothing near it changed."""
        at = bisect_right(self.backbone, (old, len(self.new)))
        first_old, first_new = self.backbone[at - 1] if at else (-1, -1)
        last_old, last_new = self.backbone[at] if at < len(self.backbone) else (len(self.old), len(self.new))
        return first_new + round((old - first_old) * (last_new - first_new) / (last_old - first_old))

    def nearest(self, old: int, among: Sequence[int], most: int) -> list[int]:
        """The `most` indexes of `among`, which is sorted, that lie closest to the expected place of `old`."""
        place = self.expected(old)
        at = bisect_left(among, place)
        return sorted(among[max(at - most, 0) : at + most], key=lambda each: abs(each - place))[:most]

    def adjoining(self, tie: Tie) -> Iterator[Tie]:
        """The matches that directly follow or precede this one on both sides."""
        for a, b in ((tie.old.stop, tie.new.stop), (tie.old.start - 1, tie.new.start - 1)):
            if (found := _tie_at(self.old, a)) and found == _tie_at(self.new, b):
                yield found

    def is_enclosed(self, old: range, new: range) -> bool:
        """Whether both ranges lie between the same two matches."""
        sides = ((old.start - 1, new.start - 1), (old.stop, new.stop))
        return all(_tie_at(self.old, a) == _tie_at(self.new, b) for a, b in sides)

    def gaps(self) -> list[tuple[range, range]]:
        """Runs of free sentences, one from each side, that follow the same match or precede the same
        match.
        """
        after, before = {}, {}
        for run in free_runs(self.new):
            after[_tie_at(self.new, run.start - 1)] = before[_tie_at(self.new, run.stop)] = run
        return [
            (run, other)
            for run in free_runs(self.old)
            for other in dict.fromkeys(
                (after.get(_tie_at(self.old, run.start - 1)), before.get(_tie_at(self.old, run.stop)))
            )
            if other
        ]


def free_runs(ties: Sequence[Tie | None]) -> Iterator[range]:
    at = 0
    for is_free, group in groupby(ties, lambda each: each is None):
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


def _tie_at(ties: Sequence[Tie | None], at: int) -> Tie | None:
    return ties[at] if 0 <= at < len(ties) else None

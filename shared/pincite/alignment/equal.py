"""Matching sentences that have the same words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel

from pincite.alignment.fragments import Fragment
from pincite.alignment.pairing import Pairing, Tie, free_runs, heaviest_in_order, single
from pincite.alignment.tokens import is_figure, words_of
from pincite.text.vocabulary import NEGATIONS

FEWEST_TELLING_WORDS = 4
"""Shorter sentences, such as "None.", may be equal by chance."""
_ANCHOR = 4
"""This many equal sentences in a row, found once in each document, split the work into smaller parts."""
_OPENING, _MOST_TRIED = 16, 8
"""A passage is looked up by this many opening letters, and at most this many candidates are tried."""
_NEAR = 40


def frame_of(fragment: Fragment) -> tuple[str, ...]:
    """The words that stay when a figure or a "not" changes. Empty for a very short sentence."""
    if len(fragment.words) < FEWEST_TELLING_WORDS and not fragment.is_heading:
        return ()
    return tuple(["#" if is_figure(each) else each for each in fragment.words if each not in NEGATIONS])


def pair_in_order(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> None:
    """Matches equal sentences outside tables, in order.

    Two sentences that swapped their figures count as edited in place, and not as moved.
    """
    codes: dict[Hashable, int] = {}
    indexes = [
        [at for at, each in enumerate(side) if not (each.row or each.header_of)] for side in (old, new)
    ]
    exact, frames = (
        [
            [codes.setdefault(key(side[at]), len(codes)) for at in own]
            for side, own in zip((old, new), indexes, strict=True)
        ]
        for key in (lambda each: each.words, lambda each: (frame_of(each),))
    )
    for (old_start, new_start), (old_stop, new_stop) in pairwise(_anchors(*exact)):
        # Each sentence gives two codes, without figures and exact. An equal sentence thus scores 2, and one
        # with another figure scores 1.
        one = [code for at in range(old_start, old_stop) for code in (frames[0][at], exact[0][at])]
        other = [code for at in range(new_start, new_stop) for code in (frames[1][at], exact[1][at])]
        for block in Indel.opcodes(one, other).as_matching_blocks():
            for step in range(1 - block.a % 2, block.size, 2):
                a, b = old_start + (block.a + step) // 2, new_start + (block.b + step) // 2
                pairing.backbone.append((indexes[0][a], indexes[1][b]))
                pairing.tie(single(*pairing.backbone[-1]))


def pair_in_place(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> None:
    """Matches sentences between the same neighbours that differ only in a figure or a "not"."""
    for one, other in pairing.gaps():
        if len(one) != len(other) or not pairing.is_free(one.start, other.start):
            continue
        frames = [frame_of(old[at]) for at in one]
        beside = {frame_of(old[at]) for at in (one.start - 1, one.stop) if 0 <= at < len(old)} - {()}
        # In a list of similar lines, only the figures tell one line from another.
        is_list = len(set(frames)) < len(frames) or not beside.isdisjoint(frames)
        has_rows = any(old[at].row for at in one)
        if not (is_list or has_rows) and frames == [frame_of(new[at]) for at in other]:
            for pair in zip(one, other, strict=True):
                pairing.tie(single(*pair))


def pair_anywhere(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing, *, short: bool) -> None:
    """Matches equal sentences out of order: the long ones, or the `short` ones.

    A short one must be a heading, or near its expected place.
    """
    twins = defaultdict(list)
    for at in (at for run in free_runs(pairing.new) for at in run):
        if new[at].words and (len(new[at].words) < FEWEST_TELLING_WORDS) == short:
            twins[new[at].words].append(at)
    for at in [at for run in free_runs(pairing.old) for at in run]:
        if not (among := twins.get(old[at].words)):
            continue
        above = pairing.old[at - 1] if at else None
        place = bisect_left(among, above.new.stop) if above else len(among)
        follows = above is not None and among[place : place + 1] == [above.new.stop]
        twin = among[place] if follows else pairing.nearest(at, among, 1)[0]
        if not short or follows or old[at].is_heading or abs(twin - pairing.expected(at)) <= _NEAR:
            del among[bisect_left(among, twin)]
            pairing.tie(single(at, twin))


def pair_recut(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> None:
    """Matches the same letters cut at other places, as by a page break, or by a table on only one side."""
    # What looks like a clause's number at the start of a sentence may be in mid-sentence on the other side.
    for with_leads in (False, True):
        sides = [
            {at: _letters(side[at], with_leads) for run in free_runs(ties) for at in run}
            for side, ties in ((old, pairing.old), (new, pairing.new))
        ]
        openings = defaultdict(list)
        for at, opening in _openings(sides[1]):
            openings[opening].append(at)
        for at, opening in list(_openings(sides[0])):
            for twin in pairing.nearest(at, openings.get(opening, ()), _MOST_TRIED):
                if tie := _until_both_end(sides, at, twin):
                    pairing.tie(tie)
                    for side, own in zip(sides, (tie.old, tie.new), strict=True):
                        side.update(dict.fromkeys(own, ""))
                    break


def _anchors(old: Sequence[int], new: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs of indexes that surely match, and both ends. They keep the time from growing quadratically."""
    runs = [[tuple(side[at : at + _ANCHOR]) for at in range(len(side) - _ANCHOR + 1)] for side in (old, new)]
    counts, places = Counter([*runs[0], *runs[1]]), {run: at for at, run in enumerate(runs[1])}
    shared = [(at, places[run]) for at, run in enumerate(runs[0]) if counts[run] == 2 and run in places]
    kept = heaviest_in_order([place for _, place in shared], [1] * len(shared))
    return [(0, 0), *(shared[at] for at in kept), (len(old), len(new))]


def _letters(fragment: Fragment, with_lead: bool) -> str:
    return "".join((*words_of(fragment.lead * with_lead), *fragment.words))


def _openings(free: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """The opening letters of each unmatched sentence. Those of a short one reach into the next."""
    for at in free:
        opening, last = free[at], at
        while opening and len(opening) < _OPENING and free.get(last := last + 1):
            opening += free[last]
        if len(opening) >= _OPENING:
            yield at, opening[:_OPENING]


def _until_both_end(sides: Sequence[Mapping[int, str]], old_start: int, new_start: int) -> Tie | None:
    stops, behind = [old_start, new_start], 0
    ahead = ""
    """The letters by which one side is ahead of the other."""
    while (own := sides[behind].get(stops[behind])) and own[: len(ahead)] == ahead[: len(own)]:
        stops[behind] += 1
        if len(own) == len(ahead):
            return Tie(range(old_start, stops[0]), range(new_start, stops[1]))
        ahead, behind = (
            (own[len(ahead) :], 1 - behind) if len(own) > len(ahead) else (ahead[len(own) :], behind)
        )
    return None

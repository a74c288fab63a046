"""Matching sentences that have the same words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel

from pincite.alignment.matches import Matching, SentenceMatch, free_runs, heaviest_in_order, one_to_one
from pincite.alignment.sentences import ComparedSentence
from pincite.alignment.tokens import is_figure, words_of
from pincite.text.vocabulary import NEGATIONS

FEWEST_DISTINCTIVE_WORDS = 4
"""Shorter sentences, such as "None.", may be equal by chance."""
_ANCHOR = 4
"""This many equal sentences in a row, found once in each document, split the work into smaller parts."""
_OPENING, _MOST_TRIED = 16, 8
"""A passage is looked up by this many opening letters, and at most this many candidates are tried."""
_NEAR = 40


def words_but_figures(sentence: ComparedSentence) -> tuple[str, ...]:
    """The words that stay when a figure or a "not" changes. Empty for a very short sentence."""
    if len(sentence.words) < FEWEST_DISTINCTIVE_WORDS and not sentence.is_heading:
        return ()
    return tuple(["#" if is_figure(each) else each for each in sentence.words if each not in NEGATIONS])


def pair_in_order(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching
) -> None:
    """Matches equal sentences outside tables, in order.

    Two sentences that swapped their figures count as edited in place, and not as moved.
    """
    codes: dict[Hashable, int] = {}
    indexes = [
        [at for at, each in enumerate(side) if not (each.row or each.header_of)] for side in (old, new)
    ]
    exact, wordings = (
        [
            [codes.setdefault(key(side[at]), len(codes)) for at in own]
            for side, own in zip((old, new), indexes, strict=True)
        ]
        for key in (lambda each: each.words, lambda each: (words_but_figures(each),))
    )
    for (old_start, new_start), (old_stop, new_stop) in pairwise(_anchors(*exact)):
        # Each sentence gives two codes, without figures and exact. An equal sentence thus scores 2, and one
        # with another figure scores 1.
        one = [code for at in range(old_start, old_stop) for code in (wordings[0][at], exact[0][at])]
        other = [code for at in range(new_start, new_stop) for code in (wordings[1][at], exact[1][at])]
        for block in Indel.opcodes(one, other).as_matching_blocks():
            for step in range(1 - block.a % 2, block.size, 2):
                a, b = old_start + (block.a + step) // 2, new_start + (block.b + step) // 2
                matching.in_order.append((indexes[0][a], indexes[1][b]))
                matching.add(one_to_one(*matching.in_order[-1]))


def pair_in_place(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching
) -> None:
    """Matches sentences between the same neighbours that differ only in a figure or a "not"."""
    for one, other in matching.gaps():
        if len(one) != len(other) or not matching.is_free(one.start, other.start):
            continue
        wordings = [words_but_figures(old[at]) for at in one]
        beside = {words_but_figures(old[at]) for at in (one.start - 1, one.stop) if 0 <= at < len(old)} - {()}
        # In a list of similar lines, only the figures tell one line from another.
        is_list = len(set(wordings)) < len(wordings) or not beside.isdisjoint(wordings)
        has_rows = any(old[at].row for at in one)
        if not (is_list or has_rows) and wordings == [words_but_figures(new[at]) for at in other]:
            for pair in zip(one, other, strict=True):
                matching.add(one_to_one(*pair))


def pair_anywhere(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching, *, short: bool
) -> None:
    """Matches equal sentences out of order: the long ones, or the `short` ones.

    A short one must be a heading, or near its expected place.
    """
    twins = defaultdict(list)
    for at in (at for run in free_runs(matching.new) for at in run):
        if new[at].words and (len(new[at].words) < FEWEST_DISTINCTIVE_WORDS) == short:
            twins[new[at].words].append(at)
    for at in [at for run in free_runs(matching.old) for at in run]:
        if not (among := twins.get(old[at].words)):
            continue
        above = matching.old[at - 1] if at else None
        place = bisect_left(among, above.new.stop) if above else len(among)
        follows = above is not None and among[place : place + 1] == [above.new.stop]
        twin = among[place] if follows else matching.nearest(at, among, 1)[0]
        if not short or follows or old[at].is_heading or abs(twin - matching.expected(at)) <= _NEAR:
            del among[bisect_left(among, twin)]
            matching.add(one_to_one(at, twin))


def pair_recut(old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching) -> None:
    """Matches the same letters cut at other places, as by a page break, or by a table on only one side."""
    # What looks like a clause's number at the start of a sentence may be in mid-sentence on the other side.
    for with_prefixes in (False, True):
        sides = [
            {at: _letters(side[at], with_prefixes) for run in free_runs(matches) for at in run}
            for side, matches in ((old, matching.old), (new, matching.new))
        ]
        openings = defaultdict(list)
        for at, opening in _openings(sides[1]):
            openings[opening].append(at)
        for at, opening in list(_openings(sides[0])):
            for twin in matching.nearest(at, openings.get(opening, ()), _MOST_TRIED):
                if match := _until_both_end(sides, at, twin):
                    matching.add(match)
                    for side, own in zip(sides, (match.old, match.new), strict=True):
                        side.update(dict.fromkeys(own, ""))
                    break


def _anchors(old: Sequence[int], new: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs of indexes that surely match, and both ends. They keep the time from growing quadratically."""
    runs = [[tuple(side[at : at + _ANCHOR]) for at in range(len(side) - _ANCHOR + 1)] for side in (old, new)]
    counts, places = Counter([*runs[0], *runs[1]]), {run: at for at, run in enumerate(runs[1])}
    shared = [(at, places[run]) for at, run in enumerate(runs[0]) if counts[run] == 2 and run in places]
    kept = heaviest_in_order([place for _, place in shared], [1] * len(shared))
    return [(0, 0), *(shared[at] for at in kept), (len(old), len(new))]


def _letters(sentence: ComparedSentence, with_prefix: bool) -> str:
    return "".join((*words_of(sentence.prefix * with_prefix), *sentence.words))


def _openings(free: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """The opening letters of each unmatched sentence. Those of a short one reach into the next."""
    for at in free:
        opening, last = free[at], at
        while opening and len(opening) < _OPENING and free.get(last := last + 1):
            opening += free[last]
        if len(opening) >= _OPENING:
            yield at, opening[:_OPENING]


def _until_both_end(
    sides: Sequence[Mapping[int, str]], old_start: int, new_start: int
) -> SentenceMatch | None:
    stops, behind = [old_start, new_start], 0
    ahead = ""
    """The letters by which one side is ahead of the other."""
    while (own := sides[behind].get(stops[behind])) and own[: len(ahead)] == ahead[: len(own)]:
        stops[behind] += 1
        if len(own) == len(ahead):
            return SentenceMatch(range(old_start, stops[0]), range(new_start, stops[1]))
        ahead, behind = (
            (own[len(ahead) :], 1 - behind) if len(own) > len(ahead) else (ahead[len(own) :], behind)
        )
    return None

"""Matching sentences that were edited."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product

from rapidfuzz.distance import Indel, LCSseq

from pincite.alignment.equal import FEWEST_TELLING_WORDS, frame_of
from pincite.alignment.fragments import Fragment
from pincite.alignment.pairing import Pairing, Tie, free_runs, single
from pincite.alignment.rows import are_nearly_equal

_LEAST_NEARBY, _LEAST_ELSEWHERE, _LEAST_ALONE = 0.45, 0.6, 0.3
"""The share of words that two sentences must have in common: near each other, anywhere, or alone in a gap."""
_NEARBY_BONUS = 0.15
_ROUNDS = 3
"""Matching is repeated, since each new match tells where to look for its neighbours."""
_WIDEST_GAP = 30
"""In a wider gap, only this many sentences at each end are tried against each other."""
_MOST_HOLDERS, _MOST_TRIED = 12, 4
"""A pair of words found in more sentences than this is ignored; and this many candidates are tried."""
_LEAST_GAIN = 0.6
"""A neighbour joins a match if this share of its tokens is found on the other side."""
_FEWEST_IN_A_PIECE = 3
"""A sentence of this many words that another contains whole may have been cut from that one."""
_MOST_ADDED, _MOST_TOKENS = 3, 1_500


def pair_similar(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> None:
    """Matches the most similar sentences first."""
    candidates = set(_candidates(old, new, pairing))
    tried: set[tuple[int, int]] = set()
    for _ in range(_ROUNDS):
        nearby = {pair for one, other in pairing.gaps() for pair in product(_ends(one), _ends(other))} - tried
        tried |= nearby
        scored = []
        for a, b in nearby | candidates:
            if pairing.is_free(a, b) and _may_pair(old[a], new[b]):
                score = _likeness(old[a], new[b], is_nearby=(a, b) in nearby)
                if score >= (_LEAST_NEARBY if (a, b) in nearby else _LEAST_ELSEWHERE):
                    scored.append(
                        (-score - _NEARBY_BONUS * ((a, b) in nearby), abs(b - pairing.expected(a)), a, b)
                    )
        for _, _, a, b in sorted(scored):
            if pairing.is_free(a, b):
                pairing.tie(single(a, b))
        candidates = set()
        if not scored:
            break


def pair_alone(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> None:
    """Matches one sentence that stands exactly where one other stood, even if they have little in common."""
    for one, other in pairing.gaps():
        a, b = old[one.start], new[other.start]
        if len(one) == len(other) == 1 and pairing.is_free(one.start, other.start) and _may_pair(a, b):
            are_labels = (a.is_heading and b.is_heading) or frame_of(a) == frame_of(b)
            if pairing.is_enclosed(one, other) and (
                are_labels or Indel.normalized_similarity(a.words, b.words) >= _LEAST_ALONE
            ):
                pairing.tie(single(one.start, other.start))


def widen(old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing) -> None:
    """Extends matches over neighbouring sentences, since an edit may also split or join sentences."""

    def keys(tie: Tie) -> tuple[list[str], list[str]]:
        one, other = (
            [token.key for at in own for token in (side[at].body if at == own.start else side[at].tokens)]
            for side, own in ((old, tie.old), (new, tie.new))
        )
        return one, other

    def is_settled(tie: Tie) -> bool:
        if tie.table is not None or [old[at].text for at in tie.old] == [new[at].text for at in tie.new]:
            return True
        one, other = keys(tie)
        return one == other or len(one) + len(other) > _MOST_TOKENS

    def widened(tie: Tie) -> Tie | None:
        one, other = keys(tie)
        shared = LCSseq.similarity(one, other)
        for wider in _with_free_neighbours(tie, pairing):
            more = keys(wider)
            added = sum(map(len, more)) - len(one) - len(other)
            if added and LCSseq.similarity(*more) - shared >= _LEAST_GAIN * added:
                return wider
        for neighbour in (each for each in pairing.adjoining(tie) if not is_settled(each)):
            both = tie.through(neighbour) if neighbour.old.start > tie.old.start else neighbour.through(tie)
            whole = keys(both)
            gain = LCSseq.similarity(*whole) - shared - LCSseq.similarity(*keys(neighbour))
            if gain >= FEWEST_TELLING_WORDS or whole[0] == whole[1]:
                return both
        return None

    for tie in pairing.ties():
        while pairing.old[tie.old.start] == tie and not is_settled(tie) and (wider := widened(tie)):
            pairing.tie(tie := wider)


def _may_pair(one: Fragment, other: Fragment) -> bool:
    """Two rows must be nearly equal, since rows are paired by label. A repeated header must be equal."""
    if (one.is_running or other.is_running) and any(each.row or each.header_of for each in (one, other)):
        return one.words == other.words
    if one.row and other.row:
        return are_nearly_equal(one.words, other.words)
    return bool(one.words and other.words)


def _likeness(one: Fragment, other: Fragment, *, is_nearby: bool) -> float:
    score = Indel.normalized_similarity(one.code, other.code)
    if not is_nearby:
        return score * (min(len(one.words), len(other.words)) >= FEWEST_TELLING_WORDS)
    if score < _LEAST_NEARBY:
        shorter, longer = (
            (one.code, other.code) if len(one.code) < len(other.code) else (other.code, one.code)
        )
        is_piece = len(shorter) >= _FEWEST_IN_A_PIECE and shorter in longer
        if is_piece or (len(shorter) == len(longer) and () != frame_of(one) == frame_of(other)):
            return _LEAST_NEARBY
    return score


def _ends(run: range) -> Sequence[int]:
    return run if len(run) <= 2 * _WIDEST_GAP else [*run[:_WIDEST_GAP], *run[-_WIDEST_GAP:]]


def _candidates(
    old: Sequence[Fragment], new: Sequence[Fragment], pairing: Pairing
) -> Iterator[tuple[int, int]]:
    """For each free old sentence, the new ones that share the most rare word pairs with it."""
    holders = defaultdict(list)
    for at in chain.from_iterable(free_runs(pairing.new)):
        for pair in _word_pairs(new[at]):
            holders[pair].append(at)
    for at in chain.from_iterable(free_runs(pairing.old)):
        lists = (holders.get(pair, ()) for pair in _word_pairs(old[at]))
        votes = Counter(chain.from_iterable(each for each in lists if len(each) <= _MOST_HOLDERS))
        yield from ((at, other) for other, _ in votes.most_common(_MOST_TRIED))


def _word_pairs(fragment: Fragment) -> dict[tuple[str, str], None]:
    """A dict and not a set, so that the order is the same in every process."""
    return dict.fromkeys(zip(fragment.words, fragment.words[1:], strict=False))


def _with_free_neighbours(tie: Tie, pairing: Pairing) -> Iterator[Tie]:
    for name, own, ties in (("old", tie.old, pairing.old), ("new", tie.new, pairing.new)):
        for step in (1, -1):
            for count in range(1, _MOST_ADDED + 1):
                at = own[-1] + count if step > 0 else own[0] - count
                if not 0 <= at < len(ties) or ties[at]:
                    break
                wider = range(min(own.start, at), max(own.stop, at + 1))
                yield Tie(wider, tie.new) if name == "old" else Tie(tie.old, wider)

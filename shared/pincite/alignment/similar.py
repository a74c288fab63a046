"""Matching sentences that were edited."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product

from rapidfuzz.distance import Indel, LCSseq

from pincite.alignment.equal import FEWEST_DISTINCTIVE_WORDS, words_but_figures
from pincite.alignment.matches import Matching, SentenceMatch, free_runs, one_to_one
from pincite.alignment.rows import are_nearly_equal
from pincite.alignment.sentences import ComparedSentence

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


def pair_similar(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching
) -> None:
    """Matches the most similar sentences first."""
    candidates = set(_candidates(old, new, matching))
    tried: set[tuple[int, int]] = set()
    for _ in range(_ROUNDS):
        nearby = {
            pair for one, other in matching.gaps() for pair in product(_ends(one), _ends(other))
        } - tried
        tried |= nearby
        scored = []
        for a, b in nearby | candidates:
            if matching.is_free(a, b) and _may_pair(old[a], new[b]):
                score = _similarity(old[a], new[b], is_nearby=(a, b) in nearby)
                if score >= (_LEAST_NEARBY if (a, b) in nearby else _LEAST_ELSEWHERE):
                    scored.append(
                        (-score - _NEARBY_BONUS * ((a, b) in nearby), abs(b - matching.expected(a)), a, b)
                    )
        for _, _, a, b in sorted(scored):
            if matching.is_free(a, b):
                matching.add(one_to_one(a, b))
        candidates = set()
        if not scored:
            break


def pair_alone(old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching) -> None:
    """Matches one sentence that stands exactly where one other stood, even if they have little in common."""
    for one, other in matching.gaps():
        a, b = old[one.start], new[other.start]
        if len(one) == len(other) == 1 and matching.is_free(one.start, other.start) and _may_pair(a, b):
            are_labels = (a.is_heading and b.is_heading) or words_but_figures(a) == words_but_figures(b)
            if matching.is_enclosed(one, other) and (
                are_labels or Indel.normalized_similarity(a.words, b.words) >= _LEAST_ALONE
            ):
                matching.add(one_to_one(one.start, other.start))


def widen(old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching) -> None:
    """Extends matches over neighbouring sentences, since an edit may also split or join sentences."""

    def keys(match: SentenceMatch) -> tuple[list[str], list[str]]:
        one, other = (
            [token.key for at in own for token in (side[at].body if at == own.start else side[at].tokens)]
            for side, own in ((old, match.old), (new, match.new))
        )
        return one, other

    def is_settled(match: SentenceMatch) -> bool:
        if match.table is not None or [old[at].text for at in match.old] == [
            new[at].text for at in match.new
        ]:
            return True
        one, other = keys(match)
        return one == other or len(one) + len(other) > _MOST_TOKENS

    def widened(match: SentenceMatch) -> SentenceMatch | None:
        one, other = keys(match)
        shared = LCSseq.similarity(one, other)
        for wider in _with_free_neighbours(match, matching):
            more = keys(wider)
            added = sum(map(len, more)) - len(one) - len(other)
            if added and LCSseq.similarity(*more) - shared >= _LEAST_GAIN * added:
                return wider
        for neighbour in (each for each in matching.adjoining(match) if not is_settled(each)):
            both = (
                match.through(neighbour)
                if neighbour.old.start > match.old.start
                else neighbour.through(match)
            )
            whole = keys(both)
            gain = LCSseq.similarity(*whole) - shared - LCSseq.similarity(*keys(neighbour))
            if gain >= FEWEST_DISTINCTIVE_WORDS or whole[0] == whole[1]:
                return both
        return None

    for match in matching.matches():
        while matching.old[match.old.start] == match and not is_settled(match) and (wider := widened(match)):
            matching.add(match := wider)


def _may_pair(one: ComparedSentence, other: ComparedSentence) -> bool:
    """Two rows must be nearly equal, since rows are paired by label. A repeated header must be equal."""
    if (one.is_running or other.is_running) and any(each.row or each.header_of for each in (one, other)):
        return one.words == other.words
    if one.row and other.row:
        return are_nearly_equal(one.words, other.words)
    return bool(one.words and other.words)


def _similarity(one: ComparedSentence, other: ComparedSentence, *, is_nearby: bool) -> float:
    score = Indel.normalized_similarity(one.code, other.code)
    if not is_nearby:
        return score * (min(len(one.words), len(other.words)) >= FEWEST_DISTINCTIVE_WORDS)
    if score < _LEAST_NEARBY:
        shorter, longer = (
            (one.code, other.code) if len(one.code) < len(other.code) else (other.code, one.code)
        )
        is_piece = len(shorter) >= _FEWEST_IN_A_PIECE and shorter in longer
        if is_piece or (
            len(shorter) == len(longer) and () != words_but_figures(one) == words_but_figures(other)
        ):
            return _LEAST_NEARBY
    return score


def _ends(run: range) -> Sequence[int]:
    return run if len(run) <= 2 * _WIDEST_GAP else [*run[:_WIDEST_GAP], *run[-_WIDEST_GAP:]]


def _candidates(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching
) -> Iterator[tuple[int, int]]:
    """For each free old sentence, the new ones that share the most rare word pairs with it."""
    holders = defaultdict(list)
    for at in chain.from_iterable(free_runs(matching.new)):
        for pair in _word_pairs(new[at]):
            holders[pair].append(at)
    for at in chain.from_iterable(free_runs(matching.old)):
        lists = (holders.get(pair, ()) for pair in _word_pairs(old[at]))
        votes = Counter(chain.from_iterable(each for each in lists if len(each) <= _MOST_HOLDERS))
        yield from ((at, other) for other, _ in votes.most_common(_MOST_TRIED))


def _word_pairs(sentence: ComparedSentence) -> dict[tuple[str, str], None]:
    """A dict and not a set, so that the order is the same in every process."""
    return dict.fromkeys(zip(sentence.words, sentence.words[1:], strict=False))


def _with_free_neighbours(match: SentenceMatch, matching: Matching) -> Iterator[SentenceMatch]:
    for name, own, matches in (("old", match.old, matching.old), ("new", match.new, matching.new)):
        for step in (1, -1):
            for count in range(1, _MOST_ADDED + 1):
                at = own[-1] + count if step > 0 else own[0] - count
                if not 0 <= at < len(matches) or matches[at]:
                    break
                wider = range(min(own.start, at), max(own.stop, at + 1))
                yield SentenceMatch(wider, match.new) if name == "old" else SentenceMatch(match.old, wider)

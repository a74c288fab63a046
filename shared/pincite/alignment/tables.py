"""Matching the tables of two documents."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from rapidfuzz.distance import Indel

from pincite.alignment.equal import words_but_figures
from pincite.alignment.matches import Matching, one_to_one
from pincite.alignment.row_runs import CellKey, RowRun, TablePair, pair_columns, runs_of
from pincite.alignment.rows import row_pairs, unchanged_rows
from pincite.alignment.sentences import ComparedSentence

_LEAST_SHARED = 0.3
"""The share of the smaller table's labels and headers that the other table must have."""
_CELLS_WEIGHT, _CAPTION_WEIGHT, _NEARNESS_WEIGHT = 0.5, 0.25, 0.6
_NEAR = 15
"""At this many sentences from its expected place, a table gets half of `_NEARNESS_WEIGHT`."""
_MOST_TRIED = 12
_MOST_BETWEEN = 2
"""The sentences that may stand between two parts of one table: a caption and a header."""
_LEAST_HEADER_LIKENESS = 0.5


def pair_tables(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], matching: Matching
) -> list[TablePair]:
    """Matches the rows too. Each such match records the index of its tables in the result."""
    pairs: list[TablePair] = []
    partners: dict[RowRun, RowRun] = {}
    unchanged = unchanged_rows(old, new)
    for one, other in _likeliest(runs_of(old), runs_of(new), matching):
        # One side may have as two tables what the other has as one.
        if (one in partners and not _adjoin(partners[one], other)) or (
            other in partners and not _adjoin(partners[other], one)
        ):
            continue
        pair = TablePair(one, other, pair_columns(one, other))
        if found := list(row_pairs(pair, matching, unchanged)):
            for a, b in found:
                matching.add(one_to_one(a, b, len(pairs)))
            _pair_headers(old, new, pair, matching)
            pairs.append(pair)
            partners[one], partners[other] = other, one
    return pairs


def _likeliest(
    old: Sequence[RowRun], new: Sequence[RowRun], matching: Matching
) -> list[tuple[RowRun, RowRun]]:
    """Candidate pairs, best first. Reports reuse labels in many tables, so figures and places count too."""
    holders, by_first = defaultdict(list), {each.first: each for each in new}
    for each in new:
        for name in each.names:
            holders[name].append(each.first)
    scored = []
    for one in old:
        near = (
            matching.nearest(one.first, own, _MOST_TRIED)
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
                    + _NEARNESS_WEIGHT / (1 + abs(other.first - matching.expected(one.first)) / _NEAR)
                )
                scored.append((-score, one.first, other.first, one, other))
    return [(one, other) for *_, one, other in sorted(scored)]


def _overlap(one: set[CellKey], other: set[CellKey]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _adjoin(one: RowRun, other: RowRun) -> bool:
    first, second = sorted((one, other), key=lambda each: each.first)
    return second.first - next(reversed(first.cells)) <= _MOST_BETWEEN + 1


def _pair_headers(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], pair: TablePair, matching: Matching
) -> None:
    a, b = pair.old.first - 1, pair.new.first - 1
    are_headers = min(a, b) >= 0 and old[a].header_of and new[b].header_of
    if not (are_headers and len(pair.old.titles) == len(pair.new.titles) and matching.is_free(a, b)):
        return
    # In a list without a header, the first row is taken for one. After sorting that is another row.
    if pair.old.titles[0] in pair.new.values - {()} or pair.new.titles[0] in pair.old.values - {()}:
        return
    # A header of several lines may be cut at another line in each file.
    least = 1 if old[a].is_running or new[b].is_running else _LEAST_HEADER_LIKENESS
    if Indel.normalized_similarity(words_but_figures(old[a]), words_but_figures(new[b])) >= least:
        matching.add(one_to_one(a, b))

"""From matched sentences to changes: the matches that differ or moved, and the sentences with no match."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import attrgetter
from typing import NamedTuple

from pincite.alignment.cells import cell_edits
from pincite.alignment.edits import Edit, word_edits
from pincite.alignment.matches import Matching, SentenceMatch, free_runs, heaviest_in_order
from pincite.alignment.numbering import Renumbering
from pincite.alignment.row_runs import TablePair
from pincite.alignment.sections import SectionIndex
from pincite.alignment.sentences import ComparedSentence
from pincite.models.comparisons import ChangeKind
from pincite.text.sentences import Span

_LONGEST_CHANGE = 4_000
"""In characters. A longer paragraph or moved passage is reported as several changes."""
_PHRASE, _LEAST_REPEATED = 5, 0.8
"""A passage repeats other text if this share of its five-word phrases is found there."""
_NONE = range(0)


class Difference(NamedTuple):
    """A change, given as spans of the two texts."""

    kind: ChangeKind
    section: str
    old: Span | None
    new: Span | None
    edits: Sequence[Edit]
    is_of_figure: bool
    contexts: tuple[str, str]
    """For a table row, on each side: the table's title, the row's headings and the column headers."""
    opposite: Span | None
    """For an addition or a removal: the place on the other side beside which it would stand."""
    is_elsewhere: bool
    """It was added or removed, but the other side has nearly the same words in another place."""


@dataclass
class DifferenceLister:
    old: Sequence[ComparedSentence]
    new: Sequence[ComparedSentence]
    matching: Matching
    tables: Sequence[TablePair]
    headings: tuple[SectionIndex, SectionIndex]

    def differences(self) -> list[Difference]:
        matches = self.matching.matches()
        moved = self._moved(matches)
        renumbering = Renumbering((self.old[match.old.start], self.new[match.new.start]) for match in matches)
        found: list[tuple[ChangeKind, SentenceMatch, Sequence[Edit]]] = []
        for match in matches:
            one, other = self._sentences(match)
            if match.table is None:
                edits = word_edits(one, other, renumbering)
            else:
                edits = cell_edits(one[0], other[0], self.tables[match.table], renumbering)
            if edits:
                found.append(("changed", match, edits))
            elif match in moved:
                goes_on = found and found[-1][0] == "moved" and self._continues(found[-1][1], match)
                found.append(("moved", found.pop()[1].through(match) if goes_on else match, ()))
        found += (
            ("added", SentenceMatch(_NONE, r), ()) for r in _paragraphs(self.new, self.matching.new, self.old)
        )
        found += (
            ("removed", SentenceMatch(r, _NONE), ())
            for r in _paragraphs(self.old, self.matching.old, self.new)
        )
        places = (
            _places(self.matching.old, moved, attrgetter("new")),
            _places(self.matching.new, moved, attrgetter("old")),
        )
        found.sort(
            key=lambda each: (each[1].new.start, 1) if each[1].new else (places[0][each[1].old.start], 0)
        )
        return [self._difference(*each, places) for each in found]

    def _difference(
        self,
        kind: ChangeKind,
        match: SentenceMatch,
        edits: Sequence[Edit],
        places: tuple[list[int], list[int]],
    ) -> Difference:
        old, new = self._sentences(match)
        if old and new:
            is_of_figure, beside = any(each.is_of_figure for each in edits), old[:0]
        else:
            side, at = (
                (self.new, places[0][match.old.start]) if old else (self.old, places[1][match.new.start])
            )
            is_of_figure, beside = (
                any(each.has_figure for each in (*old, *new)),
                side[max(at - 1, 0) : max(at, 1)],
            )
        section = self.headings[1].at(new[0].start).name if new else self._section_now(old[0].start)
        contexts = _context(old), _context(new)
        spans, is_elsewhere = (_span(old), _span(new)), bool(beside) and self._is_elsewhere(old, new)
        return Difference(kind, section, *spans, edits, is_of_figure, contexts, _span(beside), is_elsewhere)

    def _is_elsewhere(self, old: Sequence[ComparedSentence], new: Sequence[ComparedSentence]) -> bool:
        """Whether the other document has nearly these words anyway, as when a new summary repeats them."""
        own, known = _phrases([*old, *new]), self._all_phrases[bool(old)]
        return bool(own) and len(own & known) >= _LEAST_REPEATED * len(own)

    @cached_property
    def _all_phrases(self) -> tuple[set[int], set[int]]:
        return _phrases(self.old), _phrases(self.new)

    def _sentences(
        self, match: SentenceMatch
    ) -> tuple[Sequence[ComparedSentence], Sequence[ComparedSentence]]:
        return self.old[match.old.start : match.old.stop], self.new[match.new.start : match.new.stop]

    def _section_now(self, old_position: int) -> str:
        """The section of an old position, under its new name, so that a section's changes stay together."""
        heading = self.headings[0].at(old_position)
        twin = self._new_headings.get(heading.start)
        return self.headings[1].at(twin.start).name if twin else heading.name

    @cached_property
    def _new_headings(self) -> dict[int, ComparedSentence]:
        pairs = ((self.old[match.old.start], self.new[match.new.start]) for match in self.matching.matches())
        return {one.paragraph: other for one, other in pairs if one.is_heading and other.is_heading}

    def _continues(self, passage: SentenceMatch, match: SentenceMatch) -> bool:
        follows = passage.old.stop == match.old.start and passage.new.stop == match.new.start
        is_short = self.new[match.new[-1]].end - self.new[passage.new.start].start <= _LONGEST_CHANGE
        return follows and is_short and not self.new[match.new.start].is_heading

    def _moved(self, matches: Sequence[SentenceMatch]) -> set[SentenceMatch]:
        """The matches that moved: the least text that must move for all the rest to be in order.

        The rows of a table that was sorted anew count as one item, so sorting moves nothing.
        """
        rows: dict[int, list[SentenceMatch]] = defaultdict(list)
        ordered: list[list[SentenceMatch]] = []
        for match in matches:
            if match.table is not None:
                rows[match.table].append(match)
        resorted = {n for n, own in rows.items() if any(a.new.start > b.new.start for a, b in pairwise(own))}
        for match in matches:
            if match.table is not None and match.table in resorted:
                ordered += [rows[match.table]] * (match is rows[match.table][0])
            elif not any(
                e.is_note or e.is_running for e in (self.old[match.old.start], self.new[match.new.start])
            ):
                ordered.append([match])
        weights = [sum(len(self.old[at].text) for match in own for at in match.old) for own in ordered]
        stayed = set(heaviest_in_order([own[0].new.start for own in ordered], weights))
        moved = {match for at, own in enumerate(ordered) if at not in stayed for match in own}
        return moved | {
            match for number, own in rows.items() for match in own if self._is_regrouped(number, match)
        }

    def _is_regrouped(self, number: int, match: SentenceMatch) -> bool:
        """Whether a row now stands under another heading, and both headings are in both tables."""
        pair = self.tables[number]
        was, now = pair.old.under[match.old.start], pair.new.under[match.new.start]
        return bool(was and now) and was != now and was in pair.new.values and now in pair.old.values


def _places(
    matches: Sequence[SentenceMatch | None],
    moved: set[SentenceMatch],
    opposite: Callable[[SentenceMatch], range],
) -> list[int]:
    """For each sentence, the index on the other side that follows the last unmoved match before it."""
    places = [0]
    for match in matches:
        places.append(opposite(match).stop if match and match not in moved else places[-1])
    return places


def _phrases(sentences: Sequence[ComparedSentence]) -> set[int]:
    """The hash of every phrase of `_PHRASE` words, outside table rows."""
    runs = (
        zip(*(each.words[at:] for at in range(_PHRASE)), strict=False) for each in sentences if not each.row
    )
    return set(map(hash, chain.from_iterable(runs)))


def _span(sentences: Sequence[ComparedSentence]) -> Span | None:
    return (sentences[0].start, sentences[-1].end) if sentences else None


def _paragraphs(
    side: Sequence[ComparedSentence],
    matches: Sequence[SentenceMatch | None],
    other: Sequence[ComparedSentence],
) -> Iterator[range]:
    """The unmatched sentences, grouped so that each group is one row or part of one paragraph."""
    # A Word file's table of contents is not read, while that of its PDF is.
    has_contents = any(each.is_contents for each in other)
    for run in free_runs(matches):
        starts = [run.start]
        for at in run[1:]:
            first = side[starts[-1]]
            if side[at].paragraph != first.paragraph or side[at].end - first.start > _LONGEST_CHANGE:
                starts.append(at)
        for start, stop in pairwise([*starts, run.stop]):
            if not (
                all(each.is_running for each in side[start:stop])
                or (side[start].is_contents and not has_contents)
            ):
                yield range(start, stop)


def _context(sentences: Sequence[ComparedSentence]) -> str:
    """The title, headings and header that a citation of a table row carries. Empty for prose."""
    if not sentences or not all(each.row for each in sentences) or not (row := sentences[0].row):
        return ""
    return "\n".join(filter(None, (row.table.title, *row.part.headings.get(row.at, ()), row.table.header)))

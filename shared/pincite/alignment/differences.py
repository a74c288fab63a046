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
from pincite.alignment.fragments import Fragment
from pincite.alignment.numbering import Renumbering
from pincite.alignment.pairing import Pairing, Tie, free_runs, heaviest_in_order
from pincite.alignment.row_runs import TablePair
from pincite.alignment.sections import SectionIndex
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
class Lister:
    old: Sequence[Fragment]
    new: Sequence[Fragment]
    pairing: Pairing
    tables: Sequence[TablePair]
    headings: tuple[SectionIndex, SectionIndex]

    def differences(self) -> list[Difference]:
        ties = self.pairing.ties()
        moved = self._moved(ties)
        renumbering = Renumbering((self.old[tie.old.start], self.new[tie.new.start]) for tie in ties)
        found: list[tuple[ChangeKind, Tie, Sequence[Edit]]] = []
        for tie in ties:
            one, other = self._fragments(tie)
            if tie.table is None:
                edits = word_edits(one, other, renumbering)
            else:
                edits = cell_edits(one[0], other[0], self.tables[tie.table], renumbering)
            if edits:
                found.append(("changed", tie, edits))
            elif tie in moved:
                goes_on = found and found[-1][0] == "moved" and self._continues(found[-1][1], tie)
                found.append(("moved", found.pop()[1].through(tie) if goes_on else tie, ()))
        found += (("added", Tie(_NONE, r), ()) for r in _paragraphs(self.new, self.pairing.new, self.old))
        found += (("removed", Tie(r, _NONE), ()) for r in _paragraphs(self.old, self.pairing.old, self.new))
        places = (
            _places(self.pairing.old, moved, attrgetter("new")),
            _places(self.pairing.new, moved, attrgetter("old")),
        )
        found.sort(
            key=lambda each: (each[1].new.start, 1) if each[1].new else (places[0][each[1].old.start], 0)
        )
        return [self._difference(*each, places) for each in found]

    def _difference(
        self, kind: ChangeKind, tie: Tie, edits: Sequence[Edit], places: tuple[list[int], list[int]]
    ) -> Difference:
        old, new = self._fragments(tie)
        if old and new:
            is_of_figure, beside = any(each.is_of_figure for each in edits), old[:0]
        else:
            side, at = (self.new, places[0][tie.old.start]) if old else (self.old, places[1][tie.new.start])
            is_of_figure, beside = (
                any(each.has_figure for each in (*old, *new)),
                side[max(at - 1, 0) : max(at, 1)],
            )
        section = self.headings[1].at(new[0].start).name if new else self._section_now(old[0].start)
        contexts = _context(old), _context(new)
        spans, is_elsewhere = (_span(old), _span(new)), bool(beside) and self._is_elsewhere(old, new)
        return Difference(kind, section, *spans, edits, is_of_figure, contexts, _span(beside), is_elsewhere)

    def _is_elsewhere(self, old: Sequence[Fragment], new: Sequence[Fragment]) -> bool:
        """Whether the other document has nearly these words anyway, as when a new summary repeats them."""
        own, known = _phrases([*old, *new]), self._all_phrases[bool(old)]
        return bool(own) and len(own & known) >= _LEAST_REPEATED * len(own)

    @cached_property
    def _all_phrases(self) -> tuple[set[int], set[int]]:
        return _phrases(self.old), _phrases(self.new)

    def _fragments(self, tie: Tie) -> tuple[Sequence[Fragment], Sequence[Fragment]]:
        return self.old[tie.old.start : tie.old.stop], self.new[tie.new.start : tie.new.stop]

    def _section_now(self, old_position: int) -> str:
        """The section of an old position, under its new name, so that a section's changes stay together."""
        heading = self.headings[0].at(old_position)
        twin = self._new_headings.get(heading.start)
        return self.headings[1].at(twin.start).name if twin else heading.name

    @cached_property
    def _new_headings(self) -> dict[int, Fragment]:
        pairs = ((self.old[tie.old.start], self.new[tie.new.start]) for tie in self.pairing.ties())
        return {one.paragraph: other for one, other in pairs if one.is_heading and other.is_heading}

    def _continues(self, passage: Tie, tie: Tie) -> bool:
        follows = passage.old.stop == tie.old.start and passage.new.stop == tie.new.start
        is_short = self.new[tie.new[-1]].end - self.new[passage.new.start].start <= _LONGEST_CHANGE
        return follows and is_short and not self.new[tie.new.start].is_heading

    def _moved(self, ties: Sequence[Tie]) -> set[Tie]:
        """The matches that moved: the least text that must move for all the rest to be in order.

        The rows of a table that was sorted anew count as one item, so sorting moves nothing.
        """
        rows: dict[int, list[Tie]] = defaultdict(list)
        ordered: list[list[Tie]] = []
        for tie in ties:
            if tie.table is not None:
                rows[tie.table].append(tie)
        resorted = {n for n, own in rows.items() if any(a.new.start > b.new.start for a, b in pairwise(own))}
        for tie in ties:
            if tie.table is not None and tie.table in resorted:
                ordered += [rows[tie.table]] * (tie is rows[tie.table][0])
            elif not any(
                e.is_note or e.is_running for e in (self.old[tie.old.start], self.new[tie.new.start])
            ):
                ordered.append([tie])
        weights = [sum(len(self.old[at].text) for tie in own for at in tie.old) for own in ordered]
        stayed = set(heaviest_in_order([own[0].new.start for own in ordered], weights))
        moved = {tie for at, own in enumerate(ordered) if at not in stayed for tie in own}
        return moved | {tie for number, own in rows.items() for tie in own if self._is_regrouped(number, tie)}

    def _is_regrouped(self, number: int, tie: Tie) -> bool:
        """Whether a row now stands under another heading, and both headings are in both tables."""
        pair = self.tables[number]
        was, now = pair.old.under[tie.old.start], pair.new.under[tie.new.start]
        return bool(was and now) and was != now and was in pair.new.values and now in pair.old.values


def _places(ties: Sequence[Tie | None], moved: set[Tie], opposite: Callable[[Tie], range]) -> list[int]:
    """For each sentence, the index on the other side that follows the last unmoved match before it."""
    places = [0]
    for tie in ties:
        places.append(opposite(tie).stop if tie and tie not in moved else places[-1])
    return places


def _phrases(fragments: Sequence[Fragment]) -> set[int]:
    """The hash of every phrase of `_PHRASE` words, outside table rows."""
    runs = (
        zip(*(each.words[at:] for at in range(_PHRASE)), strict=False) for each in fragments if not each.row
    )
    return set(map(hash, chain.from_iterable(runs)))


def _span(fragments: Sequence[Fragment]) -> Span | None:
    return (fragments[0].start, fragments[-1].end) if fragments else None


def _paragraphs(
    side: Sequence[Fragment], ties: Sequence[Tie | None], other: Sequence[Fragment]
) -> Iterator[range]:
    """The unmatched sentences, grouped so that each group is one row or part of one paragraph."""
    # A Word file's table of contents is not read, while that of its PDF is.
    has_contents = any(each.is_contents for each in other)
    for run in free_runs(ties):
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


def _context(fragments: Sequence[Fragment]) -> str:
    """The title, headings and header that a citation of a table row carries. Empty for prose."""
    if not fragments or not all(each.row for each in fragments) or not (row := fragments[0].row):
        return ""
    return "\n".join(filter(None, (row.table.title, *row.part.headings.get(row.at, ()), row.table.header)))

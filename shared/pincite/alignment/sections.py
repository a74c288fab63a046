"""Which section a position is in, and how far a named section reaches."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from pincite.alignment.numbering import prefix_of, rank_of
from pincite.alignment.sentences import ComparedSentence, Side
from pincite.alignment.tokens import words_of
from pincite.text.sentences import Span

_LONGEST_NAME = 200
_UNRANKED = 99


class SectionHeading(NamedTuple):
    start: int
    name: str
    level: int
    is_guessed: bool
    """The level was guessed from type on a printed page, which says little about how headings nest."""


class SectionIndex:
    def __init__(self, side: Side, sentences: Sequence[ComparedSentence]) -> None:
        ends = side.map.page_ends

        def is_printed(position: int) -> bool:
            page = side.pages[min(bisect_right(ends, position), len(ends) - 1)]
            return bool(page.page_number) and not page.is_slide

        found = {
            each.paragraph: SectionHeading(
                each.paragraph, " ".join(each.text.split())[:_LONGEST_NAME], _UNRANKED, True
            )
            for each in sentences
            if each.is_heading
        }
        found |= {
            each.start_position: SectionHeading(
                each.start_position, each.name, each.level, is_printed(each.start_position)
            )
            for each in side.map.sections
        }
        self._all, self._end = sorted(found.values()), ends[-1]

    @property
    def names(self) -> list[str]:
        return [each.name for each in self._all if each.name]

    def at(self, position: int) -> SectionHeading:
        """The nearest heading above the position. Its name is empty if there is none."""
        after = bisect_right(self._all, position, key=attrgetter("start"))
        return self._all[after - 1] if after else SectionHeading(-1, "", _UNRANKED, False)

    def named(self, name: str, *, exactly: bool) -> list[Span]:
        """The span of each section whose heading is `name` (or contains it), with its subsections."""
        wanted = f" {' '.join(words_of(name))} "
        spans = []
        for at, each in enumerate(self._all):
            whole, bare = (
                f" {' '.join(words_of(n))} " for n in (each.name, each.name[len(prefix_of(each.name)) :])
            )
            if each.name and (wanted in (whole, bare) if exactly else wanted in whole):
                spans.append((each.start, self._end_of(at)))
        return spans

    def _end_of(self, at: int) -> int:
        """A section ends at the next heading of its level. In a PDF, "Item 1A" runs on to "Item 1B"."""
        own, later = self._all[at], range(at + 1, len(self._all))
        if own.is_guessed and (prefix := prefix_of(own.name)):
            name, depth = rank_of(prefix)
            for each in map(self._all.__getitem__, later):
                other = rank_of(its_prefix) if (its_prefix := prefix_of(each.name)) else None
                if other and other[0] == name and other[1] <= depth:
                    return each.start
        return next((self._all[n].start for n in later if self._all[n].level <= own.level), self._end)

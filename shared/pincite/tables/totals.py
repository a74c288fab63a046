"""Which rows add up others, so that a sum over the table would count those twice."""

import re
from collections.abc import Sequence
from operator import add

from pincite.tables.found import FoundRow

_WORD = (
    r"(?:grand |sub[- ]?)?totals?|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|sous-total|totale|totaal"
    r"|[合小总總]計|[合小总]计"
)
_IS_TOTAL = re.compile(rf"(?:{_WORD}|consolidated)\W*", re.IGNORECASE)
SAYS_TOTAL = re.compile(rf"(?:{_WORD}|net cash)\b|consolidated$", re.IGNORECASE)
_ENDS_IN_TOTAL = re.compile(rf"\b(?:{_WORD})\W*$", re.IGNORECASE)
_ROUNDING = 0.001
"""How far a printed total may be from the sum of its printed parts, as a share of it."""
_MOST_SUMMED = 60
_LEAST_TELLING = 100
"""Smaller figures add up by chance."""
Figures = Sequence[float]
"""A row's, in its table's columns of figures. 0 for none."""


class Sums:
    """Running sums of the rows so far: of them all, and of those that are no totals."""

    def __init__(self, width: int) -> None:
        self._running: tuple[list[Figures], list[Figures]] = ([[0] * width], [[0] * width])
        self._counts: tuple[list[int], list[int]] = ([0], [0])

    def add(self, figures: Figures, *, is_total: bool) -> None:
        for running, counts, is_left_out in zip(self._running, self._counts, (False, is_total), strict=True):
            running.append(running[-1] if is_left_out else list(map(add, running[-1], figures)))
            counts.append(counts[-1] + (not is_left_out and any(figures)))

    def give(
        self, figures: Figures, at: int, starts: Sequence[int], *, least: int = 2, exactly: bool = False
    ) -> bool:
        """Whether at least that many rows, from one of `starts` up to `at`, add up to the figures.

        In most of their columns and within rounding or, `exactly`, in every one.
        """
        columns = [column for column, figure in enumerate(figures) if figure]
        needed, share = (len(columns), 1e-9) if exactly else (len(columns) // 2 + 1, _ROUNDING)
        for running, counts in zip(self._running, self._counts, strict=True) if columns else ():
            now = running[at]
            for start in (each for each in starts if counts[at] - counts[each] >= least):
                then, misses = running[start], 0
                for column in columns:
                    misses += abs(now[column] - then[column] - figures[column]) > share * abs(figures[column])
                    if misses > len(columns) - needed:
                        break
                else:
                    return True
        return False


class Totals:
    """Of a spreadsheet's thousands of rows, some would add up by chance, so there a total must say more."""

    def __init__(
        self,
        rows: Sequence[FoundRow],
        figures: Sequence[Figures],
        worded: Sequence[int],
        *,
        is_spreadsheet: bool,
    ) -> None:
        """`worded` are the columns that do not hold figures."""
        self.sums, self._figures, self._is_spreadsheet = Sums(len(figures[0])), figures, is_spreadsheet
        self.rows: set[int] = set()
        self.doubted: list[int] = []
        """Rows that are named like totals, and were not taken for any."""
        self._sections = [0]
        for at, row in enumerate(rows):
            words = [text for column in worded if column < len(row.texts) and (text := row.texts[column])]
            is_bare = len(words) == 1 < len(worded) or row.is_bold or at == len(rows) - 1
            is_total = row.sums_those_below or (any(figures[at]) and self._is_total(at, words, is_bare))
            self.sums.add(figures[at], is_total=is_total)
            self.rows.update([at] * is_total)
            if is_total or not any(figures[at]):
                self._sections.append(at + 1)

    def starts_above(self, at: int) -> Sequence[int]:
        """Where the rows that it adds up may begin."""
        near = () if self._is_spreadsheet else range(max(at - _MOST_SUMMED, 0), at)
        return [0, *near, *(start for start in self._sections[-_MOST_SUMMED:] if start <= at)]

    def _is_total(self, at: int, words: list[str], is_bare: bool) -> bool:
        figures = self._figures[at]
        if not words:
            return self.sums.give(figures, at, self.starts_above(at))
        if len(words) == 1 and _IS_TOTAL.fullmatch(words[0]):
            return True
        # "Total" is also a company, and "Total Recall" a film.
        if any(
            SAYS_TOTAL.match(each) or _ENDS_IN_TOTAL.search(each, max(len(each) - 20, 0))
            for each in words[:3]
        ):
            is_typeset = not self._is_spreadsheet and len(words) == 1 and bool(SAYS_TOTAL.match(words[0]))
            if (
                is_typeset
                or (is_bare and len(words) == 1)
                or self.sums.give(figures, at, self.starts_above(at), least=1)
            ):
                return True
            self.doubted += [at] * (len(words) == 1)
            return False
        telling = sum(abs(figure) >= _LEAST_TELLING for figure in figures)
        may_be_total = telling > 1 and len(words) == 1 and (is_bare or not self._is_spreadsheet)
        return may_be_total and self.sums.give(figures, at, self.starts_above(at), exactly=True)

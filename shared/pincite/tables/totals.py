"""Finding the rows that add up others, which a sum over the table must not count twice."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from math import isclose
from operator import add
from statistics import fmean, median

from pincite.tables.found import FoundRow

_WORD = (
    r"(?:grand |sub[- ]?)?totals?|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|sous-total|totale|totaal"
    r"|[合小总總]計|[合小总]计|합계|소계|итого|всего|totalt|summa|razem|suma|celkem|yhteensä|toplam|المجموع"
)
_IS_TOTAL = re.compile(rf"(?:{_WORD}|consolidated)\W*", re.IGNORECASE)
SAYS_TOTAL = re.compile(rf"(?:{_WORD}|net cash)\b|consolidated$", re.IGNORECASE)
_ENDS_IN_TOTAL = re.compile(rf"\b(?:{_WORD})\W*$", re.IGNORECASE)
_MAY_BE_TOTAL = re.compile(
    r"all\b|overall|combined|altogether"
    r"|(?:balance )?(?:(?:carried|brought) (?:forward|over)|[bc]/f)\b|übertrag",
    re.IGNORECASE,
)
"""A row with such a label is a total only if its figures add up."""
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("average", "avg", "mean"), fmean),
    **dict.fromkeys(("max", "maximum", "highest"), max),
    **dict.fromkeys(("min", "minimum", "lowest"), min),
    "median": median,
    "count": len,
}
_LAST_ROWS = 8
"""An average, a maximum or the like is looked for in this many rows at the end."""
_ROUNDING = 0.001
"""How far a printed total may be from the sum of its printed parts, as a share of the total."""
_MOST_SUMMED = 60
_SMALLEST_SURE_FIGURE = 100
"""Smaller figures often add up by chance."""
Figures = Sequence[float]
"""A row's values in the table's numeric columns. An empty cell is 0."""


def _bare(name: str) -> str:
    return name.lower().rstrip(".: ")


def _is_summary(row: FoundRow) -> bool:
    return any(_bare(text) in _STATISTICS or SAYS_TOTAL.match(text) for text in row.texts)


class Sums:
    """Running sums of the rows so far, both with and without the totals among them."""

    def __init__(self, width: int) -> None:
        self._running: tuple[list[Figures], list[Figures]] = ([[0] * width], [[0] * width])
        self._counts: tuple[list[int], list[int]] = ([0], [0])

    def add(self, figures: Figures, *, is_total: bool) -> None:
        for running, counts, is_left_out in zip(self._running, self._counts, (False, is_total), strict=True):
            running.append(running[-1] if is_left_out else list(map(add, running[-1], figures)))
            counts.append(counts[-1] + (not is_left_out and any(figures)))

    def add_up_to(
        self, figures: Figures, at: int, starts: Sequence[int], *, least: int = 2, exactly: bool = False
    ) -> bool:
        """Whether at least `least` rows, from one of `starts` up to `at`, add up to the figures.

        Most columns must add up within rounding. With `exactly`, every column must add up exactly.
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
    """Finds a table's totals.

    Among a spreadsheet's thousands of rows some add up by chance, so a total needs more evidence there.
    """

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
        """Rows that are labelled like totals but do not add up."""
        self._sections, self._has_losses = [0], False
        self._first_summary = len(rows) - len(list(takewhile(_is_summary, rows[: -_LAST_ROWS - 1 : -1])))
        groups = [at for at, row in enumerate(rows) if row.sums_those_below]
        # Bold rows may be mere highlights, so at least one must add up.
        has_groups = any(self._adds_up_below(*each) for each in pairwise([*groups, len(rows)]))
        for at, row in enumerate(rows):
            words = [text for column in worded if column < len(row.texts) and (text := row.texts[column])]
            is_bare = (
                len(words) == 1 < len(worded) or row.is_bold or row.sums_those_below or at == len(rows) - 1
            )
            if row.sums_those_below and has_groups:
                is_total = True
            elif any(figures[at]):
                is_total = self._is_total(at, words, is_bare, row.is_bold)
            else:  # its figures may be zeros, or formulas without a result
                is_total = len(words) == 1 < sum(map(bool, row.texts)) and bool(_IS_TOTAL.fullmatch(words[0]))
            self.sums.add(figures[at], is_total=is_total)
            self.rows.update([at] * is_total)
            self._has_losses = self._has_losses or min(figures[at], default=0) < 0
            if is_total or not any(figures[at]):
                self._sections.append(at + 1)

    def starts_above(self, at: int) -> Sequence[int]:
        """The rows at which a sum that ends at `at` may begin."""
        near = () if self._is_spreadsheet else range(max(at - _MOST_SUMMED, 0), at)
        return [0, *near, *(start for start in self._sections[-_MOST_SUMMED:] if start <= at)]

    def _is_total(self, at: int, words: list[str], is_bare: bool, is_bold: bool) -> bool:
        figures = self._figures[at]
        if not words:
            return self.sums.add_up_to(figures, at, self.starts_above(at))
        if len(words) == 1 and self._is_statistic(at, words[0]):
            return True
        if _MAY_BE_TOTAL.match(words[0]) and (
            self.sums.add_up_to(figures, at, self.starts_above(at))
            or (not at and self._adds_up_below(0, len(self._figures)))
        ):
            return True
        # "Total" is also a company, and "Total Recall" a film.
        if any(
            SAYS_TOTAL.match(each) or _ENDS_IN_TOTAL.search(each, max(len(each) - 20, 0))
            for each in words[:3]
        ):
            is_typeset = not self._is_spreadsheet and len(words) == 1 and bool(SAYS_TOTAL.match(words[0]))
            is_named = len(words) == 1 and (is_typeset or is_bare or _IS_TOTAL.fullmatch(words[0]))
            if (is_named and (is_bold or not self._is_too_small(at))) or self.sums.add_up_to(
                figures, at, self.starts_above(at), least=1
            ):
                return True
            self.doubted += [at] * (len(words) == 1)
            return False
        large_figures = sum(abs(figure) >= _SMALLEST_SURE_FIGURE for figure in figures)
        if (
            not large_figures
            or len(words) > 1
            or not (is_bare or not self._is_spreadsheet)
            or self._is_next_size(at)
        ):
            return False
        if large_figures > 1:
            return self.sums.add_up_to(figures, at, self.starts_above(at), exactly=True)
        is_last = at == len(self._figures) - 1 and words[0][0].isalpha()
        return is_last and self.sums.add_up_to(figures, at, [0], least=3, exactly=True)

    def _adds_up_below(self, at: int, stop: int) -> bool:
        """Whether any figure of the row is the sum of the rows below it, up to `stop` or a closing total."""
        return any(
            figure
            and isclose(sum(row[column] for row in self._figures[at + 1 : end]), figure, rel_tol=_ROUNDING)
            for end in {stop, stop - (stop == len(self._figures))}
            for column, figure in enumerate(self._figures[at])
        )

    def _is_too_small(self, at: int) -> bool:
        """Whether the row cannot be a sum: all figures are positive, and it is less than the row above."""
        if self.rows or len(self._sections) > 1 or not 0 < at < len(self._figures) - 1:
            return False
        pairs = [each for each in zip(self._figures[at], self._figures[at - 1], strict=True) if each[0]]
        return all(0 < own < above for own, above in pairs) and not self._has_losses

    def _is_next_size(self, at: int) -> bool:
        """Whether the row is a multiple of the one above: a pack of 300 costs the same as 100 plus 200."""
        pairs = list(zip(self._figures[at - 1], self._figures[at], strict=True))
        shares = {round(above / own, 9) for above, own in pairs if own}
        return len({own for _, own in pairs if own}) > 1 and len(shares) == 1 and shares != {0}

    def _is_statistic(self, at: int, name: str) -> bool:
        """Whether the row is an average or the like. Max is also a name, so the figure is checked."""
        statistic = _STATISTICS.get(_bare(name))
        if not statistic or at < self._first_summary:
            return False
        if statistic in (max, min, len) and at - 1 not in self.rows:
            return False
        for column, figure in enumerate(self._figures[at]):
            above = [row[column] for n, row in enumerate(self._figures[:at]) if n not in self.rows]
            step = 0.5 * 10 ** -len(f"{figure:f}".rstrip("0").partition(".")[2])
            # An empty cell may have counted as zero, or not at all.
            for own in (above, list(filter(None, above))):
                if figure and len(own) > 1 and abs(statistic(own) - figure) <= step:
                    return True
        return False

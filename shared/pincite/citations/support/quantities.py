"""Numbers that code can vouch for: cited figures, plain constants, and what arithmetic makes of them."""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.cells import years_in
from pincite.citations.support.verdicts import Holding, Working
from pincite.text.figures import Figure
from pincite.text.formulas import RANKS
from pincite.text.units import SCALE_NAMES

_OPERATIONS = {"+": operator.add, "−": operator.sub, "×": operator.mul, "÷": operator.truediv, "^": math.pow}
_SINGLE = max(RANKS.values()) + 1
_CUT_OFF_DIGITS = 3
"""A figure with this many may have been cut off, and not rounded."""
_LOOSEST = 0.05
"""How far off, as a share of it, a figure may be that is rounded to tens or hundreds after "about"."""


@dataclass(frozen=True, eq=False)
class Quantity:
    expression: str
    readings: tuple[float, float, float, float]
    """Exact; from the figures as the answer rounds them; the same without tables' scales; without signs."""
    scales: frozenset[int] = frozenset()
    unit: str = ""
    operands: tuple[Holding, ...] = ()
    year: int | None = None
    rank: int = _SINGLE
    """How tightly its expression binds."""
    has_percent: bool = False

    @classmethod
    def constant(cls, figure: Figure) -> "Quantity":
        value = _plain(figure, figure.scale)
        return cls(figure.text, (value, value, value, abs(value)), has_percent=figure.unit == "%")

    @classmethod
    def number(cls, value: int) -> "Quantity":
        return cls(str(value), (value, value, value, value))

    @classmethod
    def cited(cls, written: Figure, holding: Holding, year: int | None = None) -> "Quantity":
        """A figure as the answer writes it, and where the evidence has it."""
        found = holding.figure
        scale = written.scale or (holding.scale if set(written.values) & set(found.values) else 0)
        value = _plain(written, scale) / (100 if found.unit == "%" and not written.unit else 1)
        exact = math.copysign(_plain(found, holding.scale), value) if holding.scale else value
        unit = written.unit or found.unit
        readings = exact, value, _plain(written, written.scale), abs(value)
        return cls(
            written.text, readings, frozenset({scale}), unit, (holding,), year, has_percent=unit == "%"
        )

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.readings[0])

    def written_as(self, figure: Figure, year: int | None = None) -> "Quantity":
        """A result that the answer has rounded, and may go on to use."""
        value = math.copysign(float(figure.values[0]) * self._factor(figure), self.readings[0])
        scales = frozenset({figure.scale}) if figure.scale else self.scales
        readings = self.readings[0], value, _plain(figure, figure.scale), abs(value)
        is_percent = figure.unit == "%"
        return replace(
            self, readings=readings, scales=scales, unit=figure.unit, year=year, has_percent=is_percent
        )

    def combine(self, sign: str, other: "Quantity") -> "Quantity":
        rank = RANKS[sign]
        left = f"({self.expression})" if self.rank < rank else self.expression
        binds = other.rank > rank or (other.rank == rank and sign == "+")
        right = other.expression if binds else f"({other.expression})"
        first, second, third, fourth = map(partial(_applied, sign), self.readings, other.readings)
        return Quantity(
            f"{left} {sign} {right}",
            (first, second, third, fourth),
            self.scales | other.scales,
            self.unit or other.unit,
            self.operands + other.operands,
            rank=rank,
            has_percent=self.has_percent or other.has_percent,
        )

    def as_given(self, figure: Figure, *, loosely: bool = False) -> float | None:
        """Its value in the figure's scale and unit, if it rounds to the figure whatever their signs."""
        for shown in figure.values:
            reach = float(step(shown)) / 2
            if loosely and figure.hedged:
                reach = max(reach, min(float(step(shown.normalize())) / 2, _LOOSEST * float(shown)))
            for value in (reading / factor for reading in self.readings for factor in self._factors(figure)):
                over = abs(value) - float(shown)
                is_cut_off = len(shown.as_tuple().digits) >= _CUT_OFF_DIGITS and 0 <= over < 0.999 * float(
                    step(shown)
                )
                if is_cut_off or abs(over) <= reach * (1 + 1e-9):
                    return value
        return None

    def share_of(self, figure: Figure) -> float:
        """1 if it is the figure."""
        return abs(self.readings[0]) / self._factor(figure) / (float(figure.values[0]) or 1)

    def working(self, figure: Figure) -> Working:
        """With the value that it really has, written as the figure is."""
        value = self.as_given(figure, loosely=True)
        value = self.readings[0] / self._factor(figure) if value is None else value
        decimals = max(-int(figure.values[0].as_tuple().exponent), 0)
        shown = f"{value:,.{decimals + 2}f}"
        if abs(value - round(value, decimals)) < 1e-9:
            shown = f"{value:,.{decimals}f}"
        result = f"{shown}%" if figure.unit == "%" else f"{shown} {SCALE_NAMES.get(figure.scale, '')}".strip()
        return Working(
            self.expression, round(value, decimals + 6), result, tuple(dict.fromkeys(self.operands))
        )

    def _factor(self, figure: Figure) -> float:
        """Of the scales that the figure may be in, the one in which it comes nearest."""
        value, shown = abs(self.readings[0]) or 1, float(figure.values[0]) or 1
        return min(self._factors(figure), key=lambda factor: abs(math.log(value) - math.log(factor * shown)))

    def _factors(self, figure: Figure) -> Iterator[float]:
        if figure.unit == "%":
            yield from (0.01, 1) if "100" in self.expression.split() else (0.01,)
        elif figure.unit == "bps" or figure.counted == "basis":
            yield 0.0001
        elif figure.scale:
            yield from (10**figure.scale,) if any(self.scales) else (10**figure.scale, 1)
        else:
            yield from (10**scale for scale in sorted({0, *self.scales}))
            yield from (0.01,) if self.has_percent else ()  # percentage points


def quantities_in(quotable: Quotable) -> Iterator[Quantity]:
    """Every amount of a sentence, or of a row's cells."""
    row = quotable.row
    words = Statement(row.label_text) if row else quotable.statement
    for figure in words.figures:
        if not figure.is_year and not words.is_a_label(figure):
            yield Quantity.cited(figure, Holding(quotable, figure, figure.scale))
    for column in row.value_columns if row else ():
        assert row
        scale, year = row.scale(column), max(years_in(row.header(column)), default=None)
        for figure in row.cells[column].figures:
            holding = Holding(quotable, figure, figure.scale or scale, column)
            yield Quantity.cited(figure, holding, year)


def _applied(sign: str, left: float, right: float) -> float:
    try:
        return float(_OPERATIONS[sign](left, right))
    except (ArithmeticError, ValueError):
        return math.nan


def step(shown: Decimal) -> Decimal:
    """What its last digit counts."""
    return Decimal(1).scaleb(int(shown.as_tuple().exponent))


def _plain(figure: Figure, scale: int) -> float:
    return float(figure.signed.scaleb(scale)) / (100 if figure.unit == "%" else 1)

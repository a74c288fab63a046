"""Whether a formula gives a figure, in whichever way a writer may treat signs, scales and per cents."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from pincite.citations.evidence.statements import Statement
from pincite.citations.support.comparing import rounds_to, step_of
from pincite.text.figures import Figure
from pincite.text.formulas import OPERAND, equations_in, evaluate
from pincite.text.units import SCALE_NAMES

_RESCALING = {Decimal(10**power): power for power in (3, 6, 9)}
_FACTOR = re.compile(r"([/÷*×x]) *#(\d+)")
_MORE_DECIMALS = 2
_SURE_DIGITS = 20
_SIGNS = str.maketrans({"-": "−", "*": "×", "/": "÷"})


class Term(NamedTuple):
    figure: Figure
    scale: int = 0
    """The figure's own scale, or else the one that its table declares."""


class CheckedSum(NamedTuple):
    value: Decimal
    """The formula's value, in the scale and unit of the claimed result."""
    is_right: bool
    is_near: bool
    """The claimed result is off by at most one in its last digit."""
    is_signed: bool


def work_out(formula: str, terms: Sequence[Term], result: Figure) -> CheckedSum | None:
    """Returns the reading of the formula that gives `result`, or else the nearest.

    None if it has no value.
    """
    outcomes = [
        CheckedSum(value, rounds_to(value, result), rounds_to(value, result, steps=Decimal(1)), is_signed)
        for value, is_signed in _readings(formula, terms, result)
    ]
    target = result.values[0]
    return min(
        outcomes,
        key=lambda each: (not each.is_right, not each.is_near, _distance(each.value, target)),
        default=None,
    )


def written(formula: str, texts: Sequence[str]) -> str:
    spaced = " ".join(formula.replace("**", "^").translate(_SIGNS).split())
    return OPERAND.sub(lambda found: texts[int(found[1])], spaced)


def as_result(value: Decimal, figure: Figure) -> str:
    """Formats the value like the figure, with two more decimals if it has them."""
    decimals = max(-int(figure.values[0].as_tuple().exponent), 0)
    shown = (
        f"{value:,.{decimals + _MORE_DECIMALS * (int(value.normalize().as_tuple().exponent) < -decimals)}f}"
    )
    return f"{shown}%" if figure.unit == "%" else f"{shown} {SCALE_NAMES.get(figure.scale, '')}".strip()


def stated_sums(claim: Statement) -> Iterator[tuple[Figure, str]]:
    """Yields the result of each equation in the claim, with a note if it is wrong and "" if not."""
    terms = [Term(each, each.scale) for each in claim.figures]
    for formula, result in equations_in(claim.text, claim.figures):
        if _is_of_one_unit(formula, claim.figures, result) and (outcome := work_out(formula, terms, result)):
            expression = written(formula, [each.text for each in claim.figures])
            note = f"{expression} is {as_result(outcome.value, result)}"
            is_right = outcome.is_right or _within_rounding(formula, claim.figures, outcome, result)
            yield result, "" if is_right else f"{note}, not {result.text}."


def _is_of_one_unit(formula: str, figures: Sequence[Figure], result: Figure) -> bool:
    """A formula that mixes units is not checked, since it implies a conversion: "$80 − 25%"."""
    units = [figures[int(at)].unit for at in OPERAND.findall(formula)]
    if "%" in units and len(set(units)) > 1 and re.search("[-−–+]", formula):
        return False
    return len({*units, result.unit} - {"", "%"}) < 2


def _within_rounding(formula: str, figures: Sequence[Figure], outcome: CheckedSum, result: Figure) -> bool:
    """Whether the error could come from operands that were rounded before they were written."""
    values = [each.values[0] for each in figures]
    exact, error = evaluate(formula, values) or Decimal(), Decimal()
    for at in (at for at, each in enumerate(figures) if step_of(each.values[0]) < 1):
        moved = [*values[:at], values[at] + step_of(values[at]) / 2, *values[at + 1 :]]
        error += abs((evaluate(formula, moved) or exact) - exact)
    share = error / abs(exact) if exact else 0
    off = abs(abs(outcome.value) - result.values[0]) - step_of(result.values[0]) / 2
    return off <= share * abs(outcome.value) or (outcome.is_near and step_of(result.values[0]) < 1)


def _readings(formula: str, terms: Sequence[Term], result: Figure) -> Iterator[tuple[Decimal, bool]]:
    used = [terms[int(at)] for at in OPERAND.findall(formula)]
    scales = {each.scale for each in used} - {0}
    steps = [(sign, terms[int(at)]) for sign, at in _FACTOR.findall(formula)]
    moves = [
        _RESCALING.get(t.figure.values[0], 0) * (1 if sign in "/÷" else -1)
        for sign, t in steps
        if not t.scale
    ]
    # Divided by 1,000, millions are billions.
    own = {scale + sum(moves) for scale in scales}
    has_hundred = any(each.figure.values[0] == 100 for each in used)
    for is_signed, is_scaled, is_share in product((True, False), (False, True), (False, True)):
        operands = [
            (figure.signed if is_signed else figure.values[0]).scaleb(scale * is_scaled)
            / (100 if is_share and figure.unit == "%" else 1)
            for figure, scale in terms
        ]
        if (value := evaluate(formula, operands)) is None:
            continue
        # Only a ratio must be turned into per cents: a chart's 50 and 41 are that already.
        is_ratio = "/" in formula or "÷" in formula
        shifts = {2} if is_ratio and not (has_hundred or any(e.figure.unit == "%" for e in used)) else {0, 2}
        if result.unit != "%":
            keeps_scale = not result.scale or not scales or result.scale in own
            shifts = {-result.scale} if is_scaled or not keeps_scale else {0}
            shifts = set() if is_scaled and result.scale and scales and any(moves) else shifts
            shifts |= {2, 4} if result.unit == "bps" or result.counted == "basis" else set()
        yield from (
            (Decimal(f"{value:.{_SURE_DIGITS}g}").scaleb(shift), is_signed) for shift in sorted(shifts)
        )


def _distance(value: Decimal, target: Decimal) -> int:
    """The distance in whole powers of ten, so that similar readings tie and the first, simplest one wins."""
    return round(abs(math.log10((abs(value) or 1) / (target or 1))))

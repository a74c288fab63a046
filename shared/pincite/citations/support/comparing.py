"""Compares a claim's figure with a document's: certainly the same, certainly different, or undecided."""

from collections.abc import Set
from dataclasses import replace
from decimal import Decimal

from pincite.text.figures import Figure
from pincite.text.units import SCALE_NAMES
from pincite.text.values import same_unit, same_value

_LEAST_ROUND = 1000
_LOOSEST = Decimal("0.1")
"""The largest relative error of a figure that is rounded to tens or hundreds after "about"."""


def is_same(claimed: Figure, found: Figure, scales: Set[int] = frozenset()) -> bool:
    """Whether they certainly match, in value, sign and unit. `scales` are those that a table declares."""
    if claimed.is_negative != found.is_negative or (claimed.unit and not found.unit):
        return False
    is_copied = digits_of(claimed) == digits_of(found)
    if not is_copied and len(found.values) > 1 and "." in found.text:  # 1.240 could be 1240 or 1.24
        return False
    likeliest = (
        each if is_copied else replace(each, values=each.values[:1], parts=()) for each in (claimed, found)
    )
    return same_value(next(likeliest), next(likeliest), scales)


def could_be(claimed: Figure, found: Figure, scales: Set[int] = frozenset()) -> bool:
    """Whether some reading or rounding matches, ignoring signs. An undeclared scale may be any scale."""
    return not units_differ(claimed, found) and _has_its_size(claimed, found, scales)


def is_other(claimed: Figure, found: Figure, scales: Set[int] = frozenset()) -> bool:
    """Whether they certainly differ. Another number in another unit does not: it may be a conversion."""
    if units_differ(claimed, found):
        return _has_its_size(replace(claimed, values=claimed.values[:1]), found, scales)
    return not may_be_rounded(claimed, found, scales) or signs_differ(claimed, found)


def may_be_rounded(claimed: Figure, found: Figure, scales: Set[int] = frozenset()) -> bool:
    """Whether the claim could be a rounding: 12,000 may stand for 12,480 even without "about"."""
    is_round = claimed.values[0] >= _LEAST_ROUND and claimed.text.count("0") > 1
    return _has_its_size(replace(claimed, hedged=claimed.hedged or is_round), found, scales)


def units_differ(claimed: Figure, found: Figure) -> bool:
    return bool(claimed.unit and found.unit) and not same_unit(claimed.unit, found.unit)


def signs_differ(claimed: Figure, found: Figure) -> bool:
    return claimed.is_negative != found.is_negative and "(" not in (claimed.sign, found.sign)


def rounds_to(value: Decimal, claimed: Figure, *, steps: Decimal = Decimal("0.5")) -> bool:
    """Whether the value, in the figure's scale, is within `steps` units of the figure's last digit."""
    for shown in claimed.values:
        reach = step_of(shown) * steps
        if claimed.hedged:
            reach = max(reach, min(step_of(shown.normalize()) * steps, shown * _LOOSEST))
        if abs(abs(value) - shown) <= reach:
            return True
    return False


def step_of(shown: Decimal) -> Decimal:
    """The unit of the last digit: 0.01 for 4.25."""
    return Decimal(1).scaleb(int(shown.as_tuple().exponent))


def _has_its_size(claimed: Figure, found: Figure, scales: Set[int]) -> bool:
    own = {found.scale} if found.scale else set(scales) or {0, *(SCALE_NAMES if claimed.scale else ())}
    shifts = {scale - claimed.scale for scale in own} | (set() if claimed.scale else {0})
    if claimed.parts and set(claimed.parts) <= {*found.values, *found.parts}:
        return True
    return any(
        rounds_to(value.scaleb(shift), claimed) for value in (*found.values, *found.parts) for shift in shifts
    )


def digits_of(figure: Figure) -> str:
    return "".join(each for each in figure.text if each.isdecimal() or each in ".,")

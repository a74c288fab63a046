"""Whether two figures are the same."""

import re
from collections.abc import Set
from decimal import Decimal
from functools import lru_cache

from pincite.text.figures import Figure
from pincite.text.vocabulary import CASED_UNITS, CURRENCIES

MONEY = frozenset(CURRENCIES.values())


def same_unit(one: str, other: str) -> bool:
    """ "mhz" may be "MHz" carelessly written, but "mW" is never "MW"."""
    return one == other or (one.lower() == other.lower() and not {one, other} <= CASED_UNITS)


def same_value(claimed: Figure, found: Figure, scales: Set[int] = frozenset()) -> bool:
    """Ignores signs. `scales` are those declared for `found` elsewhere, as by "in millions"."""
    if claimed.unit and found.unit and not same_unit(claimed.unit, found.unit):
        return False
    if (claimed.unit in MONEY and found.counted) or (found.unit in MONEY and claimed.counted):
        return False
    if claimed.label and claimed.label != found.label:
        return False
    if not claimed.scale and not found.scale and any(v in found.values + found.parts for v in claimed.values):
        return True
    if claimed.is_year or found.is_year:
        return False
    for scale in {found.scale} if found.scale else {0, *scales}:
        may_round = claimed.hedged or (claimed.scale > scale)
        for value in found.values if scale == found.scale else found.values[:1]:
            exact = value.scaleb(scale - claimed.scale)
            if any(
                exact == own or (may_round and _rounds_to(exact, own, claimed.hedged))
                for own in claimed.values
            ):
                return True
    return False


def digit_count(figure: Figure) -> int:
    """The fewer digits a figure has, the likelier it matches by chance."""
    return len(figure.values[0].as_tuple().digits)


@lru_cache(maxsize=256)
def digit_runs(claimed: Figure) -> tuple[str, ...]:
    """A text that gives this figure has one of these among its digits: a quick test before it is parsed."""
    runs = [re.sub(r"\D", "", claimed.text)]
    for value in claimed.values:
        digits = "".join(map(str, value.normalize().as_tuple().digits))
        if claimed.is_year:  # FY22
            return (str(value)[2:],)
        if len(digits) <= 2 or claimed.parts:  # it may be spelled in words, or in pieces
            return ("",)
        may_round = claimed.scale or claimed.hedged
        runs += [digits[:-1]] if may_round else [digits]
    return tuple(runs)


def _rounds_to(exact: Decimal, shown: Decimal, hedged: bool) -> bool:
    """Whether `exact` rounds to the digits shown. There must be two, unless the writer said "about"."""
    digits = (shown.normalize() if hedged else shown).as_tuple()
    if len(digits.digits) < 2 and not hedged:
        return False
    error = abs(exact - shown)
    return error <= Decimal(5).scaleb(int(digits.exponent) - 1) and error <= shown / 10

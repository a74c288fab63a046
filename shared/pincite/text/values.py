"""Whether two figures are the same, and whether one follows from others."""

import re
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, permutations

from pincite.text.figures import Figure

_MOST_OPERANDS = 12
_MOST_SUMMED = 6
"""With more, some pair would give any short figure by chance."""


def same_value(claimed: Figure, found: Figure, scales: Set[int] = frozenset()) -> bool:
    """`scales` are those declared for `found` elsewhere, as by a table's "in millions"."""
    if claimed.unit and found.unit and claimed.unit != found.unit:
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


def derivation(claimed: Figure, operands: Sequence[tuple[Figure, int]]) -> tuple[str, list[Figure]] | None:
    """How the figure follows from others, each given with its scale, and from which."""
    known = {(figure.values[0], figure.sign, scale): figure for figure, scale in operands[:_MOST_OPERANDS]}
    is_scaled = any(scale for _, _, scale in known)
    for scaled in () if claimed.is_year else dict.fromkeys((is_scaled, False)):
        numbers = [
            (float(value.scaleb(scale if scaled else 0)) * (-1 if sign else 1), figure)
            for (value, sign, scale), figure in known.items()
        ]
        targets = [float(value.scaleb(claimed.scale)) for value in claimed.values]
        low, high = min(targets) * 0.89, max(targets) * 1.11
        for result, how, used in _results(numbers, claimed.unit == "%"):
            if low <= abs(result) <= high:
                exact = Decimal(f"{abs(result):.12g}").scaleb(-claimed.scale)
                if any(exact == own or _rounds_to(exact, own, claimed.hedged) for own in claimed.values):
                    return how.format(*(figure.text for figure in used)), used
    return None


def _results(
    numbers: list[tuple[float, Figure]], as_percent: bool
) -> Iterator[tuple[float, str, list[Figure]]]:
    for (a, first), (b, second) in combinations(numbers, 2):
        yield a - b, "the difference of {} and {}", [first, second]
        yield a + b, "the sum of {} and {}", [first, second]
    for (a, first), (b, second) in permutations(numbers, 2):
        if b and as_percent:
            yield (a - b) / b * 100, "the change from {1} to {0}", [first, second]
            yield a / b * 100, "{} as a share of {}", [first, second]
        elif b:
            yield a / b, "{} divided by {}", [first, second]
    for count in range(3, len(numbers) + 1) if len(numbers) <= _MOST_SUMMED else (len(numbers),):
        for chosen in combinations(numbers, count):
            values, figures = zip(*chosen, strict=True)
            yield sum(values), "the sum of " + " and ".join(["{}"] * count), list(figures)


def _rounds_to(exact: Decimal, shown: Decimal, hedged: bool) -> bool:
    """To the digits shown, of which there must be two unless the writer said "about"."""
    digits = (shown.normalize() if hedged else shown).as_tuple()
    if len(digits.digits) < 2 and not hedged:
        return False
    error = abs(exact - shown)
    return error <= Decimal(5).scaleb(int(digits.exponent) - 1) and error <= shown / 10

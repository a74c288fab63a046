"""The scales and units that a caption or a header declares for the figures under it."""

import re
from decimal import Decimal
from functools import lru_cache

from pincite.text.figures import unit_named
from pincite.text.vocabulary import SCALES
from pincite.text.words import fold

SCALE_NAMES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
_PREFIXES = {"μ": -6, "m": -3, "c": -2, "": 0, "k": 3}
_SIZES: dict[str, tuple[str, Decimal]] = {
    **{prefix + base: (base, Decimal(10) ** power) for base in "gml" for prefix, power in _PREFIXES.items()},
    **{name: ("second", Decimal(size)) for name, size in (("second", 1), ("minute", 60), ("hour", 3600))},
    "day": ("second", Decimal(86_400)),
    "week": ("second", Decimal(604_800)),
    "tonne": ("g", Decimal(10**6)),
}
_UNIT_WORD = re.compile(r"[%$€£¥]|[°º]\s?[CF]|[^\W\d_]+")
_SHORT_SCALES = re.compile(
    r"(?P<k>(?<![\d,.])['’$€£(]\s?000s?\b|(?<![\d,.] )(?<![\d,.])\b000['’]?s\b|[$€£]\s?k\b)"
    r"|(?P<m>[$€£]\s?mm?\b)|[$€£]\s?b\b"
)


@lru_cache(maxsize=64)
def scales_in(text: str) -> frozenset[int]:
    """The powers of ten that a caption or header declares: "(in millions)", "€m", "$'000"."""
    folded = fold(text)
    scales = {
        SCALES[word] for word in re.findall(r"(?<!\d )\b[^\W\d]+|百万|[千万亿億]", folded) if word in SCALES
    }
    short = (3 if found["k"] else 6 if found["m"] else 9 for found in _SHORT_SCALES.finditer(folded))
    return frozenset(scales.union(short))


def conversion(unit: str, other: str) -> Decimal | None:
    """The factor from `unit` to `other`, for metric masses, lengths and volumes, and for times."""
    (kind, size), (other_kind, other_size) = (_SIZES.get(each, (each, Decimal(0))) for each in (unit, other))
    return size / other_size if kind == other_kind and other_size else None


def units_in(text: str) -> set[str]:
    named = (
        "%" if word.lower().startswith("percent") else unit_named(word) for word in _UNIT_WORD.findall(text)
    )
    # "Year ended" and "Three months" head a column; they are not its unit.
    return set(named) - {"", "year", "month", "week", "second"}

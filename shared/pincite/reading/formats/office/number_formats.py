"""A number as a spreadsheet shows it under its format code."""

import math
import operator
import re
from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from pincite.reading.formats.office.date_formats import as_date, is_date_part, shown_as_date

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].?|\[[^\]]*\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_KEPT_DIGITS, _GENERAL_DIGITS = 15, 10
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class _Section:
    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    is_date: bool

    def takes(self, value: float) -> bool:
        return self.condition is None or _COMPARISONS[self.condition[0]](value, self.condition[1])


def shown_number(value: float, code: str, *, counts_from_1904: bool = False) -> str:
    if not math.isfinite(value):
        return str(value)
    section, is_signed = _section_for(value, _sections(code))
    if section.is_date:
        parts = shown_as_date(value, section.tokens, counts_from_1904)
        return _general(value) if parts is None else "".join(map(_literal, parts))
    text = _number(abs(value), list(section.tokens))
    if value < 0 and not is_signed:  # the format may show the sign by colour alone
        positive = _number(abs(value), list(_section_for(-value, _sections(code))[0].tokens))
        is_signed = _without_digits(text) == _without_digits(positive)
    return f"-{text.lstrip()}" if is_signed and value < 0 and re.search("[1-9]", text) else text


def own_value(value: float, code: str, *, counts_from_1904: bool = False) -> str | datetime | None:
    """A cell's exact value: its date, or its digits (times 100 if it is shown in per cent)."""
    if not math.isfinite(value):
        return None
    section = _section_for(value, _sections(code))[0]
    if section.is_date:
        return as_date(value, section.tokens, counts_from_1904)
    return f"{Decimal(f'{value:.{_KEPT_DIGITS}g}').scaleb(2 * section.tokens.count('%')):f}"


def _without_digits(text: str) -> str:
    return re.sub(r"[\d\s.,]", "", text)


def shown_text(text: str, code: str) -> str:
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1].tokens:
        return text
    return "".join(text if token == "@" else _literal(token) for token in sections[-1].tokens)


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    conditions = (next(filter(None, map(_CONDITION.fullmatch, group)), None) for group in groups)
    return [
        _Section(tuple(group), found and (found[1], float(found[2])), any(map(is_date_part, group)))
        for group, found in zip(groups, conditions, strict=True)
    ]


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, bool]:
    """The format's section for this value, and whether a minus sign must still be added."""
    sections = [each for each in sections[:3] if "@" not in each.tokens] or _sections("General")
    if any(each.condition for each in sections):
        chosen = next((each for each in sections if each.takes(value)), sections[-1])
        return chosen, not {"-", "(", "\\-", "\\("} & set(chosen.tokens[:3])
    at = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[at], False) if at < len(sections) else (sections[0], True)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[:1] in ("_", "*", "["):
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')


def _general(value: float) -> str:
    if abs(value) >= 10**_KEPT_DIGITS or 0 < abs(value) < 10**-_GENERAL_DIGITS:
        return f"{value:.6G}"
    digits = max(_GENERAL_DIGITS, len(str(int(abs(value)))) + 2)
    return f"{Decimal(f'{value:.{digits}g}'):f}"


def _number(value: float, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    value *= 100 ** tokens.count("%")
    if not places:
        return "".join(_general(value) if t.lower() == "general" else _literal(t) for t in tokens)
    if "/" in tokens and tokens[tokens.index("/") - 1] in _DIGITS:
        return _fraction(value, tokens, places[0])
    exponent = next((at for at, token in enumerate(tokens) if token.upper() in ("E+", "E-")), None)
    if exponent is not None:
        return _scientific(value, tokens[:exponent], tokens[exponent], tokens[exponent + 1 :])
    # Commas between digits group them, and those after the last divide by a thousand.
    commas = [at for at, token in enumerate(tokens) if token == "," and tokens[at - 1] in (*_DIGITS, ",")]
    scaling = [at for at in commas if next((t for t in tokens[at:] if t != ","), "") not in _DIGITS]
    kept = [token for at, token in enumerate(tokens) if at not in commas]
    return _decimal(value / 1000 ** len(scaling), kept, is_grouped=len(commas) > len(scaling))


def _decimal(value: float, tokens: list[str], *, is_grouped: bool = False) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_places = [at for at in range(point) if tokens[at] in _DIGITS]
    fraction_places = [at for at in range(point, len(tokens)) if tokens[at] in _DIGITS]
    rounded = _EXACT.quantize(Decimal(f"{value:.{_KEPT_DIGITS}g}"), Decimal(1).scaleb(-len(fraction_places)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    least = len("".join(tokens[at] for at in whole_places).lstrip("#?"))
    whole = whole.lstrip("0").rjust(least, "0")
    shown = [_literal(token) for token in tokens]
    for at, digit in zip(fraction_places, fraction.rstrip("0").ljust(len(fraction_places)), strict=True):
        shown[at] = digit.strip() or "0" * (tokens[at] == "0")
    # Digits fill their places from the right, as in a telephone number, and the first place takes the rest.
    for at in reversed(whole_places[1:]):
        whole, shown[at] = (whole, "") if is_grouped else (whole[:-1], whole[-1:])
    whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole) if is_grouped else whole
    if whole_places:
        shown[whole_places[0]] = whole
    else:
        shown.insert(point, whole)
    return "".join(shown)


def _scientific(value: float, mantissa: list[str], sign: str, rest: list[str]) -> str:
    step = max(
        sum(token in _DIGITS for token in mantissa[: mantissa.index(".") if "." in mantissa else None]), 1
    )
    decimals = sum(token in _DIGITS for token in mantissa) - step
    power = int(f"{value:.{max(decimals, 0) + step - 1}e}".partition("e")[2]) // step * step
    exponent = ("-" if power < 0 else "+" * (sign[1] == "+")) + _decimal(abs(power), rest)
    digits = _decimal(float(Decimal(value).scaleb(-power)), [token for token in mantissa if token != ","])
    return f"{digits}{sign[0]}{exponent}"


def _fraction(value: float, tokens: list[str], first: int) -> str:
    bar = tokens.index("/")
    below = re.match(r"[\d#?]*", "".join(t if len(t) == 1 else " " for t in tokens[bar + 1 :]))
    places = below[0] if below else ""
    has_whole = any(token not in _DIGITS for token in tokens[first:bar])
    whole, rest = divmod(value, 1) if has_whole else (0, value)
    if places.isdecimal() and int(places):
        top, bottom = round(rest * int(places)), int(places)
    else:
        top, bottom = Fraction(rest).limit_denominator(10 ** max(len(places), 1) - 1).as_integer_ratio()
    if has_whole and top in (0, bottom):
        text = str(int(whole) + bool(top))
    else:
        text = f"{int(whole) or ''} {top}/{bottom}".lstrip()
    return "".join([*map(_literal, tokens[:first]), text, *map(_literal, tokens[bar + 1 + len(places) :])])

"""A spreadsheet's count of days as the date or time that it shows."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from pincite.text.dates import MONTH_NAMES

_PART = re.compile(r"y+|m+|d+|h+|s+|am/pm|a/p|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_957_003
_FALSE_LEAP_DAY = 60
"""Spreadsheets count 29 February 1900, which never was."""


def is_date_part(token: str) -> bool:
    return bool(_PART.fullmatch(token))


def as_date(days: float, tokens: Sequence[str], counts_from_1904: bool) -> datetime | None:
    """None for a time of day or a duration."""
    has_day = any(is_date_part(each) and each.lower().startswith(("y", "d", "mmm")) for each in tokens)
    if not has_day or not 0 <= days <= _LAST_DAY:
        return None
    return _start(days, counts_from_1904) + timedelta(seconds=round(days * 86_400))


def _start(days: float, counts_from_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if counts_from_1904 else datetime(1899, 12, 30 + (days < _FALSE_LEAP_DAY))


def shown_as_date(days: float, tokens: Sequence[str], counts_from_1904: bool) -> list[str] | None:
    """The format's tokens with the date's parts filled in, or None if the number is no date."""
    if not 0 <= days <= _LAST_DAY:
        return None
    decimals = re.search(r"s\]?\.(0{1,3})", "".join(tokens), re.IGNORECASE)
    digits = len(decimals[1]) if decimals else 0
    seconds = round(days * 86_400, digits)
    moment, shown = _start(days, counts_from_1904) + timedelta(seconds=seconds), list(tokens)
    parts = [(at, token.lower()) for at, token in enumerate(tokens) if is_date_part(token)]
    has_half_days = any("/" in part for _, part in parts)
    for number, (at, part) in enumerate(parts):
        before, after = (
            parts[n][1].strip("[]")[0] if 0 <= n < len(parts) else "" for n in (number - 1, number + 1)
        )
        if part[0] == "[":
            shown[at] = str(int(seconds // _SECONDS[part[1]])).zfill(len(part) - 2)
        elif part in ("m", "mm") and (before == "h" or after == "s"):
            shown[at] = str(moment.minute).zfill(len(part))
        else:
            shown[at] = _part(moment, part, has_half_days)
        if part.lstrip("[")[0] == "s" and digits:
            shown[at + 2 : at + 2 + digits] = f"{moment.microsecond:06}"[:digits]
    return shown


def _part(moment: datetime, part: str, has_half_days: bool) -> str:
    if "/" in part:
        return part.upper().split("/")[moment.hour >= 12]
    if part[0] == "y":
        return str(moment.year)[-2 if len(part) <= 2 else 0 :]
    if part[0] in "md" and len(part) > 2:
        name = MONTH_NAMES[moment.month - 1] if part[0] == "m" else _DAYS[moment.weekday()]
        return name[: {3: 3, 5: 1}.get(len(part))]
    hour = (moment.hour % 12 or 12) if has_half_days else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[part[0]]
    return str(number).zfill(min(len(part), 2))

"""Dates as spreadsheets show them, in the words with which people ask for them."""

import re

MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
SHORT_MONTH = "|".join(name[:3] for name in MONTH_NAMES)
MONTH_AND_YEAR = re.compile(rf"\b({SHORT_MONTH})-(\d\d)(?![\w-])")
"""Matches "Mar-24"."""
_ISO = re.compile(r"(?<![\w-])([12]\d{3})-(0[1-9]|1[0-2])-([0-3]\d)(?![\d-])")
_BY_SHORT_NAME = {name[:3]: name for name in MONTH_NAMES}
_LAST_YEAR_OF_THIS_CENTURY = 49


def full_year(short: str) -> int:
    return int(short) + (2000 if int(short) <= _LAST_YEAR_OF_THIS_CENTURY else 1900)


def with_dates_spelled(text: str) -> str:
    """ "2024-03-05" as "5 March 2024", and "Mar-24" as "March 2024"."""
    if "-" not in text:
        return text
    text = _ISO.sub(lambda found: f"{int(found[3])} {MONTH_NAMES[int(found[2]) - 1]} {found[1]}", text)
    return MONTH_AND_YEAR.sub(lambda found: f"{_BY_SHORT_NAME[found[1]]} {full_year(found[2])}", text)


def spelled_dates(text: str) -> list[str]:
    """The dates that `with_dates_spelled` would rewrite, in their spelled form."""
    found = [*_ISO.finditer(text), *MONTH_AND_YEAR.finditer(text)] if "-" in text else []
    return [with_dates_spelled(each[0]) for each in found]

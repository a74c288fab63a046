"""What one cell's text says by itself. Where it could be read in two ways, both are given."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pincite.text.dates import full_year
from pincite.text.figures import WITH_COMMA, WITH_POINT, unit_named
from pincite.text.vocabulary import CURRENCIES, MONEY_SCALES, MONTHS, SCALES
from pincite.text.words import SUPERSCRIPTS, YEAR, fold

NOT_CALCULATED = "(not calculated)"
_LONGEST_VALUE = 60
_MOST_DIGITS = 15
"""A longer run of digits is a code, which must not be treated as a number."""
_CURRENCY = (
    r"[A-Z]{0,2}\$|[£¥฿\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
    r"|NZD|HKD|SGD|BRL|MXN|ZAR|KRW|CZK|HUF|AED|Rs\.?|kr\.?|zł|Kč"
)
_AS_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000￥￡￦٫٬٪‐‑‒", " ¥£₩.,%---"
)
"""Full-width forms, and other scripts' marks. NFKC would also make 102 of 10²."""
_NO_CENTS = re.compile(r"(?<=\d)([.,])[-–—]{1,2}(?= |$)")
_OCTET = r"(?:1\d\d|2[0-4]\d|25[0-5])"
_ADDRESS = re.compile(rf"\+\d{{9,}}|(?:[1-9]\d|{_OCTET})(?:\.{_OCTET}){{3}}")
"""A telephone number or an IP address."""
_NUMBER = re.compile(
    rf"(?P<sign>[-−–+(]?) ?(?:(?P<currency>{_CURRENCY}) ?(?P<inner>[-−–(]?) ?)?"
    r"(?P<digits>\d+(?:[.,]\d+|[ '’\u00a0\u202f\u2009]\d{3}(?!\d))*|\.\d+)(?:[eE](?P<power>[-+]\d{1,2}))?"
    r"(?P<rest>.*)"
)
_NOTE_MARKS = re.compile(rf"(?: ?\((?:[a-z]|\d)\)|[*†‡]+|⁽.{{1,3}}⁾|(?<=[\d)%])[{SUPERSCRIPTS}]+)+$")
_AFTER_NUMBER = re.compile(r" ?(\))? ?([^\s()\d-][^\s()]*?)?(?: ([^\s()\d-][^\s()]*))? ?(\)|[-−])?")
_SHORT_UNIT = re.compile(r"[a-zµμ]{1,3}\.?|[^\W\d]{1,4}[²³]|[^\W\d]{1,4}[²³]?/[^\W\d]{1,4}[²³]?|°")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "am", "pm", "s")
_NOTHING = re.compile(
    rf"(?:{_CURRENCY})? ?(?:[-–—−－―‐]+|(?i:nil|(?P<not_given>n/?[am]|n\.[am]\.?|null|nan))) ?%?"
)
_ERROR = re.compile(rf"#[A-Z/0]+[!?]|#N/A|{re.escape(NOT_CALCULATED)}")
_TIME = r"(?:[ T](?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))? ?(?P<half>(?i:[ap]m))?)?"
_DATES = [
    re.compile(each + _TIME)
    for each in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        r"(?P<day>\d\d?)(?P<either>[/-])(?P<month>\d\d?)(?P=either)(?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<name>[^\W\d]{3,10})\.?,?[ -](?P<year>\d{4}|\d\d)",
        r"(?P<name>[^\W\d]{3,10})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    )
]
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})\.[0-9]{1,2}")


class Number(NamedTuple):
    with_point: Decimal | None
    """The value if the decimal mark is a point. None if the text cannot be read so."""
    with_comma: Decimal | None
    unit: str
    scale: int
    """The power of ten that a word such as "million" adds."""


class Dates(NamedTuple):
    """Both readings in ISO form, with the time if there is one."""

    day_first: str | None
    month_first: str | None


def read_number(text: str) -> Number | None:
    """Reads a cell that is one figure, with at most a sign, currency, scale, unit and footnote marks."""
    if _PLAIN_DECIMAL.fullmatch(text):  # most figures of most pages
        return Number(Decimal(text), None, "", 0)
    found = len(text) <= _LONGEST_VALUE and _NUMBER.fullmatch(_NO_CENTS.sub(r"\g<1>00", as_ascii(text)))
    if not found or _ADDRESS.fullmatch(text):
        return None
    unit, scale, closing = unit_of(found["currency"] or ""), 0, ""
    if rest := found["rest"] and _without_notes(found.string, found.start("rest")):
        if not (after := _AFTER_NUMBER.fullmatch(rest)):
            return None
        closing = after[1] or after[4] or ""
        for word in filter(None, (after[2], after[3])):
            if not scale and (
                scale := SCALES.get(fold(word.rstrip("."))) or (unit and MONEY_SCALES.get(fold(word))) or 0
            ):
                continue
            if not (own := unit_of(word, is_attached=not rest.lstrip(")").startswith(" "))):
                return None
            unit = unit or own
    sign = found["inner"] or found["sign"]
    digits = re.sub(r"[^\d.,]", "", found["digits"])
    is_code = len(digits) > 1 and digits.isdecimal() and (digits[0] == "0" or len(digits) > _MOST_DIGITS)
    if is_code or (sign == "(") != (closing == ")"):
        return None
    ending = f"e{found['power']}" if found["power"] else ""
    minus = "-" if closing or sign not in ("", "+") else ""
    point = Decimal(minus + digits.replace(",", "") + ending) if WITH_POINT.fullmatch(digits) else None
    plain = digits.replace(".", "").replace(",", ".")
    comma = Decimal(minus + plain + ending) if WITH_COMMA.fullmatch(digits) else None
    return None if point is None and comma is None else Number(point, comma, unit, scale)


def as_ascii(text: str) -> str:
    """Converts the digits and marks of figures to ASCII."""
    if text.isascii():
        return text
    return "".join(str(int(each)) if each.isdecimal() else each for each in text.translate(_AS_ASCII))


def _without_notes(text: str, start: int) -> str:
    """The text from `start` on, without footnote marks. A "(5)" before `start` is the figure itself."""
    notes = _NOTE_MARKS.search(text, start)
    return text[start : notes.start() if notes else None]


def unit_of(word: str, *, is_attached: bool = False) -> str:
    """Gives a currency as its sign, and another unit as written. Empty if the word is no unit."""
    if word in ("US$", "$") or fold(word) in CURRENCIES:
        return CURRENCIES.get(fold(word), "$").upper()
    is_known = unit_named(word) or re.fullmatch(_CURRENCY, word)
    # "5 pcs" is an amount, where "5a" and "1990s" are names.
    is_short = _SHORT_UNIT.fullmatch(word) and not (is_attached and word.isalpha())
    return (
        word if (is_known or is_short) and word not in _ORDINAL_ENDINGS[: None if is_attached else -1] else ""
    )


def is_unit(text: str) -> bool:
    """Whether the text could be a cell in a row of units. A short unknown word may be a name, so is not."""
    text = text.strip("()[]")
    return bool(unit_of(text)) and not (text.isalpha() and not unit_named(text))


def read_dates(text: str) -> Dates | None:
    if len(text) > _LONGEST_VALUE:
        return None
    text = as_ascii(text)
    if not (found := next(filter(None, (each.fullmatch(text) for each in _DATES)), None)):
        return None
    parts = found.groupdict()
    year = int(found["year"]) if len(found["year"]) > 2 else full_year(found["year"])
    month = MONTHS.get(fold(found["name"]), 0) if "name" in parts else int(found["month"])
    hour = int(found["hour"] or 0)
    hour = hour % 12 + 12 * (found["half"].lower() == "pm") if found["half"] else hour
    time = f" {hour:02}:{found['minute']}:{found['second'] or '00'}" if found["hour"] else ""

    def written(month: int, day: int) -> str | None:
        try:
            return date(year, month, day).isoformat() + time if hour < 24 else None
        except ValueError:
            return None

    first = written(month, int(found["day"]))
    second = written(int(found["day"]), month) if "either" in parts else first
    return Dates(first, second) if first or second else None


def is_nothing(text: str) -> bool:
    """Whether the text is a dash or the like, which stands for no value."""
    return bool(_NOTHING.fullmatch(text))


def is_not_given(text: str) -> bool:
    """Whether the text says that a value is missing, as "n/a" does. A dash or "nil" usually means zero."""
    return bool((found := _NOTHING.fullmatch(text)) and found["not_given"])


def is_error(text: str) -> bool:
    return bool(_ERROR.fullmatch(text))


def is_amount(text: str) -> bool:
    """Whether it is a figure, including "<5". A year or "(1)" is not, since it may head a column."""
    return read_number(text.lstrip("<>≤≥~± ")) is not None and not re.fullmatch(
        rf"{YEAR}\W?|\(\d\)", as_ascii(text)
    )

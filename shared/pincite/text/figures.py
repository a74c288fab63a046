"""Figures, dates and codes, read so that equal values match however they are spelled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from pincite.text.dates import MONTH_AND_YEAR, full_year
from pincite.text.vocabulary import (
    CASED_UNITS,
    CURRENCIES,
    MONEY_SCALES,
    MONTHS,
    NUMBER_WORDS,
    SCALES,
    SMALL_WORDS,
    UNITS,
)
from pincite.text.words import SUPERSCRIPTS, UNSPACED, YEAR, fold

_LETTER = rf"[^\W\d_{UNSPACED}{SUPERSCRIPTS}]"
_ALNUM = rf"(?:{_LETTER}|\d)"
_NUMBER = re.compile(
    r"(?P<time>(?<!\d)[0-2]?\d[:h][0-5]\d(?!\d)(?:\s?[ap]\.?m\b)?)"
    r"|(?P<fraction>(?<![\d/.])\d{1,2}[/⁄]\d{1,2}(?![\d/]|\.\d))"
    r"|10(?P<power>\^\d{1,2}|[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
    r"|(?P<spaced>[1-9]\d{0,2}(?: \d{3}){1,5}(?:[.,]\d{1,9})?(?![.,]?\d))"
    r"|(?P<plain>\d{1,30}(?:[.,'’\u00a0\u202f\u2009]\d{1,30}){0,9}|(?<![\w.)])\.\d{1,30})"
    r"|(?P<han>(?<![第一二三四五六七八九十])[二三四五六七八九十](?=[年个個か日天倍人回]))",
    re.IGNORECASE,
)
_WORDS = re.compile(
    rf"\b({'|'.join(NUMBER_WORDS)})\b(?:[- ](one|two|three|four|five|six|seven|eight|nine|hundred)\b)?",
    re.IGNORECASE,
)
_BEFORE = re.compile(
    r"(?P<sign>(?<![\w%)\-–+/])[-−–+](?=\S|$)|\(\s?|\bnegative )?"
    r"(?:(?:US)?(?P<currency>[$€£¥₹]|USD|EUR|GBP|CHF)\s?(?P<inner>[-−]|\(\s?)?)?$"
)
_HAN_SCALES = "|".join(
    sorted((name for name in SCALES if not name.isascii() and len(name) < 3), key=len)[::-1]
)
_NEXT = re.compile(
    r"\s?\)?[ \u00a0\u202f-]?([%％$€£¥]|[°º]\s?[CF]\b|℃|℉|per\s?cent\b"
    rf"|{_HAN_SCALES}|美元|欧元|[円元]|{_LETTER}+)"
)
_HEDGE = re.compile(
    r"(?:about|around|approx\w*\.?|roughly|nearly|almost|some|etwa|rund|environ|[~≈约約])\W{0,3}$", re.I
)
PLAIN_AMOUNT = re.compile(r"[$€£(\s-]{0,4}\d[\d,]{0,30}(?:\.\d{1,9})?[)%\s]{0,4}")
_LABEL = re.compile(r"\b(fig|tab|note|item|sec|chap)(?:ure|le|tion|ter|\.)?s? $", re.IGNORECASE)
_COMPOUND_UNIT = re.compile(r"\s?[^\s,;()]*[/³²°][^\s,;()]*?(?=[.,;]?(?:\s|$))")
_MINUS_WORD = re.compile(r"(?:^|\b(?:at|of|to|is|was|were|are|reach(?:es|ed)?) )(minus )$")
_TRAILING_MINUS = re.compile(r"[-−](?= *(?:$|[\t\n|]))")
"""A minus after the figure at the end of a cell, as ledgers print it."""
_PLURAL = re.compile(r" ([a-z]{3,20}[^\Ws]s)\b")
SYMBOL_NAME = re.compile(r"\b[^\W\d_]{1,20}(?:-?\d{1,9})?(?:\+{1,3}|#)(?![\w+#(]| ?[\d$€£])")
"""Names that end in a symbol: C++, C#, KX-20+."""
WITH_POINT = re.compile(r"(?:\d*|(?!0)\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d+)?")
WITH_COMMA = re.compile(r"(?:\d+|(?!0)\d{1,3}(?:\.\d{3})+)(?:,\d+)?")
_DIGIT = re.compile(r"\d")
TOKEN = re.compile(rf"{_ALNUM}+(?:[-‑./]{_ALNUM}+)*")
_NOT_A_CODE = re.compile(
    r"(?:FY|CY|USD|EUR|GBP|CHF|No)[-.]?\d[\d./-]*[a-zMBK]{0,7}|\d[\d./-]*(?P<suffix>\D*)"
)
_ISO_DATE = re.compile(r"(?<![\d-])([12]\d{3})[-/](\d\d?)[-/](\d\d?)(?![\d-])")
_SHORT_DATE = re.compile(r"(?<![\d./])(\d\d?)([./])(\d\d?)\2([12]\d{3})(?!\d)")
_HAN_DATE = re.compile(r"(?<!\d)(\d\d?)\s?[月월]\s?(?:(\d\d?)\s?[日일])?")
_DAY_BEFORE = re.compile(r"(?<![\w,.])([0-3]?\d)(?:st|nd|rd|th|er|\.)?(?: of| de)?[ -]$")
_DAY_AFTER = re.compile(r"\.?\s([0-3]?\d)(?:st|nd|rd|th)?(?!\w|[.,:]\d{1,3}\b|%)")
_YEAR_AFTER = re.compile(r"[.,]?(?: of| de)?\s[12]\d{3}")
_BEFORE_A_MONTH = re.compile(r"\b(?:in|of|by|to|and|from|until|since|during|last|next|im) $", re.IGNORECASE)
_MONTH_WORD = re.compile(r"\b[JFMASONDjfmasonde][^\W\d]{2,9}\b|\b[GgLl][^\W\d]{5,6}\b")


@dataclass(frozen=True, eq=False)
class Figure:
    text: str
    start: int
    end: int
    values: tuple[Decimal, ...]
    """The value as printed, without sign or scale. There are two if the separator is ambiguous: 1.240."""
    scale: int = 0
    """The power of ten that a word such as "million" adds."""
    unit: str = ""
    sign: str = ""
    """"-", "+", or "(" for brackets, which may or may not mean a negative."""
    hedged: bool = False
    is_year: bool = False
    parts: tuple[Decimal, ...] = ()
    """The separate numbers that "40 700" may also be."""
    label: str = ""
    """What the figure numbers, if anything: "table" in "Table 3"."""
    counted: str = ""
    """The plural that follows a figure without a unit: "shares"."""

    @property
    def is_negative(self) -> bool:
        """A figure in brackets counts as negative."""
        return self.sign in ("-", "(")

    @property
    def signed(self) -> Decimal:
        """The likeliest value with its sign, but without its scale."""
        return -self.values[0] if self.is_negative else self.values[0]


class Day(NamedTuple):
    """A month and day. The year is a separate Figure. An ambiguous date has two readings: 3/5/2020."""

    text: str
    readings: frozenset[tuple[int, int | None]]
    start: int = 0


class ParsedValues(NamedTuple):
    figures: list[Figure]
    days: list[Day]
    codes: list[str]
    rest: str
    """The text with all of those blanked out."""


def parse_values(text: str) -> ParsedValues:
    if PLAIN_AMOUNT.fullmatch(text):  # most cells of most tables
        return ParsedValues(list(_in_digits(text)), [], [], "")
    has_digits = bool(_DIGIT.search(text))
    days = [(day._replace(start=span[0]), span) for day, span in _days(text)]
    rest = blanked(text, [span for _, span in days])
    codes = list(_codes(rest)) if has_digits else []
    if "+" in rest or "#" in rest:
        named = [found.span() for found in SYMBOL_NAME.finditer(rest)]
        codes = named + [span for span in codes if span[0] not in {start for start, _ in named}]
    rest = blanked(rest, codes)
    figures = list(_in_digits(rest) if has_digits or not text.isascii() else ())
    figures += [each for each in _in_words(rest) if not any(f.start < each.start < f.end for f in figures)]
    short_years = {found.end(): found for found in MONTH_AND_YEAR.finditer(text)} if "-" in text else {}
    figures = [_as_year(short_years[each.end]) if each.end in short_years else each for each in figures]
    figures.sort(key=lambda figure: figure.start)
    rest = blanked(rest, [(figure.start, figure.end) for figure in figures])
    return ParsedValues(figures, [day for day, _ in days], [text[start:end] for start, end in codes], rest)


def _as_year(date: re.Match[str]) -> Figure:
    return Figure(date[2], *date.span(2), (Decimal(full_year(date[2])),), is_year=True)


def spell_symbols(text: str) -> str:
    """ "C++" as "Cplusplus": splitting into words would leave only "C"."""
    if "+" not in text and "#" not in text:
        return text
    return SYMBOL_NAME.sub(lambda found: found[0].replace("+", "plus").replace("#", "sharp"), text)


def code_key(code: str) -> str:
    """The same for "F-600" and "F600", but not for "A-10/2" and "A-102", or for "C#" and "C"."""
    return re.sub(r"(?<!\d)[\W_]|[\W_](?!\d)", "", fold(spell_symbols(code)).replace("‐", "-"))


def blanked(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with spaces over those spans, so that positions stay as they were."""
    pieces, at = [], 0
    for start, end in sorted(spans):
        start = max(start, at)
        pieces += [text[at:start], " " * (end - start)]
        at = max(end, at)
    return "".join(pieces) + text[at:]


def _days(text: str) -> Iterator[tuple[Day, tuple[int, int]]]:
    for found in _ISO_DATE.finditer(text):
        yield Day(found[0], frozenset({(int(found[2]), int(found[3]))})), (found.end(1), found.end())
    for found in _SHORT_DATE.finditer(text):
        first, second = int(found[1]), int(found[3])
        yield Day(found[0], frozenset({(first, second), (second, first)})), (found.start(), found.start(4))
    for found in _HAN_DATE.finditer(text):
        yield Day(found[0], frozenset({(int(found[1]), int(found[2]) if found[2] else None)})), found.span()
    for word in _MONTH_WORD.finditer(text):
        if not (month := MONTHS.get(fold(word[0]))):
            continue
        start, end = word.span()
        day = _DAY_AFTER.match(text, end) or _DAY_BEFORE.search(text, max(start - 9, 0), start)
        is_capital = word[0][0].isupper()
        if not day and (short := MONTH_AND_YEAR.match(text, start)):
            yield Day(short[0], frozenset({(month, None), (month, int(short[2]))})), (start, end)
        elif day and (is_capital or word[0] not in ("may", "march")):
            start, end = min(start, day.start()), max(end, day.end())
            yield Day(text[start:end].strip(), frozenset({(month, int(day[1]))})), (start, end)
        elif _YEAR_AFTER.match(text, end) or (is_capital and _is_a_month(word, text)):
            yield Day(word[0], frozenset({(month, None)})), (start, end)


def _is_a_month(word: re.Match[str], text: str) -> bool:
    """ "May" or "Jan" could be a verb or a person, unless it follows a word such as "in"."""
    before = text[max(word.start() - 8, 0) : word.start()]
    return bool(before) if len(word[0]) > 3 else bool(_BEFORE_A_MONTH.search(before))


def _codes(text: str) -> Iterator[tuple[int, int]]:
    """Part numbers, versions and the like: F600S, 10-K, 2.18.0. Not 5mm, 3rd or 300-page."""
    for found in TOKEN.finditer(text):
        if found[0].isalpha() or not any(map(str.isdecimal, found[0])):
            continue
        token = re.sub(r"(?:[-‑/.][A-Z]?[a-z]{2,30}){1,9}$", "", found[0])
        if re.fullmatch(r"\d+(?:\.\d+){2,}", token) and not _values(token, False):
            yield found.span()
        elif plain := _NOT_A_CODE.fullmatch(token):
            suffix = (plain["suffix"] or "").lower()
            is_money = text[max(found.start() - 1, 0) : found.start()] in CURRENCIES
            is_unit = unit_named(plain["suffix"] or "") and plain["suffix"] not in ("M", "G", "H")
            if suffix and not (plain["suffix"].islower() or is_unit or (is_money and suffix in MONEY_SCALES)):
                yield found.start(), found.start() + len(token)
        elif re.search(rf"{_LETTER}\d|[A-Z][-‑.]\d|\d-?[A-Z]", token) and not re.fullmatch(
            r"[\d.x]+\D*", token
        ):
            yield found.start(), found.start() + len(token)


def _in_digits(text: str) -> Iterator[Figure]:
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        if found["time"]:
            yield Figure(found[0], start, end, _times(found[0]))
        elif found["fraction"]:
            above, below = map(Decimal, re.findall(r"\d+", found[0]))
            yield _with_affixes(text, start, end, (above / below,) if below else (above,), (above, below))
        elif found["power"]:
            power = int(normalize("NFKC", found["power"].lstrip("^")))
            yield _with_affixes(text, start, end, (Decimal(10**power),))
        elif found["han"]:
            yield _with_affixes(text, start, end, (Decimal("二三四五六七八九十".index(found[0]) + 2),))
        elif values := _values(found[0], _is_english(text, start, end)):
            parts = tuple(value for part in found[0].split(" ") for value in _values(part, False))
            yield _with_affixes(text, start, end, values, parts if found["spaced"] else ())
        else:
            for part in re.finditer(r"\d+(?:\.\d+)?", found[0]):
                yield _with_affixes(text, start + part.start(), start + part.end(), (Decimal(part[0]),))


def _times(text: str) -> tuple[Decimal, ...]:
    """On the 24-hour clock. A bare 6:40 may be either half of the day; 06:40 may not."""
    hour, minute = map(int, re.findall(r"\d+", text))
    if text[-1].isalpha():
        hours = [hour % 12 + 12 * ("p" in text.lower())]
    else:
        hours = [hour, hour + 12] if 0 < hour < 12 and text[0] != "0" else [hour]
    return tuple(Decimal(f"{each}.{minute:02}") for each in hours)


def _in_words(text: str) -> Iterator[Figure]:
    at = 0
    while found := _WORDS.search(text, at):
        at = found.end(1)
        value = NUMBER_WORDS.get(found[1].lower(), 1)
        second = (found[2] or "").lower()
        if second == "hundred" or (second and value >= 20):
            value, at = (
                value * 100 if second == "hundred" else value + NUMBER_WORDS.get(second, 0),
                found.end(),
            )
        figure = _with_affixes(text, found.start(), at, (Decimal(value),))
        if value != 1 or figure.unit or figure.scale:  # "one of the" counts nothing
            yield figure


def _is_english(text: str, start: int, end: int) -> bool:
    return text[max(start - 2, 0) : start].rstrip(" (").endswith(("$", "£")) or bool(
        re.match(r"\s(?:[mb]illion|trillion|thousand)\b", text[end : end + 11])
    )


def _values(number: str, is_english: bool) -> tuple[Decimal, ...]:
    number = re.sub(r"[ '’\u00a0\u202f\u2009](?=\d{3}(?!\d))", "", number)
    values = []
    if WITH_POINT.fullmatch(number):
        values.append(Decimal(number.replace(",", "")))
    if WITH_COMMA.fullmatch(number) and not (is_english and values):
        values.append(Decimal(number.replace(".", "").replace(",", ".")))
    return tuple(dict.fromkeys(values))


def _with_affixes(
    text: str, start: int, end: int, values: tuple[Decimal, ...], parts: tuple[Decimal, ...] = ()
) -> Figure:
    """The number with the sign, currency, scale and unit that stand around it."""
    digits = text[start:end]
    before = _BEFORE.search(text, max(start - 14, 0), start)
    assert before  # it matches the empty string
    unit = CURRENCIES.get((before["currency"] or "").lower(), "")
    sign = (before["inner"] or before["sign"] or "").strip()
    sign = "-" if sign in ("−", "–", "negative") else sign
    if sign == "(" and ("/" in digits or not re.match(r"\s?%?\s?\)", text[end : end + 4])):
        sign = ""
    if sign in ("-", "+") and re.search(r"\d $", text[max(before.start() - 2, 0) : before.start()]):
        sign = ""  # a range, or a sum
    if not sign and (minus := _MINUS_WORD.search(text, max(start - 14, 0), start)):
        sign, start = "-", minus.start(1)
    elif sign or unit:
        start = before.start() if sign or not before["sign"] else before.end("sign")
    scale = 0
    if (word := _NEXT.match(text, end)) and (scale := _scale(word[1], bool(unit))):
        end, word = word.end(), _NEXT.match(text, word.end())
    if word and not unit and (unit := unit_named(word[1])):
        end = word.end()
    if sign == "(" and (closing := re.match(r" ?\)", text[end : end + 2])):
        end += closing.end()
    if not sign and _TRAILING_MINUS.match(text, end):
        sign, end = "-", end + 1
    if not sign and text.startswith(" below zero", end):
        sign, end = "-", end + len(" below zero")
    noun = None if unit else _PLURAL.match(text, end)
    if text[max(start - 2, 0) : start] == "FY" and len(digits) == 2:
        values, digits = (values[0] + 2000,), f"20{digits}"
    is_year = bool(re.fullmatch(rf"{YEAR}|1[5-8]\d\d", digits)) and not (scale or unit)
    label = _LABEL.search(text, max(start - 10, 0), start)
    hedged = bool(_HEDGE.search(text, max(start - 16, 0), start))
    return Figure(
        text[start:end],
        start,
        end,
        values,
        scale,
        unit,
        "" if is_year else sign,
        hedged,
        is_year,
        parts,
        label[1].lower() if label else "",
        noun[1] if noun and noun[1] not in SMALL_WORDS else "",
    )


def _scale(word: str, is_money: bool) -> int:
    name = fold(word)
    return SCALES.get(name) or (MONEY_SCALES.get(name, 0) if is_money else 0)


def unit_named(word: str) -> str:
    return word if word in CASED_UNITS else UNITS.get(fold(word.replace("º", "°")).replace(" ", ""), "")


def with_whole_unit(figure: Figure, text: str) -> str:
    """The figure as it is written in the text, including a compound unit such as "m³/h"."""
    rest = _COMPOUND_UNIT.match(text, figure.end)
    return text[figure.start : rest.end() if rest else figure.end].strip()

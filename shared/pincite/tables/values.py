"""Typing a column's cells. Together they settle the decimal mark and the order of day and month."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from itertools import zip_longest
from typing import Any, NamedTuple

from pincite.models.tables import AMBIGUOUS_NUMBER, BOOLEAN, DATE, NOTHING, NUMBER, TEXT, UNKNOWN, ColumnType
from pincite.text.cell_values import Dates, Number, is_error, is_nothing, read_dates, read_number
from pincite.text.vocabulary import MONEY_SCALES

_BOOLEANS = {"true": "1", "false": "0"}
_TYPES: dict[str, ColumnType] = {
    NUMBER: "number",
    AMBIGUOUS_NUMBER: "number",
    UNKNOWN: "number",
    DATE: "date",
    BOOLEAN: "boolean",
}


class Value(NamedTuple):
    holds: str
    written: str = ""
    """A number's digits, or an ISO date."""
    unit: str = ""
    is_whole: bool = False
    """The table's scale does not apply: the cell states its own, or holds a workbook's exact value."""


@dataclass
class Conventions:
    """How many cells can be read in only one way, for each way."""

    points: int = 0
    commas: int = 0
    day_first: int = 0
    month_first: int = 0

    def count(self, other: "Conventions") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


class ColumnReader:
    def __init__(self, texts: Sequence[str], own: Sequence[Any], *, has_points: bool) -> None:
        """`own` holds a workbook's exact values, or is empty. With `has_points`, the decimal mark is "."."""
        self._texts, self._own, self._has_points = texts, own, has_points
        self._read = {text: _read(text) for text in set(texts)}
        if len(marks := [text for text in texts if text]) > 1 and all(
            text == f"({at})" for at, text in enumerate(marks, start=1)
        ):  # (1), (2), (3) number the rows, and are not negative figures
            self._read |= dict.fromkeys(marks, Value(TEXT))
        self.conventions = seen = Conventions()
        for each in self._read.values():
            if isinstance(each, Number):
                seen.points, seen.commas = seen.points + (each[1] is None), seen.commas + (each[0] is None)
            elif isinstance(each, Dates):
                seen.day_first, seen.month_first = (
                    seen.day_first + (not each[1]),
                    seen.month_first + (not each[0]),
                )
        self.is_mostly_text = 2 * list(self._read.values()).count(Value(TEXT)) > len(self._read)
        self.doubts: dict[str, str] = {}
        """For each kind of ambiguity that is left, one example and how it was read."""

    def values(self, around: Conventions) -> list[Value]:
        """Conventions that the column's own cells do not settle are taken from the tables `around` it."""
        own = self.conventions
        marks = (own.points, own.commas) if own.points or own.commas else (around.points, around.commas)
        orders = (own.day_first, own.month_first) if own.day_first or own.month_first else None
        mark, order = (
            self._typed_mark() if self._has_points else _agreed(marks),
            _agreed(orders or (around.day_first, around.month_first)),
        )
        settled = {
            text: self._settled(text, self._read[text], mark, order) for text in dict.fromkeys(self._texts)
        }
        values = [settled[text] for text in self._texts]
        if not self._own:
            return values
        is_divided = any(map(_is_divided, values, self._own))
        return [_with_own(*each, is_divided) for each in zip(values, self._own, strict=True)]

    def _typed_mark(self) -> int:
        """A workbook's decimal mark: a point (0), unless figures typed as text can only have a comma (1)."""
        if not self.conventions.commas:
            return 0
        typed = (self._read[t] for t, own in zip_longest(self._texts, self._own) if own is None)
        return int(not any(isinstance(each, Number) and each.with_comma is None for each in typed))

    def _settled(self, text: str, read: Value | Number | Dates, mark: int | None, order: int | None) -> Value:
        if isinstance(read, Value):
            return read
        if isinstance(read, Dates):
            readings = list(dict.fromkeys(filter(None, read)))
            if len(readings) > 1 and order is None:
                self.doubts.setdefault(
                    DATE, f"{text} could be day first or month first, so it was left as text"
                )
                return Value(TEXT)
            return Value(DATE, readings[(order or 0) % len(readings)])
        numbers = list(dict.fromkeys(each for each in read[:2] if isinstance(each, Decimal)))
        holds, number = NUMBER, numbers[(mark or 0) % len(numbers)]
        if len(numbers) > 1 and mark is None:
            holds = AMBIGUOUS_NUMBER
            as_read, other = (f"{each.normalize():f}" for each in numbers)
            self.doubts.setdefault(NUMBER, f"{text} was read as {as_read}, and could be {other}")
        return Value(
            holds, f"{number.scaleb(read.scale) if read.scale else number:f}", read.unit, bool(read.scale)
        )


def column_type(values: Sequence[Value], texts: Sequence[str]) -> ColumnType:
    """The type of at least half of the filled cells. One code such as 007 makes the whole column text."""
    counts: Counter[ColumnType] = Counter()
    for holds, count in Counter(value.holds for value in values).items():
        counts[_TYPES.get(holds, "text")] += count * (holds != NOTHING)
    kind = max(_TYPES.values(), key=counts.__getitem__)
    has_codes = counts["text"] and any(
        t.isdecimal() for t, v in zip(texts, values, strict=True) if v.holds == TEXT
    )
    return kind if counts[kind] and 2 * counts[kind] >= counts.total() and not has_codes else "text"


def _agreed(counts: tuple[int, int]) -> int | None:
    """0 or 1 if only that way has any evidence. Otherwise None."""
    return None if bool(counts[0]) == bool(counts[1]) else int(bool(counts[1]))


def _read(text: str) -> Value | Number | Dates:
    if (
        text.isdecimal() and text.isascii() and text[0] != "0" and len(text) < 10
    ):  # a fast path for plain integers
        return Value(NUMBER, text)
    if not text or is_nothing(text):
        return Value(NOTHING)
    if not any(map(str.isdecimal, text[:20])):
        flag = _BOOLEANS.get(text.lower())
        return Value(BOOLEAN, flag) if flag else Value(UNKNOWN if is_error(text) else TEXT)
    return read_number(text) or read_dates(text) or Value(UNKNOWN if is_error(text) else TEXT)


def _is_divided(shown: Value, own: Any) -> bool:
    """Whether the cell's number format divides its value, as in a table that says "in thousands"."""
    return (
        isinstance(own, str)
        and shown.holds == NUMBER
        and 0 < 100 * abs(float(shown.written)) < abs(float(own))
    )


def _with_own(shown: Value, own: Any, is_in_divided_column: bool) -> Value:
    """A workbook's exact value replaces the one read from the cell's text."""
    if isinstance(own, datetime):
        is_a_day = own.time() == time()
        return Value(DATE, own.date().isoformat() if is_a_day else own.isoformat(" ", "seconds"))
    # A small value shows as 0 when it is divided.
    if (
        is_in_divided_column
        and shown.holds == NUMBER
        and (_is_divided(shown, own) or not float(shown.written))
    ):
        # an "M" is part of the number format, and no unit
        unit = "" if shown.unit.lower() in MONEY_SCALES else shown.unit
        return Value(NUMBER, own or shown.written, unit, True)
    return shown if own is None else Value(NUMBER, own, shown.unit, shown.is_whole)

"""A document's metadata, and the conditions that choose documents by it."""

import json
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from math import isfinite
from typing import Annotated, Any, Self, TypeAlias

from pydantic import BeforeValidator

from pincite.errors import InvalidRequestError

Value: TypeAlias = bool | int | float | str | list[str]
Metadata: TypeAlias = dict[str, Value]

MOST_KEYS, MOST_BYTES, MOST_CONDITIONS = 50, 10_000, 20
_KEY = re.compile(r"(?! )[^=<>!\x00-\x1f\ud800-\udfff]{1,64}(?<! )")
_CONDITION = re.compile(r"([^=<>!]*)(!=|>=|<=|=|>|<)(?![=<>])(.+)", re.DOTALL)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
_PERIOD = re.compile(r"[0-9]{4}(?:-[0-9]{2}){0,2}")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?"
)
_DAY = r"[0-3]?[0-9]"
_ANY_DATE = re.compile(
    rf"({_DAY}[/.-]{_DAY}[/.-][12][0-9]{{3}}|{_DAY}/{_DAY}/[0-9]{{2}}|[12][0-9]{{3}}[/-]{_DAY}[/-]{_DAY}"
    rf"|[0-3][0-9][.-][01][0-9][.-][0-9]{{2}}|[12][0-9]{{3}}\.[01][0-9]\.[0-3][0-9]"
    rf"|(?:[01]?[0-9]/|{_MONTH} )[12][0-9]{{3}}"
    rf"|(?:{_DAY}(?:st|nd|rd|th)?[ -]{_MONTH}|{_MONTH} {_DAY}(?:st|nd|rd|th)?),?[ -][0-9]{{2,4}})"
    r"(?:[ T][0-9]{1,2}:.*)?",
    re.IGNORECASE,
)
_RANGES: dict[str, Callable[[Any, Any], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
_KEYS_SHOWN = 5


def within_limits(metadata: object) -> Any:
    """Checks the metadata, or raises ValueError. A value may be None, which removes its key."""
    if not isinstance(metadata, Mapping):
        raise ValueError("it must be keys with values")
    for key, value in metadata.items():
        if not isinstance(key, str) or not _KEY.fullmatch(key):
            raise ValueError(f"the key {str(key)[:70]!a} must have 1 to 64 characters, and none of = < > !")
        if not _is_flat(value):
            raise ValueError(f"{key} must be text, a number, true or false, a date, or a list of texts")
    plain = {key: value.isoformat() if isinstance(value, date) else value for key, value in metadata.items()}
    if len(plain) > MOST_KEYS or len(json.dumps(plain, ensure_ascii=False).encode()) > MOST_BYTES:
        raise ValueError(f"a document may have {MOST_KEYS} keys and {MOST_BYTES:,} bytes of metadata")
    return plain


MetadataChanges: TypeAlias = Annotated[dict[str, Value | None], BeforeValidator(within_limits)]


def _is_flat(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    if isinstance(value, int | float):
        return abs(value) < 2**63 and isfinite(value)
    return isinstance(value, str | date | None)


def date_problems(metadata: Mapping[str, Value | None]) -> list[str]:
    """A sentence for each date that a range could not compare."""
    return [
        f"{key}={value} is a date that cannot be compared: write the year first, as in 2023-06-30."
        for key, value in metadata.items()
        if isinstance(value, str) and (found := _ANY_DATE.fullmatch(value.strip())) and not _is_iso(found[1])
    ]


def require_iso_dates(metadata: Mapping[str, Value | None]) -> None:
    if problems := date_problems(metadata):
        raise InvalidRequestError(problems[0])


def _is_iso(text: str) -> bool:
    with suppress(ValueError):
        return date.fromisoformat(text).isoformat() == text
    return False


def assignments(texts: Iterable[str]) -> dict[str, Value | None]:
    """From "year=2023", 'zip="02134"' or 'tags=["a", "b"]'. "year=" removes the key.

    A key that is given again makes a list.
    """
    given: dict[str, list[str]] = {}
    for text in texts:
        key, sign, value = map(str.strip, text.partition("="))
        if not sign:
            raise InvalidRequestError(f"Metadata is given as KEY=VALUE, which {text[:70]!r} is not.")
        given.setdefault(key, []).append(value)
    return {key: _together(list(dict.fromkeys(values))) for key, values in given.items()}


def _together(texts: Sequence[str]) -> Value | None:
    if len(texts) == 1:
        return _typed(texts[0])
    items: list[str] = []
    for text in filter(None, texts):
        value = _typed(text)
        items += value if isinstance(value, list) else [value if isinstance(value, str) else text]
    return items


def _typed(text: str) -> Value | None:
    """Parses a value. It is a number only if it prints back the same, so "1.10" stays text."""
    with suppress(ValueError, RecursionError):
        value: Value = json.loads(text)
        is_number = _NUMBER.fullmatch(text) and str(value).removesuffix(".0") == text
        if is_number or text in ("true", "false") or text.startswith(("[", '"')):
            return value
    return text or None


@dataclass(frozen=True)
class Condition:
    key: str
    sign: str
    choices: tuple[str, ...]
    """The values of which any one satisfies the condition. A range has only one."""
    numbers: tuple[float, ...] = ()
    """The choices as numbers, except any that a document has as text: `1.10` then does not match 1.1."""

    @classmethod
    def of(cls, text: str, known: Sequence[Metadata]) -> Self:
        """`known` is the metadata of every document that the caller may see."""
        found = _CONDITION.fullmatch(text.strip())
        key = found[1].strip() if found else re.split(r"[\s=<>!:~]", text.strip())[0]
        if not found or not key:
            example = "year>=2022, company=Acme|Zenith or draft!=true"
            raise _wrong(f"{text[:70]!r} is not a condition such as {example}", key, known)
        if not (values := [each[key] for each in known if key in each]):
            raise _wrong(f"No document has the key {key[:70]}", key, known)
        if found[2] not in _RANGES:
            choices = tuple(_folded(_unquoted(each)) for each in found[3].split("|"))
            numerals = [each for each in choices if _NUMBER.fullmatch(each)]
            numbers = [float(each) for each in numerals if each not in values or _typed(each) != each]
            return cls(key, found[2], choices, tuple(numbers))
        condition = cls(key, found[2], (_unquoted(found[3]),))
        if not any(map(condition._comparable, values)):
            raise InvalidRequestError(
                f"{text[:70]} cannot be compared: a range needs numbers, or dates such as 2023-06-30, "
                f"and {key} has values such as {str(values[0])[:40]}."
            )
        return condition

    def holds(self, metadata: Metadata) -> bool:
        """For a document without the key, only `!=` holds."""
        value = metadata.get(self.key)
        if self.sign in _RANGES:
            pair = self._comparable(value)
            return pair is not None and _RANGES[self.sign](*pair)
        return self._equals(value) == (self.sign == "=")

    def _equals(self, value: Value | None) -> bool:
        if isinstance(value, list):
            return any(map(self._equals, value))
        if isinstance(value, str | bool):
            return _folded(str(value)) in self.choices
        return value in self.numbers

    def _comparable(self, value: Value | None) -> tuple[float, float] | tuple[str, str] | None:
        """A date is compared as closely as the bound is given: 2023-06-30 is in 2023, and not after it."""
        text, (bound,) = str(value), self.choices
        if isinstance(value, int | float) and not isinstance(value, bool):
            return (value, float(bound)) if _NUMBER.fullmatch(bound) else None
        if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(bound):
            return float(text), float(bound)
        is_dated = isinstance(value, str) and _PERIOD.fullmatch(text[:10]) and _PERIOD.fullmatch(bound)
        return (text[: len(bound)], bound) if is_dated else None


def conditions_of(where: Sequence[str], known: Sequence[Metadata]) -> list[Condition]:
    if len(where) > MOST_CONDITIONS:
        raise InvalidRequestError(f"A request may have at most {MOST_CONDITIONS} conditions.")
    return [Condition.of(text, known) for text in where]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def _unquoted(text: str) -> str:
    return text.strip().removeprefix('"').removesuffix('"')


def _wrong(problem: str, key: str, known: Sequence[Metadata]) -> InvalidRequestError:
    keys = sorted({each for metadata in known for each in metadata})
    nearest = get_close_matches(key[:70], keys, _KEYS_SHOWN, cutoff=0)
    hint = f"the nearest keys are {', '.join(nearest)}" if keys else "no document has any metadata"
    return InvalidRequestError(f"{problem}: {hint}.")

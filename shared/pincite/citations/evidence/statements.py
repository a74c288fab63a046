"""A sentence, row or heading, parsed for comparison. Claims and evidence are parsed in the same way."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from pincite.text.dates import with_dates_spelled
from pincite.text.figures import TOKEN, Day, Figure, ParsedValues, code_key, parse_values, spell_symbols
from pincite.text.vocabulary import IDLE_WORDS, NEGATIONS, ORDINALS, REPORTING_WORDS, SMALL_WORDS, UNITS
from pincite.text.words import stem, words

NO_PAUSE, PAUSE, STOP = range(3)
_YEAR_LENGTH = 4
_PLURALS = {"were": "was"}
_ROUNDED = Decimal("0.001")
_MARK = re.compile(
    r"(?P<stop>[;\t。；]|,(?= and ))|(?P<pause>,(?! \d{4}\b)|[:()，：—]|\s[-–]\s)"
    r"|[<>≤≥±≠=+×÷☐]|(?<=\w )A\b|^A$"
)
_NUMBERING = re.compile(r"^\d{1,3}[.)] (?=\D)")
_PARTED_DIGITS = re.compile(r"\d(?=[-‑/]\d)")
_LISTED_CODES = re.compile(r"/(?!\d)|[-‑](?=[a-z]{3})")
_PERIOD_END = re.compile(r" (?:period|ended|ending)\b", re.IGNORECASE)
_ADJECTIVE = re.compile(r"-[a-z]")
_CONTRACTION = re.compile(r"(?<=[a-z])n['’]t\b")
_YEAR_PREFIX = re.compile(r"\b[FC]Y ?(?:(?=\d{4}\b)|(?P<short>(?=\d\d\b)))")


class Token(NamedTuple):
    key: str | Figure | Day
    """A word's stem, a code or a symbol; or a value."""
    pause: int
    """The punctuation before the token: NO_PAUSE, PAUSE (a comma or a bracket) or STOP."""


class Statement:
    def __init__(self, text: str, settled: frozenset[Decimal | date] = frozenset()) -> None:
        """`settled` are the values that a table typed for this text.

        They decide how 1.250 or 4/7/2031 reads.
        """
        self.text, self._settled = text, settled

    @cached_property
    def words(self) -> list[str]:
        text = _YEAR_PREFIX.sub(lambda found: "" if found["short"] is None else "20", self.text)
        return _words(spell_symbols(with_dates_spelled(text)))

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.words))

    @cached_property
    def terms(self) -> list[str]:
        """The stems that carry meaning, numbers among them, in order."""
        return [
            UNITS.get(word, term)
            for word, term in zip(self.words, self.stems, strict=True)
            if word not in SMALL_WORDS and word not in REPORTING_WORDS and word not in NEGATIONS
        ]

    @cached_property
    def term_set(self) -> frozenset[str]:
        return frozenset(self.terms)

    @cached_property
    def wording(self) -> frozenset[str]:
        """The terms outside its figures, dates and codes, which are compared by value instead."""
        return Statement(self._values.rest).term_set & self.term_set

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.terms))

    @property
    def figures(self) -> list[Figure]:
        return self._values.figures

    @property
    def days(self) -> list[Day]:
        return self._values.days

    @property
    def codes(self) -> list[str]:
        return self._values.codes

    @cached_property
    def digits(self) -> str:
        digits = re.sub(r"\D", "", self.text)
        return digits if digits.isascii() else "".join(str(int(digit)) for digit in digits)

    @cached_property
    def compact(self) -> str:
        """The words with a space before each, and numbers without separators, for quick substring tests."""
        return " " + " ".join(word.replace(",", "").replace(".", "") for word in self.words)

    @cached_property
    def tokens(self) -> list[Token]:
        """Every word and value that affects the meaning, in order."""
        rest, at = self._values.rest, 0
        marks: list[tuple[int, str | Figure | Day | int]] = [
            (each.start, each) for each in self.figures if not _NUMBERING.match(self.text, each.start)
        ]
        # A day is ordered before its year, even in "2024-03-05".
        marks += [
            (each.start - _YEAR_LENGTH * self.text[each.start - 1 : each.start].isdecimal(), each)
            for each in self.days
        ]
        for code in self.codes:
            marks.append((at := self.text.find(code, at), code_key(code)))
        marks += [
            (m.start(), STOP if m["stop"] else PAUSE if m["pause"] else m[0])
            for m in _MARK.finditer(self.text)
            if m[0] == rest[m.start() : m.end()]
        ]
        marks.sort(key=lambda each: (each[0], not isinstance(each[1], Day)))
        tokens, pause, at = [], STOP, 0
        for start, mark in [*marks, (len(rest), STOP)]:
            keys: list[str | Figure | Day] = [
                stem(_PLURALS.get(w, w)) for w in _words(rest[at:start]) if w not in IDLE_WORDS
            ]
            for key in keys if isinstance(mark, int) else [*keys, mark]:
                tokens.append(Token(key, pause))
                pause = NO_PAUSE
            pause, at = max(pause, mark) if isinstance(mark, int) else pause, start
        return tokens

    @cached_property
    def years(self) -> frozenset[int]:
        return frozenset(int(figure.values[0]) for figure in self.figures if figure.is_year)

    @property
    def amounts(self) -> list[Figure]:
        return [figure for figure in self.figures if not figure.is_year]

    def has_day(self, day: Day) -> bool:
        readings = {reading for own in self.days for reading in own.readings}
        return bool(day.readings & (readings | {(month, None) for month, _ in readings}))

    @cached_property
    def spellings(self) -> frozenset[str]:
        """The forms in which a name or code can match: words, and neighbours run together ("F-600")."""
        found = {*self.words, *self.stems}
        # "A-10/2" holds neither "A-10" nor "A-102".
        apart = words(_PARTED_DIGITS.sub(r"\g<0>x", self.text)) if self.digits else self.words
        found.update(one + other for one, other in pairwise(apart) if not (one[-1] + other[0]).isdecimal())
        for token in TOKEN.findall(spell_symbols(self.text)) if self.digits else ():
            if not token.isalpha():
                found.update(map(code_key, (token, *_LISTED_CODES.split(token))))
        found.update(f"q{at}" for at, word in enumerate(ORDINALS[:4], 1) if f"{word}quarter" in found)
        return frozenset(found)

    def is_a_label(self, figure: Figure) -> bool:
        """Whether the figure only names something: "the three months ended", "Table 2", "2-hop"."""
        return bool(figure.label or (_PERIOD_END if figure.unit else _ADJECTIVE).match(self.text, figure.end))

    @cached_property
    def _values(self) -> ParsedValues:
        values = parse_values(self.text)
        if not self._settled:
            return values
        days = {(each.month, each.day) for each in self._settled if isinstance(each, date)}
        return values._replace(
            figures=[self._as_settled(each) for each in values.figures],
            days=[each._replace(readings=each.readings & days or each.readings) for each in values.days],
        )

    def _as_settled(self, figure: Figure) -> Figure:
        """Keeps the readings close to a settled value, which may have more digits than the cell shows."""
        if len(figure.values) < 2:
            return figure
        numbers = [each for each in self._settled if isinstance(each, Decimal)]
        kept = tuple(
            v for v in figure.values if any(abs(v.scaleb(figure.scale) - n) < _ROUNDED * n for n in numbers)
        )
        return replace(figure, values=kept) if kept else figure


def shared_start(*sequences: Sequence[str]) -> list[str]:
    """The words that all the sequences begin with."""
    return [alike[0] for alike in takewhile(lambda each: len(set(each)) == 1, zip(*sequences, strict=False))]


def _words(text: str) -> list[str]:
    return words(_CONTRACTION.sub(" not", text.replace("can't", "cannot").replace("won't", "will not")))

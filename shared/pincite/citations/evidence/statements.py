"""A sentence, row or heading, read for comparing: a claim and its evidence are read in the same way."""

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
from pincite.text.vocabulary import NEGATIONS, ORDINALS, REPORTING_WORDS, SMALL_WORDS, UNITS
from pincite.text.words import UNSPACED, fold, stem, words

_LONGEST_ABBREVIATION = 6
_LONGEST_LABEL = 10
_ROUNDED = Decimal("0.001")
_WORD = re.compile(rf"[^\W\d_{UNSPACED}]+(?:&[A-Z]+)?")
_OPENS = re.compile(r"(?:^|[.:!?|\"“„(—–\n\t-])[\s*_#>]*$")
_PARTED_DIGITS = re.compile(r"\d(?=[-‑/]\d)")
_LISTED_CODES = re.compile(r"/(?!\d)|[-‑](?=[a-z]{3})")
_PERIOD_END = re.compile(r" (?:period|ended|ending)\b", re.IGNORECASE)
_ADJECTIVE = re.compile(r"-[a-z]")
_CONTRACTION = re.compile(r"(?<=[a-z])n['’]t\b")
_YEAR_PREFIX = re.compile(r"\b[FC]Y ?(?:(?=\d{4}\b)|(?P<short>(?=\d\d\b)))")


class Name(NamedTuple):
    text: str
    terms: tuple[str, ...]
    leads: bool = False
    """Its first word starts a sentence, and may have its capital for that alone."""

    @property
    def opens(self) -> bool:
        """It is only that word, so it may be no name at all."""
        return self.leads and len(self.terms) == 1

    @classmethod
    def of_code(cls, code: str) -> "Name":
        return cls(code, (code_key(code),))

    def is_in(self, statements: Sequence["Statement"]) -> bool:
        """Word by word, run together, or by its initials."""

        def has(word: str) -> bool:
            return any(word in each.spellings or stem(word) in each.spellings for each in statements)

        if has("".join(self.terms)) or all(map(has, self.terms)):
            return True
        if len(self.text) <= _LONGEST_ABBREVIATION and self.text[-1].isupper():
            letters = "".join(filter(str.isupper, self.text)).lower()
            return any(each.is_abbreviated_by(letters) for each in statements)
        return len(self.terms) > 2 and has(self.initials)

    @property
    def initials(self) -> str:
        return "".join(term[0] for term in self.terms)


class Statement:
    def __init__(self, text: str, settled: frozenset[Decimal | date] = frozenset()) -> None:
        """`settled` are a table's values for it, which rule out other readings of 1.250 or 4/7/2031."""
        self.text, self._settled = text, settled

    @cached_property
    def words(self) -> list[str]:
        text = _YEAR_PREFIX.sub(lambda found: "" if found["short"] is None else "20", self.text)
        text = spell_symbols(with_dates_spelled(text))
        return words(_CONTRACTION.sub(" not", text.replace("can't", "cannot").replace("won't", "will not")))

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
        """Its words with a space before each, and its numbers without separators."""
        return " " + " ".join(word.replace(",", "").replace(".", "") for word in self.words)

    @cached_property
    def surroundings(self) -> dict[Figure, tuple[list[str], list[str]]]:
        """The three words before each figure and the three after, nearest first. "" is the text's edge."""
        return {
            figure: (
                ["", *words(self.text[max(figure.start - 60, 0) : figure.start])][:-4:-1],
                [*words(self.text[figure.end : figure.end + 60]), ""][:3],
            )
            for figure in self.figures
        }

    @cached_property
    def spellings(self) -> frozenset[str]:
        """What a name or code may be found as: a word, or neighbours run together ("F-600", "Best Buy")."""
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
        """As in "the three months ended", "Table 2" and "2-hop": it says which, not how much."""
        return bool(figure.label or (_PERIOD_END if figure.unit else _ADJECTIVE).match(self.text, figure.end))

    def is_abbreviated_by(self, letters: str) -> bool:
        """Whether they are the initials of one of its names or, like SG&A, of a short label's words."""
        if any(name.initials == letters for name in self.names):
            return True
        runs = ("".join(word[0] for word in each if word.isalpha()) for each in (self.words, self.terms))
        return (
            len(letters) > 2 and len(self.wording) <= _LONGEST_LABEL and any(letters in run for run in runs)
        )

    @cached_property
    def names(self) -> list[Name]:
        """Runs of capitalised words."""
        text = self._values.rest
        runs: list[list[re.Match[str]]] = []
        for word in _WORD.finditer(text):
            if word[0].islower() or word[0].lower() == word[0] or _is_common(word[0]):
                continue
            gap = text[runs[-1][-1].end() : word.start()] if runs else ""
            # A title before a name, as in "CEO Ann Lee", is found or not on its own.
            is_titled = (
                gap == " " and len(runs[-1][-1][0]) > 2 and runs[-1][-1][0].isupper() and word[0].istitle()
            )
            if gap in (" ", "-", ".") and not is_titled:
                runs[-1].append(word)
            else:
                runs.append([word])
        return [self._name(run) for run in runs]

    def _name(self, run: list[re.Match[str]]) -> Name:
        start, first = run[0].start(), run[0][0]
        text = self.text[start : run[-1].end()]
        leads = first.istitle() and bool(_OPENS.search(self.text, max(start - 8, 0), start))
        return Name(text, tuple(words(text)), leads)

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
        """A workbook's own value may have more digits than it shows."""
        if len(figure.values) < 2:
            return figure
        numbers = [each for each in self._settled if isinstance(each, Decimal)]
        kept = tuple(
            v for v in figure.values if any(abs(v.scaleb(figure.scale) - n) < _ROUNDED * n for n in numbers)
        )
        return replace(figure, values=kept) if kept else figure


def shared_start(*sequences: Sequence[str]) -> list[str]:
    """The words that they all open with."""
    return [alike[0] for alike in takewhile(lambda each: len(set(each)) == 1, zip(*sequences, strict=False))]


def _is_common(word: str) -> bool:
    folded = fold(word)
    if word.isupper() and word not in ("A", "I"):
        return folded in ("fy", "cy")
    return folded in SMALL_WORDS or folded in REPORTING_WORDS or folded in NEGATIONS

"""What a question asks for, and the terms that an answer should have."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations
from typing import Literal

from pincite.answering.naming import period_spans, without
from pincite.citations.evidence.statements import Statement
from pincite.text.figures import code_key
from pincite.text.vocabulary import (
    ASKING_WORDS,
    CURRENCIES,
    LIGHT_WORDS,
    MEASURES,
    NEGATIONS,
    SMALL_WORDS,
    WHOLE_TERMS,
    language_of,
)
from pincite.text.words import stem

Kind = Literal["figure", "steps", "fact"]
Glossary = Mapping[str, Sequence[str]]

RELATIVE = re.compile(r"%|percent|change|increase|decrease|growth|variance|\bvs\b", re.IGNORECASE)
_HOW_MUCH = re.compile(
    r"\bhow (?!(?:do|does|did|can|could|should|would|will|to|is|are|was|were|has|have|about)\b)\w+"
    r"|\bwhat (?:percent\w*|share|proportion)\b",
    re.IGNORECASE,
)
_STEPS = re.compile(
    r"\bhow (?:to|(?:do|can|should|would) (?:I|you|we|one))\b|\b(?:can|should|do) I\b|\bsteps\b",
    re.IGNORECASE,
)
_FAULT = re.compile(
    r"\b(?:wo|does|is|ca)n['’]?t\b|\b(?:will|does) not\b|\bnot working\b|\bkeeps \w+ing\b"
    r"|\bwhat (?:do|should|can) I (?:do|check)\b|\bfix\b",
    re.IGNORECASE,
)
_NOT_A_FIGURE = re.compile(
    r"\b(?:who|whom|whose|why|where|when|how|which|what (?!(?:is|are|was|were|do|does|did)\b)\w+)\b"
    r"|\bsay\W*$|(?:^|[,.] )(?:is|are|was|were|do|does|did|can|has|have|will)\b",
    re.IGNORECASE,
)
_WHEN = re.compile(r"\bwhen\b|\bwhat (?:year|date)\b", re.IGNORECASE)
_COUNTED = re.compile(r"\b(?:how many|number of) ((?:\w+ )?\w+)", re.IGNORECASE)
_ASIDE = re.compile(r"\b(?:at|by|as of) the end of\b|\b(?:fiscal|financial) year\b|\bfiscal\b", re.IGNORECASE)
_FILLER = frozenset(map(stem, ASKING_WORDS | LIGHT_WORDS)) | WHOLE_TERMS | {"amount"}
_MOST_WORDS_OF_A_SHORT_QUESTION = 18
_DURATIONS = {"ms", "second", "minute", "hour", "day", "week", "month", "year"}
_LENGTHS = {"mm", "cm", "m", "km", "inch", "ft", "mile"}
_UNITS_WANTED = {
    r"how (?:long|often|soon|old)": _DURATIONS,
    r"how (?:long|wide|tall|deep|far|high)|length|width|height|depth": _LENGTHS,
    r"how heavy|weigh": {"mg", "g", "kg", "lb", "oz", "tonne"},
    r"price|cost|fee\b": set(CURRENCIES.values()),
    r"percent|what (?:share|proportion)|\b(?:rate|margin|growth)\b": {"%"},
    r"temperature|how (?:hot|cold)": {"°c", "°f"},
}


def _kind_of(question: str, is_english: bool) -> Kind:
    """Unless its words say otherwise, an English question asks for a figure, as "rent 2024" does."""
    amount, steps = _HOW_MUCH.search(question), _STEPS.search(question)
    if amount and not (steps and steps.end() < amount.start() and "how" in steps[0].lower()):
        return "figure"
    if steps or _FAULT.search(question):
        return "steps"
    return "figure" if is_english and not _NOT_A_FIGURE.search(question) else "fact"


def _amounts(statement: Statement) -> set[str]:
    return {str(each.values[0]) for each in statement.figures}


def _denial(statement: Statement) -> set[str]:
    """Any negation is the term "not", so "won't start" is nearer to "cannot start" than to "start"."""
    return set() if NEGATIONS.isdisjoint(statement.words) else {"not"}


class Question:
    def __init__(self, text: str, glossary: Glossary) -> None:
        """The names of documents have been taken out of `text`."""
        self.text, self.statement = text, Statement(text)
        self.years = self.statement.years
        kinds = (units for asks, units in _UNITS_WANTED.items() if re.search(asks, text, re.IGNORECASE))
        self.units = frozenset(unit for units in kinds for unit in units)
        self.needs_date = bool(_WHEN.search(text))
        self.wants_relative = "%" in self.units or bool(RELATIVE.search(text))
        self.counted = Statement(" ".join(_COUNTED.findall(text))).term_set
        self.kind = _kind_of(text, language_of(text) in ("en", "") and text.isascii())
        self.needs_figure = self.kind == "figure" and bool(_HOW_MUCH.search(text) or self.years or self.units)
        subject = Statement(without(_ASIDE.sub(" ", text), period_spans(_ASIDE.sub(" ", text))))
        self.codes = frozenset(map(code_key, subject.codes))
        self._has_amounts = bool(subject.figures)
        self.exact_terms = self.codes | _amounts(subject)
        """The codes and figures in the question. No synonym can stand for them."""
        self.terms = (subject.term_set - _FILLER or subject.term_set) | self.exact_terms | _denial(subject)
        self.is_long = len(text.split()) > _MOST_WORDS_OF_A_SHORT_QUESTION
        """A long question has instructions or several inputs, so no one quote has many of its terms."""
        self.topic = self.terms - Statement(" ".join(_HOW_MUCH.findall(text))).term_set or self.terms
        """What is measured: "delivery" in "How long is delivery?"."""
        self.phrases = frozenset(pair for pair in pairwise(subject.stems) if not SMALL_WORDS.issuperset(pair))
        self._synonyms = [
            (asked, other)
            for term, meanings in (*MEASURES.items(), *glossary.items())
            for asked, other in permutations((Statement(each).term_set for each in (term, *meanings)), 2)
            if asked and other and asked <= subject.term_set
        ]
        self.known_terms = self.statement.term_set.union(*(other for _, other in self._synonyms))
        """The question's terms and their synonyms."""

    def found_in(self, *statements: Statement) -> frozenset[str]:
        """The question's terms that the statements have. Figures match however they are written."""
        amounts = map(_amounts, statements) if self._has_amounts else ()
        return self.terms & self.words_in(*statements).union(*amounts)

    def words_in(self, *statements: Statement) -> frozenset[str]:
        """The question's terms that the statements have as words, codes or synonyms."""
        found: set[str] = set()
        for each in statements:
            found |= self.terms & each.term_set
            if "not" in self.terms:
                found |= _denial(each)
            if self.codes:
                found |= self.codes & each.spellings
            for asked, other in self._synonyms:
                if other <= each.term_set:
                    found |= asked
        return self.terms & found

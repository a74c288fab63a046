"""The word lists of vocabulary.toml, as sets and tables over all its languages."""

import tomllib
from pkgutil import get_data
from typing import Any

from pincite.text.words import stem, words

_LANGUAGES = tomllib.loads((get_data(__name__, "vocabulary.toml") or b"").decode())
_ENGLISH = _LANGUAGES["en"]


def _lists(name: str) -> list[Any]:
    return [language[name] for language in _LANGUAGES.values() if name in language]


def _folded(name: str) -> frozenset[str]:
    return frozenset(words(" ".join(_lists(name))))


def _stemmed(name: str) -> frozenset[str]:
    return frozenset(map(stem, _folded(name)))


def _phrases(name: str) -> list[str]:
    return [phrase for phrases in _lists(name) for phrase in phrases]


def _meanings(name: str) -> dict[str, str]:
    """Maps each spelling to the key that it is listed under. The key is a spelling too."""
    groups = (group for table in _lists(name) for group in table.items())
    return {word: key for key, spellings in groups for word in (key, *spellings.split())}


def _numbers(name: str) -> dict[str, int]:
    return {word: int(number) for word, number in _meanings(name).items() if word != number}


FUNCTION_WORDS = frozenset(_ENGLISH["function_words"].split())
"""The words that search ignores. They are English only: in other languages, rarity alone weighs words."""
SMALL_WORDS = _folded("function_words")
_SMALL_BY_LANGUAGE = {
    code: frozenset(words(lists["function_words"]))
    for code, lists in _LANGUAGES.items()
    if "function_words" in lists
}
_TELLING_WORDS = 3
ASKING_WORDS = _folded("asking_words")
"""The vocabulary of asking and answering. Any of them may be a subject too, so they count a little."""
LIGHT_WORDS = _folded("light_words")
"""Words that a question has and a label lacks: "How much did it *spend* on rent?"."""
VAGUE_TERMS = _stemmed("vague_words") | frozenset(map(stem, SMALL_WORDS | ASKING_WORDS | LIGHT_WORDS))
"""A question of only these terms names no measure: "OK, what did that figure look like in 2020?"."""
REPORTING_WORDS = _folded("reporting_words")
"""Words with which a writer reports a fact, and which the evidence need not have."""
NEGATIONS = _folded("negations")
IDLE_WORDS = _folded("idle_words")
"""A sentence says the same with or without these. Every other word matters."""
LINKING_TERMS = _stemmed("linking_words")
"""Words that join a row's name, a column's name and a value into a sentence."""
LIMITING_TERMS = _stemmed("limiting_words") | frozenset(map(stem, NEGATIONS))
"""A clause that has one of these cannot be left off a sentence."""
BOUNDING_TERMS = _stemmed("bounding_words")
"""After one of these, a figure is only a bound, so a different figure does not contradict it."""
NEGATIVE_TERMS = _stemmed("negative_words")
"""Beside one of these, a negative figure may be given without its sign: "a loss of 420"."""
WHOLE_TERMS = _stemmed("whole_words")
"""What a table calls the whole of its parts. A claim need not say it."""
MEASURES: dict[str, list[str]] = {noun: others.split() for noun, others in _ENGLISH["measures"].items()}
"""For each noun that a specification lists, the verbs and adjectives that a sentence uses instead."""

NUMBER_WORDS = _numbers("numbers")
CARDINALS: list[str] = [_ENGLISH["numbers"][str(number)] for number in range(1, 11)]
ORDINALS: list[str] = _ENGLISH["ordinals"].split()
MONTHS = {word: at for year in _lists("months") for at, month in enumerate(year, 1) for word in month.split()}
SCALES = _numbers("scales")
"""The power of ten that each word adds."""
MONEY_SCALES = {"k": 3, "m": 6, "mm": 6, "b": 9, "t": 12}
"""These are scales only after a currency sign: 5 m is a length."""
CURRENCIES = _meanings("currencies")
UNITS = CURRENCIES | _meanings("units")
CASED_UNITS = frozenset(_ENGLISH["cased_units"].split())
"""Symbols that mean something else in another case."""

REFERENCE_HEADINGS = _phrases("reference_headings")
MATTER_WORDS = " ".join(_lists("matter_words")).split()
MATTER_PHRASES = _phrases("matter_phrases")
"""A title that holds one of these words or phrases heads a part that any book has, such as its index."""
MATTER_TITLES = _phrases("matter_titles")
"""These count only as a whole title, since they also occur in products' names ("Pool Cover")."""


def language_of(text: str) -> str:
    """The code of the language whose function words clearly dominate the text, or ""."""
    found = words(text)
    counts = sorted(
        (sum(word in small for word in found), code) for code, small in _SMALL_BY_LANGUAGE.items()
    )
    (second, _), (first, code) = counts[-2:]
    return code if first >= max(_TELLING_WORDS, 2 * second) else ""

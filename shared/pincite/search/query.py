"""Parses a question into the terms, phrases and places that search uses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import pairwise

from pincite.search.labels import named_places
from pincite.search.terms import search_terms
from pincite.text.figures import SYMBOL_NAME
from pincite.text.vocabulary import ASKING_WORDS, FUNCTION_WORDS
from pincite.text.words import stem, words

_MOST_TERMS = 128
_ASKING_WEIGHT = 0.2
_CLITIC = re.compile(r"(?<=\w)['’](?:s|d|m|ll|re|ve)\b|n['’]t\b", re.IGNORECASE)
_NUMERIC = re.compile(r"\d|\bhow m(?:uch|any)\b", re.IGNORECASE)
_TWINNED = re.compile(rf"{SYMBOL_NAME.pattern}|\b(?![FC]Y)[A-Za-z]{{1,6}}-\d+(?:[/-]\d+)*\b(?![/-]\w)")
_MOST_CODES = 8
_SAMPLE_ANSWER = re.compile(r"""\b(?:e\.g\.|example|like)[,: ]+\[["'][^\[\]]*["']\]""")


@dataclass(frozen=True)
class Phrase:
    text: str
    """Two of the question's terms and any function words between them, with a space around each."""
    first: str
    last: str


@dataclass(frozen=True)
class Query:
    text: str
    """The text that is embedded."""
    weights: Mapping[str, float]
    own_terms: frozenset[str]
    """The terms that the user wrote, without the glossary's."""
    synonyms: Mapping[str, Sequence[str]]
    """The `spaced` terms of each synonym from the glossary, and the user's terms that it stands for."""
    phrases: Sequence[Phrase]
    places: Sequence[str]
    is_numeric: bool
    """It holds a number or asks for one."""
    exact_codes: Sequence[re.Pattern[str]]
    """Codes that have the same terms as others, and so are matched exactly: C++ and C, A-10/2 and A-2/10."""
    compounds: Mapping[str, Sequence[str]]
    """Neighbouring words run together, as file names have them, and the terms that each stands for."""


def parse_query(question: str, glossary: Mapping[str, Sequence[str]]) -> Query:
    synonyms = _synonyms(question, glossary)
    question = _SAMPLE_ANSWER.sub("", question).strip() or question
    tokens = _CLITIC.sub("", question).split()
    own = _weigh(tokens) or dict.fromkeys(search_terms(question), 1.0)
    weights = _weigh(" ".join(synonyms).split()) | own
    weights = {term: weights[term] for term in nlargest(_MOST_TERMS, own | weights, key=weights.__getitem__)}
    phrases = (phrase for text in (" ".join(tokens), *synonyms) for phrase in _phrases(text, weights))
    return Query(
        text=" ".join([question, *synonyms]).strip(),
        weights=weights,
        own_terms=frozenset(own.keys() & weights.keys()),
        synonyms={spaced(search_terms(other)): search_terms(used) for other, used in synonyms.items()},
        phrases=list(dict.fromkeys(phrases)),
        places=named_places(question)[:_MOST_TERMS],
        is_numeric=bool(_NUMERIC.search(question)),
        exact_codes=[
            re.compile(rf"(?<![\w/-]){re.escape(code)}(?![\w+#]|[/-]\d)", re.IGNORECASE)
            for code in _TWINNED.findall(question)[:_MOST_CODES]
        ],
        compounds=_compounds(words(" ".join(tokens))[:_MOST_TERMS], weights),
    )


def spaced(terms: Sequence[str]) -> str:
    """A form in which a run of whole terms can be found with `in`."""
    return f" {' '.join(terms)} "


def _synonyms(question: str, glossary: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each entry that the question uses, its other wordings, each with the wording that was used."""
    asked = spaced(search_terms(question))
    synonyms: dict[str, str] = {}
    for term, meanings in glossary.items():
        wordings = [wording for wording in (term, *meanings) if search_terms(wording)]
        if used := [wording for wording in wordings if spaced(search_terms(wording)) in asked]:
            synonyms |= {wording: used[0] for wording in wordings if wording not in used}
    return synonyms


def _weigh(tokens: Sequence[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    shouted = " ".join(tokens).isupper()
    for at, token in enumerate(tokens):
        parts = words(token)
        # "IT", "WHO" and "vitamin A" are no function words.
        is_name = token.isupper() and not shouted and token != "I" and (at > 0 or len(token) > 1)
        if FUNCTION_WORDS.issuperset(parts) and not is_name:
            continue
        weight = _ASKING_WEIGHT if ASKING_WORDS.issuperset(parts) else 1.0
        for term in search_terms(token):
            weights[term] = max(weight, weights.get(term, 0))
    return weights


def _phrases(text: str, weights: Mapping[str, float]) -> Iterator[Phrase]:
    terms = search_terms(text)
    places = [at for at, term in enumerate(terms) if term in weights][:_MOST_TERMS]
    for first, last in pairwise(places):
        if last - first <= 3:
            yield Phrase(spaced(terms[first : last + 1]), terms[first], terms[last])


def _compounds(sequence: Sequence[str], weights: Mapping[str, float]) -> dict[str, list[str]]:
    runs = (sequence[at : at + size] for size in (2, 3) for at in range(len(sequence) - size + 1))
    return {stem("".join(run)): [term for term in map(stem, run) if term in weights] for run in runs}

"""Turning a follow-up ("and in 2019?") into a query that stands alone."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

from pincite.answering.naming import is_vague, name_spans
from pincite.models.conversations import Turn
from pincite.text.figures import blanked
from pincite.text.sentences import Span
from pincite.text.vocabulary import NUMBER_WORDS
from pincite.text.words import YEAR, words

_CONTINUES = re.compile(
    r"\W*(?:(?:and |but )?(?:what|how) about|and|but|also|same for|und|aber|et|mais|y|pero|e|ma|en)\b"
    r"|\W*(那|では|じゃあ)|.*呢\W*$",
    re.IGNORECASE | re.DOTALL,
)
_POINTS_BACK = re.compile(
    r"\b(it|its|they|them|their|he|she|his|her|(that|those|these|this)( ones?)?\W*$|the same)\b|それ|その|它",
    re.IGNORECASE,
)
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")
_OTHER_YEAR = re.compile(
    r"\b(?:(?:the|a|(?P<count>\d|one|two|three|four|five)) )?(?:fiscal |financial )?"
    r"(?:(?:years?|(?:twelve|12) months) (?:before|earlier|prior|previously|ago|back|(?P<after>after|later))"
    r"|(?:previous|prior|preceding|earlier|last|(?P<next>next|following))[ -](?:\w+ )?(?:year|period|FY)"
    r"|back (?:a|one) year|before(?= that\b))\b(?: that\b)?",
    re.IGNORECASE,
)
_CODE = re.compile(r"\b(?![FC]Y\d)[A-Z][A-Z-]*\d[A-Z\d-]*\b")
_NAME = re.compile(r"(?<=\w )(?![FC]Y\b)[A-Z][^\W\d]+\b(?: [A-Z][^\W\d]+\b)*")
_WHOSE_OR_WHEN = re.compile(
    rf"(?:^|\b(?:[Ff]or|[Ii]n|of|at|with) (?:the )?)(?:{_CODE.pattern}|{_NAME.pattern})|{_YEAR.pattern}"
)
"""A name that says whose or when. In other positions it may be what is asked for: "Who is the CEO?"."""
_POSSESSIVE = re.compile(r"['’]s?$")
_SHORT_WORDS = 9
"""A longer question that names a measure stands alone, whatever its pronouns."""


def carry_over(
    previous: Turn, question: str, titles_for: Callable[[str], Sequence[str]] = lambda text: ()
) -> str | None:
    """Completes a follow-up from the last query. None if the question stands alone.

    "And in 2019?" keeps the last query's measure. "And its debt?" keeps its company and year. `titles_for`
    gives the titles of the documents that a text may name.
    """
    dated = _dated(question, previous)
    continues = _CONTINUES.match(dated)
    depends_on_last = len(words(dated)) <= _SHORT_WORDS and (continues or _POINTS_BACK.search(dated))
    if not depends_on_last and _names_a_measure(_WHOSE_OR_WHEN.sub("", dated)):
        return None
    titles = titles_for(f"{previous.query} {dated}")
    old, new = _subjects(previous.query, titles), _subjects(dated, titles)
    opening = continues.end() if continues and continues.end() < len(dated) else 0
    swaps = [" and ".join(dated[a:b] for a, b in each) for each in new]
    if not _names_a_measure(blanked(dated, [(0, opening), *chain(*new)])):
        return _swapped(previous.query, old, swaps)
    rest = dated[opening:].strip()
    kept = [previous.query[a:b] for was, now in zip(old, new, strict=True) if not now for a, b in was]
    if _POINTS_BACK.search(dated) and not any(old[:-1]):  # with nothing named, "it" can only be the measure
        return f"{_swapped(previous.query, old, swaps)} {rest}"
    if any(old) and (kept or not any(new)):
        return f"{rest.strip(' ?')} for {' '.join(dict.fromkeys(kept))}?"
    return dated if any(old) else f"{previous.query} {rest}"


def _swapped(query: str, old: Sequence[Sequence[Span]], new: Sequence[str]) -> str:
    """A new document, name, code or year takes the place of the old one of its kind, or is added."""
    kinds = [(was, now) for was, now in zip(old, new, strict=True) if now]
    swaps = [(span, "" if at else now) for was, now in kinds for at, span in enumerate(was)]
    for (start, end), given in sorted(swaps, reverse=True):
        query = query[:start] + given + query[end:]
    added = [now for was, now in kinds if not was]
    return f"{query.rstrip(' ?')} for {' '.join(added)}?" if added else query


def _dated(question: str, previous: Turn) -> str:
    """Replaces "the year before" with a year, counted from the last query's year or else its answer's."""
    years = list(map(int, _YEAR.findall(previous.query) or _YEAR.findall(previous.answer.answer)[:1]))

    def year(found: re.Match[str]) -> str:
        count = NUMBER_WORDS.get(word := (found["count"] or "1").lower()) or int(word)
        return str(max(years) + count if found["after"] or found["next"] else min(years) - count)

    return _OTHER_YEAR.sub(year, question) if years else question


def _subjects(text: str, titles: Sequence[str]) -> list[list[Span]]:
    """The spans of documents' names, other names, codes and years, as four lists."""
    documents = [
        (start, start + len(_POSSESSIVE.sub("", text[start:end]))) for start, end in name_spans(text, titles)
    ]
    # Masked with "x" and not spaces, since `_NAME` needs a word before a name.
    rest = "".join("x" if any(a <= at < b for a, b in documents) else each for at, each in enumerate(text))
    return [documents, *([found.span() for found in kind.finditer(rest)] for kind in (_NAME, _CODE, _YEAR))]


def _names_a_measure(text: str) -> bool:
    return not is_vague(_OTHER_YEAR.sub("", text))

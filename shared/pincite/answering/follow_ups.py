"""Turning a follow-up ("and in 2019?") into a query that stands alone."""

import re

from pincite.models.conversations import Turn
from pincite.text.words import YEAR, words

_CONTINUES = re.compile(
    r"\W*(and|but|also|what about|how about|same for|und|aber|et|mais|y|pero|e|ma|en)\b"
    r"|\W*(那|では|じゃあ)|.*呢\W*$",
    re.IGNORECASE | re.DOTALL,
)
_POINTS_BACK = re.compile(
    r"\b(it|its|they|them|their|he|she|his|her|(that|those|these|this)( ones?)?\W*$|the same)\b|それ|その|它",
    re.IGNORECASE,
)
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")
_CODE = re.compile(r"\b[A-Z][A-Z-]*\d[A-Z\d-]*\b")
_NAME = re.compile(r"(?<=\w )[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)*")
_SHORT_WORDS = 9


def carry_over(previous: Turn, question: str) -> str | None:
    """Joins a follow-up to the last query; a new year, code or name takes the old one's place."""
    if len(words(question)) > _SHORT_WORDS:
        return None
    continues = _CONTINUES.match(question)
    if not continues and not _POINTS_BACK.search(question) and not _is_bare(question):
        return None
    query, swapped = previous.query, False
    for kind in (_YEAR, _CODE, _NAME):
        new, old = kind.search(question), kind.search(query)
        if new and old:
            query, swapped = query[: old.start()] + new[0] + kind.sub("", query[old.end() :]), True
    rest = question[continues.end() :] if continues and continues.end() < len(question) else question
    if swapped and _is_bare(rest):
        return query
    if swapped or _is_bare(rest) or _NAME.search(question):
        return f"{query} {rest}"
    # A new question about the same thing: keep the thing, and drop what was asked about it before.
    subjects = [found[0] for kind in (_NAME, _CODE, _YEAR) for found in kind.finditer(query)]
    return f"{rest.strip(' ?')} for {' '.join(dict.fromkeys(subjects))}?" if subjects else f"{query} {rest}"


def _is_bare(question: str) -> bool:
    """True if, names and numbers aside, only a small word or two is left."""
    rest = words(_YEAR.sub("", _CODE.sub("", _NAME.sub("", f"x {question.strip()}"))))[1:]
    return len(rest) <= 2 and all(len(word) <= 3 for word in rest)

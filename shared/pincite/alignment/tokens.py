"""Tokens that are equal whatever the text's line breaks, hyphenation, typography or Markdown."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pincite.text.vocabulary import CURRENCIES, MONTHS, NUMBER_WORDS, SCALES
from pincite.text.words import INDIC, SUPERSCRIPTS, UNSPACED

BULLETS = "•◦▪▫■●○◆◇►▶➢➤‣⁃∙"
_RAISED = f"{SUPERSCRIPTS}⁽⁾"
_ACCENTS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f"
_LETTERS = rf"[^\W\d_{UNSPACED}{SUPERSCRIPTS}]+(?:[{_ACCENTS}{INDIC}]+[^\W\d_{UNSPACED}{SUPERSCRIPTS}]*)*"
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_JOINT = re.compile(rf"[-‐‑{_INVISIBLE}]\s*")
"""A hyphen may belong to the word or to a line break, so words are compared without it."""
_WORD = rf"{_LETTERS}(?:(?:{_JOINT.pattern}|['’]){_LETTERS})*"
_NUMBER = r"\d+(?:[.,]\d+)*"
_TICKS = "☐-☒✓-✘"
_LAYOUT = "|".join(
    [
        # a bullet that is alone in a later cell is that cell's value
        rf"^[{BULLETS}](?=\t)|[{BULLETS}](?=[ \n]*[^\s|])",
        r"(?<![^ \n])[-–](?=[ \n]+[^\W\d])|(?<=[^\W\d] )[-–]\Z|(?<!\t)—(?=[ \n]*[^\W\d])",  # may be a bullet
        rf"[*_`|{_INVISIBLE}]|\\(?=\W)|:?[-=]{{3,}}:?|(?<!\S)>+(?=\s+\D|$)",  # Markdown
        r"</?(?i:table|t[dhr]|tbody|thead|br|p|b|i|em|strong)\b[^<>]{0,200}>",
        r"(?:\. ?){4,}",
    ]
)
_SPELLED = rf"{_WORD}|{_NUMBER}|[{UNSPACED}{_TICKS}]"
_TOKEN = re.compile(rf"(?=\S)(?:{_SPELLED}|({_LAYOUT})|[{_RAISED}]+|--|\.\.\.|\S)", re.MULTILINE)
_WORDS = re.compile(rf"(?=\S)(?:({_SPELLED})|{_LAYOUT})", re.MULTILINE)
_PLAIN_SIGNS = str.maketrans(dict.fromkeys('‘’‚‛′“”„‟″"«»', "'") | dict.fromkeys("‐‑‒–—―−", "-"))
_WRITTEN_NUMBER = re.compile(
    rf"(?:{'|'.join([*NUMBER_WORDS, *SCALES])}|hundred|half|twice|dozen)+|[〇零一二三四五六七八九十百两]"
)


class WordAt(NamedTuple):
    key: str
    start: int
    end: int


def tokens_of(text: str, offset: int = 0) -> list[WordAt]:
    """Every word, number and sign whose change a person could see."""
    return [
        WordAt(_key(found[0]), offset + found.start(), offset + found.end())
        for found in _TOKEN.finditer(text)
        if not found[1]
    ]


def words_of(text: str) -> tuple[str, ...]:
    """The words without case or punctuation, which is enough to recognise a sentence."""
    return tuple(map(_folded, filter(None, _WORDS.findall(text))))


@lru_cache(maxsize=50_000)
def is_figure(key: str) -> bool:
    """True for a number in digits or in words, a month, or a currency."""
    folded = key.casefold()
    is_month = folded in MONTHS and key[0].isupper()  # "may" and "march" are verbs too
    is_number = any(map(str.isnumeric, key)) or bool(_WRITTEN_NUMBER.fullmatch(folded))
    return is_number or is_month or folded in CURRENCIES or key == "%"


@lru_cache(maxsize=50_000)
def _key(token: str) -> str:
    if token[0] in _RAISED:
        return token
    joined = _JOINT.sub("", token) if token[0].isalpha() else token
    return unicodedata.normalize("NFKC", joined.translate(_PLAIN_SIGNS)).replace("--", "-")


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return _key(word).casefold()

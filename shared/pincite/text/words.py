"""Words as search and citations compare them: folded, stemmed, and in pairs where a script has no spaces."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, as the inside of a character class."""

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
YEAR = r"(?:19|20)\d\d"
"""The year of a report or a column. In prose, earlier years count too: see `Figure.is_year`."""
INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not \w
_WORD = re.compile(rf"([{UNSPACED}]+)|(\d+(?:[.,]\d+)+|(?:[^\W_{UNSPACED}]|[{INDIC}])+)")
_NAME_LETTER = rf"(?:[^\W_{UNSPACED}{SUPERSCRIPTS}]|[{INDIC}])"
_NAME_TOKEN = re.compile(rf"(?:{_NAME_LETTER}|(?<=\d)[.,/](?=\d))+|[{UNSPACED}{SUPERSCRIPTS}+]|[.,;!?](?=\s)")
_TRADE_MARK = re.compile(r"\((?:r|tm|c)\)")
_LETTERS = re.compile(r"[^\W\d_]+")
_FOOTNOTE_MARK = re.compile(rf"(?<=[^\W\d{SUPERSCRIPTS}]{{3}})[{SUPERSCRIPTS}]+")  # but not in cm³
_FOLDABLE = re.compile(rf"[^\x00-\x7f{SUPERSCRIPTS}]+")
_DROPPED = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u00ad\u200b-\u200f\u2060\ufeff]")
_stemmers = threading.local()


def fold(text: str) -> str:
    """Lower case, without accents, ligatures, full-width forms or trade marks. 10³ stays 10³."""
    return _FOLDABLE.sub(lambda found: _fold_run(found[0]), text).casefold()


def words(text: str) -> list[str]:
    """Folded words and whole numbers ("1,577.5"), in order."""
    found: list[str] = []
    folded = fold(text)
    for unspaced, word in _WORD.findall(folded if folded.isascii() else _FOOTNOTE_MARK.sub(" ", folded)):
        if word:
            found.append(word)
        else:
            found.extend(unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1)))
    return found


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def name_tokens(text: str) -> list[str]:
    """For matching whole names: "1.5" is one token, and so are a stop and each unspaced character.

    So "Tube 1" is not in "Tube 1.5", nor "Oak Table" in "oak. Table".
    """
    return _NAME_TOKEN.findall(_TRADE_MARK.sub(" ", fold(text)))


def letter_runs(text: str) -> list[str]:
    """Runs of letters in lower case, with their accents kept, as an embedder learnt them."""
    return _LETTERS.findall(unicodedata.normalize("NFKC", text).lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    return str(_stemmers.english.stemWord(word)) if word.isascii() and word.isalpha() else word


@lru_cache(maxsize=4096)
def _fold_run(run: str) -> str:
    decomposed = unicodedata.normalize("NFKD", run.replace("™", " ").replace("℠", " "))
    return unicodedata.normalize("NFC", _DROPPED.sub("", decomposed))

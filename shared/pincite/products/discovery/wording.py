"""What a title's own words say about whether it names a product."""

import re
from collections.abc import Sequence

from pincite.products.names import name_key
from pincite.products.rows import MAX_NAME_CHARACTERS
from pincite.text.vocabulary import MATTER_PHRASES, MATTER_TITLES, MATTER_WORDS

_WORDS = frozenset(map(name_key, MATTER_WORDS))
_PHRASES = re.compile("|".join(rf"(?<!\S){name_key(phrase)}(?!\S)" for phrase in MATTER_PHRASES))
_TITLES = frozenset(map(name_key, MATTER_TITLES))
_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2}){0,4}[.)]|\d{1,2}(?:\.\d{1,2}){2,4}|0\d) +(?=\w)")
_BULLET = re.compile(r"""^[^\w(\["“«'#.]{1,4}(?=\w)""")
_TRAILING = re.compile(r"(?i:\.pdf|\.indd|\(?\b(?:continued|cont'd|cont\.)\)?)$")
_DIVISION = re.compile(
    r"(?:page|slide|chapter|section|part|item|note|figure|fig|table|step|seite|pagina) "
    r"(?:\d|[ivx]+\b|one|two|three)"
)
_ADDRESS = re.compile(r"www\.|://|@|©")
_SENTENCE = re.compile(r"\b(?:of|about|your?|we|our|is|are|what|how|why)\b|.\bthe\b|^[ivx]+$")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})? +(?=[^\W\d]{2})")
_MAX_WORDS = 14


def clean_title(title: str) -> str:
    """The title without a file name's underscores and suffix, a list's numbering, or "(continued)"."""
    plain = " ".join(title[: 2 * MAX_NAME_CHARACTERS].replace("_", " ").split())
    return _TRAILING.sub("", _NUMBERING.sub("", _BULLET.sub("", plain))).strip(" .:,;–-…*†‡")


def is_other_matter(title: str) -> bool:
    """True for "Index" or "Terms of Sale"."""
    key = name_key(title)
    return key in _TITLES or not _WORDS.isdisjoint(key.split()) or bool(_PHRASES.search(key))


def reads_as_topic(title: str) -> bool:
    """True for "Charging the battery". A catalogue has few product names like that."""
    return bool(_SENTENCE.search(name_key(title)))


def without_section_numbers(titles: Sequence[str]) -> list[str]:
    """Strips numbers like "2.1" only if most titles are numbered from 1, so "2.5 Ton Jack" keeps its own."""
    numbers = [_SECTION_NUMBER.match(title) for title in titles]
    distinct = {number[0] for number in numbers if number}
    if len(distinct) < 0.7 * sum(map(bool, titles)) or not distinct & {"1 ", "1.1 "}:
        return list(titles)
    return [title[number.end() :] if number else title for title, number in zip(titles, numbers, strict=True)]


def could_be_name(title: str) -> bool:
    key = name_key(title)
    return (
        len(key) > 1
        and len(title) <= MAX_NAME_CHARACTERS
        and len(title.split()) <= _MAX_WORDS
        and (any(map(str.isalpha, key)) or (key.isdigit() and len(key) > 2))
        and not title.endswith(("?", "!"))
        and not (_DIVISION.match(key) or _ADDRESS.search(title) or is_other_matter(title))
    )

"""What a chunk is, as opposed to what it says: "page:12", "table:3", "name:catalogue".

Labels are indexed beside terms, which never hold a colon. A change needs a new `TERMS_VERSION`.
"""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from pincite.locations.mentions import extract_page_numbers
from pincite.models.chunks import Passage
from pincite.search.terms import search_terms
from pincite.text.vocabulary import CARDINALS, ORDINALS

DOCUMENT = "name:"
"""The label of each document's first chunk, and the prefix of the terms of its name there."""

_MOST_NAMED_PAGES = 12
_KINDS = {
    **dict.fromkeys(("table", "tab"), "table"),
    **dict.fromkeys(("figure", "fig", "chart", "diagram"), "figure"),
    **dict.fromkeys(("section", "subsection", "sec", "chapter", "clause", "article", "§"), "section"),
    **{kind: kind for kind in ("annex", "appendix", "exhibit", "item", "note", "part", "schedule")},
}
_NUMBER = r"(?:[A-Z][.-]?)?\d{1,4}(?:[.-]\d{1,3}){0,4}[A-Za-z]?|[IVX]{1,6}|[A-Z]"
_PART = rf"(?ai:({'|'.join(_KINDS)}))\.?[ \xa0]?({_NUMBER})(?!\w)"
_NAMED_PART = re.compile(rf"(?<!\w){_PART}")
# "Table 2 shows" and "Table 2, which" begin sentences about the table, not the table.
_OPENING_PART = re.compile(rf"\n{_PART}(?![,)]| [a-z]|\.\d)")
_NUMBERED_HEADING = re.compile(r"\n(\d{1,2}(?:\.\d{1,2}){0,4})\.? +[^\W\da-z_][^\n\t]{2,80}(?<![.,])(?=\n)")
_CLAUSE = re.compile(r"\n(\d{1,2}(?:\.\d{1,2}){1,4})\.? [A-Z“\"(][^\n\t]{20}")
_CARDINAL = re.compile(rf"\b(?:{'|'.join(CARDINALS)})\b")
_ORDINAL_PART = re.compile(rf"\b({'|'.join(ORDINALS)}) (page|table|figure)\b")
_COVER = re.compile(
    r"\b(?:(?:cover|title|front) page|cover of (?:the|this) (?:document|report|book)|is on the cover)\b"
)
# "on slide 4" names a page, but "drawer slide 45" does not.
_SLIDE = re.compile(r"(^|\b(?:on|in|at|of|to|from|and|see|does|do|is|are|summari[sz]e) )slide")


def passage_labels(passage: Passage) -> list[str]:
    labels = place_labels(passage)
    if passage.chunk_index == 0:
        labels += [DOCUMENT, *(DOCUMENT + term for term in name_terms(passage.filename, passage.title))]
    return labels


def place_labels(passage: Passage) -> list[str]:
    """Its pages, physical and printed, and the numbered tables, figures and sections that it holds."""
    printed = (label for label in (passage.page_label, passage.page_label_end) if label and label.isdecimal())
    lines = f"\n{passage.section_name or ''}\n{passage.context}\n{passage.content}\n"
    labels = [f"page:{page}" for page in (*passage.file_pages, *printed)]
    labels += [_part_label(*found) for found in _OPENING_PART.findall(lines)]
    labels += [f"section:{number}" for each in (_NUMBERED_HEADING, _CLAUSE) for number in each.findall(lines)]
    return list(dict.fromkeys(labels))


def named_places(question: str) -> list[str]:
    """The labels of the pages, tables, figures and sections that a question names."""
    text = _SLIDE.sub(r"\1page", question.lower())
    labels = [f"{kind}:{ORDINALS.index(ordinal) + 1}" for ordinal, kind in _ORDINAL_PART.findall(text)]
    if _COVER.search(text):
        labels.append("page:1")
    pages = extract_page_numbers(_CARDINAL.sub(lambda found: str(CARDINALS.index(found[0]) + 1), text))
    labels += [f"page:{page}" for page in pages[:_MOST_NAMED_PAGES]]
    labels += [_part_label(*found) for found in _NAMED_PART.findall(question)]
    return list(dict.fromkeys(labels))


@lru_cache(maxsize=1024)
def name_terms(filename: str, title: str) -> frozenset[str]:
    name = filename.removesuffix(PurePosixPath(filename).suffix)
    return frozenset(search_terms(f"{name} {title}"))


def _part_label(kind: str, number: str) -> str:
    return f"{_KINDS[kind.lower()]}:{number.lower()}"

"""The units that are compared. A heading or a table's row counts as a sentence."""

import sys
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from pincite.alignment.tokens import WordAt, is_figure, tokens_of, words_of
from pincite.models.pages import DocumentMap, StoredPage
from pincite.models.tables import DataTable, Row, TablePart, Tables
from pincite.text.vocabulary import MONTHS, UNITS


class Side(NamedTuple):
    """One of the two documents."""

    map: DocumentMap
    pages: list[StoredPage]
    tables: Tables


class RowAt(NamedTuple):
    table: DataTable
    part: TablePart
    at: int
    is_of_workbook: bool

    @property
    def texts(self) -> list[str]:
        return [column.texts[self.at] for column in self.part.columns]

    @property
    def values(self) -> list[str]:
        return [column.values[self.at] for column in self.part.columns]

    @property
    def is_heading(self) -> bool:
        return self.part.kinds[self.at] == "heading"

    def typed(self) -> Row:
        return self.part.row(self.at, self.table)


@dataclass(eq=False)
class ComparedSentence:
    start: int
    text: str
    """An exact slice of the document's text."""
    paragraph: int
    """Where its paragraph starts."""
    prefix: str = ""
    """The start of `text`, if it looks like the number of a clause or a note: "4.2 ", "(a) "."""
    is_numbered: bool = False
    """The prefix really is such a number, and not a figure."""
    is_heading: bool = False
    is_note: bool = False
    """A note's place depends on the page breaks, so it never counts as moved."""
    is_running: bool = False
    """It may be there only because a page begins: a running header, or a table's repeated header."""
    is_contents: bool = False
    """It is an entry in a table of contents, whose page number is ignored."""
    row: RowAt | None = None
    header_of: DataTable | None = None
    raised_marks: set[str] = field(default_factory=set)
    """The footnote marks of both documents."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @cached_property
    def words(self) -> tuple[str, ...]:
        words = words_of(self.text[len(self.prefix) :])
        return words[:-1] if self.is_contents else words

    @cached_property
    def code(self) -> str:
        """One character for each word, since strings compare many times faster than lists."""
        return "".join(map(_character_of, self.words))

    @cached_property
    def tokens(self) -> list[WordAt]:
        """All tokens except footnote marks. A raised figure after a unit or a digit (m², 10³) is kept."""
        tokens = tokens_of(self.text, self.start)
        if self.text.isascii() or not self.raised_marks:
            return tokens
        return [
            each
            for before, each in zip(["", *(each.key for each in tokens)], tokens, strict=False)
            if each.key not in self.raised_marks or (before in UNITS or before[-1:].isdecimal())
        ]

    @property
    def body(self) -> list[WordAt]:
        """The tokens after the prefix."""
        first = self.start + len(self.prefix)
        return [each for each in self.tokens if each.start >= first] if self.prefix else self.tokens

    @property
    def has_figure(self) -> bool:
        if any(map(is_figure, self.words)) or (self.prefix[:1].isdecimal() and not self.is_numbered):
            return True
        return not MONTHS.keys().isdisjoint(self.words) and any(is_figure(each.key) for each in self.body)


@lru_cache(maxsize=50_000)
def _character_of(word: str) -> str:
    return chr(crc32(word.encode(errors="replace")) % sys.maxunicode)

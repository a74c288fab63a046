"""Retrieved passages, cut into the sentences and table rows that can be quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tables import TableEvidence, TableRow
from pincite.locations.locate import locate
from pincite.models.chunks import Location, Source
from pincite.models.pages import DocumentMap, StoredPage
from pincite.models.tables import Tables
from pincite.tables.plain import FENCED
from pincite.text.figures import blanked
from pincite.text.segments import segments
from pincite.text.sentences import Span, trimmed
from pincite.text.units import units_in
from pincite.text.values import MONEY
from pincite.text.vocabulary import SMALL_WORDS

_LONGEST_SENTENCE = 600
_REACH = 600
"""How far beyond a passage its first and last sentences are followed."""
_NEAR = 800
"""Two quotes at most this many characters apart count as near each other."""
_WRAPPED = range(55, 125)
"""A line of a text file with such a length was probably wrapped, so its sentence goes on."""
_BULLET = re.compile(r"(?<=\s)[•●▪■◦‣]")
_ITEM = re.compile(r"\s*(?:[-*+>#]|\d{1,3}[.)]\s|```)")
_LIST_MARK = re.compile(r"(?:(?:[-*+>•●▪■◦‣]|#{1,6})\s+|[•●▪■◦‣])*")
FENCE = re.compile(r"^ {0,3}(?:```|~~~).*", re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"#{1,6}\s")
_WHOLE = {"TITLE": "heading", "COMMENT": "comment"}
"""Regions that are quoted in one piece. A comment is, so that its quote shows that it is a comment."""


@dataclass(eq=False)
class SourceSentence:
    """The smallest piece that is quoted: a sentence, a heading or a table's row."""

    passage: "LoadedPassage"
    start: int
    end: int
    heading: Statement
    row: TableRow | None = None
    is_heading: bool = False
    is_note: bool = False
    """A comment, a footnote or a speaker's note, which is no part of the text around it."""

    @cached_property
    def statement(self) -> Statement:
        return self.row.statement if self.row else Statement(self.passage.slice(self.start, self.end))

    @cached_property
    def context(self) -> tuple[Statement, ...]:
        """The text that a reader sees with the sentence: its heading, and a row's caption and header."""
        return (self.row.grid.context, self.row.group, self.heading) if self.row else (self.heading,)

    @cached_property
    def terms(self) -> frozenset[str]:
        """The terms of the sentence and of its context."""
        return self.statement.term_set.union(*(each.term_set for each in self.context))

    @cached_property
    def location(self) -> Location:
        return self.passage.locate(self.start, self.end)

    @property
    def key(self) -> tuple[str, int]:
        """Identifies the sentence, even if two overlapping passages both hold it."""
        return self.passage.holder, self.start

    def with_neighbours(self, count: int) -> list["SourceSentence"]:
        """The sentence, with up to `count` others on each side from the same passage."""
        sentences = self.passage.sentences
        at = sentences.index(self) if self in sentences else None
        return [self] if at is None else sentences[max(at - count, 0) : at + count + 1]

    def whole_table(self) -> list["SourceSentence"]:
        """All rows of this row's table on the same page, including those outside the passage."""
        return [self.beside(row) for row in self.row.grid.rows] if self.row else []

    def beside(self, row: TableRow) -> "SourceSentence":
        """Another row of the same table."""
        known = next((each for each in self.passage.sentences if each.row is row), None)
        return known or SourceSentence(self.passage, *row.span, self.heading, row)

    def is_near(self, other: "SourceSentence") -> bool:
        return self.key[0] == other.key[0] and max(self.start - other.end, other.start - self.end) <= _NEAR

    def adjoins(self, other: "SourceSentence") -> bool:
        first, second = (self, other) if self.start < other.start else (other, self)
        if first.key[0] != second.key[0] or not 0 <= second.start - first.end <= 12:
            return False
        holders = (each for each in (first.passage, second.passage) if each.holds(first.start, second.end))
        return any(not FENCE.search(each.slice(first.end, second.start)) for each in holders)


@dataclass(eq=False)
class LoadedPassage:
    """A retrieved passage with the pages that it touches."""

    source: Source
    map: DocumentMap
    pages: Sequence[StoredPage]
    tables: Tables
    product: str = ""
    """The names of the product that the passage is certainly about."""
    owners: Sequence[str] = ()
    """The name of each product that is listed on the passage's page."""
    is_earlier: bool = False
    """The passage comes from a version that has been replaced."""
    change: str = ""
    """For a passage from `compare`: which change it belongs to, and whether it is the old or new side."""

    @property
    def name(self) -> str:
        """The document's name, as a reference gives it."""
        return self.source.filename + f"@{self.source.version}" * self.is_earlier

    @property
    def holder(self) -> str:
        """Identifies the document and version whose text the passage's positions count in."""
        return self.source.document_id + f"@{self.source.version}" * self.is_earlier

    @cached_property
    def text(self) -> str:
        return "".join(page.text for page in self.pages)

    @cached_property
    def document(self) -> Statement:
        """The document's name, title, product and running headers, which its sentences need not repeat."""
        name = self.source.filename.rsplit(".", 1)[0].replace("_", " ")
        headers = [line for line in self.pages[0].furniture if len(line) > 8]
        return Statement(
            "\n".join((name, self.source.title, self.product, self.pages[0].detail or "", *headers))
        )

    @cached_property
    def currency(self) -> str:
        """The currency of the passage's pages, if they have exactly one."""
        found = units_in(self.text) & MONEY
        return found.pop() if len(found) == 1 else ""

    @cached_property
    def statement(self) -> Statement:
        return Statement(f"{self.source.context}\n{self.source.content}")

    @cached_property
    def sentences(self) -> list[SourceSentence]:
        """A sentence that the passage cuts is completed, but only from the passage's own pages."""
        first, last = self.source.start_position, self.source.end_position
        heading = Statement(self.source.section_name or "")
        sentences: list[SourceSentence] = []
        for (start, end), kind in self._blocks():
            if end <= first or start >= last:
                continue
            if isinstance(kind, TableEvidence):
                sentences += [
                    SourceSentence(self, *row.span, heading, row)
                    for row in kind.rows
                    if self.holds(*row.span)
                ]
                continue
            for span in self._sentences(max(start, first - _REACH), min(end, last + _REACH), kind):
                is_heading = kind == "heading" or (
                    kind == "prose" and bool(_MARKDOWN_HEADING.match(self.slice(*span)))
                )
                mark = _LIST_MARK.match(self.slice(*span)) if kind != "code" else None
                start = span[0] + (mark.end() if mark and mark.end() < span[1] - span[0] else 0)
                if is_heading and span[1] > first:
                    heading = Statement(self.slice(start, span[1]))
                sentences.append(
                    SourceSentence(
                        self, start, span[1], heading, is_heading=is_heading, is_note=kind == "comment"
                    )
                )
        shown = [
            sentence
            for sentence in sentences
            if sentence.start < last and sentence.end > first and sentence.statement.words
        ]
        return shown or [SourceSentence(self, first, last, heading)]

    @property
    def reach(self) -> Span:
        """The passage's span, extended over trailing white space and any white space that opens its page."""
        start, end, first = (
            self.source.start_position,
            self.source.end_position,
            self.pages[0].start_position,
        )
        after = self.slice(end, self.pages[-1].end_position)
        return start if self.slice(first, start).strip() else first, end + len(after) - len(after.lstrip())

    def slice(self, start: int, end: int) -> str:
        offset = self.pages[0].start_position
        return self.text[start - offset : end - offset]

    def holds(self, start: int, end: int) -> bool:
        return self.pages[0].start_position <= start and end <= self.pages[-1].end_position

    def locate(self, start: int, end: int) -> Location:
        return locate(start, end, self.map, self.pages)

    def _blocks(self) -> Iterator[tuple[Span, TableEvidence | str]]:
        """Tables and headings, and the prose between them, which may cross a page break."""
        at = self.pages[0].start_position
        for span, kind in sorted([*self._tables(), *self._other_blocks()], key=lambda block: block[0]):
            if span[0] >= at:
                yield (at, span[0]), "prose"
                yield span, kind
                at = span[1]
        yield (at, self.pages[-1].end_position), "prose"

    def _tables(self) -> Iterator[tuple[Span, TableEvidence | str]]:
        first = self.pages[0].start_position
        for part in (each for each in self.tables.parts if self.holds(each.starts[0], each.starts[0] + 1)):
            start = max(part.start, first)
            if not self.pages[0].is_plain and start < part.starts[0]:
                yield (start, part.starts[0]), "header"
                start = part.starts[0]
            yield (start, part.ends[-1]), TableEvidence(self.tables.tables[part.table], part)

    def _other_blocks(self) -> Iterator[tuple[Span, str]]:
        offset = self.pages[0].start_position
        for found in FENCED.finditer(self.text) if self.pages[0].is_plain else ():
            yield (offset + found.start(), offset + found.end()), "code"
        for region in (each for page in self.pages for each in page.regions if each.type in _WHOLE):
            yield (region.start_position, region.end_position), _WHOLE[region.type]

    def _sentences(self, start: int, end: int, kind: str) -> Iterator[Span]:
        text = self.slice(start, end)
        if kind == "code":
            code = blanked(text, [fence.span() for fence in FENCE.finditer(text)])
            spans = [span] if (span := trimmed(code, 0, len(code))) else []
        elif kind != "prose":
            spans = [span] if (span := trimmed(text, 0, len(text))) else []
        else:
            cuts = sorted({*self._line_breaks(text), *(found.start() for found in _BULLET.finditer(text))})
            spans = [
                piece
                for first, last in zip([0, *cuts], [*cuts, len(text)], strict=True)
                for piece in segments(text, first, last, _LONGEST_SENTENCE)
            ]
        return ((start + first, start + last) for first, last in spans)

    def _line_breaks(self, text: str) -> Iterator[int]:
        """The line breaks that end a sentence. In a PDF's prose, a single one is only a page break."""
        lines, at = text.split("\n"), 0
        for line, following in pairwise(lines):
            at += len(line) + 1
            last_word = line.rstrip().rpartition(" ")[2]
            goes_on = (
                following.lstrip()[:1].islower()
                or last_word in SMALL_WORDS
                or last_word.endswith(",")
                or (len(line) in _WRAPPED if self.pages[0].is_plain else len(line) > 40)
            )
            if not goes_on or _ITEM.match(following) or _MARKDOWN_HEADING.match(line):
                yield at

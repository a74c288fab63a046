"""One version of one document, limited to the pages in scope."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from pincite.citations.evidence.passages import LoadedPassage
from pincite.errors import InvalidRequestError
from pincite.locations.locate import format_reference, locate, page_in_file, text_between
from pincite.locations.page_ranges import format_page_ranges, pages_in, parse_page_ranges
from pincite.locations.spans import joined
from pincite.models.chunks import Source
from pincite.models.pages import Attachment, DocumentMap, StoredPage
from pincite.models.products import Product
from pincite.models.tables import DataTable
from pincite.querying.stored_tables import stored_tables
from pincite.reading.file_formats import FORMATS
from pincite.records.products.lists import open_product_list, read_whole
from pincite.records.version_files import VersionFiles
from pincite.records.version_tables import tables_on
from pincite.search.scope import Scope
from pincite.text.listing import first_few
from pincite.text.sentences import Span, trimmed
from pincite.toolbox.loading import with_owners

_LONGEST_PASSAGE = 6_000
_PAGES_AT_ONCE = 64
_MOST_FILES_NAMED = 8


@dataclass(frozen=True, eq=False)
class ScopedDocument:
    """A file without pages is stored in parts, which are treated as its pages here. Pages count from 1."""

    scope: Scope
    name: str
    files: VersionFiles
    attachment: Attachment | None = None
    """The attachment that was asked for, if any. Page numbers in requests then count within it."""

    @property
    def id(self) -> str:
        return self.files.document_id

    @property
    def map(self) -> DocumentMap:
        return self.files.map()

    @property
    def page_count(self) -> int:
        return len(self.map.page_ends)

    def has_image(self, page: int) -> bool:
        return not FORMATS[self.map.kind_at(page)].reader

    @property
    def is_cited_by_page(self) -> bool:
        """Whether the document or any of its attachments is cited by page."""
        return FORMATS[self.map.kind_at(1)].is_cited_by_page

    @property
    def is_spreadsheet(self) -> bool:
        return self.map.kind in ("xlsx", "csv") and not self.map.attachments

    @cached_property
    def pages(self) -> list[int]:
        """The pages in scope."""
        numbers = range(1, self.page_count + 1)
        return [
            n
            for n in numbers
            if self.scope.has_page(n if FORMATS[self.map.kind_at(n)].is_cited_by_page else None)
        ]

    @cached_property
    def unread_pages(self) -> frozenset[int]:
        """The pages whose text could not be read."""
        version = self.scope.pinned[self.id].searchable(self.scope.embedder.name)
        return frozenset(each.page_number for each in version.unread) if version else frozenset()

    @cached_property
    def tables(self) -> list[DataTable]:
        return [each.table for each in stored_tables(self.name, self.files, None)]

    @cached_property
    def products(self) -> list[Product]:
        """The products whose pages do not need review."""

        def read() -> list[Product]:
            listed = open_product_list(self.scope.services.catalog, self.id)
            if not listed or listed.version.number != self.files.version:
                return []
            return [each for each in listed.products(range(listed.link_set.count)) if not each.needs_review]

        return read_whole(read)

    def pages_named(self, pages: str | None) -> list[int]:
        """The named pages that are in scope, or with None all the pages in scope."""
        own = self.attachment.pages if self.attachment else range(1, self.page_count + 1)
        ranges = parse_page_ranges(pages) if pages else [(1, len(own))]
        named = {own[each - 1] for each in pages_in((first, min(last, len(own))) for first, last in ranges)}
        if not named:
            raise InvalidRequestError(f"{self.name} ends at {self.in_words(own[-1:])}.")
        if inside := [each for each in self.pages if each in named]:
            return inside
        asked = f"only {self.in_words(self.pages)}" if self.pages else "no page"
        raise InvalidRequestError(f"The question is about {asked} of {self.name}.")

    def in_words(self, pages: Iterable[int]) -> str:
        """ "pages 3-5, 9", or 'page 2 of "fees.pdf"'."""
        named = []
        for attachment, group in groupby(sorted(set(pages)), self.map.attachment_at):
            kind = (attachment or self.map).kind
            noun = "slide" if kind == "pptx" else "page" if FORMATS[kind].is_cited_by_page else "part"
            own = [page_in_file(each, self.map) for each in group]
            whose = f' of "{attachment.name}"' if attachment else ""
            named.append(f"{noun}{'s' * (len(own) > 1)} {format_page_ranges(own)}{whose}")
        return first_few(named, _MOST_FILES_NAMED)

    def span_of(self, page: int) -> Span:
        ends = self.map.page_ends
        return ends[page - 2] if page > 1 else 0, ends[page - 1]

    def spans_of(self, pages: Iterable[int]) -> list[Span]:
        return joined(map(self.span_of, pages))

    def section_spans(self) -> list[Span]:
        """A section runs to the next heading of the same or a higher rank."""
        sections, end = self.map.sections, self.map.page_ends[-1]
        spans, unclosed = [(each.start_position, end) for each in sections], list[int]()
        for at, section in enumerate(sections):
            while unclosed and sections[unclosed[-1]].level >= section.level:
                closed = unclosed.pop()
                spans[closed] = (spans[closed][0], section.start_position)
            unclosed.append(at)
        return spans

    def page_at(self, position: int) -> int:
        return min(bisect_right(self.map.page_ends, position) + 1, self.page_count)

    def pages_of(self, spans: Iterable[Span]) -> list[int]:
        return sorted(
            {n for start, end in spans for n in range(self.page_at(start), self.page_at(end - 1) + 1)}
        )

    def load_pages(self, pages: Sequence[int]) -> Iterator[tuple[int, StoredPage]]:
        """Loads a few pages at a time, since a page holds the position of every word and is large."""
        wanted = set(pages)
        for batch in sorted({(each - 1) // _PAGES_AT_ONCE for each in pages}):
            own = wanted.intersection(range(batch * _PAGES_AT_ONCE + 1, (batch + 1) * _PAGES_AT_ONCE + 1))
            loaded = enumerate(self.files.pages(min(own) - 1, max(own)), min(own))
            yield from ((number, page) for number, page in loaded if number in own)

    def table_at(self, position: int) -> DataTable | None:
        return next((t for t in reversed(self.tables) if t.start_position <= position < t.end_position), None)

    def passages(self, start: int, end: int, longest: int = _LONGEST_PASSAGE) -> Iterator[LoadedPassage]:
        """The span's text: a passage for each page, or for each run of lines of a long one."""
        for number in self.pages_of([(start, end)]):
            (page,) = self.files.pages(number - 1, number)
            text, offset = page.text, page.start_position
            at, stop = max(start - offset, 0), min(end - offset, len(text))
            while at < stop:
                cut = stop if stop - at <= longest else _cut_before(text, at, at + longest)
                if span := trimmed(text, at, cut):
                    yield self.passage(offset + span[0], offset + span[1])
                at = cut

    def passage(self, start: int, end: int) -> LoadedPassage:
        pages = self.files.pages_between(start, end)
        location = locate(start, end, self.map, pages)
        table = self.table_at(start)
        source = Source(
            **dict(location),
            id=f"{self.id}-{self.files.version}-{start}:{end}",
            chunk_index=-1,
            content=text_between(start, end, pages),
            context=f"{table.title}\n{table.header}".strip()
            if table and table.start_position < start
            else "",
            length=end - start,
            chunk_strategy="layout",
            created_at=datetime.fromtimestamp(self.scope.services.clock(), UTC),
            document_id=self.id,
            version=self.files.version,
            filename=self.name,
            title=self.map.title,
            reference=format_reference(self.name, location),
            relevance=0,
        )
        owners = [[p.name, *p.aliases] for p in self.products if any(n in p.pages for n in location.pages)]
        return with_owners(LoadedPassage(source, self.map, pages, tables_on(self.files, pages)), owners)


def _cut_before(text: str, start: int, end: int) -> int:
    """Cuts after a line if possible, and otherwise after a word."""
    return next((at + 1 for mark in "\n " if (at := text.rfind(mark, start, end)) > start), end)

"""From pages to numbered chunks, each an exact slice of the document's text."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from operator import attrgetter
from typing import Any

from pydantic import ValidationError

from pincite.chunking.layout import layout_spans, runs_over, table_context
from pincite.chunking.prose import fixed_spans, hybrid_spans, semantic_spans
from pincite.errors import InvalidRequestError
from pincite.locations.locate import locate, section_at
from pincite.models.chunks import Chunk, Strategy
from pincite.models.pages import DocumentMap, Page, Region, Section, StoredPage
from pincite.models.problems import first_problem
from pincite.models.versions import Recipe
from pincite.settings.ingest import DEFAULT_TABLE_SIZE, ChunkSettings
from pincite.tables.found import FoundTable
from pincite.tables.plain import find_tables
from pincite.text.sentences import Span

_PROSE = {"fixed": fixed_spans, "semantic": semantic_spans, "hybrid": hybrid_spans, "layout": semantic_spans}
_HEADING_LENGTH = 200
_SPARSE_PAGE = 250
"""In characters. Such a page holds only a picture's label, a divider or a slide."""


def chunk_pages(
    pages: Sequence[str | Page | Mapping[str, Any]],
    *,
    strategy: Strategy = "layout",
    chunk_size: int = 1000,
    chunk_overlap: int = 200,
    cross_pages: bool = True,
) -> list[Chunk]:
    """Chunks pages extracted anywhere. Positions refer to their texts joined with nothing between them.

    A page is its text, a `Page`, or `{"metadata": {"page": 0}, "text": ...}` with pages counted from 0.
    """
    try:
        settings = ChunkSettings(
            strategy=strategy, chunk_size=chunk_size, chunk_overlap=chunk_overlap, cross_pages=cross_pages
        )
    except ValidationError as error:
        raise InvalidRequestError(": ".join(filter(None, first_problem(error))) + ".") from error
    stored = _as_pages(pages)
    document_map = DocumentMap(kind="pdf", page_ends=[page.end_position for page in stored])
    return list(chunk_document(with_headings(document_map, stored), stored, settings, datetime.now(UTC)))


def chunk_document(
    document_map: DocumentMap,
    pages: Sequence[StoredPage],
    settings: ChunkSettings | Recipe,
    created_at: datetime,
) -> Iterator[Chunk]:
    text = "".join(page.text for page in pages)
    tables = [region for page in pages for region in page.regions if region.table]
    # The attachments that are Markdown, by name. None stands for the document itself.
    markdown = {page.attachment for at, page in enumerate(pages, 1) if document_map.kind_at(at) == "markdown"}
    text_tables = find_tables(text) if markdown and "|" in text else []
    for index, (start, end) in enumerate(_spans(text, document_map, pages, settings)):
        location = locate(start, end, document_map, pages)
        if location.attachment in markdown and (section := section_at(end - 1, document_map)):
            # A chunk may open with several headings in a row, so its section is the last one.
            location.section_name, location.section_level = section.name, section.level
        yield Chunk(
            **vars(location),
            id=str(index),
            chunk_index=index,
            content=text[start:end],
            context=table_context(text, tables, start, end) or _header_above(start, text, text_tables),
            length=end - start,
            chunk_strategy=settings.strategy,
            created_at=created_at,
        )


def with_headings(document_map: DocumentMap, pages: Sequence[StoredPage]) -> DocumentMap:
    """The map, with a section for each TITLE region unless it has its sections already."""
    if document_map.sections:
        return document_map
    sections = [
        Section(name=name[:_HEADING_LENGTH], level=region.level or 1, start_position=region.start_position)
        for page in pages
        for region in page.regions
        if region.type == "TITLE" and (name := " ".join(_text_of(page, region).split()))
    ]
    return document_map.model_copy(update={"sections": sections}) if sections else document_map


def _header_above(position: int, text: str, tables: Sequence[FoundTable]) -> str:
    """The first line of the Markdown table that starts before that position and runs on past it."""
    after = bisect_left(tables, position, key=attrgetter("start"))
    if not after or position > (table := tables[after - 1]).end:
        return ""
    line = text[table.start : table.rows[0].start].partition("\n")[0].rstrip()
    return line if "|" in line else ""


def _text_of(page: StoredPage, region: Region) -> str:
    return page.text[region.start_position - page.start_position : region.end_position - page.start_position]


def _spans(
    text: str, document_map: DocumentMap, pages: Sequence[StoredPage], settings: ChunkSettings | Recipe
) -> Iterator[Span]:
    size, overlap = settings.chunk_size, settings.chunk_overlap
    cut = _PROSE[settings.strategy]
    for run in _page_runs(text, document_map, pages, settings.cross_pages):
        if run[0].is_plain:
            for start, end in _section_ranges(
                text, document_map, run[0].start_position, run[-1].end_position
            ):
                yield from cut(text, start, end, size, overlap)
        elif settings.strategy == "layout":
            yield from layout_spans(text, run, size, overlap, settings.table_size or DEFAULT_TABLE_SIZE)
        else:
            yield from cut(text, run[0].start_position, run[-1].end_position, size, overlap)


def _page_runs(
    text: str, document_map: DocumentMap, pages: Sequence[StoredPage], cross_pages: bool
) -> Iterator[Sequence[StoredPage]]:
    """The runs of pages that a chunk may cross: never into another part, slide, worksheet or attachment."""
    part_starts = {part.first_page for part in document_map.parts}
    cuts = {
        at
        for at, page in enumerate(pages)
        if at == 0
        or (page.page_number and (not cross_pages or page.is_slide or page.page_number in part_starts))
        or _origin(page) != _origin(pages[at - 1])
    }
    for at, page in enumerate(pages[:-1]):
        # A sparse page ends its chunk, unless it opens that chunk with a sentence that runs on to the next
        # page.
        is_sparse = page.regions and 0 < len(page.text) < _SPARSE_PAGE
        if is_sparse and not (at in cuts and runs_over(text, page.start_position, page.end_position)):
            cuts.add(at + 1)
    return (pages[first:stop] for first, stop in pairwise([*sorted(cuts), len(pages)]))


def _origin(page: StoredPage) -> tuple[object, ...]:
    return page.sheet, page.detail, page.is_plain


def _section_ranges(text: str, document_map: DocumentMap, start: int, end: int) -> Iterator[Span]:
    """Cuts the range at each heading, but keeps a heading that has no text with the next section."""
    heading = start
    for section in [each for each in document_map.sections if start <= each.start_position < end]:
        body = text[heading : section.start_position].strip()
        if body and not (body.startswith("#") and "\n" not in body):
            yield start, section.start_position
            start = section.start_position
        heading = section.start_position
    yield start, end


def _as_pages(pages: Sequence[str | Page | Mapping[str, Any]]) -> list[StoredPage]:
    stored: list[StoredPage] = []
    for at, page in enumerate(pages):
        start = stored[-1].end_position if stored else 0
        if isinstance(page, Page):
            shift = start - page.start_position
            regions = [
                r.model_copy(
                    update={
                        "start_position": r.start_position + shift,
                        "end_position": r.end_position + shift,
                    }
                )
                for r in page.regions
            ]
            number, text, label = page.page_number or at + 1, page.text, page.page_label
        else:
            (number, text), regions, label = _number_and_text(page, at), [], None
        if stored and number <= (stored[-1].page_number or 0):
            raise InvalidRequestError(f"Item {at} is out of order: give each page once, in page order.")
        end = start + len(text)
        stored.append(
            StoredPage(
                page_number=number,
                page_label=label,
                start_position=start,
                end_position=end,
                text=text,
                regions=regions,
            )
        )
    return stored


def _number_and_text(page: object, at: int) -> tuple[int, str]:
    match page:
        case str():
            return at + 1, page
        case {"metadata": {"page": int(index)}, "text": str(text)} if index >= 0:
            return index + 1, text
    raise InvalidRequestError(f'Item {at} is neither text nor {{"metadata": {{"page": 0}}, "text": "..."}}.')

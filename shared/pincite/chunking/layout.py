"""The `layout` strategy: titles stay with their text, captions with their subjects, and tables whole."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pincite.chunking.packing import Break, Piece, pack
from pincite.chunking.prose import fixed_spans, prose_pieces
from pincite.models.pages import Region, RegionType, StoredPage, Table
from pincite.text.sentences import Span, trimmed

_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]」⁰¹²³⁴-⁹]*$")
_FULL_LINE = 60
"""In characters. A line this long is running text, and not a label."""
_COLUMNS_NAMED = 60
"""A chunk of a wider table gets the headers of its own columns only."""


class _Block(NamedTuple):
    type: RegionType
    start: int
    end: int
    opens_page: bool = False


def layout_spans(
    text: str, pages: Sequence[StoredPage], size: int, overlap: int, table_size: int
) -> Iterator[Span]:
    table_size = max(size, table_size)
    pieces: list[Piece] = []
    section_start: int | None = None
    for before, body, after in _groups(list(_blocks(text, pages))):
        limit = table_size if body.type == "TABLE" else size
        group = [piece for block in before for piece in prose_pieces(text, block.start, block.end, size)]
        group = _join_ends(group, list(_body_pieces(text, body, size, table_size)), limit)
        if after:
            group = _join_ends(group, list(prose_pieces(text, after.start, after.end, size)), limit)
        opening = (before or [body])[0]
        # A section too short to be found by itself joins the next one on the same page.
        follows_short_section = section_start is not None and opening.start - section_start < size / 4
        if opening.type == "TITLE" and (opening.opens_page or not follows_short_section):
            group[0] = group[0]._replace(before=Break.ALWAYS)
            section_start = opening.start
        pieces += group
    # A chunk crosses a page break only with a sentence that runs over, or a title at the foot of the page.
    for page in pages:
        first = bisect_left(pieces, page.start_position, key=attrgetter("start"))
        if page.regions and first < len(pieces):
            pieces[first] = pieces[first]._replace(before=Break.ALWAYS)
    return pack(pieces, size, overlap)


def table_context(text: str, tables: Sequence[Region], start: int, end: int) -> str:
    """The title and header of the first table in the span, unless the span itself has them."""
    at = bisect_right(tables, start, key=attrgetter("end_position"))
    if at == len(tables) or tables[at].start_position >= end or not (table := tables[at].table):
        return ""
    has_header = table.header_rows > 0 and not text[tables[at].start_position : start].strip()
    if len(table.columns) > _COLUMNS_NAMED and start >= tables[at].start_position:
        return _context_of_cells(text, table, tables[at].start_position, start, end)
    if not has_header:
        return table.context
    return "" if " ".join(table.caption.split()) in " ".join(text[start:end].split()) else table.caption


def _context_of_cells(text: str, table: Table, top: int, start: int, end: int) -> str:
    """A very wide row fills several chunks. Each gets the row's label and the headers of its own columns."""
    row = max(text.rfind("\n", top, start) + 1, top)
    first, (own, *further) = text.count("\t", row, start), text[start:end].split("\n")
    columns = {*range(first, first + own.count("\t") + 1)}
    columns.update(range(max((line.count("\t") + 1 for line in further), default=0)))
    header = "\t".join(table.columns[at] for at in sorted(columns) if at < len(table.columns))
    label = text[row : text.index("\t", row)] if first else ""
    return "\n".join(filter(None, (table.caption, label, header)))


def _blocks(text: str, pages: Sequence[StoredPage]) -> Iterator[_Block]:
    """The regions in order. Text outside any region is TEXT, and adjacent TEXT is one block."""
    prose_start = position = pages[0].start_position
    for page in pages:
        if page.regions and not runs_over(text, prose_start, page.start_position):
            if prose := trimmed(text, prose_start, page.start_position):
                yield _Block("TEXT", *prose)
            prose_start = position = page.start_position
        for region in sorted(page.regions, key=attrgetter("start_position")):
            start, end = max(region.start_position, position), min(region.end_position, page.end_position)
            span = trimmed(text, start, end)
            if region.type == "TEXT" or (span is None and region.type != "IMAGE"):
                continue
            if prose := trimmed(text, prose_start, start):
                yield _Block("TEXT", *prose)
            opens_page = trimmed(text, page.start_position, start) is None
            yield _Block(region.type, *(span or (start, start)), opens_page)
            prose_start = position = max(start, end)
    if prose := trimmed(text, prose_start, pages[-1].end_position):
        yield _Block("TEXT", *prose)


def runs_over(text: str, prose_start: int, page_break: int) -> bool:
    """Whether prose stops in mid-sentence at the page break. A label or a list's last item does not."""
    last_line = text[max(prose_start, page_break - _FULL_LINE - 1) : page_break].rstrip().rpartition("\n")[2]
    if not last_line or _SENTENCE_END.search(last_line):
        return False
    return len(last_line) >= _FULL_LINE - 1 or text[page_break : page_break + 1].islower()


def _groups(blocks: Sequence[_Block]) -> Iterator[tuple[list[_Block], _Block, _Block | None]]:
    """Each block of content, with the titles and caption before it, and the caption after it."""
    before: list[_Block] = []
    at = 0
    while at < len(blocks):
        block, following = blocks[at], blocks[at + 1] if at + 1 < len(blocks) else None
        at += 1
        if block.start == block.end:
            continue
        introduces = following is not None and following.type in ("TABLE", "IMAGE")
        if following and (block.type == "TITLE" or (block.type == "CAPTION" and introduces)):
            before.append(block)
            continue
        captioned = any(each.type == "CAPTION" for each in before)
        takes_caption = block.type in ("TABLE", "IMAGE") and not captioned and following is not None
        after = following if takes_caption and following and following.type == "CAPTION" else None
        if after and after.opens_page:
            after = None
        at += after is not None
        yield before, block, after
        before = []
    if before:
        yield before[:-1], before[-1], None


def _body_pieces(text: str, block: _Block, size: int, table_size: int) -> Iterator[Piece]:
    if block.type == "TABLE":
        yield from _table_pieces(text, block, size, table_size)
    elif block.type != "TEXT" and block.end - block.start <= size:
        yield Piece(block.start, block.end, Break.PARAGRAPH)
    else:
        yield from prose_pieces(text, block.start, block.end, size)


def _table_pieces(text: str, block: _Block, size: int, table_size: int) -> Iterator[Piece]:
    if block.end - block.start <= table_size:
        yield Piece(block.start, block.end, Break.PARAGRAPH, repeatable=False)
        return
    rows, start = [], block.start
    for line in text[block.start : block.end].split("\n"):
        # A row keeps its leading tabs, which say which column its first cell is in.
        if len(line.rstrip()) <= table_size and line.strip():
            rows.append(Piece(start, start + len(line.rstrip()), Break.SENTENCE))
        else:
            rows += [
                Piece(*span, Break.SENTENCE) for span in fixed_spans(text, start, start + len(line), size, 0)
            ]
        start += len(line) + 1
    # The parts have the usual chunk size, which leaves room for a title to join the first.
    for number, span in enumerate(pack(rows, size, 0)):
        yield Piece(*span, Break.ALWAYS if number else Break.PARAGRAPH, repeatable=False)


def _join_ends(first: list[Piece], second: list[Piece], limit: int) -> list[Piece]:
    """Concatenates the lists, merging as much of the end of `first` as fits into the start of `second`."""
    first, joined = list(first), second[0]
    while first and joined.end - first[-1].start <= limit:
        taken = first.pop()
        joined = Piece(taken.start, joined.end, taken.before, taken.repeatable and joined.repeatable)
    return [*first, joined, *second[1:]]

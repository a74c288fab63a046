"""Finding a document's tables, and joining the parts of one that runs over several pages."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from pincite.models.pages import StoredPage
from pincite.reading.layout.wording import CONTINUED
from pincite.tables.found import FoundTable, in_region
from pincite.tables.plain import find_tables
from pincite.tables.totals import SAYS_TOTAL

_HALF = 0.5
_MOST_BETWEEN = 300
"""The most characters of text, other than notes, between two parts of one table."""


class TablePiece(NamedTuple):
    found: FoundTable
    page: StoredPage


def tables_in(pages: Sequence[StoredPage]) -> Iterator[list[TablePiece]]:
    """Each table, as one piece for each page or region that it lies in."""
    for (is_plain, *_), group in groupby(pages, lambda page: (page.is_plain, page.sheet, page.detail)):
        yield from (_in_lines if is_plain else _in_regions)(list(group))


def _in_lines(pages: Sequence[StoredPage]) -> Iterator[list[TablePiece]]:
    ends = [page.end_position for page in pages]
    for table in find_tables("".join(page.text for page in pages), pages[0].start_position):
        pieces: list[TablePiece] = []
        for at, group in groupby(table.rows, lambda row: bisect_right(ends, row.start)):
            rows = list(group)
            later = replace(table, start=rows[0].start, header_lines=[]) if pieces else table
            pieces.append(TablePiece(replace(later, rows=rows), pages[at]))
        yield pieces


def _in_regions(pages: Sequence[StoredPage]) -> Iterator[list[TablePiece]]:
    pieces: list[TablePiece] = []
    between: list[tuple[str, str]] = []
    for page in pages:
        for region in page.regions:
            if region.table and (found := in_region(page, region, region.table)).rows:
                if pieces and not _continues_table(pieces, TablePiece(found, page), between):
                    yield pieces
                    pieces = []
                pieces.append(TablePiece(found, page))
                between = []
            elif pieces and region.type != "COMMENT":
                start, end = (at - page.start_position for at in (region.start_position, region.end_position))
                between.append((region.type, page.text[start:end]))
    if pieces:
        yield pieces


def _continues_table(
    pieces: Sequence[TablePiece], later: TablePiece, between: Sequence[tuple[str, str]]
) -> bool:
    """Whether `later` continues the table. `between` has the type and text of each region in between."""
    first, (last, last_page), (found, page) = pieces[0].found, pieces[-1], later
    pages_on = (page.page_number or 0) - (last_page.page_number or 0)
    if found.columns != last.columns or pages_on > 1 or sum(len(text) for _, text in between) > _MOST_BETWEEN:
        return False
    title = _plain(first.caption)
    is_retitled = any(kind in ("TITLE", "CAPTION") and _plain(text) not in title for kind, text in between)
    if _plain(found.caption) not in title or is_retitled:
        return False
    if found.header_lines:  # a header must be a repeat at the top of the next page
        return pages_on == 1 and not _is_closed(pieces[-1])
    return page is not last_page and (any(found.columns) or not between)


def _is_closed(piece: TablePiece) -> bool:
    """Whether the piece ends in a total, although its page had room for many more rows."""
    found, page = piece
    box = next(each.box for each in page.regions if each.start_position == found.start and each.table)
    has_room = box is not None and box.bottom < _HALF and not page.is_slide
    return has_room and bool(SAYS_TOTAL.match(found.rows[-1].texts[0]))


def _plain(title: str) -> str:
    return " ".join(re.findall(r"\w+", CONTINUED.sub("", title).lower()))

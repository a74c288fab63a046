"""Whole pages for an agent, a few at a time."""

from bisect import bisect_right

from pincite.errors import InvalidRequestError
from pincite.library.protocol import Library
from pincite.locations.locate import format_reference, locate
from pincite.locations.page_ranges import format_page_ranges, pages_in, parse_page_ranges
from pincite.mcp.results import Pages, PageText
from pincite.models.pages import DocumentMap, Page, StoredPage
from pincite.models.views import Outline

_MOST_CHARACTERS = 40_000
_MOST_PAGES = 20


def read_pages(library: Library, document: str, pages: str | int | None, position: int | None) -> Pages:
    outline = library.outline(document)
    ends, total = outline.page_ends, len(outline.page_ends)
    if pages is None:
        pages = bisect_right(ends, position or 0) + 1 if position else f"1-{total}"
    ranges = parse_page_ranges(str(pages))
    if not (numbers := pages_in((first, min(last, total)) for first, last in ranges)):
        raise InvalidRequestError(f"{outline.name} ends at page {total}.")
    found, length = list[PageText](), 0
    for number in numbers[:_MOST_PAGES]:
        length += ends[number - 1] - (ends[number - 2] if number > 1 else 0)
        if found and length > _MOST_CHARACTERS:
            break
        found.append(_text(outline, number, library.read_page(outline.document_id, number, outline.version)))
    rest = numbers[len(found) :]
    warnings = [f"Pages {format_page_ranges(rest)} did not fit: ask for them next."] * bool(rest)
    warnings += [f"{each.reference} is blank or could not be read." for each in found if not each.text]
    return Pages(pages=found, total=total, warnings=warnings)


def _text(outline: Outline, number: int, page: Page) -> PageText:
    # A page without text is located by the character that it would begin with.
    start, length = page.start_position, max(len(page.text.rstrip()), 1)
    stored = StoredPage(**dict(page) | {"end_position": max(page.end_position, start + 1)})
    place = locate(start, start + length, DocumentMap(kind=outline.kind, page_ends=[]), [stored])
    reference = format_reference(outline.name, place)
    carried = (each.table.context for each in page.regions[:1] if each.table and not each.table.header_rows)
    return PageText(number=number, reference=reference, text=page.text.rstrip(), context=next(carried, ""))

"""Placing a product list's rows on the pages of one version."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

from pincite.errors import InvalidRequestError
from pincite.locations.page_ranges import PageRange, merge_ranges
from pincite.locations.printed_pages import PrintedPages
from pincite.models.pages import DocumentMap, Page
from pincite.products.names import NameFinder, name_key
from pincite.products.rows import PlacedProduct, ProductRow, date_problem
from pincite.products.scoring import page_distance
from pincite.reading.file_formats import FORMATS

_SPREADSHEET_DAYS = range(36_526, 73_051)
"""How a spreadsheet stores the dates from 2000 to 2099."""


def place_products(
    rows: Sequence[ProductRow], document_id: str, document_map: DocumentMap, *, strict: bool
) -> list[PlacedProduct]:
    """Merges the rows of each product.

    Pages that do not exist raise if `strict`, or else mark it for review.
    """
    printed = PrintedPages(document_map.labels)
    groups: dict[str, list[ProductRow]] = {}
    for row in rows:
        group = groups.setdefault(row.id or _made_id(document_id, row.name), [])
        if group and name_key(group[0].name) != name_key(row.name):
            raise row.problem(f'The id "{row.id}" already belongs to {group[0].name}.')
        group.append(row)
    return [_place(id, group, document_map, printed, strict) for id, group in groups.items()]


def review(
    products: Sequence[PlacedProduct], pages: Iterable[Page], stood_before: Collection[str]
) -> list[PlacedProduct]:
    """Marks for review each product whose name was on its pages in an earlier version, and no longer is."""
    finder = NameFinder(product.names for product in products)
    standing: set[int] = set()
    for number, page in enumerate(pages, 1):
        named = finder.find(all_text(page)) - standing
        standing.update(place for place in named if page_distance(number, number, products[place].pages) == 0)
    return [
        product._replace(
            has_stood=place in standing or product.id in stood_before,
            needs_review=product.needs_review or (product.id in stood_before and place not in standing),
        )
        for place, product in enumerate(products)
    ]


def all_text(page: Page) -> str:
    """The page's text with its running headers, which often name the product."""
    return "\n".join([*page.furniture, page.text])


def _place(
    id: str, rows: Sequence[ProductRow], document_map: DocumentMap, printed: PrintedPages, strict: bool
) -> PlacedProduct:
    page_count = len(document_map.page_ends)
    ranges: list[PageRange] = []
    fits = True
    if FORMATS[document_map.kind].is_cited_by_page:
        paged = rows
    else:  # a row may still name pages of its attachments
        is_cited_by_page = FORMATS[document_map.kind_at(1)].is_cited_by_page
        paged = [row for row in rows if is_cited_by_page and (row.pages or row.printed_pages)]
    for row in paged:
        try:
            ranges += _pages(row, page_count, printed)
        except InvalidRequestError as error:
            if strict:
                raise row.problem(date_problem(row.printed_pages) or str(error)) from error
            ranges += [(first, min(last, page_count)) for first, last in row.pages if first <= page_count]
            fits = False
    aliases = list(dict.fromkeys(alias for row in rows for alias in row.aliases))
    return PlacedProduct(id, rows[0].name, aliases, merge_ranges(ranges), needs_review=not fits)


def _pages(row: ProductRow, page_count: int, printed: PrintedPages) -> list[PageRange]:
    ranges = row.pages or printed.ranges(row.printed_pages)
    if not ranges:
        raise InvalidRequestError('It has no pages: fill in "pages" or "printed_pages".')
    last = ranges[-1][1]
    if last > page_count:
        hint = (
            ", and may be a range that a spreadsheet turned into a date" if last in _SPREADSHEET_DAYS else ""
        )
        raise InvalidRequestError(f"Page {last} is past the document's last page, {page_count}{hint}.")
    return ranges


def _made_id(document_id: str, name: str) -> str:
    return hashlib.sha256(f"{document_id}/{name_key(name)}".encode()).hexdigest()[:16]

"""Reading the products that are in force: of one document, or by name across all of them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from heapq import nlargest
from typing import TypeVar

from pincite.errors import InvalidRequestError, NotFoundError
from pincite.locations.page_ranges import format_page_ranges, pages_in
from pincite.models.product_state import LinkSet
from pincite.models.products import Product
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.stores import Catalog
from pincite.products.names import NameFinder, name_key
from pincite.products.rows import MAX_NAME_CHARACTERS
from pincite.records.documents import get_record
from pincite.records.products.items import Names, ProductItems, SupersededError, listed_link_sets

_ATTEMPTS = 8
_SUGGESTIONS = 5
_CANDIDATES_SHOWN = 10
T = TypeVar("T")
VersionChoice = Callable[[DocumentRecord], Version | None]


class NameIndex:
    """The names in one link set. A product is identified by its position there."""

    def __init__(self, entries: Sequence[Names]) -> None:
        self.entries = entries

    @cached_property
    def finder(self) -> NameFinder:
        return NameFinder(entry.names for entry in self.entries)

    def lookup(self, wanted: str) -> list[tuple[int, int]]:
        """Pairs of a rank and a place: an id ranks before a name, and a name before an alias."""
        by_id = [(0, self._ids[wanted])] if wanted in self._ids else []
        return by_id + self._keys.get(name_key(wanted), [])

    def nearest(self, wanted: str) -> list[tuple[float, str]]:
        key = name_key(wanted)
        found = nlargest(_SUGGESTIONS, ((_likeness(key, other), other) for other in self._keys))
        return [(score, self.entries[self._keys[other][0][1]].names[0]) for score, other in found]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {entry.id: place for place, entry in enumerate(self.entries)}

    @cached_property
    def _keys(self) -> dict[str, list[tuple[int, int]]]:
        keys = defaultdict(list)
        for place, entry in enumerate(self.entries):
            for position, name in enumerate(entry.names):
                keys[name_key(name)].append((2 if position else 1, place))
        return keys


def name_index(items: ProductItems) -> NameIndex:
    return _cache_for(replace(items, number=0))(items)


@lru_cache(maxsize=4096)
def _cache_for(document: ProductItems) -> Callable[[ProductItems], NameIndex]:
    """Each document has its own small cache, so that its old link sets leave memory as new ones come."""
    return lru_cache(maxsize=3)(lambda items: NameIndex(items.names()))


@dataclass(frozen=True)
class ProductList:
    """A document's products, linked to one of its versions."""

    record: DocumentRecord
    version: Version
    link_set: LinkSet
    items: ProductItems

    def products(self, places: Sequence[int]) -> list[Product]:
        return [
            Product(
                id=product.id,
                name=product.name,
                aliases=product.aliases,
                document_id=self.record.id,
                pages=pages_in(product.pages),
                origin="discovered" if self.link_set.given is None else "given",
                needs_review=product.needs_review,
            )
            for product in self.items.products(places)
        ]


def _likeness(one: str, other: str) -> float:
    """The second measure finds "Luna" in "Luna armchair"; the first breaks its many ties."""
    from rapidfuzz import fuzz  # slow to load, and seldom needed

    return fuzz.ratio(one, other) + fuzz.WRatio(one, other)


def live_version(record: DocumentRecord) -> Version | None:
    return record.live


def read_whole(read: Callable[[], T]) -> T:
    """Starts `read` again if a list is replaced under it."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(SupersededError):
            return read()
    return read()


def open_product_list(
    catalog: Catalog, document_id: str, choose: VersionChoice = live_version
) -> ProductList | None:
    record = get_record(catalog, document_id)
    version = choose(record) if record else None
    link_set = record.products.link_set(version.number) if record and version else None
    if not (record and version and link_set):
        return None
    return ProductList(record, version, link_set, ProductItems(catalog, document_id, link_set.number))


def documents_with_products(catalog: Catalog) -> list[str]:
    """The documents that may have products, in order."""
    return list(dict.fromkeys(items.document_id for items in listed_link_sets(catalog)))


def product_lists_where(
    catalog: Catalog,
    has_it: Callable[[NameIndex], object],
    document_ids: Collection[str] | None,
    choose: VersionChoice,
) -> Iterator[ProductList]:
    """The lists whose names may satisfy `has_it`. Names are cached, so the other lists cost no read."""
    opened = set()
    for items in listed_link_sets(catalog):
        if items.document_id in opened or (
            document_ids is not None and items.document_id not in document_ids
        ):
            continue
        with suppress(SupersededError):  # if it was replaced, the new one is opened below
            if not has_it(name_index(items)):
                continue
        opened.add(items.document_id)
        if product_list := open_product_list(catalog, items.document_id, choose):
            yield product_list


def find_product(
    catalog: Catalog, wanted: str, document_ids: Collection[str] | None, choose: VersionChoice = live_version
) -> tuple[ProductList, int]:
    """The one product with that id, name or alias, and its place."""
    wanted = wanted.strip()
    if not wanted or len(wanted) > MAX_NAME_CHARACTERS:
        raise InvalidRequestError(f"A product's name has 1 to {MAX_NAME_CHARACTERS} characters.")
    by_rank: dict[int, dict[tuple[str, int], ProductList]] = defaultdict(dict)
    for product_list in product_lists_where(
        catalog, lambda index: index.lookup(wanted), document_ids, choose
    ):
        for rank, place in name_index(product_list.items).lookup(wanted):
            by_rank[rank][product_list.record.id, place] = product_list
    if not by_rank:
        raise _unknown(wanted, list(product_lists_where(catalog, lambda index: True, document_ids, choose)))
    found = [(product_list, place) for (_, place), product_list in by_rank[min(by_rank)].items()]
    if len(found) > 1:
        raise _ambiguous(wanted, found)
    return found[0]


def _unknown(wanted: str, product_lists: Sequence[ProductList]) -> NotFoundError:
    scored = [
        pair for product_list in product_lists for pair in name_index(product_list.items).nearest(wanted)
    ]
    names = list(dict.fromkeys(name for _, name in sorted(scored, key=lambda pair: -pair[0])))
    hint = f"the nearest names are {', '.join(names[:_SUGGESTIONS])}" if names else "no products are listed"
    return NotFoundError(f"There is no product called {wanted}: {hint}.")


def _ambiguous(wanted: str, found: Sequence[tuple[ProductList, int]]) -> InvalidRequestError:
    shown = []
    for product_list, place in found[:_CANDIDATES_SHOWN]:
        (product,) = product_list.products([place])
        pages = f", pages {format_page_ranges(product.pages)}" if product.pages else ""
        shown.append(f"{product.name} in {product_list.record.name}{pages} (id {product.id})")
    return InvalidRequestError(
        f"{len(found)} products are called {wanted}, so give the document or the id: {'; '.join(shown)}."
    )

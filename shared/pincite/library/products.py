"""The verbs of `Pincite.products`: listing, giving and discovering a document's products."""

import builtins
import re

from pincite.errors import ConflictError, GoneError, InvalidRequestError, NotFoundError
from pincite.ingest.products.linking import discover_now, give_list
from pincite.ingest.products.sidecar import max_list_bytes, read_list
from pincite.library.product_lists import ProductListSource, content_or_rows
from pincite.models.cursors import read_cursor
from pincite.models.documents import Listing
from pincite.models.products import LinkedProduct, Product
from pincite.ports.services import Services
from pincite.products.links import best_first
from pincite.products.list_files import parse_entries
from pincite.products.rows import ProductRow
from pincite.records.products.lists import (
    documents_with_products,
    find_product,
    open_product_list,
    read_whole,
)
from pincite.search.scope import find_document

_CURSOR = _CHUNK_ID = re.compile(r"([0-9a-f]{20})-([0-9]{1,10})-([0-9]{1,10})")
_MAX_PAGE_SIZE = 1000


class Products:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._catalog = services.catalog

    def list(self, document: str | None = None) -> builtins.list[Product]:
        """One document's products in the order of its list, or every document's."""
        return [product for id in self._document_ids(document) for product in self._all_of(id)]

    def page(
        self, document: str | None = None, cursor: str | None = None, limit: int = 100
    ) -> Listing[Product]:
        """Like `list`, a page at a time. Raises ConflictError if the list changes between pages."""
        if not 1 <= limit <= _MAX_PAGE_SIZE:
            raise InvalidRequestError(f"The limit must be from 1 to {_MAX_PAGE_SIZE}.")
        found = read_cursor(cursor, _CURSOR)
        start = (found[1], int(found[2]), int(found[3])) if found else ("", 0, 0)
        return read_whole(lambda: self._page(document, *start, limit))

    def show(self, name_or_id: str, document: str | None = None) -> LinkedProduct:
        """A product and its chunks, best first."""
        document_ids = None if document is None else self._document_ids(document)

        def read() -> LinkedProduct:
            product_list, place = find_product(self._catalog, name_or_id, document_ids)
            (product,), (runs,) = (
                product_list.products([place]),
                product_list.items.links_of_products([place]),
            )
            links = best_first(
                runs, product.document_id, product_list.version.number, self._services.settings
            )
            return LinkedProduct(**dict(product), links=links)

        return read_whole(read)

    def of_chunk(self, chunk_id: str) -> builtins.list[LinkedProduct]:
        """A chunk's products, best first, each with its one link to that chunk."""
        found = _CHUNK_ID.fullmatch(chunk_id)
        live = find_document(self._services, found[1]).live if found else None
        if found and live and int(found[2]) < live.number:
            raise GoneError(f"The chunk {chunk_id} belongs to a version that has been replaced.")
        if not (found and live and int(found[2]) == live.number and int(found[3]) < (live.chunk_count or 0)):
            raise NotFoundError(f"There is no chunk {chunk_id[:60]}.")
        return read_whole(lambda: self._of_chunk(found[1], live.number, int(found[3])))

    def set(self, document: str, file_or_rows: ProductListSource) -> builtins.list[Product]:
        """Replaces the document's list and its links. If a row is wrong, the earlier list stays."""
        give_list(self._services, document, self._rows(file_or_rows))
        return self.list(document)

    def discover(self, document: str) -> builtins.list[Product]:
        """Finds the document's products, now and in later versions. A given list wins, and is returned."""
        discover_now(self._services, document)
        return self.list(document)

    def _document_ids(self, document: str | None) -> builtins.list[str]:
        return (
            documents_with_products(self._catalog)
            if document is None
            else [find_document(self._services, document).id]
        )

    def _all_of(self, document_id: str) -> builtins.list[Product]:
        def read() -> list[Product]:
            product_list = open_product_list(self._catalog, document_id)
            return product_list.products(range(product_list.link_set.count)) if product_list else []

        return read_whole(read)

    def _page(
        self, document: str | None, first_id: str, link_set: int, start: int, limit: int
    ) -> Listing[Product]:
        products: list[Product] = []
        for id in self._document_ids(document):
            product_list = open_product_list(self._catalog, id) if id >= first_id else None
            if product_list is None:
                continue
            first, count = start if id == first_id else 0, product_list.link_set.count
            if first and product_list.link_set.number != link_set:
                raise ConflictError("The product list changed while it was being read: start again.")
            stop = min(first + limit - len(products), count)
            products += product_list.products(range(first, stop))
            if stop < count:
                return Listing(items=products, next_cursor=f"{id}-{product_list.link_set.number}-{stop}")
        return Listing(items=products)

    def _of_chunk(self, document_id: str, version: int, index: int) -> builtins.list[LinkedProduct]:
        product_list = open_product_list(self._catalog, document_id)
        if product_list is None or product_list.version.number != version:
            return []
        runs = product_list.items.links_of_chunk(index)
        linked = [
            LinkedProduct(**dict(product), links=links)
            for product, run in zip(product_list.products([*runs]), runs.values(), strict=True)
            if (links := best_first([run], document_id, version, self._services.settings))
        ]
        return sorted(linked, key=lambda one: (-one.links[0].relevance_score, -one.links[0].page_proximity))

    def _rows(self, given: ProductListSource) -> builtins.list[ProductRow]:
        listed = content_or_rows(given, max_list_bytes(self._services))
        if isinstance(listed, bytes):
            return read_list(self._services, listed)
        return parse_entries(listed, self._services.settings.max_products)

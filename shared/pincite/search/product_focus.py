"""What a search needs to know of a product: which chunks are linked to it, and how strongly."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from pincite.locations.page_ranges import PageRange
from pincite.models.chunks import Passage
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.index import VersionKey
from pincite.ports.services import Services
from pincite.ports.stores import Catalog
from pincite.products.links import widened
from pincite.products.scoring import FAR, is_linked, link_score, page_distance
from pincite.records.embedders import load_state
from pincite.records.products.lists import (
    ProductList,
    find_product,
    name_index,
    product_lists_where,
    read_whole,
)
from pincite.settings.products import ProductSettings

_MAX_NAMED = 10


@dataclass(frozen=True)
class ProductFocus:
    """One product's links: the chunks that touch `page_ranges`, and those in `mentioning`."""

    document_id: str
    version: int
    names: list[str]
    own_pages: list[PageRange]
    page_ranges: list[PageRange]
    mentioning: frozenset[int]
    settings: ProductSettings
    needs_review: bool
    """Its pages were listed for an earlier file, and may now be another product's."""

    @property
    def version_key(self) -> VersionKey:
        return self.document_id, self.version

    def distance(self, passage: Passage) -> int:
        """0 on the product's own pages, then 1, 2, and 3 for anything further."""
        pages = passage.pages
        return page_distance(pages[0], pages[-1], self.own_pages) if pages and self._holds(passage) else FAR

    def score(self, passage: Passage) -> float:
        """The link's score, or 0 if there is no link."""
        distance = self.distance(passage)
        mentioned = self._holds(passage) and passage.chunk_index in self.mentioning
        linked = is_linked(distance, mentioned, self.settings)
        return link_score(distance, mentioned, self.settings) if linked else 0.0

    def _holds(self, passage: Passage) -> bool:
        return (passage.document_id, passage.version) == self.version_key


def focus_on(services: Services, product: str, document_ids: Collection[str] | None) -> ProductFocus:
    """The product with that id, name or alias, among those documents or, with None, all of them."""

    def read() -> ProductFocus:
        choose = partial(_searched_version, services.catalog)
        return _focus(*find_product(services.catalog, product, document_ids, choose), services.settings)

    return read_whole(read)


def products_named_in(
    services: Services, question: str, document_ids: Collection[str] | None = None
) -> list[ProductFocus]:
    """The products that a question names. It takes one catalog query if there are none."""

    def read() -> list[ProductFocus]:
        choose = partial(_searched_version, services.catalog)
        product_lists = product_lists_where(
            services.catalog, lambda index: index.finder.find(question), document_ids, choose
        )
        named = [
            (product_list, place)
            for product_list in product_lists
            for place in sorted(name_index(product_list.items).finder.find(question))
        ]
        return [_focus(product_list, place, services.settings) for product_list, place in named[:_MAX_NAMED]]

    return read_whole(read)


def _searched_version(catalog: Catalog, record: DocumentRecord) -> Version | None:
    state = load_state(catalog) if record.standby else None
    return record.searchable(state.active) if state else record.live


def _focus(product_list: ProductList, place: int, settings: ProductSettings) -> ProductFocus:
    (product,), (runs,) = product_list.items.products([place]), product_list.items.links_of_products([place])
    reaches = [distance for distance in range(FAR) if is_linked(distance, False, settings)]
    mentions = [run for run in runs if run.mentioned and is_linked(run.distance, True, settings)]
    return ProductFocus(
        document_id=product_list.record.id,
        version=product_list.version.number,
        names=product.names,
        own_pages=product.pages,
        page_ranges=widened(product.pages, max(reaches)) if reaches else [],
        mentioning=frozenset(index for run in mentions for index in range(run.first, run.stop)),
        settings=settings,
        needs_review=product.needs_review,
    )

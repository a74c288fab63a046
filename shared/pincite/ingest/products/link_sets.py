"""Making a link set (a product list with its links to one version's chunks), and putting it in force.

A writer claims a number in the document's record, writes its items under that number, and then names
them in the record with one conditional write. Items under a number that the record does not hold are
dead, whoever wrote them and whenever, so anyone may delete them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pincite.models.product_state import LinkSet, ProductState
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.ports.stores import Catalog
from pincite.products.links import LinkRun, link_products
from pincite.products.placing import place_products, review
from pincite.products.rows import PlacedProduct, ProductRow
from pincite.records.documents import update_record
from pincite.records.products.items import ProductItems, stored_numbers
from pincite.records.version_files import VersionFiles
from pincite.text.listing import first_few

_PAGES_AT_ONCE = 256
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class DraftLinkSet:
    version: Version
    products: list[PlacedProduct] = field(default_factory=list)
    links: list[list[LinkRun]] = field(default_factory=list)
    warning: str | None = None


def draft_link_set(
    services: Services,
    record: DocumentRecord,
    version: Version,
    rows: Sequence[ProductRow],
    *,
    new: bool,
) -> DraftLinkSet:
    """Reads the stored pages and chunks, and writes nothing. Only a `new` list has to fit the version."""
    files = VersionFiles(services.files, record.id, version.number)
    products = place_products(rows, record.id, files.map(), strict=new)
    if not products:
        return DraftLinkSet(version)
    starts = range(0, len(files.map().page_ends), _PAGES_AT_ONCE)
    pages = (page for start in starts for page in files.pages(start, start + _PAGES_AT_ONCE))
    products = review(products, pages, set() if new else _once_found_on_their_pages(services.catalog, record))
    links = link_products(products, files.passages(0, version.chunk_count or 0), services.settings.max_links)
    return DraftLinkSet(version, products, links, _review_warning(products))


def store_link_set(
    services: Services, record: DocumentRecord, draft: DraftLinkSet, given: int | None
) -> LinkSet:
    items = claim_items(services, record.id)
    items.save_link_set(draft.products, draft.links, draft.version.chunk_count or 0)
    return LinkSet(
        number=items.number,
        version=draft.version.number,
        given=given,
        count=len(draft.products),
        warning=draft.warning,
    )


def claim_items(services: Services, document_id: str) -> ProductItems:
    def claim(record: DocumentRecord) -> int:
        record.products.counter += 1
        record.products.writing[record.products.counter] = services.clock()
        return record.products.counter

    return ProductItems(services.catalog, document_id, update_record(services.catalog, document_id, claim))


def commit(
    services: Services,
    seen: DocumentRecord,
    version: Version,
    changes: dict[str, object],
    link_set: LinkSet | None = None,
) -> bool:
    """Applies `changes` to the product state and puts `link_set` in force, unless `seen` is out of date."""
    claimed = {link_set.number} if link_set else set()
    if link_set and link_set.given and "given" in changes:
        claimed.add(link_set.given)

    def apply(record: DocumentRecord) -> bool:
        state = record.products
        current = (
            claimed <= state.writing.keys()
            and version.number in held_versions(record)
            and _list_sources(state) == _list_sources(seen.products)
        )
        state.writing = {number: since for number, since in state.writing.items() if number not in claimed}
        if current:
            record.products = state = state.model_copy(update=changes)
            kept = [other for other in state.link_sets if state.given or other.given is None]
            state.link_sets = [other for other in kept if not link_set or other.version != link_set.version]
            state.link_sets += [link_set] if link_set else []
        return current

    return update_record(services.catalog, seen.id, apply)


def held_versions(record: DocumentRecord) -> set[int]:
    """The versions that are read now, or may be next."""
    pending = record.pending and record.wanted(record.pending.number)
    return {version.number for version in (record.live, record.standby, pending) if version}


def tidy(catalog: Catalog, document_id: str, drop: Callable[[DocumentRecord], None]) -> None:
    """Lets `drop` take numbers out of the record, then deletes every dead item."""
    # List before reading the record, so that a number which is claimed meanwhile is not deleted.
    stored = stored_numbers(catalog, document_id)

    def numbers_left(record: DocumentRecord) -> set[int]:
        drop(record)
        return record.products.numbers

    for number in sorted(stored - update_record(catalog, document_id, numbers_left)):
        ProductItems(catalog, document_id, number).delete()


def _list_sources(state: ProductState) -> tuple[object, ...]:
    return state.given, state.sidecar, state.discover


def _once_found_on_their_pages(catalog: Catalog, record: DocumentRecord) -> set[str]:
    given = record.products.given
    return {
        product.id
        for link_set in record.products.link_sets
        if given and link_set.given == given.number
        for product in ProductItems(catalog, record.id, link_set.number).products(range(link_set.count))
        if product.has_stood
    }


def _review_warning(products: Sequence[PlacedProduct]) -> str | None:
    names = [product.name for product in products if product.needs_review]
    if not names:
        return None
    return f"The product list needs review: the listed pages no longer show {first_few(names, _NAMES_SHOWN)}."

"""Which products own the page that a passage is on."""

from collections.abc import Sequence

from pincite.models.chunks import Passage
from pincite.ports.stores import Catalog
from pincite.records.products.lists import open_product_list, read_whole


def owners_of(catalog: Catalog, passages: Sequence[Passage]) -> dict[str, list[list[str]]]:
    """By each passage's id, the names and aliases of each product that surely has its page."""
    owners: dict[str, list[list[str]]] = {each.id: [] for each in passages}

    def read() -> None:
        for id, version in {(each.document_id, each.version) for each in passages if each.pages}:
            listed = open_product_list(catalog, id)
            if not listed or listed.version.number != version:
                continue
            for passage in (each for each in passages if each.document_id == id):
                links = listed.items.links_of_chunk(passage.chunk_index)
                places = [place for place, link in links.items() if link.distance == 0]
                owners[passage.id] = [
                    product.names for product in listed.items.products(places) if not product.needs_review
                ]

    read_whole(read)
    return owners

"""Products, and their links to chunks."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from pincite.api.callers import MAY_READ, MAY_WRITE, ServedLibrary
from pincite.api.shapes import Cursor, Limit, LinkedChunk
from pincite.library.stored_version import StoredVersion
from pincite.models.chunks import Chunk
from pincite.models.documents import Listing
from pincite.models.products import LinkedProduct, Product
from pincite.records.version_files import CHUNKS_PER_BATCH

router = APIRouter(tags=["products"])
InDocument = Annotated[str | None, Query(description="Only in this document.")]
_ROW = {
    "type": "object",
    "required": ["name"],
    "properties": {
        "name": {"type": "string"},
        "pages": {"examples": ["24-29, 31", [24, 25]]},
        "printed_pages": {"type": "string"},
        "aliases": {"type": "array", "items": {"type": "string"}},
        "id": {"type": "string"},
    },
}
_LIST_FORMS = {
    "application/json": {"schema": {"type": "array", "items": _ROW}},
    "text/csv": {"schema": {"type": "string"}},
}


async def _content(request: Request) -> bytes:
    return await request.body()


@router.get("/documents/{id}/products", dependencies=[MAY_READ])
def products_of_document(
    id: str, library: ServedLibrary, cursor: Cursor = None, limit: Limit = 100
) -> Listing[Product]:
    return library.products.page(id, cursor, limit)


@router.put(
    "/documents/{id}/products",
    dependencies=[MAY_WRITE],
    openapi_extra={"requestBody": {"required": True, "content": _LIST_FORMS}},
)
def set_products(
    id: str, content: Annotated[bytes, Depends(_content)], library: ServedLibrary
) -> Listing[Product]:
    """Replaces the document's list. If a row is wrong, the earlier list stays."""
    return Listing(items=library.products.set(id, content))


@router.post("/documents/{id}/products/discover", dependencies=[MAY_WRITE])
def discover_products(id: str, library: ServedLibrary) -> Listing[Product]:
    """Finds the document's products. A given list wins, and is returned."""
    return Listing(items=library.products.discover(id))


@router.get("/chunks/{id}/products", dependencies=[MAY_READ])
def products_of_chunk(id: str, library: ServedLibrary) -> Listing[LinkedProduct]:
    """Best first, each with its one link to this chunk."""
    return Listing(items=library.products.of_chunk(id))


@router.get("/products", dependencies=[MAY_READ])
def list_products(
    library: ServedLibrary, document: InDocument = None, cursor: Cursor = None, limit: Limit = 100
) -> Listing[Product]:
    return library.products.page(document, cursor, limit)


@router.get("/products/{id:path}", dependencies=[MAY_READ])
def show_product(id: str, library: ServedLibrary, document: InDocument = None) -> LinkedProduct:
    """A product, by id or name, with its links, best first."""
    return library.products.show(id, document)


@router.get("/chunks", dependencies=[MAY_READ])
def chunks_of_product(
    library: ServedLibrary,
    product: Annotated[str, Query(description="Its id or name.")],
    document: InDocument = None,
    cursor: Annotated[int, Query(ge=0, description="The `next_cursor` of the page before.")] = 0,
    limit: Limit = 100,
) -> Listing[LinkedChunk]:
    """The chunks that are linked to a product, best first."""
    found = library.products.show(product, document)
    links = found.links[cursor : cursor + limit]
    if not links:
        return Listing(items=[])
    _, version, _ = links[0].chunk_id.split("-")
    indexes = [int(link.chunk_id.rpartition("-")[2]) for link in links]
    chunks = _chunks_around(library.open(found.document_id, int(version)), indexes)
    return Listing(
        items=[LinkedChunk(chunk=chunks[link.chunk_id], link=link) for link in links],
        next_cursor=str(cursor + limit) if cursor + limit < len(found.links) else None,
    )


def _chunks_around(stored: StoredVersion, indexes: list[int]) -> dict[str, Chunk]:
    """By id. Chunks are stored in batches, and each batch is read once."""
    starts = {index - index % CHUNKS_PER_BATCH for index in indexes}
    return {
        chunk.id: chunk for start in starts for chunk in stored.chunks(str(start), CHUNKS_PER_BATCH).items
    }

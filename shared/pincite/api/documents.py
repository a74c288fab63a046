"""The library's documents, and what was read from them."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from pincite.api.callers import MAY_READ, MAY_READ_OR_WRITE, MAY_WRITE, ServedLibrary
from pincite.api.shapes import Cursor, Limit, OpenedVersion, Password, ReprocessRequest, UpdateRequest
from pincite.errors import InvalidRequestError
from pincite.library.verbs import WHERE
from pincite.models.chunks import Chunk
from pincite.models.documents import Document, Listing, Status
from pincite.models.pages import Page
from pincite.models.queries import ListedRow
from pincite.models.tables import DataTable
from pincite.models.views import Excerpt, Outline
from pincite.records.embedders import chosen_embedder

router = APIRouter(tags=["documents"])
PageNumber = Annotated[int, Path(ge=1, le=10**9, description="Physical, from 1.")]


@router.get("/documents", dependencies=[MAY_READ_OR_WRITE])
def list_documents(
    library: ServedLibrary,
    cursor: Cursor = None,
    limit: Limit = 100,
    status: Annotated[Status | None, Query(description="Of a document or of its replacement.")] = None,
    folder: Annotated[str | None, Query(description="Only those below it.")] = None,
    where: Annotated[list[str] | None, Query(description=WHERE)] = None,
) -> Listing[Document]:
    return library.page(cursor, limit, status=status, folder=folder, where=where)


@router.get("/documents/{id}", dependencies=[MAY_READ_OR_WRITE])
def show_document(id: str, library: ServedLibrary) -> Document:
    return library.show(id)


@router.patch("/documents/{id}", dependencies=[MAY_WRITE])
def update_document(id: str, body: UpdateRequest, library: ServedLibrary) -> Document:
    """Changes its metadata. Nothing is read again."""
    return library.update(id, metadata=body.metadata)


@router.delete("/documents/{id}", dependencies=[MAY_WRITE])
def remove_document(id: str, library: ServedLibrary) -> Document:
    """Hides it at once, and returns it as it was."""
    return library.remove(id)


@router.delete("/documents/{id}/sidecars", dependencies=[MAY_WRITE])
def remove_sidecar(
    id: str, suffix: Annotated[str, Query(examples=[".metadata.json"])], library: ServedLibrary
) -> Document:
    """Deletes the one whose name is the document's and that suffix."""
    return library.remove_sidecar(library.show(id).name + suffix)


@router.post("/documents/{id}/reprocess", dependencies=[MAY_WRITE])
def reprocess_document(id: str, library: ServedLibrary, password: Password) -> Document:
    """Starts to read it again from its upload."""
    if password and not library.workers:
        raise InvalidRequestError(
            "A deployed tenant cannot read a PDF with a password: upload it without one."
        )
    return library.reprocess(id, password=password, wait=False)[0]


@router.post("/reprocess", dependencies=[MAY_WRITE])
def reprocess_all(library: ServedLibrary, body: ReprocessRequest | None = None) -> Listing[Document]:
    """Starts to read every outdated or failed document again, and returns those."""
    embedder = body.embedder if body else None
    with chosen_embedder(embedder):
        return Listing(items=library.reprocess(embedder=embedder, wait=False))


@router.get("/documents/{id}/chunks", dependencies=[MAY_READ])
def list_chunks(stored: OpenedVersion, cursor: Cursor = None, limit: Limit = 100) -> Listing[Chunk]:
    return stored.chunks(cursor, limit)


@router.get("/documents/{id}/tables", dependencies=[MAY_READ])
def list_tables(stored: OpenedVersion, cursor: Cursor = None, limit: Limit = 100) -> Listing[DataTable]:
    return stored.tables(cursor, limit)


@router.get("/documents/{id}/tables/{table}/rows", dependencies=[MAY_READ])
def list_table_rows(
    stored: OpenedVersion, table: str, cursor: Cursor = None, limit: Limit = 100
) -> Listing[ListedRow]:
    return stored.table_rows(table, cursor, limit)


@router.get("/documents/{id}/pages", dependencies=[MAY_READ])
def list_pages(stored: OpenedVersion, cursor: Cursor = None, limit: Limit = 100) -> Listing[Page]:
    return stored.pages(cursor, limit)


@router.get("/documents/{id}/pages/{n}", dependencies=[MAY_READ])
def show_page(stored: OpenedVersion, n: PageNumber) -> Page:
    """One page or, of a file without pages, one block of lines."""
    return stored.page(n)


@router.get(
    "/documents/{id}/pages/{n}/image",
    dependencies=[MAY_READ],
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
def page_image(
    stored: OpenedVersion,
    n: PageNumber,
    password: Password,
    width: Annotated[int, Query(ge=16, le=4000, description="In pixels.")] = 1400,
) -> Response:
    """The page as it is displayed: what a citation's `boxes` are fractions of."""
    return Response(stored.image(n, width=width, password=password), media_type="image/png")


@router.get(
    "/documents/{id}/pictures/{picture}",
    dependencies=[MAY_READ],
    response_class=Response,
    responses={200: {"content": {"image/png": {}, "image/jpeg": {}}}},
)
def show_picture(stored: OpenedVersion, picture: str) -> Response:
    """One that a region names, as it is shown: what a citation's `picture_boxes` are fractions of."""
    data = stored.picture(picture)
    return Response(data, media_type="image/png" if data.startswith(b"\x89PNG") else "image/jpeg")


@router.get("/documents/{id}/outline", dependencies=[MAY_READ])
def show_outline(stored: OpenedVersion) -> Outline:
    return stored.outline()


@router.get("/documents/{id}/excerpt", dependencies=[MAY_READ])
def show_excerpt(
    stored: OpenedVersion, start: Annotated[int, Query(ge=0)], end: Annotated[int, Query(ge=1)]
) -> Excerpt:
    """The words between two positions, and their place: what a link to a citation opens."""
    return stored.excerpt(start, end)

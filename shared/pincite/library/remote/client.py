import builtins
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from httpx_sse import EventSource
from pydantic_core import to_json

from pincite.errors import (
    ForbiddenError,
    InvalidRequestError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
)
from pincite.ingest.names import document_name
from pincite.library.adding import Destination, OnProgress, Submission
from pincite.library.arguments import RequestT, Where, as_list, given_options
from pincite.library.product_lists import ProductListSource, content_or_rows
from pincite.library.protocol import Library
from pincite.library.remote.http import HttpClient, M, error_for
from pincite.library.remote.uploading import RemoteDestination, wait_for
from pincite.library.verbs import ChatRequest, ReplyT, Verb
from pincite.models.access import AccessReport, Rules
from pincite.models.answers import Answer, ChatEvent, Delta, StatusEvent, Step
from pincite.models.chunks import Chunk
from pincite.models.conversations import FeedbackReport
from pincite.models.documents import Check, Document, Listing, Status
from pincite.models.metadata import Value
from pincite.models.pages import Page
from pincite.models.products import LinkedProduct, Product
from pincite.models.queries import ListedRow
from pincite.models.tables import DataTable
from pincite.models.views import Outline
from pincite.records.documents import possible_ids
from pincite.settings import load_settings

T = TypeVar("T")

_EVENTS: dict[str, type[ChatEvent]] = {"status": StatusEvent, "step": Step, "delta": Delta, "done": Answer}


class RemotePincite(Library):
    """Signs in with the setting `token`, or `client_id` and `client_secret`.

    A tenant does not know where a file came from, so adding any changed file needs `replace`.
    """

    def __init__(self, url: str, **settings: Any) -> None:
        self.settings = load_settings(**settings)
        self._http = HttpClient(url, self.settings)

    @cached_property
    def products(self) -> "RemoteProducts":
        return RemoteProducts(self._http, self.settings.max_request_bytes)

    @cached_property
    def feedback(self) -> "RemoteFeedback":
        return RemoteFeedback(self._http)

    @property
    def page_url(self) -> str:
        return self._http.url

    def close(self) -> None:
        self._http.close()

    def upload(self, name: str, content: bytes | Path) -> None:
        self._http.upload(name, content)

    def update(self, document: str, *, metadata: Mapping[str, Value | None]) -> Document:
        body = {"metadata": given_options(metadata=metadata).metadata}
        return self._http.one(Document, "PATCH", _path(self._http, document), json=body)

    def remove_sidecar(self, name: str) -> Document:
        owner = document_name(name)
        path = f"{_path(self._http, owner)}/sidecars"
        return self._http.one(Document, "DELETE", path, params={"suffix": name.removeprefix(owner)})

    def access(self) -> Rules:
        return dict(self._http.json("GET", "/access"))

    def set_access(self, rules: Mapping[str, Sequence[str]]) -> Rules:
        return dict(
            self._http.json("PUT", "/access", json={place: as_list(own) for place, own in rules.items()})
        )

    def update_access(
        self, changes: Mapping[str, Sequence[str] | None], *, dry_run: bool = False
    ) -> AccessReport:
        body = {place: None if own is None else as_list(own) for place, own in changes.items()}
        return self._http.one(AccessReport, "PATCH", "/access", json=body, params={"dry_run": dry_run})

    def describe_access(self) -> AccessReport:
        return self._http.one(AccessReport, "GET", "/access/report")

    def remove_many(self, documents: Sequence[str]) -> builtins.list[Document]:
        return [self._http.one(Document, "DELETE", f"/documents/{id}") for id in self._ids_among(documents)]

    def reprocess(
        self,
        document: str | None = None,
        *,
        embedder: str | None = None,
        password: str | None = None,
        wait: bool = True,
        on_progress: OnProgress | None = None,
    ) -> builtins.list[Document]:
        _refuse(password)
        path = None if document is None else _path(self._http, document)
        started = []
        if path is None or embedder:
            started = self._http.items(Document, "POST", "/reprocess", json={"embedder": embedder})
        if path:
            started = [self._http.one(Document, "POST", f"{path}/reprocess")]
        return wait_for(self._http, [Submission(d.name) for d in started], on_progress) if wait else started

    def repair(
        self, *, password: str | None = None, wait: bool = True, on_progress: OnProgress | None = None
    ) -> builtins.list[Document]:
        _refuse(password)
        found = self._http.items(Document, "POST", "/doctor/repair")
        started = [Submission(document.name) for document in found if not document.failure]
        refused = [document for document in found if document.failure]
        return wait_for(self._http, started, on_progress) + refused if wait else found

    def list(
        self, *, status: Status | None = None, folder: str | None = None, where: Where = ()
    ) -> builtins.list[Document]:
        documents = self._http.every(
            Document, "/documents", status=status, folder=folder, where=as_list(where)
        )
        return sorted(documents, key=lambda document: document.name)

    def page(
        self,
        cursor: str | None = None,
        limit: int = 100,
        *,
        status: Status | None = None,
        folder: str | None = None,
        where: Where = (),
    ) -> Listing[Document]:
        params = {
            "cursor": cursor,
            "limit": limit,
            "status": status,
            "folder": folder,
            "where": as_list(where),
        }
        return self._http.one(Listing[Document], "GET", "/documents", params=params)

    def show(self, document: str) -> Document:
        return _find(self._http, document)

    def pages(self, document: str, version: int | None = None) -> builtins.list[Page]:
        return self._of_version(Page, "pages", document, version)

    def outline(self, document: str, version: int | None = None) -> Outline:
        return self._part(Outline, "outline", document, version)

    def read_page(self, document: str, number: int, version: int | None = None) -> Page:
        return self._part(Page, f"pages/{number}", document, version)

    def chunks(self, document: str, version: int | None = None) -> builtins.list[Chunk]:
        return self._of_version(Chunk, "chunks", document, version)

    def tables(self, document: str, version: int | None = None) -> builtins.list[DataTable]:
        return self._of_version(DataTable, "tables", document, version)

    def table_rows(self, document: str, table: str, version: int | None = None) -> builtins.list[ListedRow]:
        return self._of_version(ListedRow, f"tables/{quote(table, safe='')}/rows", document, version)

    def diagnose(self) -> builtins.list[Check]:
        return self._http.items(Check, "GET", "/doctor")

    def _run(self, verb: Verb[RequestT, ReplyT], request: RequestT) -> ReplyT:
        return self._http.one(verb.reply, "POST", f"/{verb.path}", json=request.model_dump())

    def _stream(self, request: ChatRequest, user: str | None) -> Generator[ChatEvent, None, None]:
        if user is not None:
            raise InvalidRequestError("A tenant knows its caller by their token: leave out `user`.")
        body = request.model_dump()
        with self._http.open("POST", "/chat", json=body, headers={"Accept": "text/event-stream"}) as response:
            for event in EventSource(response).iter_sse():
                if event.event == "error":
                    raise error_for(event.json())
                if event.event in _EVENTS:
                    yield _EVENTS[event.event].model_validate_json(event.data)
                if event.event == "done":
                    return
        raise UnavailableError("The connection ended before the answer was complete.")

    def _destination(self, password: str | None, prune: bool) -> Destination:
        _refuse(password)
        if prune:
            raise InvalidRequestError(
                "A tenant does not know where its files came from, so it cannot prune: use `pincite remove`."
            )
        if "write" not in self._http.json("GET", "/me")["rights"]:
            raise ForbiddenError("You do not have the right to write here: ask an administrator.")
        return RemoteDestination(self._http)

    def _part(self, model: type[M], part: str, document: str, version: int | None) -> M:
        params = {"version": version}
        return _by_id(
            document, lambda id: self._http.one(model, "GET", f"/documents/{id}/{part}", params=params)
        )

    def _of_version(self, model: type[M], part: str, document: str, version: int | None) -> builtins.list[M]:
        def read(id: str, number: int | None) -> list[M]:
            return self._http.every(model, f"/documents/{id}/{part}", version=number)

        if version is not None:
            return _by_id(document, lambda id: read(id, version))
        # The version is asked for by number, so that every page of the list is of the same one.
        found = self.show(document)
        return read(found.id, found.version if found.status == "ready" else None)


class RemoteProducts:
    def __init__(self, http: HttpClient, most_bytes: int) -> None:
        self._http, self._most_bytes = http, most_bytes

    def list(self, document: str | None = None) -> builtins.list[Product]:
        return self._http.every(Product, "/products", document=document)

    def page(
        self, document: str | None = None, cursor: str | None = None, limit: int = 100
    ) -> Listing[Product]:
        params = {"document": document, "cursor": cursor, "limit": limit}
        return self._http.one(Listing[Product], "GET", "/products", params=params)

    def show(self, name_or_id: str, document: str | None = None) -> LinkedProduct:
        return self._http.one(
            LinkedProduct, "GET", f"/products/{_segment(name_or_id)}", params={"document": document}
        )

    def of_chunk(self, chunk_id: str) -> builtins.list[LinkedProduct]:
        return self._http.items(LinkedProduct, "GET", f"/chunks/{_segment(chunk_id)}/products")

    def set(self, document: str, file: ProductListSource) -> builtins.list[Product]:
        path = f"{_path(self._http, document)}/products"
        listed = content_or_rows(file, self._most_bytes)
        if isinstance(listed, bytes) and len(listed) > self._most_bytes:
            raise TooLargeError(f"The product list is larger than {self._most_bytes:,} bytes.")
        content = listed if isinstance(listed, bytes) else to_json(listed)
        return self._http.items(Product, "PUT", path, content=content)

    def discover(self, document: str) -> builtins.list[Product]:
        return self._http.items(Product, "POST", f"{_path(self._http, document)}/products/discover")


class RemoteFeedback:
    def __init__(self, http: HttpClient) -> None:
        self._http = http

    def report(self) -> FeedbackReport:
        return self._http.one(FeedbackReport, "GET", "/feedback")


def _find(http: HttpClient, document: str) -> Document:
    return _by_id(document, lambda id: http.one(Document, "GET", f"/documents/{id}"))


def _by_id(document: str, request: Callable[[str], T]) -> T:
    """Requests a document by id, since a name may hold slashes. Each spelling of a name has its own id."""
    for id in reversed(possible_ids(document)):
        try:
            return request(id)
        except NotFoundError as error:
            if id not in str(error):  # the document is known, and lacks what was asked for
                raise
    raise NotFoundError(f"There is no document called {document}.")


def _path(http: HttpClient, document: str) -> str:
    return f"/documents/{_find(http, document).id}"


def _segment(text: str) -> str:
    return quote(text, safe="", errors="replace").replace(".", "%2E")


def _refuse(password: str | None) -> None:
    if password:
        raise InvalidRequestError("A password is never sent to a tenant: add a copy that opens without one.")

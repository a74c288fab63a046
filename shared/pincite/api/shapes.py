"""Requests, and the replies that only HTTP has."""

from typing import Annotated, Any, Literal
from urllib.parse import unquote

from fastapi import Depends, Header, Query
from pydantic import BaseModel, ConfigDict, Field

from pincite.api.callers import ServedLibrary
from pincite.library.stored_version import StoredVersion
from pincite.models.answers import References
from pincite.models.chunks import Chunk, Source
from pincite.models.documents import Addition
from pincite.models.metadata import MetadataChanges
from pincite.models.products import Link
from pincite.models.tools import PassagePlace

Cursor = Annotated[str | None, Query(max_length=200, description="The `next_cursor` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
DocumentNames = Annotated[
    list[str] | None, Field(description="Names, ids or folders (`acme/`). Default: all.")
]
WHERE = "Conditions on metadata, all of which must hold: `year>=2022`, `company=Acme|Zenith`."
Conditions = Annotated[list[str] | None, Field(description=WHERE)]


def _open_version(
    library: ServedLibrary,
    id: str,
    version: Annotated[int | None, Query(description="Default: the live one.")] = None,
) -> StoredVersion:
    return library.open(id, version)


async def _decode_password(
    x_pincite_password: Annotated[
        str | None, Header(description="A protected PDF's password, percent-encoded. It is not stored.")
    ] = None,
) -> str | None:
    return unquote(x_pincite_password) if x_pincite_password else None


OpenedVersion = Annotated[StoredVersion, Depends(_open_version)]
Password = Annotated[str | None, Depends(_decode_password)]


class RequestBody(BaseModel):
    # A misspelt `documents` must not widen a question in silence. Any length rule, even this empty one,
    # makes pydantic refuse half of a surrogate pair, which JSON allows and nothing here could store.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class ChatRequest(RequestBody):
    question: str
    documents: DocumentNames = None
    where: Conditions = None
    product: str | None = Field(None, description="A product's name or id.")
    pages: str | None = Field(None, examples=["24-29, 31"])
    references: References | None = Field(None, description="Default: the caller's preference.")
    conversation_id: str | None = Field(None, description="Default: start a conversation.")
    model: str | None = Field(None, description="Another model than the configured one. Writers only.")
    brief: bool = Field(False, description="Also give the answer in a few words, as `value`.")
    keep: bool = Field(True, description="False leaves it out of the caller's conversations.")


class SearchRequest(RequestBody):
    query: str
    k: int = 8
    documents: DocumentNames = None
    where: Conditions = None
    product: str | None = None
    pages: str | None = Field(None, examples=["24-29, 31"])
    queries: list[str] | None = Field(None, description="Further searches, merged with the query's.")
    model: str | None = Field(None, description="Who plans further searches, if `queries` gives none.")


class QueryRequest(RequestBody):
    sql: str = Field(examples=['SELECT sum("Amount") FROM orders_xlsx'])
    documents: DocumentNames = None
    where: Conditions = None


class ToolRequest(RequestBody):
    arguments: dict[str, Any] = Field({}, examples=[{"document": "report.pdf", "pages": "3-5"}])
    documents: DocumentNames = None
    where: Conditions = None
    evidence: dict[int, PassagePlace] = Field(
        {}, description="The passages that `calculate` names by number."
    )


class CheckRequest(RequestBody):
    text: str
    documents: DocumentNames = None
    where: Conditions = None
    model: str | None = Field(
        None, description="Who judges meaning, or `off`. Another takes the right to write."
    )


class UploadRequest(RequestBody):
    name: str = Field(description="The document's name, or that of a sidecar such as `NAME.products.csv`.")
    size: int | None = Field(None, ge=0, description="In bytes, to hear now if the file is too large.")


class AdditionRequest(Addition, RequestBody):
    pass


class UpdateRequest(RequestBody):
    metadata: MetadataChanges = Field(description="Keys that are not given stay. Null takes one away.")


class ReprocessRequest(RequestBody):
    embedder: str | None = Field(None, description="Build this embedder's index, then switch to it.")


class Sources(BaseModel):
    sources: list[Source]


class FileLink(BaseModel):
    url: str = Field(description="Opens without a token. Add `#page=7` to open a PDF at that page.")
    expires_in: int


class LinkedChunk(BaseModel):
    chunk: Chunk
    link: Link


class Uploaded(BaseModel):
    document_id: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class CognitoClient(BaseModel):
    domain: str
    client_id: str


class SignIn(BaseModel):
    cognito: CognitoClient | None = Field(description="Null with `pincite serve`.")

"""The parameters, requests and replies that only HTTP has."""

from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import Depends, Header, Query
from pydantic import BaseModel, Field

from pincite.api.callers import ServedLibrary
from pincite.library.stored_version import StoredVersion
from pincite.library.verbs import RequestBody
from pincite.models.chunks import Chunk
from pincite.models.documents import Addition
from pincite.models.metadata import MetadataChanges
from pincite.models.products import Link

Cursor = Annotated[str | None, Query(max_length=200, description="The `next_cursor` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=1000)]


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


class UploadRequest(RequestBody):
    name: str = Field(description="The document's name, or that of a sidecar such as `NAME.products.csv`.")
    size: int | None = Field(None, ge=0, description="In bytes, to hear now if the file is too large.")


class AdditionRequest(Addition, RequestBody):
    pass


class UpdateRequest(RequestBody):
    metadata: MetadataChanges = Field(description="Keys that are not given stay. Null takes one away.")


class ReprocessRequest(RequestBody):
    embedder: str | None = Field(None, description="Build this embedder's index, then switch to it.")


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

import hashlib
import re
from datetime import datetime
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from pincite.models.chunks import Strategy
from pincite.models.metadata import Metadata, MetadataChanges
from pincite.models.pages import Part, SuppliedRegion, UnreadPage

Status = Literal["processing", "ready", "failed"]
ItemT = TypeVar("ItemT")
ID_PATTERN = re.compile("[0-9a-f]{20}")


class Pending(BaseModel):
    version: int
    status: Status
    error: str | None = None
    sha256: str | None = None


class EarlierVersion(BaseModel):
    version: int
    replaced_at: datetime
    kept_until: datetime
    sha256: str | None = Field(None, description="Of its file. `reprocess` makes a version of the same one.")


class Document(BaseModel):
    id: str
    name: str
    version: int
    status: Status | Literal["removed"] = Field(description="`removed` is only in what `add --prune` gives.")
    title: str = ""
    metadata: Metadata = {}
    sidecars: list[str] = Field([], description="The names of those that lie beside its upload.")
    sha256: str | None = Field(None, description="Of the file. Null if it was refused unread.")
    source: str | None = Field(None, description="A hash of the place that `add` took the file from.")
    total_pages: int | None = Field(None, description="Null for a file without pages or slides.")
    chunk_count: int = 0
    unread_pages: list[UnreadPage] = []
    warnings: list[str] = []
    error: str | None = None
    pending: Pending | None = Field(None, description="A replacement that is under way or has failed.")
    progress: float | None = Field(None, description="0 to 1, while a version is being processed.")
    outdated: bool = Field(False, description="True if `reprocess` would use other settings or newer code.")
    updated_at: datetime | None = None
    earlier_versions: list[EarlierVersion] = Field([], description="Those that are kept, the latest first.")

    @classmethod
    def awaited(cls, name: str) -> "Document":
        """An upload that intake has not seen yet."""
        return cls(id=document_id(name), name=name, version=0, status="processing", progress=0)

    @classmethod
    def refused(cls, name: str, reason: str) -> "Document":
        """A file that did not become a version."""
        return cls(id=document_id(name), name=name, version=0, status="failed", error=reason)

    @property
    def failure(self) -> str | None:
        """Why the newest version failed, whether or not an older one is still live."""
        return self.pending.error if self.pending else self.error


class DocumentOptions(BaseModel):
    """One document's own settings, as a command or its `NAME.pincite.json` gives them."""

    model_config = ConfigDict(extra="forbid")

    strategy: Strategy | None = None
    parts: list[Part] = []
    regions: list[SuppliedRegion] = []
    discover_products: bool = False
    metadata: MetadataChanges = Field({}, description="Null takes a key away.")
    source: SkipJsonSchema[str | None] = None
    """Where the file was added from. Only sidecars that `add` wrote in formats 1 and 2 have it."""


class Addition(BaseModel):
    """What `add` says about a file, after its sidecars and before the file itself."""

    name: str
    options: DocumentOptions = DocumentOptions()
    source: str = Field(
        max_length=4096, description="Any text that is the same whenever the file's place is."
    )
    sidecars: list[str] = Field(
        [], description="The suffixes of those beside it. Any that came from there before, and is not, goes."
    )
    sha256: str | None = Field(None, description="Of the file.")
    is_changed: bool = Field(True, description="False if the library has these very bytes under that name.")


class Check(BaseModel):
    """One finding of `doctor`."""

    name: str
    ok: bool
    detail: str = Field(description="What was found and, if it is wrong, what to do.")
    documents: list[str] = Field([], description="The names of those that it is wrong with.")


class Backup(BaseModel):
    path: str
    size: int = Field(description="In bytes.")
    documents: int


class Upload(BaseModel):
    """Send a multipart POST to `url` with every one of `fields`, then the file as `file`."""

    document_id: str
    url: str
    fields: dict[str, str]
    expires_in: int


class Listing(BaseModel, Generic[ItemT]):
    items: list[ItemT]
    next_cursor: str | None = None


def document_id(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:20]

"""The catalog's record of one document and its versions."""

from pydantic import BaseModel

from pincite.models.chunks import Strategy
from pincite.models.metadata import Metadata
from pincite.models.pages import UnreadPage
from pincite.models.product_state import ProductState
from pincite.models.typed import Typed

RECORDS_PARTITION = "documents"
"""The catalog's partition that holds each DocumentRecord, under its id."""


class Recipe(BaseModel):
    """The settings that shape a version. Fixed at intake, so that every step uses the same ones."""

    strategy: Strategy
    own_strategy: bool
    """True if the document's own options chose the strategy, so that the setting does not apply."""
    chunk_size: int
    chunk_overlap: int
    cross_pages: bool
    table_size: int
    reader: str
    """The OCR and layout sources in use."""
    embedder: str
    options_digest: str
    """A hash of the parts and regions supplied with the document."""
    reading_version: int = 1
    """The version of the code that read and cut this kind of file."""
    terms_version: int = 1
    """The version of the code that chose what is indexed for each chunk."""


class Version(BaseModel):
    number: int
    digest: str | None
    """SHA-256 of the file, unless it was refused unread."""
    recipe: Recipe
    started_at: float
    updated_at: float
    discover_products: bool = False
    title: str = ""
    total_pages: int | None = None
    """Attachments' pages are added to this when the version is chunked."""
    extract_parts: int | None = None
    """Null until the file has been stored and opened."""
    attachment_count: int | None = None
    """How many were unpacked and stored. Null if no file was found within its file."""
    attachment_readers: dict[str, int] = {}
    """For each suffix among its attachments, the version of the code that read such files."""
    own_pages: int | None = None
    """Where attachments add to `total_pages`, how many of those are the file's own."""
    has_locked_attachment: bool = False
    """True if an attachment needed a password."""
    chunk_count: int | None = None
    """Null until chunked. Recorded before anything is indexed, so a purge always knows the ids."""
    table_files: int = 0
    """How many files hold its tables, so that a lost one is noticed."""
    picture_count: int = 0
    """How many pictures are stored, so that a lost one is noticed."""
    reuses: int | None = None
    """The earlier version whose vectors serve for unchanged chunks."""
    unread_pages: dict[str, list[int]] = {}
    """Page numbers by reason, which keeps a 10,000-page scan inside one catalog item."""
    warnings: list[str] = []
    error: str | None = None
    resumes: int = 0
    tidied: bool = False

    @property
    def unread(self) -> list[UnreadPage]:
        pairs = sorted((page, reason) for reason, pages in self.unread_pages.items() for page in pages)
        return [UnreadPage(page_number=page, reason=reason) for page, reason in pairs]

    @property
    def own_unread(self) -> list[UnreadPage]:
        """An attachment's are in the warnings, by its own numbers."""
        return [each for each in self.unread if self.own_pages is None or each.page_number <= self.own_pages]


class Retired(BaseModel):
    """A version that no new request reads, and what of it is still to be purged."""

    number: int
    embedder: str | None
    chunk_count: int
    retired_at: float
    keep_pages: bool = False
    """It was live and then replaced, so its citations can still be checked."""
    digest: str | None = None
    """The digest of its file, while its pages are kept."""
    unindexed: bool = False
    late_writes: int = 0
    """Raised by each job that may have written to it since, so that a purge under way is done again."""


class DocumentRecord(BaseModel):
    id: str
    name: str
    """Empty once the document is removed."""
    counter: int = 0
    """The highest version number ever given out."""
    upload_token: str | None = None
    """The state of the upload and its sidecars that intake last saw. Null if the upload is lost."""
    metadata: Metadata = {}
    typed: Typed = Typed()
    """A copy of what was typed, in case that file among the uploads is lost."""
    live: Version | None = None
    pending: Version | None = None
    """The wanted version, while it is processing or after it has failed."""
    standby: Version | None = None
    """What searches read while `live` waits in a new embedder's index for the switch."""
    retired: list[Retired] = []
    products: ProductState = ProductState()

    @property
    def deleted(self) -> bool:
        return self.live is None and self.pending is None

    @property
    def upload_lost(self) -> bool:
        return self.upload_token is None and not self.deleted

    @property
    def processing(self) -> Version | None:
        return self.pending if self.pending and not self.pending.error else None

    @property
    def kept(self) -> dict[int, str | None]:
        """The digest of each version whose pages can be read, by its number."""
        replaced = {each.number: each.digest for each in self.retired if each.keep_pages}
        return replaced | {each.number: each.digest for each in (self.standby, self.live) if each}

    def searchable(self, embedder: str) -> Version | None:
        """The version that a search of this embedder's index may return."""
        return next((v for v in (self.live, self.standby) if v and v.recipe.embedder == embedder), None)

    def wanted(self, number: int) -> Version | None:
        """That version, if work on it should go on."""
        return self.processing if self.processing and self.processing.number == number else None

    def serves(self, number: int) -> bool:
        return any(version and version.number == number for version in (self.live, self.standby))

"""Reading one version of a document: what a citation's link opens."""

import re
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pincite.errors import ConflictError, GoneError, InvalidRequestError, NotFoundError
from pincite.locations.boxes import boxes_for, picture_boxes_for
from pincite.locations.locate import format_reference, locate, text_between
from pincite.models.chunks import Chunk
from pincite.models.cursors import read_cursor
from pincite.models.documents import Listing
from pincite.models.pages import FileKind, Page
from pincite.models.queries import ListedRow
from pincite.models.tables import DataTable
from pincite.models.versions import DocumentRecord, Retired, Version
from pincite.models.views import Excerpt, Outline, ShownAttachment
from pincite.ports.services import Services
from pincite.ports.stores import FileInfo
from pincite.querying.listing import listed_row
from pincite.querying.stored_tables import stored_tables
from pincite.reading.file_formats import FORMATS
from pincite.records.documents import get_records, possible_ids
from pincite.records.version_files import VersionFiles
from pincite.search.scope import find_document
from pincite.toolbox.rendering import Original, page_image

_CURSOR = re.compile("[0-9]{1,11}")
_PICTURE_ID = re.compile("[0-9a-f]{32}")
_LONGEST_EXCERPT = 200_000
_CELLS_AT_ONCE = 30_000


@dataclass(frozen=True)
class StoredVersion:
    services: Services
    name: str
    files: VersionFiles
    chunk_count: int
    is_current: bool
    is_same_file: bool = False
    record: Version | None = None
    """None if the version has been replaced."""

    @classmethod
    def find(cls, services: Services, document: str, version: int | None) -> Self:
        record = _record(services, document, version)
        if version is None:
            if record.live is None:
                failure = record.pending and record.pending.error
                raise ConflictError(failure or f"{record.name} is still being processed.")
            version = record.live.number
        versions: list[Version | Retired | None] = [record.live, record.standby]
        versions += [retired for retired in record.retired if retired.keep_pages]
        if kept := next((each for each in versions if each and each.number == version), None):
            files = VersionFiles(services.files, record.id, version)
            is_same_file = record.live is not None and record.live.digest == kept.digest
            own = kept if isinstance(kept, Version) else None
            return cls(
                services, record.name, files, kept.chunk_count or 0, kept is record.live, is_same_file, own
            )
        if not 1 <= version <= record.counter or record.wanted(version):
            raise NotFoundError(f"{record.name} has no finished version {version}.")
        raise GoneError(f"Version {version} of {record.name} was replaced, and is no longer kept.")

    def original(self, attachment: int | None = None) -> AbstractContextManager[tuple[Path, FileInfo]]:
        return self.files.files.fetch(self.file(attachment)[0])

    def file(self, attachment: int | None = None) -> tuple[str, str]:
        """The stored key and the base name of the original file, or of that attachment."""
        if attachment is None:
            return self.files.original, self.name.rpartition("/")[2]
        for each in (each for each in self.files.map().attachments if each.number == attachment):
            return self.files.attachment(attachment), each.name.rpartition("/")[2]
        raise NotFoundError(f"{self.name} has no attachment {attachment}.")

    def pages(self, cursor: str | None = None, limit: int | None = None) -> Listing[Page]:
        """A cursor is the number of items to skip, so page 40 alone is `pages("39", 1)`."""
        first, stop, next_cursor = _window(cursor, limit, len(self.files.map().page_ends))
        return Listing(items=[s.to_page() for s in self.files.pages(first, stop)], next_cursor=next_cursor)

    def page(self, number: int) -> Page:
        for page in self.files.pages(number - 1, number) if number > 0 else ():
            return page.to_page()
        raise NotFoundError(f"{self.name} has no page {number}.")

    def chunks(self, cursor: str | None = None, limit: int | None = None) -> Listing[Chunk]:
        first, stop, next_cursor = _window(cursor, limit, self.chunk_count)
        chunks = [Chunk.model_validate(vars(passage)) for passage in self.files.passages(first, stop)]
        return Listing(items=chunks, next_cursor=next_cursor)

    def tables(self, cursor: str | None = None, limit: int | None = None) -> Listing[DataTable]:
        tables = stored_tables(self.name, self.files, self.record)
        first, stop, next_cursor = _window(cursor, limit, len(tables))
        return Listing(items=[each.table for each in tables[first:stop]], next_cursor=next_cursor)

    def table_rows(
        self, table: str, cursor: str | None = None, limit: int | None = None
    ) -> Listing[ListedRow]:
        for stored in (
            each for each in stored_tables(self.name, self.files, None) if each.table.name == table
        ):
            most = limit and max(min(limit, _CELLS_AT_ONCE // len(stored.table.columns)), 1)
            first, stop, next_cursor = _window(cursor, most, stored.table.row_count)
            return Listing(
                items=[listed_row(stored, at + 1) for at in range(first, stop)], next_cursor=next_cursor
            )
        raise NotFoundError(f"{self.name} has no table called {table}.")

    def image(self, page_number: int, *, width: int = 1400, password: str | None = None) -> bytes:
        """The page as a PNG."""
        document_map = self.files.map()
        is_drawn = not FORMATS[document_map.kind_at(page_number)].reader
        if not is_drawn or not 1 <= page_number <= len(document_map.page_ends):
            raise NotFoundError(f"{self.name} has no page {page_number} that can be drawn.")
        return page_image(Original(self.services, self.name, self.files, password), page_number, width)

    def picture(self, id: str) -> bytes:
        """A picture from a file that has no page images, as a PNG or a JPEG."""
        if _PICTURE_ID.fullmatch(id):
            with suppress(NotFoundError):
                return self.files.files.read(self.files.picture(id))
        raise NotFoundError(f"{self.name} has no such picture.")

    def outline(self) -> Outline:
        document_map = self.files.map()
        return Outline(
            document_id=self.files.document_id,
            name=self.name,
            version=self.files.version,
            current=self.is_current,
            same_file=self.is_same_file,
            kind=document_map.kind,
            **_how_shown(document_map.kind),
            page_ends=document_map.page_ends,
            labels=document_map.labels,
            attachments=[
                ShownAttachment(**dict(each), **_how_shown(each.kind)) for each in document_map.attachments
            ],
        )

    def excerpt(self, start: int, end: int) -> Excerpt:
        """The words between two positions, and their place."""
        document_map = self.files.map()
        if not 0 <= start < end <= min(document_map.page_ends[-1], start + _LONGEST_EXCERPT):
            raise InvalidRequestError(
                f"An excerpt must lie inside {self.name} and hold 1 to {_LONGEST_EXCERPT:,} characters."
            )
        pages = self.files.pages_between(start, end)
        location, offset = locate(start, end, document_map, pages), pages[0].start_position
        line_start = offset + pages[0].text.rfind("\n", 0, start - offset) + 1
        return Excerpt(
            **dict(location),
            reference=format_reference(self.name, location),
            quote=text_between(start, end, pages),
            boxes=boxes_for(start, end, pages),
            picture_boxes=picture_boxes_for(start, end, pages),
            leading_boxes=boxes_for(line_start, start, pages) if line_start < start else [],
        )


def _how_shown(kind: FileKind) -> dict[str, Any]:
    return {"has_pages": not FORMATS[kind].reader, "opens_in_browser": FORMATS[kind].opens_in_browser}


def _record(services: Services, document: str, version: int | None) -> DocumentRecord:
    try:
        return find_document(services, document)
    except NotFoundError:
        if version is not None and get_records(services.catalog, possible_ids(document)):
            raise GoneError("That document has been removed.") from None
        raise


def _window(cursor: str | None, limit: int | None, total: int) -> tuple[int, int, str | None]:
    first = int(found[0]) if (found := read_cursor(cursor, _CURSOR)) else 0
    stop = total if limit is None else min(first + limit, total)
    return first, stop, str(stop) if stop < total else None

"""Where the uploads and the stored files disagree with the document records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pydantic import JsonValue, TypeAdapter

from pincite.errors import DamagedError, NotFoundError
from pincite.ingest.names import document_name
from pincite.ingest.upload_files import file_digest
from pincite.ingest.upload_tokens import upload_token
from pincite.models.pages import DocumentMap
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.ports.stores import FileInfo, Files
from pincite.records.documents import get_records
from pincite.records.version_files import PAGES_PER_BLOCK, VersionFiles, batch_count
from pincite.records.version_tables import FOLDER as TABLES

_VERSION_DEPTH = 3
"""The number of folders in documents/ID/VERSION/."""
_ANY: TypeAdapter[JsonValue] = TypeAdapter(JsonValue)
_MAP = TypeAdapter(DocumentMap)


def unnoticed_uploads(uploads: Mapping[str, FileInfo], records: Sequence[DocumentRecord]) -> list[str]:
    """The names of the uploads that are new or have changed since intake last saw them."""
    seen = {record.name: record.upload_token for record in records}
    busy = {record.name for record in records if record.processing}
    names = {document_name(key) for key in uploads} - busy
    return sorted(name for name in names if name in uploads and upload_token(name, uploads) != seen.get(name))


def unfinished_work(uploads: Mapping[str, FileInfo], records: Sequence[DocumentRecord]) -> list[str]:
    """The names that need an intake job if the queue is lost. Intake then queues the remaining steps."""
    return sorted({*unnoticed_uploads(uploads, records), *(r.name for r in records if r.processing)})


def with_broken_files(
    services: Services, records: Sequence[DocumentRecord], *, read: bool
) -> list[DocumentRecord]:
    """The documents whose live version lacks a file or, with `read`, has one that is damaged."""
    stored: dict[str, set[str]] = defaultdict(set)
    for info in services.files.list(""):
        *folder, name = info.key.split("/", _VERSION_DEPTH)
        stored["/".join(folder) + "/"].add(name)
    broken = {
        record.id: record.live.number
        for record in records
        if record.live
        and not _is_whole(
            VersionFiles(services.files, record.id, record.live.number), record.live, stored, read
        )
    }
    # Read again: a version that was replaced and purged meanwhile is no loss.
    return [r for r in get_records(services.catalog, broken).values() if r.serves(broken[r.id])]


def has_original(files: Files, document_id: str, version: Version) -> bool:
    """Whether the very bytes that the version was read from are still stored."""
    try:
        with files.fetch(VersionFiles(files, document_id, version.number).original) as (path, _):
            return file_digest(path) == version.digest
    except NotFoundError:
        return False


def _is_whole(files: VersionFiles, version: Version, stored: Mapping[str, set[str]], read: bool) -> bool:
    own = stored.get(files.key(""), set())
    tables = [name for name in own if name.startswith(f"{TABLES}/")]
    try:
        pages = len(files.load("map", _MAP).page_ends) if read else version.total_pages or 1
        names = [
            *(f"pages/{block}" for block in range(-(-pages // PAGES_PER_BLOCK))),
            *(f"chunks/{batch}" for batch in range(batch_count(version.chunk_count or 0))),
            *tables,
        ]
        for name in names if read else ():
            files.load(name, _ANY)
    except (NotFoundError, DamagedError):
        return False
    names += [f"attachments/{number + 1}" for number in range(version.attachment_count or 0)]
    pictures = sum(name.startswith("pictures/") for name in own)
    has_enough = len(tables) >= version.table_files and pictures >= version.picture_count
    present = has_enough and own.issuperset(["original", "map", *names])
    return present and (not read or has_original(files.files, files.document_id, version))

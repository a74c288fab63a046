"""The step that sees the whole document: fixes its text, and cuts it into numbered chunks."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from pincite.chunking.chunker import chunk_document
from pincite.errors import DamagedError, DocumentError, NotFoundError
from pincite.ingest.version_state import advance
from pincite.ingest.whole_text import whole_text
from pincite.models.chunks import Passage, chunk_id
from pincite.models.jobs import ChunkJob, Job
from pincite.models.pages import DocumentText
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.reading.warnings import is_omission
from pincite.records.version_files import VersionFiles
from pincite.records.version_tables import save_tables
from pincite.search.passage_text import embedding_text
from pincite.tables.building import build_tables

_MOST_WARNINGS = 20


def chunk(services: Services, job: ChunkJob, record: DocumentRecord, version: Version) -> list[Job]:
    if version.chunk_count is not None:
        return advance(services, job)
    files = VersionFiles(services.files, record.id, version.number)
    document = whole_text(services, files, record.name, version)
    document_map = document.map
    tables = build_tables(document_map, document.pages)
    document_map.table_count, table_files = len(tables.tables), save_tables(files, document_map, tables)
    del tables  # frees memory for the chunks
    document_map.unread_pages, document_map.warnings = document.unread, _capped(document.warnings)
    files.save_text(document_map, document.pages)
    for page in document.pages:
        page.runs = []  # frees memory for the chunks
    created_at = datetime.fromtimestamp(version.started_at, UTC)
    owner = {"document_id": record.id, "version": version.number, "filename": record.name}
    digests: list[str] = []

    def passages() -> Iterator[Passage]:
        for piece in chunk_document(document_map, document.pages, version.recipe, created_at):
            own = {"id": chunk_id(record.id, version.number, piece.chunk_index), "title": document_map.title}
            passage = Passage.model_validate(vars(piece) | owner | own)
            digests.append(hashlib.sha256(embedding_text(passage).encode()).hexdigest()[:24])
            yield passage

    files.save_passages(passages())
    unread: dict[str, list[int]] = defaultdict(list)
    for each in document.unread:
        unread[each.reason].append(each.page_number)
    paged = [page for page in document.pages if page.page_number]
    if not digests:
        advance(services, job, unread_pages=dict(unread))
        raise DocumentError(_why_empty(record.name, document))
    return advance(
        services,
        job,
        chunk_count=len(digests),
        table_files=table_files,
        picture_count=len({r.picture.id for page in document.pages for r in page.regions if r.picture}),
        title=document_map.title,
        total_pages=len(paged) or None,
        own_pages=sum(not page.attachment for page in paged) if document_map.attachments else None,
        unread_pages=dict(unread),
        warnings=document_map.warnings,
        reuses=_plan_reuse(files, digests, record.searchable(version.recipe.embedder)),
    )


def _capped(warnings: list[str]) -> list[str]:
    """Limits the warnings. Those about unread content are kept first, since answers repeat them."""
    if (more := len(warnings) - _MOST_WARNINGS) <= 0:
        return warnings
    kept = sorted(warnings, key=is_omission, reverse=True)[:_MOST_WARNINGS]
    return [*kept, f"There are {more:,} more warnings like these."]


def _plan_reuse(files: VersionFiles, digests: list[str], earlier: Version | None) -> int | None:
    """Notes which chunks the earlier version has embedded already; returns its number if any."""
    files.save_digests(digests)
    if earlier is None:
        return None
    try:
        earlier_digests = VersionFiles(files.files, files.document_id, earlier.number).digests()
    except (NotFoundError, DamagedError):
        return None
    known = {digest: index for index, digest in enumerate(earlier_digests)}
    files.save_reuse([known.get(digest) for digest in digests])
    return earlier.number


def _why_empty(name: str, document: DocumentText) -> str:
    if document.warnings and (document.map.attachments or not document.unread):
        return " ".join([f"{name} has no text to read.", *_capped(document.warnings)])
    if not document.unread:
        why = "it holds no file that has any" if document.map.kind == "zip" else "it is blank"
        return f"{name} has no text: {why}."
    first = document.unread[0]
    return f"{name} has no readable page (page {first.page_number}: {first.reason.rstrip('.')})."

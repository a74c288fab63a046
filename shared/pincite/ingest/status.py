"""Document records as users see them."""

from collections import deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import get_args

from pincite.errors import REPAIR, InvalidRequestError
from pincite.ingest.names import USERS_SUFFIXES
from pincite.ingest.progress import shares_done
from pincite.ingest.recipes import is_outdated
from pincite.ingest.reprocess_queue import with_ordered
from pincite.ingest.sources import source_hash
from pincite.ingest.upload_tokens import parts_of
from pincite.models.cursors import read_cursor
from pincite.models.documents import (
    ID_PATTERN,
    Document,
    EarlierVersion,
    Listing,
    Pending,
    Status,
    document_id,
)
from pincite.models.metadata import date_problems
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.records.documents import all_records, get_records
from pincite.records.embedders import configured_name, load_state
from pincite.search.selection import Selection

_FOLLOWED_AT_ONCE = 16
_CENTURY = 36_500
"""The longest retention that is shown, in days. An endless one would overflow a date."""


def describe(services: Services, records: Sequence[DocumentRecord]) -> list[Document]:
    state = load_state(services.catalog)
    target = configured_name(services) or (state.target if state else "")
    records = with_ordered(services, records)
    shares = shares_done(services.catalog, records)
    documents = []
    for record in records:
        if version := record.live or record.pending:
            document = _document(record, version)
            document.progress = shares.get(record.id)
            document.earlier_versions = _earlier_versions(record, services.settings.retention_days)
            document.outdated = is_outdated(services, record, target)
            document.warnings += _product_warnings(record) + date_problems(record.metadata)
            if record.upload_lost:
                document.warnings.append(
                    f"Its uploaded file is missing: {REPAIR}, add the file again, or remove the document."
                )
            if state and record.live and not record.searchable(state.active):
                document.warnings.append(
                    f"It can be searched once every document is indexed with {state.target}."
                )
            documents.append(document)
    return documents


def describe_named(services: Services, names: Sequence[str]) -> list[Document]:
    """A document for each name, even if intake has not seen it yet."""
    records = get_records(services.catalog, {document_id(name) for name in names})
    known = {document.name: document for document in describe(services, list(records.values()))}
    return [known.get(name) or Document.awaited(name) for name in names]


def follow(services: Services, names: Sequence[str]) -> Iterator[list[Document]]:
    """Yields the documents' state on each `next`. Jobs run in order, so only the next few are read again."""
    documents = describe_named(services, names)
    busy = deque(at for at, document in enumerate(documents) if document.progress is not None)
    while True:
        yield list(documents)
        still: list[int] = []
        while busy and len(still) < _FOLLOWED_AT_ONCE:
            places = [busy.popleft() for _ in range(min(len(busy), _FOLLOWED_AT_ONCE))]
            for at, document in zip(
                places, describe_named(services, [names[at] for at in places]), strict=True
            ):
                documents[at] = document
            still += [at for at in places if documents[at].progress is not None]
        busy.extendleft(reversed(still))


def list_documents(
    services: Services, cursor: str | None, limit: int | None, status: Status | None, chosen: Selection
) -> Listing[Document]:
    read_cursor(cursor, ID_PATTERN)
    if status not in (None, *get_args(Status)):
        raise InvalidRequestError("The status must be processing, ready or failed.")
    stop = None if limit is None else limit + 1
    stored = all_records(
        services.catalog, after=cursor or None, page_size=500 if status or chosen.narrows else stop or 500
    )
    records = list(islice((r for r in stored if _is_listed(r, status) and chosen.admits(r)), stop))
    shown = records[:limit]
    return Listing(items=describe(services, shown), next_cursor=shown[-1].id if records != shown else None)


def _is_listed(record: DocumentRecord, status: Status | None) -> bool:
    """A document with a replacement under way or failed has that status too."""
    statuses = {"ready" if record.live else None, _status(record.pending) if record.pending else None}
    return status in statuses if status else not record.deleted


def _document(record: DocumentRecord, version: Version) -> Document:
    newer = record.pending if record.live else None
    pending = newer and Pending(
        version=newer.number, status=_status(newer), error=newer.error, sha256=newer.digest
    )
    return Document(
        id=record.id,
        name=record.name,
        version=version.number,
        status="ready" if record.live else _status(version),
        title=version.title,
        metadata=record.metadata,
        sidecars=[record.name + each for each in parts_of(record.upload_token) if each in USERS_SUFFIXES],
        sha256=version.digest,
        source=record.typed.source and source_hash(record.typed.source),
        total_pages=version.total_pages,
        chunk_count=version.chunk_count or 0,
        unread_pages=version.own_unread,
        warnings=list(version.warnings),
        error=version.error,
        pending=pending,
        updated_at=datetime.fromtimestamp(version.updated_at, UTC),
    )


def _earlier_versions(record: DocumentRecord, days: float) -> list[EarlierVersion]:
    kept = sorted((each for each in record.retired if each.keep_pages), key=lambda each: -each.number)
    return [
        EarlierVersion(
            version=each.number,
            replaced_at=datetime.fromtimestamp(each.retired_at, UTC),
            kept_until=datetime.fromtimestamp(each.retired_at + min(days, _CENTURY) * 86_400, UTC),
            sha256=each.digest,
        )
        for each in kept
    ]


def _status(pending: Version) -> Status:
    return "failed" if pending.error else "processing"


def _product_warnings(record: DocumentRecord) -> list[str]:
    state = record.products
    link_set = state.link_set(record.live.number) if record.live else None
    warnings = (state.sidecar and state.sidecar.problem, link_set and link_set.warning)
    return [warning for warning in warnings if warning]

"""Bringing documents up to the current settings, from their stored uploads."""

from dataclasses import replace

from pincite.errors import (
    REPAIR,
    ConflictError,
    DocumentError,
    InvalidRequestError,
    NotFoundError,
    PasswordError,
)
from pincite.ingest import lifecycle
from pincite.ingest.recipes import ingest_embedder, is_outdated, refreshed
from pincite.ingest.reprocess_queue import queue_reprocessing, was_refused_ocr
from pincite.ingest.steps import read_with_password
from pincite.ingest.strays import retire_strays
from pincite.models.jobs import IntakeJob, Job
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.reading.file_formats import require_format
from pincite.records import embedders
from pincite.records.documents import all_records, update_record
from pincite.records.indexed import missing_from_index


def reprocess(
    services: Services,
    named: DocumentRecord | None,
    *,
    embedder: str | None,
    password: str | None,
    is_local: bool = False,
) -> tuple[list[str], list[str]]:
    """Starts new versions. Returns their documents' names, and the names skipped for lack of a password."""
    target = _set_target_embedder(services, embedder)
    if not (named or password or is_local):
        return queue_reprocessing(services, _needing_reprocessing(services, target), target), []
    if named and not has_upload(services, named):
        raise ConflictError(f"The uploaded file of {named.name} is missing: add it again, or {REPAIR}.")
    records = (
        [named] if named else [r for r in _needing_reprocessing(services, target) if has_upload(services, r)]
    )
    started, locked = [], []
    for record in sorted(records, key=lambda record: record.name):
        try:
            if is_local:
                require_password(services, record, password)
        except PasswordError:
            if named:
                raise
            locked.append(record.name)
        else:
            read_again(services, record, target, password)
            started.append(record.name)
    return started, locked


def require_password(services: Services, record: DocumentRecord, password: str | None) -> None:
    """Raises PasswordError for a healthy document that would fail if it were read again without it."""
    if record.live is None or record.pending:
        return
    if record.live.has_locked_attachment and not password:
        raise PasswordError(f"{record.name} holds a protected PDF: give its password with --password.")
    if require_format(record.name).reader:
        return
    try:
        with (
            services.uploads.fetch(record.name) as (path, _),
            services.open_pdf(path, record.name, password, services.settings) as pdf,
        ):
            pdf.facts()
    except PasswordError:
        raise
    except (DocumentError, NotFoundError):
        pass  # intake says what else is wrong with it


def read_again(services: Services, record: DocumentRecord, embedder: str, password: str | None) -> None:
    jobs = start_again(services, record.id, embedder)
    if password:
        read_with_password(services, record.name, password)
    else:
        services.queue.send(jobs)


def has_upload(services: Services, record: DocumentRecord) -> bool:
    """Check it before reprocessing: without an upload, intake would remove the document."""
    return services.uploads.stat(record.name) is not None


def start_again(services: Services, document_id: str, embedder: str) -> list[Job]:
    """Opens a new version of the same bytes; intake starts it. The live one serves until it is ready."""

    def change(record: DocumentRecord) -> list[Job]:
        newest = record.pending or record.live
        if newest is None:
            return []
        recipe = refreshed(services, record.name, newest.recipe, embedder)
        lifecycle.begin(record, newest.digest, recipe, services.clock())
        return [IntakeJob(name=record.name)]

    retire_strays(services, document_id)
    return update_record(services.catalog, document_id, change)


def _needing_reprocessing(services: Services, embedder: str) -> list[DocumentRecord]:
    """The documents that failed, are outdated, or have lost chunks from the index."""
    records = list(all_records(services.catalog))
    unindexed = {r.id for r in missing_from_index(services, embedder, records) if not r.processing}
    return [
        r
        for r in records
        if r.id in unindexed
        or (r.pending and r.pending.error)
        or is_outdated(services, r, embedder)
        or was_refused_ocr(r)
    ]


def _set_target_embedder(services: Services, embedder: str | None) -> str:
    """Makes that embedder, or else the configured one, the one whose index is built and switched to."""
    configured = embedders.configured_name(services)
    wanted = services.embedder(embedder).name if embedder else configured
    if configured and wanted != configured:
        raise InvalidRequestError(
            f"PINCITE_EMBEDDER is set to {configured}: change or unset it to use {wanted}."
        )
    while True:
        state = embedders.load_state(services.catalog)
        if state and wanted in (None, state.target):
            return state.target
        wanted = wanted or embedders.initial_name(services)
        # A model that cannot answer must not become the one that everything waits for.
        services.embedder(wanted).embed_query("ready")
        if state is None:
            ingest_embedder(services)
            continue
        if embedders.swap_state(
            services.catalog, replace(state, building=None if wanted == state.active else wanted)
        ):
            return wanted

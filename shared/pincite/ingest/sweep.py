"""Whatever a lost event or a dead worker left undone, and whatever has been kept long enough."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.ingest import lifecycle
from pincite.ingest.intake import upload_token
from pincite.ingest.names import document_name
from pincite.ingest.products.linking import purge_links, sweep_products
from pincite.ingest.progress import clear_scratch, remaining_jobs
from pincite.ingest.reprocessing import start_again
from pincite.ingest.version_state import fail_version
from pincite.models.jobs import IntakeJob, Job
from pincite.models.versions import DocumentRecord, Retired, Version
from pincite.ports.services import Services
from pincite.records.documents import all_records, update_record
from pincite.records.embedders import EmbedderState, load_state, swap_state
from pincite.records.version_files import VersionFiles

_MOST_RESUMES = 3


def sweep(services: Services, *, now: bool = False) -> list[Job]:
    """Returns the jobs to send. With `now`, it does not wait for requests that may still be running."""
    # Asked first: a backlog is not a stall, and a job that ends meanwhile has changed its record.
    idle = services.queue.is_idle()
    records = list(all_records(services.catalog))
    state = _switch_if_built(services, records)
    jobs = _missed_events(services, records) if idle else []
    grace = 0 if now else services.settings.purge_grace_seconds
    for record in records:
        if record.processing:
            jobs += _resume(services, record, record.processing, idle)
        if state:
            jobs += _follow_embedder(services, record, state)
        if record.live:
            _tidy(services, record.id, record.live, grace)
        for retired in record.retired:
            _purge(services, record.id, retired, grace)
        jobs += sweep_products(services, record)
    return list(dict.fromkeys(jobs))


def _missed_events(services: Services, records: Sequence[DocumentRecord]) -> list[Job]:
    uploads = {info.key: info for info in services.uploads.list("") if not info.key.endswith("/")}
    seen = {record.name: record.upload_token for record in records if not record.deleted}
    names = sorted({document_name(key) for key in uploads} | set(seen))
    return [IntakeJob(name=name) for name in names if name and upload_token(name, uploads) != seen.get(name)]


def _resume(services: Services, record: DocumentRecord, version: Version, idle: bool) -> list[Job]:
    settings, now = services.settings, services.clock()
    if now - version.updated_at < (settings.stall_seconds if idle else settings.busy_stall_seconds):
        return []
    if version.resumes >= _MOST_RESUMES:
        reason = f"{record.name} stopped making progress; `pincite reprocess` tries again."
        fail_version(services, record.id, version.number, reason)
        return []

    def count_resume(record: DocumentRecord) -> DocumentRecord:
        if wanted := record.wanted(version.number):
            wanted.resumes, wanted.updated_at = wanted.resumes + 1, now
        return record

    return remaining_jobs(services.catalog, update_record(services.catalog, record.id, count_resume))


def _switch_if_built(services: Services, records: Sequence[DocumentRecord]) -> EmbedderState | None:
    state = load_state(services.catalog)
    if state is None or state.building is None:
        return state
    versions = (version for record in records for version in (record.live, record.processing) if version)
    switched = replace(state, active=state.building, building=None)
    if all(v.recipe.embedder == state.building for v in versions) and swap_state(services.catalog, switched):
        return switched
    return state


def _follow_embedder(services: Services, record: DocumentRecord, state: EmbedderState) -> list[Job]:
    if record.standby and state.building is None:
        update_record(
            services.catalog,
            record.id,
            lambda r: lifecycle.release_standby(r, state.active, services.clock()),
        )
    if record.live and not record.pending and record.live.recipe.embedder != state.target:
        return start_again(services, record.id, state.target)
    return []


def _tidy(services: Services, document_id: str, live: Version, grace: float) -> None:
    """A repeated job may have written scratch after publish cleared it, and died before it could tell."""

    def record_it(record: DocumentRecord) -> None:
        if record.live and record.live.number == live.number:
            record.live.tidied = True

    if not live.tidied and services.clock() - live.updated_at >= grace:
        clear_scratch(services, document_id, live.number)
        update_record(services.catalog, document_id, record_it)


def _purge(services: Services, document_id: str, retired: Retired, grace: float) -> None:
    age = services.clock() - retired.retired_at
    keep_pages = retired.keep_pages and age < services.settings.retention_days * 86_400
    if age < grace or (keep_pages and retired.unindexed):
        return
    files = VersionFiles(services.files, document_id, retired.number)
    if not retired.unindexed:
        if retired.embedder and retired.chunk_count:
            services.index(retired.embedder).delete(document_id, retired.number, retired.chunk_count)
        purge_links(services, document_id, retired.number)
        clear_scratch(services, document_id, retired.number)
    if keep_pages:
        files.delete("vectors")
    else:
        files.delete()

    def record_it(record: DocumentRecord) -> None:
        # If the entry has changed, a late job has written since, and the next sweep must purge again.
        if retired in record.retired:
            record.retired.remove(retired)
            if keep_pages:
                record.retired.append(retired.model_copy(update={"unindexed": True}))

    update_record(services.catalog, document_id, record_it)

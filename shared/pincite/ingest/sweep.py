"""Finishes what a lost event or a dead worker left undone, and purges what has been kept long enough."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pincite.ingest import lifecycle
from pincite.ingest.missed_events import missed_events
from pincite.ingest.products.linking import purge_links, sweep_products
from pincite.ingest.progress import clear_scratch, remaining_jobs
from pincite.ingest.reprocess_queue import lost_orders
from pincite.ingest.reprocessing import has_upload, start_again
from pincite.ingest.version_state import fail_version
from pincite.models.jobs import Job
from pincite.models.versions import DocumentRecord, Retired, Version
from pincite.ports.services import Services
from pincite.records.documents import all_records, update_record
from pincite.records.embedders import EmbedderState, load_state, swap_state
from pincite.records.rules import load_rulebook
from pincite.records.summaries import mend_summaries
from pincite.records.version_files import VersionFiles, stored_versions

_MOST_RESUMES = 3
Chore = Callable[[], list[Job] | None]


class Swept(NamedTuple):
    jobs_sent: int
    failures: list[Exception]
    """The errors of single chores. The others were done, and the next sweep tries these again."""


def sweep(services: Services, *, now: bool = False) -> Swept:
    """With `now`, it does not wait for requests that may still be running."""
    # Ask before reading the records: a backlog is no stall, and a job that ends now updates its record.
    idle = services.queue.is_idle()
    records = list(all_records(services.catalog))
    state = _switch_if_built(services, records)
    grace = 0 if now else services.settings.purge_grace_seconds
    chores: list[Chore] = [partial(f, services, records) for f in (missed_events, lost_orders) if idle]
    chores += [partial(mend_summaries, services, records), partial(_mend_rules, services)]
    for record in records:
        if record.processing:
            chores.append(partial(_resume, services, record, record.processing, idle))
        if state:
            chores.append(partial(_follow_embedder, services, record, state))
        if record.live:
            chores.append(partial(_tidy, services, record.id, record.live, grace))
        chores += [partial(_purge, services, record.id, retired, grace) for retired in record.retired]
        chores.append(partial(sweep_products, services, record))
    jobs: list[Job] = []
    failures = []
    for chore in chores:
        try:
            jobs += chore() or []
        except Exception as error:
            failures.append(error)
    jobs = list(dict.fromkeys(jobs))
    services.queue.send(jobs)
    return Swept(len(jobs), failures)


def _mend_rules(services: Services) -> None:
    load_rulebook(services)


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
        return start_again(services, record.id, state.target) if has_upload(services, record) else []
    return []


def _tidy(services: Services, document_id: str, live: Version, grace: float) -> None:
    """Clears a live version's scratch files once more, since a repeated job may have written some late."""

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
        _unindex(services, document_id, retired)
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


def _unindex(services: Services, document_id: str, retired: Retired) -> None:
    """A restored record may predate the version's chunks. Then their number comes from its files."""
    chunk_count = retired.chunk_count or stored_versions(services.files, document_id).get(retired.number)
    if chunk_count and (state := load_state(services.catalog)):
        services.index(retired.embedder or state.target).delete(document_id, retired.number, chunk_count)

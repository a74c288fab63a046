"""What a step does to its version's record: note progress, fail it, or find that it is no longer wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pincite.errors import ConfigurationError, DocumentError, NewerFormatError
from pincite.ingest import lifecycle
from pincite.ingest.progress import clear_scratch, remaining_jobs
from pincite.models.jobs import EmbedJob, Job, PublishJob, VersionJob
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.records.documents import get_record, update_record


def is_due(job: VersionJob, version: Version) -> bool:
    """False for a job that is ahead of its record, as after a restore. The sweep resumes such a version."""
    if isinstance(job, EmbedJob):
        return version.chunk_count == job.chunk_count
    return (version.chunk_count if isinstance(job, PublishJob) else version.extract_parts) is not None


def advance(services: Services, job: VersionJob, **facts: Any) -> list[Job]:
    """Records what a step found, if its version is still wanted, and returns the jobs that follow."""

    def change(record: DocumentRecord) -> DocumentRecord | None:
        if version := record.wanted(job.version):
            record.pending = version.model_copy(update=facts | {"updated_at": services.clock(), "resumes": 0})
        return record if version else None

    record = update_record(services.catalog, job.document_id, change)
    return remaining_jobs(services.catalog, record) if record else []


def fail_version(services: Services, document_id: str, number: int, reason: str) -> None:
    if update_record(
        services.catalog, document_id, lambda r: lifecycle.fail(r, number, reason, services.clock())
    ):
        services.count("DocumentsFailed", 1)


@contextmanager
def working_on(services: Services, job: VersionJob) -> Iterator[None]:
    """Fails the version for a fault that no retry mends, and tidies up if it is no longer wanted."""
    try:
        yield
    except NewerFormatError:
        raise
    except (DocumentError, ConfigurationError) as error:
        fail_version(services, job.document_id, job.version, str(error))
    except Exception:
        # The error is harmless if a duplicate job has finished the version, or a purge has deleted it.
        if settle(services, job):
            raise
        return
    settle(services, job)


def settle(services: Services, job: VersionJob) -> bool:
    """True if the version is still wanted. If not, sees that nothing this job wrote is left behind."""
    record = get_record(services.catalog, job.document_id)
    if record is None:
        return False
    if record.wanted(job.version):
        return True
    if record.serves(job.version):
        clear_scratch(services, job.document_id, job.version)
        return False
    embedder, count = (job.embedder, job.chunk_count) if isinstance(job, EmbedJob) else (None, 0)

    def change(record: DocumentRecord) -> None:
        lifecycle.note_late_write(record, job.version, embedder, count, services.clock())
        # A restored record may not have reached that number, and must never give it out.
        record.counter = max(record.counter, job.version)

    update_record(services.catalog, record.id, change)
    return False

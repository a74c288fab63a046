"""Runs one job, in either home. Each step is imported when first needed, so a Lambda loads only its own."""

from pincite.ingest.names import document_name
from pincite.ingest.version_state import fail_version, is_due, settle, working_on
from pincite.models.format_version import require_known_format
from pincite.models.jobs import (
    ChunkJob,
    EmbedJob,
    ExtractJob,
    IntakeJob,
    Job,
    LinkJob,
    PublishJob,
    VersionJob,
)
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.records.documents import get_record

StepJob = ExtractJob | ChunkJob | EmbedJob | PublishJob


def run_job(services: Services, job: Job, password: str | None = None) -> list[Job]:
    """Returns the jobs that follow, for the caller to send before it acknowledges this one.

    A file that can never work is marked failed here. BusyError means "later, and do not count this
    attempt"; any other exception means "again, until the attempts run out, then `give_up`".
    """
    require_known_format(job.format, "A queued job")
    if isinstance(job, IntakeJob):
        from pincite.ingest.intake import intake
        from pincite.ingest.reprocess_queue import begin_ordered

        if job.reprocess:
            begin_ordered(services, job.name)
        return intake(services, job, password)
    if isinstance(job, LinkJob):
        from pincite.ingest.products.linking import relink

        relink(services, job.document_id)
        return []
    with working_on(services, job):
        record = get_record(services.catalog, job.document_id)
        if record and (version := record.wanted(job.version)) and is_due(job, version):
            return _run_step(services, job, record, version, password)
    return []  # the job is stale or early, or `working_on` swallowed its error


def give_up(services: Services, job: Job, reason: str) -> None:
    """Ends the job's version as failed. `reason` says what kept going wrong."""
    sentence = f"could not be processed ({job.step}: {reason.rstrip('.')}); `pincite reprocess` tries again."
    if isinstance(job, IntakeJob):
        from pincite.ingest.intake import refuse_upload

        if name := document_name(job.name):
            refuse_upload(services, name, f"{name} {sentence}")
    elif isinstance(job, VersionJob) and (record := get_record(services.catalog, job.document_id)):
        fail_version(services, record.id, job.version, f"{record.name} {sentence}")
        settle(services, job)


def read_with_password(services: Services, name: str, password: str) -> None:
    """Runs the steps that open the file here and now, so that the password is never queued or stored."""
    jobs: list[Job] = [IntakeJob(name=name, retry=True)]
    while jobs:
        job = jobs.pop()
        if isinstance(job, IntakeJob | ExtractJob):
            jobs += run_job(services, job, password)
        else:
            services.queue.send([job])


def _run_step(
    services: Services, job: StepJob, record: DocumentRecord, version: Version, password: str | None
) -> list[Job]:
    match job:
        case ExtractJob():
            from pincite.ingest.extract import extract

            return extract(services, job, record, version, password)
        case ChunkJob():
            from pincite.ingest.chunk import chunk

            return chunk(services, job, record, version)
        case EmbedJob():
            from pincite.ingest.embed import embed

            return embed(services, job, record, version)
        case PublishJob():
            from pincite.ingest.publish import publish

            return publish(services, job, record, version)

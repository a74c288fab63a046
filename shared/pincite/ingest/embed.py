"""Embeds one batch of chunks and indexes it."""

from collections.abc import Sequence
from contextlib import suppress

from pincite.errors import NotFoundError, UnavailableError
from pincite.models.chunks import Passage
from pincite.models.jobs import EmbedJob, Job, PublishJob
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.models import Vector
from pincite.ports.services import Services
from pincite.records.finished_parts import finish_part
from pincite.records.version_files import CHUNKS_PER_BATCH, VersionFiles, batch_count
from pincite.search.passage_text import embedding_text

_ROWS_AT_ONCE = 32


def embed(services: Services, job: EmbedJob, record: DocumentRecord, version: Version) -> list[Job]:
    files = VersionFiles(services.files, record.id, version.number)
    first = job.part * CHUNKS_PER_BATCH
    passages = files.passages(first, min(first + CHUNKS_PER_BATCH, job.chunk_count))
    services.index(job.embedder).add(passages, _vectors(services, job, files, passages, version.reuses))
    if finish_part(services.catalog, job) == batch_count(job.chunk_count):
        return [PublishJob(document_id=record.id, version=version.number)]
    return []


def _vectors(
    services: Services, job: EmbedJob, files: VersionFiles, passages: Sequence[Passage], reuses: int | None
) -> list[Vector]:
    """Vectors are saved even if the batch fails, so that under a tight quota each run gets further."""
    known: dict[int, Vector] = {}
    with suppress(NotFoundError):
        known = dict(enumerate(files.vectors(job.part)))
    kept = len(known)
    known |= _earlier_vectors(files, job.part, reuses)
    missing = [row for row in range(len(passages)) if row not in known]
    try:
        for rows in (missing[at : at + _ROWS_AT_ONCE] for at in range(0, len(missing), _ROWS_AT_ONCE)):
            fresh = services.embedder(job.embedder).embed_passages(
                [embedding_text(passages[r]) for r in rows]
            )
            known |= dict(zip(rows, fresh, strict=True))
            services.count("ChunksEmbedded", len(rows))
    except UnavailableError:
        if (done := next(row for row in missing if row not in known)) > kept:
            files.save_vectors(job.part, [known[row] for row in range(done)])
        raise
    vectors = [known[row] for row in range(len(passages))]
    if len(vectors) > kept:
        files.save_vectors(job.part, vectors)
    return vectors


def _earlier_vectors(files: VersionFiles, batch: int, earlier_version: int | None) -> dict[int, Vector]:
    if earlier_version is None:
        return {}
    earlier = VersionFiles(files.files, files.document_id, earlier_version)
    twins = {row: divmod(i, CHUNKS_PER_BATCH) for row, i in enumerate(files.reuse(batch)) if i is not None}
    batches: dict[int, list[Vector]] = {}
    for number in {number for number, _ in twins.values()}:
        with suppress(NotFoundError):
            batches[number] = earlier.vectors(number)
    return {
        row: batches[number][at] for row, (number, at) in twins.items() if at < len(batches.get(number, ()))
    }

"""Which parts of a version are finished, and so which jobs it still needs."""

from collections.abc import Sequence

from pincite.models.jobs import ChunkJob, EmbedJob, ExtractJob, IntakeJob, Job, PublishJob
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.ports.stores import Catalog
from pincite.records.finished_parts import (
    FannedStep,
    FanOut,
    finished_parts,
    finished_parts_of_each,
    forget_parts,
)
from pincite.records.version_files import VersionFiles, batch_count

PAGES_PER_PART = 25
_EXTRACT_SHARE = 0.7


def remaining_jobs(catalog: Catalog, record: DocumentRecord) -> list[Job]:
    """The jobs that carry the wanted version on from wherever it stands."""
    version = record.processing
    if version is None:
        return []
    if version.extract_parts is None:
        return [IntakeJob(name=record.name)]
    step, total = _stage(version)
    fan_out = FanOut(record.id, version.number, step)
    parts = sorted(set(range(total)) - finished_parts(catalog, fan_out))
    id, number = record.id, version.number
    jobs: list[Job]
    if version.chunk_count is None:
        jobs = [ExtractJob(document_id=id, version=number, part=part) for part in parts]
        return jobs or [ChunkJob(document_id=id, version=number)]
    embedder, count = version.recipe.embedder, version.chunk_count
    jobs = [
        EmbedJob(document_id=id, version=number, part=p, embedder=embedder, chunk_count=count) for p in parts
    ]
    return jobs or [PublishJob(document_id=id, version=number)]


def shares_done(catalog: Catalog, records: Sequence[DocumentRecord]) -> dict[str, float]:
    """The progress, from 0 to 1, of each document that is being processed."""
    stages = {r.id: (r.processing.number, *_stage(r.processing)) for r in records if r.processing}
    done = finished_parts_of_each(
        catalog, [FanOut(id, number, step) for id, (number, step, _) in stages.items()]
    )
    shares = {}
    for id, (number, step, total) in stages.items():
        share = len(done[FanOut(id, number, step)]) / (total + 1)
        shares[id] = (
            _EXTRACT_SHARE * share if step == "extract" else _EXTRACT_SHARE + (1 - _EXTRACT_SHARE) * share
        )
    return shares


def clear_scratch(services: Services, document_id: str, version: int) -> None:
    """Removes what only unfinished work needs."""
    VersionFiles(services.files, document_id, version).delete("scratch")
    forget_parts(services.catalog, document_id, version)


def _stage(version: Version) -> tuple[FannedStep, int]:
    if version.chunk_count is None:
        return "extract", version.extract_parts or 0
    return "embed", batch_count(version.chunk_count)

"""Which jobs of a step that fans out have finished."""

from collections.abc import Collection
from typing import Literal, NamedTuple, get_args

from pincite.models.jobs import EmbedJob, ExtractJob
from pincite.ports.stores import Catalog

FannedStep = Literal["extract", "embed"]

_PARTITION = "progress"


class FanOut(NamedTuple):
    document_id: str
    version: int
    step: FannedStep

    @property
    def key(self) -> str:
        return f"{self.document_id}/{self.version}/{self.step}"


def finish_part(catalog: Catalog, job: ExtractJob | EmbedJob) -> int:
    """Records the part, and returns how many are finished. A set, since a counter would count repeats."""
    return len(catalog.add_to_set(_PARTITION, FanOut(job.document_id, job.version, job.step).key, job.part))


def finished_parts(catalog: Catalog, fan_out: FanOut) -> set[int]:
    item = catalog.get(_PARTITION, fan_out.key)
    return set(item.value["members"] if item else ())


def finished_parts_of_each(catalog: Catalog, fan_outs: Collection[FanOut]) -> dict[FanOut, set[int]]:
    """Reads them in one batch. The extract, chunk and embed Lambdas have no right to do that."""
    stored = {
        item.key: item.value["members"] for item in catalog.get_many(_PARTITION, [j.key for j in fan_outs])
    }
    return {fan_out: set(stored.get(fan_out.key, ())) for fan_out in fan_outs}


def forget_parts(catalog: Catalog, document_id: str, version: int) -> None:
    catalog.delete_many(_PARTITION, [FanOut(document_id, version, step).key for step in get_args(FannedStep)])

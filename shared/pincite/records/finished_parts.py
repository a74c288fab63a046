"""Which jobs of a step that fans out have finished."""

from collections.abc import Collection
from typing import Literal, NamedTuple, get_args

from pincite.models.jobs import EmbedJob, ExtractJob
from pincite.ports.stores import Catalog

FannedStep = Literal["extract", "embed"]

_PARTITION = "progress"


class Join(NamedTuple):
    document_id: str
    version: int
    step: FannedStep

    @property
    def key(self) -> str:
        return f"{self.document_id}/{self.version}/{self.step}"


def finish_part(catalog: Catalog, job: ExtractJob | EmbedJob) -> int:
    """Records the part, and returns how many are finished. A set, since a counter would count repeats."""
    return len(catalog.add_to_set(_PARTITION, Join(job.document_id, job.version, job.step).key, job.part))


def finished_parts(catalog: Catalog, join: Join) -> set[int]:
    item = catalog.get(_PARTITION, join.key)
    return set(item.value["members"] if item else ())


def finished_parts_of_each(catalog: Catalog, joins: Collection[Join]) -> dict[Join, set[int]]:
    """In one batch, which the functions of the steps have no right to read."""
    stored = {
        item.key: item.value["members"] for item in catalog.get_many(_PARTITION, [j.key for j in joins])
    }
    return {join: set(stored.get(join.key, ())) for join in joins}


def forget_parts(catalog: Catalog, document_id: str, version: int) -> None:
    catalog.delete_many(_PARTITION, [Join(document_id, version, step).key for step in get_args(FannedStep)])

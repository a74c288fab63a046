"""`doctor`'s comparison of every document record with the uploads, the stored files and the index."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from pincite.errors import REPAIR, DamagedError
from pincite.ingest.damage import unnoticed_uploads, with_broken_files
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.ports.stores import FileInfo
from pincite.records.documents import all_records
from pincite.records.embedders import search_embedder
from pincite.records.indexed import missing_from_index

if TYPE_CHECKING:
    from pincite.adapters.embedded.home import Home


class DisagreementError(DamagedError):
    def __init__(self, problems: dict[str, Iterable[str]]) -> None:
        found = {problem: listed for problem, names in problems.items() if (listed := sorted(names))}
        self.documents = sorted({name for names in found.values() for name in names})
        counts = "; ".join(f"{problem}: {len(names):,}" for problem, names in found.items())
        super().__init__(f"{counts}. To mend it, {REPAIR}.")


class StoreChecks:
    def __init__(self, services: Services, home: "Home | None") -> None:
        self._services, self._home = services, home

    def catalog(self) -> str:
        if self._home:
            self._home.check()
        _require_none({"Uploads that it has not taken in": unnoticed_uploads(self._uploads, self._records)})
        failed = sum(record.pending is not None and not record.processing for record in self._records)
        advice = f"; {failed} failed, and `pincite list` says why" if failed else ""
        return f"Documents: {len(self._records)}{advice}."

    def files(self) -> str:
        broken = with_broken_files(self._services, self._records, read=self._home is not None)
        _require_none(
            {
                "Documents without their upload": (
                    r.name for r in self._records if r.name not in self._uploads
                ),
                "Documents with a missing or damaged file": (record.name for record in broken),
            }
        )
        return "Every document has its upload, original, pages and chunks."

    def index(self) -> str:
        embedder = search_embedder(self._services).name
        self._services.index(embedder).count("none", 1)  # this tries the index even in an empty library
        lost = missing_from_index(self._services, embedder, self._records)
        _require_none({"Documents whose chunks it lacks": (record.name for record in lost)})
        return "It holds every document."

    @cached_property
    def _records(self) -> list[DocumentRecord]:
        return [record for record in all_records(self._services.catalog) if not record.deleted]

    @cached_property
    def _uploads(self) -> dict[str, FileInfo]:
        return {info.key: info for info in self._services.uploads.list("")}


def _require_none(problems: dict[str, Iterable[str]]) -> None:
    if (error := DisagreementError(problems)).documents:
        raise error

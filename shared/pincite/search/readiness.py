"""Which documents in a scope a search cannot see, and why. "No answer" is true only of the others."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from pincite.errors import REPAIR, DamagedError, UnavailableError
from pincite.models.versions import DocumentRecord
from pincite.ports.index import Filter
from pincite.ports.services import Services
from pincite.reading.file_formats import format_of
from pincite.records.audit import Audit
from pincite.records.documents import all_records, get_records
from pincite.records.indexed import VERSIONS_PER_COUNT, missing_from_index
from pincite.search.scope import Scope
from pincite.text.listing import first_few

_NAMES_SHOWN = 3
_REINDEX = "run `pincite reprocess` to index them again"


@dataclass(frozen=True)
class Readiness:
    searched: Sequence[DocumentRecord]
    """The documents that have all their chunks in the index."""
    unindexed: Sequence[DocumentRecord]
    processing: Sequence[DocumentRecord]
    failed: Sequence[DocumentRecord]
    has_unknown_uploads: bool = False
    """The catalog is empty and the uploads are not."""
    names_them: bool = True
    """False if a warning may only count the documents, and not name them."""

    @property
    def warnings(self) -> list[str]:
        reasons = (
            (
                self.unindexed,
                "Missing from the search index, so not fully searched",
                f" To mend it, {_REINDEX}.",
            ),
            (self.processing, "Still being processed, so not searched", ""),
            (self.failed, "Could not be read, so not searched", ""),
        )
        if self.has_unknown_uploads:
            return [f"The uploaded files are not in the catalog, so not searched: if that lasts, {REPAIR}."]
        return [
            f"{reason}: {self._names(records)}.{remedy}" for records, reason, remedy in reasons if records
        ]

    def require_index(self) -> None:
        """For a search that found nothing: raises if that is because the index has lost everything."""
        if self.unindexed and not self.searched:
            raise DamagedError(
                f"The search index has lost the chunks of {self._names(self.unindexed)}: {_REINDEX}."
            )

    def _names(self, records: Sequence[DocumentRecord]) -> str:
        if not self.names_them:
            return f"{len(records):,} document{'s' * (len(records) > 1)}"
        return first_few(sorted(record.name for record in records), _NAMES_SHOWN)


def readiness_of(scope: Scope, *, whole: bool) -> Readiness:
    """Without `whole` it checks only the first 200 documents, which is enough to show a wholesale loss."""
    names_them = scope.is_chosen or scope.viewer.is_writer
    return replace(_readiness(scope, whole), names_them=names_them)


def _readiness(scope: Scope, whole: bool) -> Readiness:
    services, embedder = scope.services, scope.embedder.name
    if scope.ids is not None:
        readiness = _compare_with_index(
            services, embedder, scope.records(None if whole else VERSIONS_PER_COUNT)
        )
        return readiness if whole or scope.is_chosen else replace(readiness, failed=[])
    first = list(islice(all_records(services.catalog, page_size=VERSIONS_PER_COUNT), VERSIONS_PER_COUNT))
    if not whole:
        # One broken file must not put a warning on every answer of the library.
        return replace(_compare_with_index(services, embedder, first), failed=[])
    if len(first) == VERSIONS_PER_COUNT:
        return _of_large_library(services, embedder, first)
    if all(record.deleted for record in first):
        has_uploads = any(format_of(info.key) for info in services.uploads.list(""))
        return Readiness([], [], [], [], has_unknown_uploads=has_uploads)
    return _compare_with_index(services, embedder, first)


def _of_large_library(services: Services, embedder: str, first: Sequence[DocumentRecord]) -> Readiness:
    """Reads every record only if the library or the index has changed since that was last done."""
    chunks = services.index(embedder).term_counts([], Filter(), ()).whole.chunks
    audit = Audit.of(services.catalog, embedder, chunks)
    if (unsearched := audit.unsearched()) is not None:
        records = {record.id: record for record in first} | get_records(services.catalog, unsearched)
        if (readiness := _compare_with_index(services, embedder, list(records.values()))).searched:
            return readiness
    readiness = _compare_with_index(services, embedder, list(all_records(services.catalog)))
    with suppress(UnavailableError):  # storing the finding only saves time
        lacking = (*readiness.unindexed, *readiness.processing, *readiness.failed)
        audit.save([record.id for record in lacking], services.clock())
    return readiness


def _compare_with_index(services: Services, embedder: str, stored: Sequence[DocumentRecord]) -> Readiness:
    records = [record for record in stored if not record.deleted]
    unindexed = missing_from_index(services, embedder, records)
    unready = [record for record in records if not record.searchable(embedder)]
    lacking = {record.id for record in (*unindexed, *unready)}
    return Readiness(
        searched=[record for record in records if record.id not in lacking],
        unindexed=unindexed,
        processing=[record for record in unready if record.processing or record.live],
        failed=[record for record in unready if not (record.processing or record.live)],
    )

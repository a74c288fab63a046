"""Every change of state that a document record goes through. No I/O: callers store the result."""

from collections.abc import Mapping

from pincite.models.typed import Typed
from pincite.models.versions import DocumentRecord, Recipe, Retired, Version


def begin(record: DocumentRecord, digest: str | None, recipe: Recipe, now: float) -> Version:
    """Makes a new version the wanted one."""
    abandon_pending(record, now)
    record.counter += 1
    record.pending = Version(
        number=record.counter, digest=digest, recipe=recipe, started_at=now, updated_at=now
    )
    return record.pending


def abandon_pending(record: DocumentRecord, now: float) -> None:
    if record.processing:
        _retire(record, record.processing, now, was_live=False)
    record.pending = None


def fail(record: DocumentRecord, number: int, reason: str, now: float) -> bool:
    version = record.wanted(number)
    if version:
        version.error, version.updated_at = reason, now
        _retire(record, version, now, was_live=False)
    return version is not None


def go_live(record: DocumentRecord, number: int, searched_embedder: str, now: float) -> bool:
    version = record.wanted(number)
    if version is None:
        return False
    standby = None if version.recipe.embedder == searched_embedder else record.searchable(searched_embedder)
    for old in (record.standby, record.live):
        if old and old is not standby:
            _retire(record, old, now, was_live=True)
    version.updated_at = now
    record.live, record.standby, record.pending = version, standby, None
    return True


def release_standby(record: DocumentRecord, searched_embedder: str, now: float) -> None:
    if record.standby and record.live and record.live.recipe.embedder == searched_embedder:
        _retire(record, record.standby, now, was_live=True)
        record.standby = None


def delete(record: DocumentRecord, now: float) -> None:
    """Empties the record but keeps its counter, so that a later upload never reuses a version number."""
    if record.deleted:
        return
    abandon_pending(record, now)
    for version in (record.standby, record.live):
        if version:
            _retire(record, version, now, was_live=False)
    for retired in record.retired:
        retired.keep_pages, retired.digest = False, None
    record.name, record.upload_token, record.live, record.standby = "", None, None, None
    record.products, record.metadata, record.typed = record.products.forgotten(), {}, Typed()
    record.counter += 1


def retire_strays(
    record: DocumentRecord, chunk_counts: Mapping[int, int], embedder: str | None, now: float
) -> None:
    """Raises the counter past stored versions that the record never had, and lists them to be purged."""
    for number in sorted(number for number in chunk_counts if number > record.counter):
        note_late_write(record, number, embedder, chunk_counts[number], now)
        record.counter = number


def lose_upload(record: DocumentRecord) -> None:
    """Notes that the upload vanished without being deleted. The document and its product list stay."""
    record.upload_token = None
    if record.products.given:
        record.products.given.from_sidecar = False


def note_late_write(
    record: DocumentRecord, number: int, embedder: str | None, chunk_count: int, now: float
) -> None:
    """Puts a version that a late job may have written to back on the list to purge."""
    retired = next((retired for retired in record.retired if retired.number == number), None)
    if retired is None:
        retired = Retired(number=number, embedder=None, chunk_count=0, retired_at=now)
        record.retired.append(retired)
    retired.embedder = retired.embedder or embedder
    retired.chunk_count = max(retired.chunk_count, chunk_count)
    retired.unindexed = False
    retired.late_writes += 1


def _retire(record: DocumentRecord, version: Version, now: float, *, was_live: bool) -> None:
    record.retired.append(
        Retired(
            number=version.number,
            embedder=version.recipe.embedder,
            chunk_count=version.chunk_count or 0,
            retired_at=now,
            keep_pages=was_live,
            digest=version.digest if was_live else None,
        )
    )

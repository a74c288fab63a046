"""Document records: one catalog item each, changed only by a conditional write."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from pincite.models.documents import ID_PATTERN, document_id
from pincite.models.format_version import FORMAT_VERSION, require_known_format
from pincite.models.versions import RECORDS_PARTITION, DocumentRecord
from pincite.ports.stores import Catalog, Item
from pincite.records.audit import note_change
from pincite.records.summary_stamps import renew_stamps, shard_of

_PAGE_SIZE = 500
T = TypeVar("T")


def get_record(catalog: Catalog, id: str) -> DocumentRecord | None:
    """The record, even of a removed document."""
    item = catalog.get(RECORDS_PARTITION, id)
    return _parse(item) if item else None


def get_records(catalog: Catalog, ids: Iterable[str]) -> dict[str, DocumentRecord]:
    return {item.key: _parse(item) for item in catalog.get_many(RECORDS_PARTITION, ids)}


def spellings(name: str) -> list[str]:
    """The name as given, then with its accents composed and decomposed."""
    return list(dict.fromkeys((name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))))


def possible_ids(name_or_id: str) -> list[str]:
    as_id = [name_or_id] if ID_PATTERN.fullmatch(name_or_id) else []
    return [*map(document_id, spellings(name_or_id)), *as_id]


def all_records(
    catalog: Catalog, *, prefix: str = "", after: str | None = None, page_size: int = _PAGE_SIZE
) -> Iterator[DocumentRecord]:
    """Every record in id order, including those of removed documents, read a page at a time."""
    while True:
        items = catalog.query(RECORDS_PARTITION, prefix, after=after, limit=page_size)
        yield from map(_parse, items)
        if len(items) < page_size:
            return
        after = items[-1].key


def update_record(catalog: Catalog, id: str, change: Callable[[DocumentRecord], T]) -> T:
    """Applies `change` to the stored record in place, again if another writer got in between."""
    while True:
        item = catalog.get(RECORDS_PARTITION, id)
        record = _parse(item) if item else DocumentRecord(id=id, name="")
        before = record.model_dump(mode="json")
        result = change(record)
        after = record.model_dump(mode="json")
        revision = item.revision if item else 0
        if after == before or catalog.swap(
            Item(RECORDS_PARTITION, id, after | {"format": FORMAT_VERSION}, revision)
        ):
            if after["counter"] != before["counter"]:
                note_change(catalog)
            if any(after[field] != before[field] for field in ("counter", "name", "metadata")):
                renew_stamps(catalog, [shard_of(id)])
            return result


def _parse(item: Item) -> DocumentRecord:
    require_known_format(item.value["format"], "The catalog")
    return DocumentRecord.model_validate(item.value)

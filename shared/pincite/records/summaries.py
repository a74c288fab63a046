"""A summary of every document, so that choosing by name or metadata need not read every record.

The summaries are a cache in 256 shards. A shard with an old stamp is rebuilt from its records.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pincite.errors import UnavailableError
from pincite.models.metadata import Metadata
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.ports.stores import Catalog, Item
from pincite.records.documents import all_records
from pincite.records.summary_stamps import PARTITION, read_stamps, renew_stamps, shard_of

_SHARD = "shelf/"
_COMPLETE = "complete"
"""This stamp says that every shard with documents has a stamp, which an earlier release did not write."""
_MOST_SHARDS_READ_SEPARATELY = 16
_MOST_SHARD_BYTES = 300_000
"""A larger shard is not stored, and each process builds it for itself."""


class DocumentSummary(NamedTuple):
    id: str
    name: str
    metadata: Metadata
    versions: list[int]
    """The versions that a search may read, until another begins."""

    @classmethod
    def of(cls, record: DocumentRecord) -> "DocumentSummary":
        numbers = [each.number for each in (record.live, record.standby, record.pending) if each]
        return cls(record.id, record.name, record.metadata, numbers)


class _Shard(NamedTuple):
    stamp: str
    entries: list[DocumentSummary]


_loaded: WeakKeyDictionary[Catalog, dict[str, _Shard]] = WeakKeyDictionary()


def read_summaries(services: Services) -> list[DocumentSummary]:
    """Summaries of what the caller may see. It takes one small query if nothing has changed."""
    viewer, entries = services.viewer, read_all_summaries(services)
    return [entry for entry in entries if viewer.may_see(entry.name)] if viewer.closed else entries


def read_all_summaries(services: Services) -> list[DocumentSummary]:
    """Includes hidden documents, so that a search can tell the index to leave them out."""
    whole = services.whole_catalog
    if _COMPLETE not in (stamps := read_stamps(whole)):
        renew_stamps(whole, _by_shard(all_records(whole)))
        renew_stamps(whole, [_COMPLETE])
        stamps = read_stamps(whole)
    del stamps[_COMPLETE]
    known = _loaded.get(whole, {})
    shards = {
        name: known[name] for name, stamp in stamps.items() if name in known and known[name].stamp == stamp
    }
    shards |= _stored_shards(whole, {name: stamps[name] for name in stamps.keys() - shards.keys()})
    shards |= _rebuilt(whole, {name: stamps[name] for name in stamps.keys() - shards.keys()})
    _loaded[whole] = shards
    return [entry for name in sorted(shards) for entry in shards[name].entries]


def mend_summaries(services: Services, records: Sequence[DocumentRecord]) -> None:
    """Renews any shard that is wrong: a writer may be killed between a record and its stamp."""
    listed = {entry.id: entry for entry in read_summaries(services)}
    current = {entry.id: entry for entries in _by_shard(records).values() for entry in entries}
    wrong = listed.keys() ^ current.keys()
    for id in listed.keys() & current.keys():
        if listed[id][:3] != current[id][:3] or not set(listed[id].versions) >= set(current[id].versions):
            wrong.add(id)
    if wrong:
        renew_stamps(services.catalog, set(map(shard_of, wrong)))
        read_summaries(services)


def _by_shard(records: Iterable[DocumentRecord]) -> dict[str, list[DocumentSummary]]:
    entries = defaultdict(list)
    for record in (each for each in records if not each.deleted):
        entries[shard_of(record.id)].append(DocumentSummary.of(record))
    return entries


def _stored_shards(catalog: Catalog, stamps: dict[str, str]) -> dict[str, _Shard]:
    items = catalog.get_many(PARTITION, [_SHARD + name for name in stamps]) if stamps else []
    return {
        name: _Shard(stamps[name], [DocumentSummary(*each) for each in item.value["entries"]])
        for item in items
        if item.value["mark"] == stamps[name := item.key.removeprefix(_SHARD)]
    }


def _rebuilt(catalog: Catalog, stamps: dict[str, str]) -> dict[str, _Shard]:
    """`stamps` must be read before the records, so that a change in between is seen next time."""
    prefixes = [""] if len(stamps) > _MOST_SHARDS_READ_SEPARATELY else stamps
    entries = _by_shard(record for prefix in prefixes for record in all_records(catalog, prefix=prefix))
    values = {
        name: {"mark": stamp, "entries": list(map(list, entries[name]))} for name, stamp in stamps.items()
    }
    fitting = {name: value for name, value in values.items() if len(json.dumps(value)) <= _MOST_SHARD_BYTES}
    with suppress(UnavailableError):  # storing them only saves time
        if fitting:
            catalog.put_many([Item(PARTITION, _SHARD + name, value) for name, value in fitting.items()])
    return {name: _Shard(stamp, entries[name]) for name, stamp in stamps.items()}

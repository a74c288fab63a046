"""Every document's name and metadata, so that choosing among them takes no pass over the records.

It is only a copy. A shelf that is stored under an earlier mark is made again from its records.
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
from pincite.records.directory_marks import PARTITION, read_marks, renew_marks, shelf_of
from pincite.records.documents import all_records

_SHELF = "shelf/"
_COMPLETE = "complete"
"""As a mark: every shelf that has documents has a mark too, which an earlier release did not give."""
_MOST_SHELVES_READ_APART = 16
_LARGEST_SHELF = 300_000
"""In bytes. A larger one is made by each process for itself."""


class DirectoryEntry(NamedTuple):
    id: str
    name: str
    metadata: Metadata
    versions: list[int]
    """Those that a search may read until another begins."""

    @classmethod
    def of(cls, record: DocumentRecord) -> "DirectoryEntry":
        numbers = [each.number for each in (record.live, record.standby, record.pending) if each]
        return cls(record.id, record.name, record.metadata, numbers)


class _Shelf(NamedTuple):
    mark: str
    entries: list[DirectoryEntry]


_loaded: WeakKeyDictionary[Catalog, dict[str, _Shelf]] = WeakKeyDictionary()


def read_directory(services: Services) -> list[DirectoryEntry]:
    """Of the documents that the caller may see. It takes one small query if none has changed."""
    viewer, entries = services.viewer, read_whole_directory(services)
    return [entry for entry in entries if viewer.may_see(entry.name)] if viewer.closed else entries


def read_whole_directory(services: Services) -> list[DirectoryEntry]:
    """Includes hidden documents, so that a search can tell the index to leave them out."""
    whole = services.whole_catalog
    if _COMPLETE not in (marks := read_marks(whole)):
        renew_marks(whole, _shelved(all_records(whole)))
        renew_marks(whole, [_COMPLETE])
        marks = read_marks(whole)
    del marks[_COMPLETE]
    known = _loaded.get(whole, {})
    shelves = {
        name: known[name] for name, mark in marks.items() if name in known and known[name].mark == mark
    }
    shelves |= _stored(whole, {name: marks[name] for name in marks.keys() - shelves.keys()})
    shelves |= _made(whole, {name: marks[name] for name in marks.keys() - shelves.keys()})
    _loaded[whole] = shelves
    return [entry for name in sorted(shelves) for entry in shelves[name].entries]


def mend_directory(services: Services, records: Sequence[DocumentRecord]) -> None:
    """For the sweep: a writer may have been killed between a record and its mark."""
    listed = {entry.id: entry for entry in read_directory(services)}
    current = {entry.id: entry for entries in _shelved(records).values() for entry in entries}
    wrong = listed.keys() ^ current.keys()
    for id in listed.keys() & current.keys():
        if listed[id][:3] != current[id][:3] or not set(listed[id].versions) >= set(current[id].versions):
            wrong.add(id)
    if wrong:
        renew_marks(services.catalog, set(map(shelf_of, wrong)))
        read_directory(services)


def _shelved(records: Iterable[DocumentRecord]) -> dict[str, list[DirectoryEntry]]:
    entries = defaultdict(list)
    for record in (each for each in records if not each.deleted):
        entries[shelf_of(record.id)].append(DirectoryEntry.of(record))
    return entries


def _stored(catalog: Catalog, marks: dict[str, str]) -> dict[str, _Shelf]:
    items = catalog.get_many(PARTITION, [_SHELF + name for name in marks]) if marks else []
    return {
        name: _Shelf(marks[name], [DirectoryEntry(*each) for each in item.value["entries"]])
        for item in items
        if item.value["mark"] == marks[name := item.key.removeprefix(_SHELF)]
    }


def _made(catalog: Catalog, marks: dict[str, str]) -> dict[str, _Shelf]:
    """`marks` were read before the records are, so a change in between is seen next time."""
    prefixes = [""] if len(marks) > _MOST_SHELVES_READ_APART else marks
    entries = _shelved(record for prefix in prefixes for record in all_records(catalog, prefix=prefix))
    values = {name: {"mark": mark, "entries": list(map(list, entries[name]))} for name, mark in marks.items()}
    fitting = {name: value for name, value in values.items() if len(json.dumps(value)) <= _LARGEST_SHELF}
    with suppress(UnavailableError):  # it only saves time
        if fitting:
            catalog.put_many([Item(PARTITION, _SHELF + name, value) for name, value in fitting.items()])
    return {name: _Shelf(mark, entries[name]) for name, mark in marks.items()}

"""Stray versions: the other stores hold them, but the catalog does not, as after it is restored."""

import re

from pincite.ingest import lifecycle
from pincite.models.documents import ID_PATTERN
from pincite.models.versions import DocumentRecord
from pincite.ports.services import Services
from pincite.records.documents import all_records, update_record
from pincite.records.embedders import load_state
from pincite.records.version_files import stored_versions

_VERSION_FILE = re.compile(rf"documents/({ID_PATTERN.pattern})/([0-9]+)/")


def retire_strays(services: Services, document_id: str) -> None:
    """Call it before a version begins, which might otherwise get a stray's number and serve its text."""
    # Listed before the record is read: a number is counted before anything is stored under it.
    stored = stored_versions(services.files, document_id)
    if not stored:
        return
    state = load_state(services.catalog)
    embedder, now = state.target if state else None, services.clock()

    def change(record: DocumentRecord) -> None:
        lifecycle.retire_strays(record, stored, embedder, now)
        # A removal raises the counter by one, so a stray may also have a number below it.
        for number in sorted(stored.keys() - _known(record)):
            lifecycle.note_late_write(record, number, embedder, stored[number], now)

    update_record(services.catalog, document_id, change)


def retire_all_strays(services: Services) -> None:
    """Scans all files, the only way to find a document that was added and removed since the backup."""
    found = filter(None, (_VERSION_FILE.match(info.key) for info in services.files.list("")))
    stored = {(each[1], int(each[2])) for each in found}
    known = {(record.id, number) for record in all_records(services.catalog) for number in _known(record)}
    for id in sorted({id for id, _ in stored - known}):
        retire_strays(services, id)


def _known(record: DocumentRecord) -> set[int]:
    return {each.number for each in (record.live, record.standby, record.processing, *record.retired) if each}

"""Choosing the two versions to compare."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pincite.errors import ConflictError, GoneError, NotFoundError
from pincite.models.pages import UnreadPage
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.records.version_files import VersionFiles

_NUMBERED = re.compile(r"(.*)@([0-9]{1,9})", re.DOTALL)
"""NAME@3. No document's own name ends like that, since it ends in a file suffix."""


@dataclass(frozen=True, eq=False)
class ChosenVersion:
    record: DocumentRecord
    files: VersionFiles

    @property
    def number(self) -> int:
        return self.files.version

    @property
    def numbered_name(self) -> str:
        return f"{self.record.name}@{self.number}"

    @property
    def is_live(self) -> bool:
        return self.record.serves(self.number)

    @property
    def unread(self) -> tuple[list[UnreadPage], list[str]]:
        """Its unread pages and its warnings. Storage formats 1 and 2 kept them only for the live version."""
        document_map, live = self.files.map(), self.record.live
        if document_map.unread_pages is not None:
            return document_map.unread_pages, document_map.warnings
        if live and live.digest == self.record.kept[self.number]:
            return live.unread, live.warnings
        ends = [0, *document_map.page_ends]
        empty = (number for number in range(1, len(ends)) if ends[number - 1] == ends[number])
        return [
            UnreadPage(page_number=each, reason="It is blank or could not be read.") for each in empty
        ], []


def choose_versions(
    services: Services, find: Callable[[str], DocumentRecord], old: str, new: str | None
) -> tuple[ChosenVersion, ChosenVersion]:
    """`find` gives the record of a name or an id, if the caller may read it."""
    first = _named(services, find, old)
    if new is not None:
        return first, _named(services, find, new)
    record, kept = first.record, first.record.kept
    # Skip versions of the same file, which `reprocess` makes: nobody means those by "the previous one".
    if earlier := [number for number in kept if number < first.number and kept[number] != kept[first.number]]:
        return _version(services, record, max(earlier)), first
    live = _live(record)
    if kept[first.number] != live.digest:
        return first, _version(services, record, live.number)
    raise _nothing_earlier(services, record)


def _named(services: Services, find: Callable[[str], DocumentRecord], name: str) -> ChosenVersion:
    found = _NUMBERED.fullmatch(name)
    record = find(found[1] if found else name)
    number = int(found[2]) if found else _live(record).number
    if number in record.kept:
        return _version(services, record, number)
    kept = f" It has {', '.join(f'@{each}' for each in sorted(record.kept))}." * bool(record.kept)
    if not 1 <= number <= record.counter or (record.pending and record.pending.number == number):
        raise NotFoundError(f"{record.name} has no finished version {number}.{kept}")
    raise GoneError(f"Version {number} of {record.name} is not kept. {_retention(services)}{kept}")


def _version(services: Services, record: DocumentRecord, number: int) -> ChosenVersion:
    return ChosenVersion(record, VersionFiles(services.files, record.id, number))


def _live(record: DocumentRecord) -> Version:
    if record.live is None:
        failure = record.pending and record.pending.error
        raise ConflictError(failure or f"{record.name} is still being processed.")
    return record.live


def _nothing_earlier(services: Services, record: DocumentRecord) -> NotFoundError | ConflictError:
    if pending := record.pending:
        state = f"could not be read: {pending.error}" if pending.error else "is still being processed."
        return ConflictError(f"The new version of {record.name} {state}")
    remedy = "Add an edited file under the same name, or name a second document."
    if _live(record).number == len(record.kept):
        return NotFoundError(f"{record.name} has no earlier version with other content. {remedy}")
    return GoneError(f"No earlier file of {record.name} is kept. {_retention(services)} {remedy}")


def _retention(services: Services) -> str:
    days = services.settings.retention_days
    return f"A replaced version is kept for {days:g} days (PINCITE_RETENTION_DAYS), and a removed one is not."

"""What other systems are told, worked out from a document's record before and after a change."""

from dataclasses import dataclass
from typing import Literal

from pincite.models.versions import DocumentRecord, Version


@dataclass(frozen=True)
class DocumentEvent:
    """It has no title and no reason for a failure, since either can quote the document."""

    kind: Literal["document.ready", "document.failed", "document.removed"]
    id: str
    name: str
    version: int


def events_between(before: DocumentRecord, after: DocumentRecord) -> list[DocumentEvent]:
    if after.deleted:
        gone = before.live or before.pending
        return [DocumentEvent("document.removed", before.id, before.name, gone.number)] if gone else []
    events = []
    if after.live and _is_new(after.live, before.live):
        events.append(DocumentEvent("document.ready", after.id, after.name, after.live.number))
    if (failed := _failed(after)) and _is_new(failed, _failed(before)):
        events.append(DocumentEvent("document.failed", after.id, after.name, failed.number))
    return events


def _is_new(version: Version, earlier: Version | None) -> bool:
    return earlier is None or earlier.number != version.number


def _failed(record: DocumentRecord) -> Version | None:
    return None if record.processing else record.pending

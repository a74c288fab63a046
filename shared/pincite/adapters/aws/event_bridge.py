"""Document events on the account's default EventBridge bus."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pincite.adapters.aws.calls import batches, call_until_done, request_seconds, require_transient
from pincite.adapters.aws.clients import make_client
from pincite.ingest.events import DocumentEvent
from pincite.settings import Settings

SOURCE = "pincite"
_ENTRIES_PER_CALL = 10


class EventBridge:
    def __init__(self, settings: Settings, tenant: str) -> None:
        self._settings, self._tenant = settings, tenant

    @cached_property
    def _client(self) -> Any:
        return make_client("events", read_timeout=5)

    def publish(self, events: Sequence[DocumentEvent]) -> None:
        for batch in batches(events, _ENTRIES_PER_CALL):
            call_until_done("EventBridge", self._put, batch, request_seconds(self._settings))

    def _put(self, events: Sequence[DocumentEvent]) -> list[DocumentEvent]:
        """Entries can fail under HTTP 200. Returns those to send again."""
        outcomes = self._client.put_events(Entries=list(map(self._entry, events)))["Entries"]
        failures = [(event, o) for event, o in zip(events, outcomes, strict=True) if "EventId" not in o]
        for _, outcome in failures:
            require_transient(
                "EventBridge", "PutEvents", outcome["ErrorCode"], outcome.get("ErrorMessage", "")
            )
        return [event for event, _ in failures]

    def _entry(self, event: DocumentEvent) -> dict[str, str]:
        detail = {"tenant": self._tenant, "id": event.id, "name": event.name, "version": event.version}
        return {"Source": SOURCE, "DetailType": event.kind, "Detail": json.dumps(detail)}

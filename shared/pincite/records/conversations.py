"""One user's conversations, turns and preferences. The user's name is part of every key."""

import hashlib
import re
from uuid import uuid4

from pincite.models.conversations import ConversationSummary, Preferences, Turn
from pincite.models.cursors import read_cursor
from pincite.models.documents import Listing
from pincite.ports.stores import Catalog, Item

_ID = re.compile("[0-9a-f]{32}")
_TURN_BYTES = 300_000


def user_key(user: str) -> str:
    return hashlib.sha256(user.encode(errors="replace")).hexdigest()[:32]


def new_conversation_id(now: float) -> str:
    """It counts down with time, so that key order is newest first."""
    return f"{2**48 - int(now * 1000):012x}{uuid4().hex[:20]}"


class UserItems:
    def __init__(self, catalog: Catalog, user: str) -> None:
        self._catalog, self._partition = catalog, f"user/{user_key(user)}"

    def summaries(self, cursor: str | None, limit: int) -> Listing[ConversationSummary]:
        after = f"conversation/{cursor}" if read_cursor(cursor, _ID) else None
        items = self._catalog.query(self._partition, "conversation/", after=after, limit=limit + 1)
        summaries = [ConversationSummary.model_validate(item.value) for item in items[:limit]]
        return Listing(items=summaries, next_cursor=summaries[-1].id if len(items) > limit else None)

    def summary(self, id: str) -> ConversationSummary | None:
        item = self._catalog.get(self._partition, f"conversation/{id}") if _ID.fullmatch(id) else None
        return ConversationSummary.model_validate(item.value) if item else None

    def turns(self, id: str) -> list[Turn]:
        return [Turn.model_validate(item.value) for item in self._turn_items(id)]

    def add_turn(self, summary: ConversationSummary, turn: Turn, now: float) -> None:
        values = {
            f"turn/{summary.id}/{int(now * 1e6):017d}": _within_an_item(turn).model_dump(mode="json"),
            f"conversation/{summary.id}": summary.model_dump(mode="json"),
        }
        expires_at = summary.expires_at.timestamp()
        self._catalog.put_many(Item(self._partition, k, v, expires_at=expires_at) for k, v in values.items())

    def delete(self, id: str) -> None:
        # Turns first: if this stops halfway, the conversation is still there to be deleted again.
        self._catalog.delete_many(self._partition, [item.key for item in self._turn_items(id)])
        self._catalog.delete_many(self._partition, [f"conversation/{id}"])

    def preferences(self) -> Preferences:
        item = self._catalog.get(self._partition, "preferences")
        return Preferences.model_validate(item.value if item else {})

    def save_preferences(self, preferences: Preferences) -> None:
        self._catalog.put_many([Item(self._partition, "preferences", preferences.model_dump())])

    def _turn_items(self, id: str) -> list[Item]:
        return self._catalog.query(self._partition, f"turn/{id}/")


def _within_an_item(turn: Turn) -> Turn:
    """The turn, less the bulkiest parts if it would not fit: the passages can be fetched again."""
    if len(turn.model_dump_json().encode()) <= _TURN_BYTES:
        return turn
    turn = turn.model_copy(deep=True)
    for source in turn.answer.sources:
        source.content = source.context = ""
    for citation in turn.answer.citations:
        citation.boxes = citation.boxes[:4]
    return turn

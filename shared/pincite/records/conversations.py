"""One user's conversations, turns and preferences. The user's name is part of every key."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from pincite.models.conversations import ConversationSummary, Preferences, Turn
from pincite.models.cursors import read_cursor
from pincite.models.documents import Listing
from pincite.ports.stores import Catalog, Item

USER_PARTITIONS = "user/"
_ID = re.compile("[0-9a-f]{32}")
_TURN_BYTES = 300_000
_NAMES_IN_A_FULL_TURN = 100
_DAY = 86_400
RECENT_TURNS = 6


@dataclass(frozen=True)
class Recent:
    """A conversation's summary and last turns, which is all that the next turn needs."""

    summary: ConversationSummary
    items: list[Item]
    turns_expire_at: float

    @property
    def turns(self) -> list[Turn]:
        return [Turn.model_validate(item.value) for item in self.items[-RECENT_TURNS:]]


def user_key(user: str) -> str:
    return hashlib.sha256(user.encode(errors="replace")).hexdigest()[:32]


def new_conversation_id(now: float) -> str:
    """Ids count down with time, so that key order is newest first."""
    return f"{2**48 - int(now * 1000):012x}{uuid4().hex[:20]}"


class UserItems:
    def __init__(self, catalog: Catalog, user: str) -> None:
        self._catalog, self._partition = catalog, USER_PARTITIONS + user_key(user)

    def summaries(self, cursor: str | None, limit: int) -> Listing[ConversationSummary]:
        after = f"conversation/{cursor}" if read_cursor(cursor, _ID) else None
        items = self._catalog.query(self._partition, "conversation/", after=after, limit=limit + 1)
        summaries = [ConversationSummary.model_validate(item.value) for item in items[:limit]]
        return Listing(items=summaries, next_cursor=summaries[-1].id if len(items) > limit else None)

    def summary(self, id: str) -> ConversationSummary | None:
        item = self._summary_item(id)
        return ConversationSummary.model_validate(item.value) if item else None

    def turns(self, id: str, limit: int | None = None) -> list[Turn]:
        return [Turn.model_validate(item.value) for item in self._turn_items(id, limit=limit)]

    def recent(self, id: str) -> Recent | None:
        if (item := self._summary_item(id)) is None:
            return None
        items = self._turn_items(id, after=item.value.get("recent_after"))
        summary = ConversationSummary.model_validate(item.value)
        return Recent(summary, items, item.value.get("turns_expire_at", 0))

    def add_turn(self, summary: ConversationSummary, recent: Recent | None, turn: Turn, now: float) -> bool:
        """Returns False, and keeps nothing, if the conversation was deleted since `recent` was read."""
        id, expires_at = summary.id, summary.expires_at.timestamp()
        # Turns outlive their conversation by a day, so the earlier ones are renewed at most once a day.
        kept_until, items = expires_at + _DAY, []
        if recent and recent.turns_expire_at < expires_at:
            items = [replace(item, expires_at=kept_until) for item in self._turn_items(id)]
        value = _within_an_item(turn)
        new = Item(self._partition, f"turn/{id}/{int(now * 1e6):017d}", value, expires_at=kept_until)
        earlier = recent.items if recent else []
        head = summary.model_dump(mode="json") | {
            "recent_after": earlier[-RECENT_TURNS].key if len(earlier) >= RECENT_TURNS else None,
            "turns_expire_at": recent.turns_expire_at if recent and not items else kept_until,
        }
        self._catalog.put_many([*items, new])
        self._catalog.put_many([Item(self._partition, f"conversation/{id}", head, expires_at=expires_at)])
        # Checked after writing: either the deletion sees this turn, or this sees the deletion's note.
        if recent and self._catalog.get(self._partition, f"deleted/{id}"):
            self.delete(id, now)
            return False
        return True

    def delete(self, id: str, now: float) -> None:
        self._catalog.put_many([Item(self._partition, f"deleted/{id}", {}, expires_at=now + _DAY)])
        # Turns first: if this stops halfway, the conversation is still there to be deleted again.
        self._catalog.delete_many(self._partition, [item.key for item in self._turn_items(id)])
        self._catalog.delete_many(self._partition, [f"conversation/{id}"])

    def preferences(self) -> Preferences:
        item = self._catalog.get(self._partition, "preferences")
        return Preferences.model_validate(item.value if item else {})

    def save_preferences(self, preferences: Preferences) -> None:
        self._catalog.put_many([Item(self._partition, "preferences", preferences.model_dump())])

    def _summary_item(self, id: str) -> Item | None:
        return self._catalog.get(self._partition, f"conversation/{id}") if _ID.fullmatch(id) else None

    def _turn_items(self, id: str, after: str | None = None, limit: int | None = None) -> list[Item]:
        return self._catalog.query(self._partition, f"turn/{id}/", after=after, limit=limit)


def _within_an_item(turn: Turn) -> dict[str, Any]:
    """The turn, less the bulkiest parts if it would not fit: the passages can be fetched again."""
    if len(turn.model_dump_json().encode()) <= _TURN_BYTES:
        return turn.model_dump(mode="json")
    turn = turn.model_copy(deep=True)
    del turn.scope.documents[_NAMES_IN_A_FULL_TURN:]
    for source in turn.answer.sources:
        source.content = source.context = ""
    for step in turn.answer.steps:
        step.result = None
    for boxes in (4, 1):
        for citation in turn.answer.citations:
            citation.boxes, citation.context = citation.boxes[:boxes], citation.context * (boxes > 1)
            del citation.picture_boxes[boxes:]
        if len(turn.model_dump_json(exclude_defaults=True).encode()) <= _TURN_BYTES:
            break
    return turn.model_dump(mode="json", exclude_defaults=True)

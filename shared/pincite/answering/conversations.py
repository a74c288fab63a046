"""Conversations and preferences. Each belongs to one user."""

from datetime import UTC, datetime

from pincite.errors import NotFoundError
from pincite.models.conversations import Conversation, ConversationSummary, Preferences, Turn
from pincite.models.documents import Listing
from pincite.ports.services import Services
from pincite.records.conversations import UserItems, new_conversation_id

_TITLE_LENGTH = 80


class Conversations:
    def __init__(self, services: Services) -> None:
        self._catalog = services.catalog

    def page(self, user: str, cursor: str | None = None, limit: int = 100) -> Listing[ConversationSummary]:
        """The most recently started first."""
        return UserItems(self._catalog, user).summaries(cursor, limit)

    def get(self, user: str, conversation_id: str) -> Conversation:
        summary = self._summary(user, conversation_id)
        return Conversation(**vars(summary), turns=UserItems(self._catalog, user).turns(conversation_id))

    def delete(self, user: str, conversation_id: str) -> ConversationSummary:
        summary = self._summary(user, conversation_id)
        UserItems(self._catalog, user).delete(conversation_id)
        return summary

    def preferences(self, user: str) -> Preferences:
        return UserItems(self._catalog, user).preferences()

    def set_preferences(self, user: str, preferences: Preferences) -> Preferences:
        UserItems(self._catalog, user).save_preferences(preferences)
        return preferences

    def _summary(self, user: str, conversation_id: str) -> ConversationSummary:
        if summary := UserItems(self._catalog, user).summary(conversation_id):
            return summary
        raise NotFoundError("There is no such conversation: it may have expired or been deleted.")


def keep_turn(services: Services, user: str, conversation: Conversation | None, turn: Turn) -> None:
    """Adds the turn to that conversation, or starts one with it. The answer gets its id."""
    now = services.clock()
    summary = ConversationSummary(
        id=conversation.id if conversation else new_conversation_id(now),
        title=conversation.title if conversation else " ".join(turn.question.split())[:_TITLE_LENGTH],
        updated_at=datetime.fromtimestamp(now, UTC),
        expires_at=datetime.fromtimestamp(now + services.settings.conversation_days * 86_400, UTC),
    )
    turn.answer.conversation_id = summary.id
    UserItems(services.catalog, user).add_turn(summary, turn, now)

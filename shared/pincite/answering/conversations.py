"""Conversations and preferences. Each belongs to one user."""

from datetime import UTC, datetime

from pincite.errors import NotFoundError
from pincite.models.access import Viewer
from pincite.models.conversations import Conversation, ConversationSummary, Preferences, Turn, Vote
from pincite.models.documents import Listing
from pincite.ports.services import Services
from pincite.records.conversations import Recent, UserItems, new_conversation_id
from pincite.records.votes import delete_votes, subjects_of, votes_on

_TITLE_LENGTH = 80
_UNKNOWN = "There is no such conversation: it may have expired or been deleted."


class Conversations:
    def __init__(self, services: Services) -> None:
        self._catalog, self._viewer, self._clock = services.catalog, services.viewer, services.clock

    def page(self, user: str, cursor: str | None = None, limit: int = 100) -> Listing[ConversationSummary]:
        """The most recently started first."""
        items = UserItems(self._catalog, user)
        found = items.summaries(cursor, limit)
        found.items = [seen for each in found.items if (seen := _as_seen(self._viewer, items, each))]
        return found

    def get(self, user: str, conversation_id: str) -> Conversation:
        summary = self._summary(user, conversation_id)
        turns = _seen_by(self._viewer, UserItems(self._catalog, user).turns(conversation_id))
        votes = [Vote.model_validate(vars(v)) for v in votes_on(self._catalog, user, subjects_of(turns))]
        return Conversation(**vars(summary), turns=turns, votes=votes)

    def delete(self, user: str, conversation_id: str) -> ConversationSummary:
        """Also deletes the votes on its answers, since they quote it."""
        summary, items = self._summary(user, conversation_id), UserItems(self._catalog, user)
        delete_votes(self._catalog, votes_on(self._catalog, user, subjects_of(items.turns(conversation_id))))
        items.delete(conversation_id, self._clock())
        return summary

    def preferences(self, user: str) -> Preferences:
        return UserItems(self._catalog, user).preferences()

    def set_preferences(self, user: str, preferences: Preferences) -> Preferences:
        UserItems(self._catalog, user).save_preferences(preferences)
        return preferences

    def _summary(self, user: str, conversation_id: str) -> ConversationSummary:
        items = UserItems(self._catalog, user)
        if (summary := items.summary(conversation_id)) and (seen := _as_seen(self._viewer, items, summary)):
            return seen
        raise NotFoundError(_UNKNOWN)


def recent_turns(services: Services, user: str, conversation_id: str) -> Recent:
    items = UserItems(services.catalog, user)
    if (recent := items.recent(conversation_id)) and _as_seen(services.viewer, items, recent.summary):
        return recent
    raise NotFoundError(_UNKNOWN)


def history_of(services: Services, recent: Recent | None) -> list[Turn]:
    return _seen_by(services.viewer, recent.turns) if recent else []


def _title(first: Turn) -> str:
    return " ".join(first.question.split())[:_TITLE_LENGTH]


def _as_seen(viewer: Viewer, items: UserItems, summary: ConversationSummary) -> ConversationSummary | None:
    """The summary, titled by the first turn that the viewer may see. None if there is no such turn."""
    if not viewer.closed:
        return summary
    turns = _seen_by(viewer, items.turns(summary.id, limit=1)) or _seen_by(viewer, items.turns(summary.id))
    return summary.model_copy(update={"title": _title(turns[0])}) if turns else None


def _seen_by(viewer: Viewer, turns: list[Turn]) -> list[Turn]:
    """Drops turns that used a document which the viewer may no longer see, and its traces in the others."""
    if not viewer.closed:
        return turns
    seen, earlier = [], set[str]()
    for turn in turns:
        earlier |= turn.drawn_on()
        if turn.documents is None:  # format 1 did not record what a turn took over from those before it
            turn.documents = sorted(earlier)
        # without sources, the product's document is unknown
        is_traceable = turn.scope.product is None or bool(turn.answer.sources)
        if is_traceable and viewer.may_see_all(turn.used()):
            _remove_traces(viewer, turn)
            seen.append(turn)
    return seen


def _remove_traces(viewer: Viewer, turn: Turn) -> None:
    answer = turn.answer
    if not viewer.may_see_all(turn.drawn_on()):
        turn.query, answer.steps = turn.question, []
    turn.documents = list(filter(viewer.may_see, turn.documents or ()))
    turn.scope.documents = list(filter(viewer.may_see, turn.scope.documents))
    answer.sources = [each for each in answer.sources if viewer.may_see(each.filename)]
    answer.cited_pages = [each for each in answer.cited_pages if viewer.may_see(each.filename)]
    answer.coverage = [each for each in answer.coverage if viewer.may_see(each.filename)]
    answer.steps = [each for each in answer.steps if viewer.may_read(each.summary)]
    answer.warnings = list(filter(viewer.may_read, answer.warnings))
    answer.searches = []  # a planner words them with other documents in view


def keep_turn(services: Services, user: str, recent: Recent | None, turn: Turn) -> None:
    """Adds the turn to a conversation, or starts one. The answer gets its id, unless it was deleted."""
    now = services.clock()
    turn.documents = sorted(turn.drawn_on().union(*map(Turn.drawn_on, history_of(services, recent))))
    summary = ConversationSummary(
        id=recent.summary.id if recent else new_conversation_id(now),
        title=recent.summary.title if recent else _title(turn),
        updated_at=datetime.fromtimestamp(now, UTC),
        expires_at=datetime.fromtimestamp(now + services.settings.conversation_days * 86_400, UTC),
    )
    turn.answer.conversation_id = summary.id
    if not UserItems(services.catalog, user).add_turn(summary, recent, turn, now):
        turn.answer.conversation_id = None

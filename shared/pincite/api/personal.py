"""What belongs to the caller: conversations, preferences and votes."""

from fastapi import APIRouter

from pincite.api.callers import MAY_WRITE, Caller, ReadingCaller, ServedLibrary, SignedIn
from pincite.api.shapes import Cursor, Limit
from pincite.library.verbs import RequestBody
from pincite.models.conversations import (
    Conversation,
    ConversationSummary,
    Feedback,
    FeedbackReport,
    Preferences,
    Vote,
)
from pincite.models.documents import Listing

router = APIRouter(tags=["people"])


class VoteRequest(Vote, RequestBody):
    pass


class PreferencesRequest(Preferences, RequestBody):
    pass


@router.get("/me")
async def show_caller(caller: SignedIn) -> Caller:
    return caller


@router.get("/conversations")
def list_conversations(
    library: ServedLibrary, caller: ReadingCaller, cursor: Cursor = None, limit: Limit = 100
) -> Listing[ConversationSummary]:
    """The caller's own, the most recently started first."""
    return library.conversations.page(caller.user, cursor, limit)


@router.get("/conversations/{id}")
def show_conversation(id: str, library: ServedLibrary, caller: ReadingCaller) -> Conversation:
    return library.conversations.get(caller.user, id)


@router.delete("/conversations/{id}")
def delete_conversation(id: str, library: ServedLibrary, caller: ReadingCaller) -> ConversationSummary:
    """With the caller's votes on its answers."""
    return library.conversations.delete(caller.user, id)


@router.get("/preferences")
def show_preferences(library: ServedLibrary, caller: ReadingCaller) -> Preferences:
    return library.conversations.preferences(caller.user)


@router.put("/preferences")
def set_preferences(
    preferences: PreferencesRequest, library: ServedLibrary, caller: ReadingCaller
) -> Preferences:
    return library.conversations.set_preferences(caller.user, preferences)


@router.post("/feedback")
def give_feedback(vote: VoteRequest, library: ServedLibrary, caller: ReadingCaller) -> Feedback:
    """Records a thumb on one of the caller's answers or citations, in place of their earlier one."""
    return library.feedback.give(caller.user, vote)


@router.delete("/feedback")
def withdraw_feedback(
    answer_id: str, library: ServedLibrary, caller: ReadingCaller, citation: int | None = None
) -> Feedback:
    """Deletes the caller's vote on an answer or a citation, and returns it as it was."""
    return library.feedback.withdraw(caller.user, answer_id, citation)


@router.get("/feedback", dependencies=[MAY_WRITE])
def report_feedback(library: ServedLibrary, caller: ReadingCaller) -> FeedbackReport:
    """Everyone's votes, and how answers were cited and supported. Needs both rights."""
    return library.feedback.report()

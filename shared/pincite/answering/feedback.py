"""Thumbs up and down on answers and citations."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from pincite.answering.conversations import Conversations
from pincite.errors import NotFoundError
from pincite.models.conversations import Feedback, FeedbackReport, Vote
from pincite.ports.services import Services
from pincite.records.answer_tally import count_answers
from pincite.records.votes import all_votes, delete_votes, save_vote, votes_on
from pincite.reports.wording import quoted_words

_TEXT_LENGTH = 4000


class FeedbackBook:
    def __init__(self, services: Services) -> None:
        self._services = services

    def give(self, user: str, vote: Vote) -> Feedback:
        """Records a vote on one of the user's own answers, in place of their earlier one.

        The same thumb again keeps its comment, unless it gives another or an empty one.
        """
        conversation = Conversations(self._services).get(user, vote.conversation_id)
        turn = next((turn for turn in conversation.turns if turn.answer.id == vote.answer_id), None)
        if turn is None:
            raise NotFoundError("That conversation has no such answer.")
        citation = next((c for c in turn.answer.citations if c.number == vote.citation), None)
        if citation is None and vote.citation is not None:
            raise NotFoundError(f"That answer has no citation {vote.citation}.")
        same = (vote.answer_id, vote.citation, vote.rating)
        earlier = next((v for v in conversation.votes if (v.answer_id, v.citation, v.rating) == same), None)
        if earlier and "comment" not in vote.model_fields_set:
            vote = earlier
        feedback = Feedback(
            **vars(vote),
            user=user,
            question=turn.question,
            text=(quoted_words(citation) if citation else turn.answer.answer)[:_TEXT_LENGTH],
            reference=citation.reference if citation else "",
            created_at=datetime.fromtimestamp(self._services.clock(), UTC),
            documents=sorted(turn.used()),
        )
        save_vote(self._services.catalog, feedback)
        self._services.count("FeedbackUp" if vote.rating == "up" else "FeedbackDown", 1)
        return feedback

    def withdraw(self, user: str, answer_id: str, citation: int | None = None) -> Feedback:
        """Deletes the user's vote on that answer or citation, and returns it as it was."""
        if not (votes := self._seen(votes_on(self._services.catalog, user, [(answer_id, citation)]))):
            raise NotFoundError("You have no vote on that.")
        delete_votes(self._services.catalog, votes)
        return votes[0]

    def report(self) -> FeedbackReport:
        """Everyone's votes, newest first, and how the latest answers were cited and supported."""
        methods, supports = count_answers(self._services.catalog)
        votes = self._seen(all_votes(self._services.catalog))
        return FeedbackReport(
            answers=methods.total(),
            by_citation_method=_shares(methods),
            by_support=_shares(supports),
            up=sum(vote.rating == "up" for vote in votes),
            down=sum(vote.rating == "down" for vote in votes),
            feedback=sorted(votes, key=lambda vote: vote.created_at, reverse=True),
        )

    def _seen(self, votes: list[Feedback]) -> list[Feedback]:
        """A vote of format 1 does not list its documents, so restricted viewers do not see it."""
        viewer = self._services.viewer
        if not viewer.closed:
            return votes
        return [vote for vote in votes if vote.documents is not None and viewer.may_see_all(vote.documents)]


def feedback_csv(votes: Iterable[Feedback]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(Feedback.model_fields)
    writer.writerows(map(_as_text, vote.model_dump(mode="json").values()) for vote in votes)
    return output.getvalue()


def _as_text(value: object) -> str:
    """A cell that no spreadsheet takes for a formula."""
    text = "\n".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text[:1] in ("\t", "\r") else text


def _shares(counts: Counter[str]) -> dict[str, float]:
    return {name: round(count / counts.total(), 4) for name, count in counts.most_common()}

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from pincite.models.answers import NOT_IN_THE_DOCUMENTS, Answer, References, weakest_support


class ChosenProduct(BaseModel):
    id: str = Field(description="Its id or name, as the question gave it.")
    name: str
    document_id: str


class ChosenScope(BaseModel):
    """What a question was asked of. With no field, the whole library."""

    documents: list[str] = Field([], description="Names and folders.")
    product: ChosenProduct | None = None
    where: list[str] = []
    pages: str | None = None


class Turn(BaseModel):
    question: str
    query: str = Field(description="What was searched for: the question, made to stand alone.")
    answer: Answer
    scope: ChosenScope = ChosenScope()
    documents: list[str] | None = Field(None, description="Those that it and the turns before it drew on.")

    def drawn_on(self) -> set[str]:
        """The names of all documents that this turn may reveal something of."""
        answer = self.answer
        own = (each.filename for part in (answer.sources, answer.citations, answer.coverage) for each in part)
        return {*own, *(self.documents or ())}

    def used(self) -> set[str]:
        """The documents that the answer's words come from: the cited ones if all is supported, else all."""
        answer = self.answer
        if answer.status == "no_answer" and answer.answer == NOT_IN_THE_DOCUMENTS and not self.scope.product:
            return set()
        if answer.citation_method == "retrieved" or weakest_support(answer.claims) != "supported":
            return self.drawn_on()
        return {citation.filename for citation in answer.citations}


class ConversationSummary(BaseModel):
    id: str
    title: str
    updated_at: datetime
    expires_at: datetime


class Preferences(BaseModel):
    references: References = "cited"


class Vote(BaseModel):
    conversation_id: str
    answer_id: str
    citation: int | None = Field(None, description="A citation's number, or null for the whole answer.")
    rating: Literal["up", "down"]
    comment: str = Field("", max_length=2000)


class Conversation(ConversationSummary):
    turns: list[Turn]
    votes: list[Vote] = Field([], description="Its user's, on its answers and citations.")


class Feedback(Vote):
    user: str
    question: str
    text: str = Field(description="The answer, or the citation's quote.")
    reference: str = ""
    created_at: datetime
    documents: list[str] | None = Field(None, description="Those that its answer used.")


class FeedbackReport(BaseModel):
    answers: int
    by_citation_method: dict[str, float] = Field(description="Shares of all answers.")
    by_support: dict[str, float] = Field(description="Shares of answers with claims, by their weakest claim.")
    up: int
    down: int
    feedback: list[Feedback]

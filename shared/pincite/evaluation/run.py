"""Asks a library each question, and compares the pages that come back with the right ones."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from pydantic import BaseModel, Field

from pincite.errors import InvalidRequestError
from pincite.evaluation.measures import Estimate, PageOf, estimate, share_in, top_pages
from pincite.evaluation.questions import LabelledQuestion, read_questions
from pincite.models.answers import Answer, References
from pincite.models.chunks import Source
from pincite.models.documents import Document

_RESULTS = 20  # enough to hold five distinct pages
_WORST_MISSES = 10


class Evaluated(Protocol):
    """As much of a library as is measured."""

    def show(self, document: str) -> Document: ...

    def search(self, query: str, k: int, *, documents: Sequence[str], model: str | None) -> list[Source]: ...

    def ask(
        self, question: str, *, documents: Sequence[str], references: References, model: str | None
    ) -> Answer: ...


class FoundPage(BaseModel):
    document: str
    page: int


class Miss(BaseModel):
    document: str
    question: str
    pages: list[int]
    recall_at_5: float
    found: list[FoundPage] = Field(description="The first five pages that the search gave.")


class Evaluation(BaseModel):
    """A measure is null where no question bears on it."""

    questions: int
    whole_library: bool
    hit_at_1: Estimate | None = Field(description="The first page found is a right one.")
    recall_at_5: Estimate | None = Field(description="Right pages among the first five found.")
    cited_precision: Estimate | None = Field(description="Cited pages that are right, where any are cited.")
    cited_recall: Estimate | None = Field(description="Right pages that are cited.")
    declined_answerable: Estimate | None
    declined_unanswerable: Estimate | None
    worst_misses: list[Miss]


class _Outcome(BaseModel):
    question: LabelledQuestion
    right: list[PageOf]
    found: list[PageOf] = []
    cited: list[PageOf] = []
    declined: bool | None = None
    """None if no answer was asked for."""

    @property
    def recall(self) -> float:
        return share_in(self.right, self.found)


def evaluate(
    library: Evaluated,
    questions: Path,
    *,
    whole_library: bool = False,
    answers: bool = True,
    references: References = "cited",
    model: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Searches each question's own document, or the whole library. Without `answers`, it only searches.

    With a `model`, the searches are those that it plans.
    """
    asked = read_questions(questions)
    documents = {name: library.show(name) for name in dict.fromkeys(q.document for q in asked)}
    for question in asked:
        _require_measurable(question, documents[question.document])
    outcomes: list[_Outcome] = []
    for question in asked:
        document = documents[question.document]
        scope = [] if whole_library else [document.id]
        outcome = _Outcome(question=question, right=[PageOf(document.name, page) for page in question.pages])
        if question.answerable:
            outcome.found = top_pages(
                library.search(question.question, _RESULTS, documents=scope, model=model)
            )
        if answers:
            answer = library.ask(question.question, documents=scope, references=references, model=model)
            outcome.declined = answer.status == "no_answer"
            outcome.cited = [PageOf(c.filename, page) for c in answer.cited_pages for page in c.pages]
        outcomes.append(outcome)
        if on_progress:
            on_progress(len(outcomes), len(asked))
    return _summary(outcomes, whole_library)


def _require_measurable(question: LabelledQuestion, document: Document) -> None:
    if document.status != "ready":
        raise InvalidRequestError(f"{document.name} cannot be measured: its status is {document.status}.")
    last = max(question.pages, default=0)
    if question.answerable and last > (document.total_pages or 0):
        total = document.total_pages or "no"
        raise InvalidRequestError(
            f"A question names page {last} of {document.name}, which has {total} pages."
        )


def _summary(outcomes: Sequence[_Outcome], whole_library: bool) -> Evaluation:
    answerable = [each for each in outcomes if each.question.answerable]
    answered = [each for each in answerable if each.declined is not None]
    impossible = [each for each in outcomes if not each.question.answerable]
    misses = sorted((each for each in answerable if each.recall < 1), key=_badness)
    return Evaluation(
        questions=len(outcomes),
        whole_library=whole_library,
        hit_at_1=estimate(any(page in each.right for page in each.found[:1]) for each in answerable),
        recall_at_5=estimate(each.recall for each in answerable),
        cited_precision=estimate(share_in(each.cited, each.right) for each in answered if each.cited),
        cited_recall=estimate(share_in(each.right, each.cited) for each in answered),
        declined_answerable=estimate(bool(each.declined) for each in answered),
        declined_unanswerable=estimate(each.declined for each in impossible if each.declined is not None),
        worst_misses=[_miss(each) for each in misses[:_WORST_MISSES]],
    )


def _badness(outcome: _Outcome) -> tuple[float, float]:
    """Worst first: the lowest recall, then the furthest from a right page."""
    gaps = (abs(a.page - b.page) for a in outcome.right for b in outcome.found if a.document == b.document)
    return outcome.recall, -min(gaps, default=float("inf"))


def _miss(outcome: _Outcome) -> Miss:
    return Miss(
        document=outcome.right[0].document,
        question=outcome.question.question,
        pages=outcome.question.pages,
        recall_at_5=outcome.recall,
        found=[FoundPage(document=name, page=page) for name, page in outcome.found],
    )

"""Asks a library each question, and has the answers graded."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from pincite.citations.assembly import unmarked
from pincite.errors import InvalidRequestError, ModelError, TooLargeError, UnavailableError
from pincite.evaluation.grading import Grader, grade
from pincite.evaluation.measures import top_pages
from pincite.evaluation.questions import LabelledQuestion, read_questions
from pincite.evaluation.results import Evaluation
from pincite.evaluation.summary import QuestionOutcome, summarise
from pincite.models.answers import Answer, References
from pincite.models.chunks import Source
from pincite.models.documents import Document

_RESULTS = 20  # enough to hold five distinct pages


class Evaluated(Protocol):
    """The methods of a library that an evaluation calls."""

    def show(self, document: str) -> Document: ...

    def search(self, query: str, k: int, *, documents: Sequence[str], model: str | None) -> list[Source]: ...

    def ask(
        self,
        question: str,
        *,
        documents: Sequence[str],
        references: References,
        model: str | None,
        keep: bool,
    ) -> Answer: ...


def evaluate(
    library: Evaluated,
    questions: Path,
    *,
    whole_library: bool = False,
    answers: bool = True,
    references: References = "cited",
    model: str | None = None,
    grader: Grader | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Searches each question's own document, or the whole library. Without `answers`, it only searches.

    With a `model`, the searches are those that it plans. Without a `grader`, words are compared.
    """
    asked = read_questions(questions)
    documents = {name: library.show(name) for name in dict.fromkeys(q.document for q in asked)}
    for question in asked:
        _require_measurable(question, documents[question.document])
    # If the file has no answers, grading only its unanswerable questions would give a misleading share.
    is_graded = any(question.answer for question in asked)
    outcomes: list[QuestionOutcome] = []
    for question in asked:
        document, text = documents[question.document], question.question
        scope = [] if whole_library else [document.id]
        outcome = QuestionOutcome(question, document.name)
        try:
            if outcome.right:
                # The answer's `searches` cannot be reused: they do not say which documents each was limited
                # to.
                outcome.found = top_pages(library.search(text, _RESULTS, documents=scope, model=model))
            if answers:
                outcome.answer = library.ask(
                    text, documents=scope, references=references, model=model, keep=False
                )
        except (ModelError, TooLargeError, UnavailableError) as error:
            outcome.failure = str(error)
        if outcome.answer and is_graded and question.gold:
            outcome.grade = grade(text, question.gold, _said(outcome.answer), grader)
        outcomes.append(outcome)
        if on_progress:
            on_progress(len(outcomes), len(asked))
    return summarise(outcomes, whole_library, grader.model.name if grader else None)


def _said(answer: Answer) -> str | None:
    """The answer without markers, whose numbers would pass for figures. None if it declined."""
    return None if answer.status == "no_answer" else unmarked(answer.answer, answer.markers)


def _require_measurable(question: LabelledQuestion, document: Document) -> None:
    if document.status != "ready":
        raise InvalidRequestError(f"{document.name} cannot be measured: its status is {document.status}.")
    last = max(question.pages, default=0)
    if question.answerable and last > (document.total_pages or 0):
        total = document.total_pages or "no"
        raise InvalidRequestError(
            f"A question names page {last} of {document.name}, which has {total} pages."
        )

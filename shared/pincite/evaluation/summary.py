"""Turns what came of each question into the measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from pincite.citations.assembly import unmarked
from pincite.evaluation.grading import BY_WORDS, Grade
from pincite.evaluation.measures import PageOf, estimate, share_in
from pincite.evaluation.questions import LabelledQuestion
from pincite.evaluation.results import Evaluation, Failure, FoundPage, Miss, UsagePerQuestion, WrongAnswer
from pincite.models.answers import Answer, Usage

_WORST_MISSES = 10


@dataclass
class QuestionOutcome:
    """A field is None if its step was not asked for, or failed."""

    question: LabelledQuestion
    document: str
    found: list[PageOf] | None = None
    answer: Answer | None = None
    grade: Grade | None = None
    failure: str | None = None

    @property
    def right(self) -> list[PageOf]:
        pages = self.question.pages if self.question.answerable else []
        return [PageOf(self.document, page) for page in pages]

    @property
    def cited(self) -> list[PageOf]:
        listed = self.answer.cited_pages if self.answer else []
        return [PageOf(each.filename, page) for each in listed for page in each.pages]

    @property
    def recall(self) -> float:
        return share_in(self.right, self.found or [])


def summarise(outcomes: Sequence[QuestionOutcome], whole_library: bool, grader: str | None) -> Evaluation:
    searched = [each for each in outcomes if each.found is not None]
    misses = sorted((each for each in searched if each.recall < 1), key=_badness)
    answers = [(each.question.answerable, each.answer) for each in outcomes if each.answer]
    citing = [each for each in outcomes if each.answer and each.right]
    graded = [(each, each.answer, each.grade) for each in outcomes if each.answer and each.grade]
    wrong = [_wrong(each, answer) for each, answer, grade in graded if not grade.is_right]
    return Evaluation(
        questions=len(outcomes),
        whole_library=whole_library,
        hit_at_1=estimate(bool(each.found and each.found[0] in each.right) for each in searched),
        recall_at_5=estimate(each.recall for each in searched),
        cited_precision=estimate(share_in(each.cited, each.right) for each in citing if each.cited),
        cited_recall=estimate(share_in(each.right, each.cited) for each in citing),
        declined_answerable=estimate(a.status == "no_answer" for answerable, a in answers if answerable),
        declined_unanswerable=estimate(
            a.status == "no_answer" for answerable, a in answers if not answerable
        ),
        right_answers=estimate(grade.is_right for _, _, grade in graded),
        wrong_with_high_confidence=estimate(
            not grade.is_right and answer.confidence == "high" for _, answer, grade in graded
        ),
        graded_by=(grader or BY_WORDS) if graded else None,
        usage=_usage([answer.usage for _, answer in answers]),
        worst_misses=[_miss(each) for each in misses[:_WORST_MISSES]],
        wrong_answers=sorted(wrong, key=lambda each: each.confidence != "high"),
        failed=[
            Failure(document=each.document, question=each.question.question, reason=each.failure)
            for each in outcomes
            if each.failure is not None
        ],
        warnings=_warnings(outcomes, grader),
    )


def _usage(usages: Sequence[Usage]) -> UsagePerQuestion | None:
    if not any(each.calls for each in usages):
        return None
    return UsagePerQuestion(
        median_calls=median(each.calls for each in usages),
        mean_calls=fmean(each.calls for each in usages),
        mean_input_tokens=fmean(each.input_tokens for each in usages),
        mean_cached_tokens=fmean(each.cached_tokens for each in usages),
        mean_output_tokens=fmean(each.output_tokens for each in usages),
    )


def _warnings(outcomes: Sequence[QuestionOutcome], grader: str | None) -> list[str]:
    warnings = []
    if faults := [each.grade.fault for each in outcomes if each.grade and each.grade.fault]:
        warnings.append(
            f"{grader} did not grade {len(faults)} of the answers, so their words were compared: {faults[0]}"
        )
    # A planner or a judge that fell back moves the measures too.
    if warned := [each.answer.warnings[0] for each in outcomes if each.answer and each.answer.warnings]:
        warnings.append(f"{len(warned)} of the answers had warnings. The first: {warned[0]}")
    return warnings


def _badness(outcome: QuestionOutcome) -> tuple[float, float]:
    """Worst first: the lowest recall, then the furthest from a right page."""
    found = outcome.found or []
    gaps = (abs(a.page - b.page) for a in outcome.right for b in found if a.document == b.document)
    return outcome.recall, -min(gaps, default=float("inf"))


def _miss(outcome: QuestionOutcome) -> Miss:
    return Miss(
        document=outcome.document,
        question=outcome.question.question,
        pages=outcome.question.pages,
        recall_at_5=outcome.recall,
        found=[FoundPage(document=name, page=page) for name, page in outcome.found or []],
    )


def _wrong(outcome: QuestionOutcome, answer: Answer) -> WrongAnswer:
    return WrongAnswer(
        document=outcome.document,
        question=outcome.question.question,
        gold=outcome.question.gold,
        answer=unmarked(answer.answer, answer.markers),
        confidence=answer.confidence,
    )

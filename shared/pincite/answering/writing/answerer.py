from collections.abc import Generator, Sequence
from typing import NamedTuple

from pincite.answering.answerer import Retrieval
from pincite.answering.judge import Judge, Review, judge_named
from pincite.answering.results import answered, declined
from pincite.answering.waiting import result_by
from pincite.answering.writing.completeness import cited_queries, mark_partial, what_was_read
from pincite.answering.writing.drafting import Draft, Drafter
from pincite.answering.writing.instruction import opens_with_signal, signal_spans, without_signal
from pincite.answering.writing.values import written_value
from pincite.citations.assembly import assemble, unmarked
from pincite.citations.attribution import attribute
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.findings import Finding
from pincite.citations.judging.prompt import WhatWasRead
from pincite.citations.pointers import filenames_in
from pincite.citations.replies.reply import read_reply
from pincite.citations.support.sums import EvidenceItem
from pincite.errors import ModelError
from pincite.models.answers import Answer, ChatEvent, References, StatusEvent, Step
from pincite.ports.services import Services
from pincite.settings.chat import ChatSettings
from pincite.toolbox.calculating import first_rows
from pincite.toolbox.coverage import coverage_of

_REFUSED = "The model declined to answer this question."
_ROWS_KEPT = 50


class Cited(NamedTuple):
    answer: Answer
    review: Review


class WritingAnswerer:
    def __init__(self, services: Services, model: str) -> None:
        self._settings, self._model = services.settings, services.language_model(model)
        self.name, self._judge = self._model.name, services.settings.judge_model or model

    def answer(self, retrieval: Retrieval) -> Generator[ChatEvent, None, Answer]:
        workspace = retrieval.workspace
        judge = judge_named(workspace, self._judge, retrieval.deadline)
        found = workspace.with_owners(result_by(retrieval.deadline, retrieval.passages))
        draft = yield from Drafter(retrieval, self._model).write(found)
        yield StatusEvent(stage="checking")
        evidence, was_read = (
            list(workspace.evidence.values()),
            what_was_read(retrieval, draft.tools.stretches),
        )
        if draft.finish.refused:
            answer, review = declined(retrieval.sources, self.name, draft.reply or _REFUSED), Review()
        else:
            answer, review = cited_reply(
                draft.reply,
                evidence,
                self.name,
                retrieval.references,
                self._settings,
                retrieval.query,
                judge,
                was_read,
            )
        answer.warnings += dict.fromkeys(workspace.caveats)
        answer.coverage = coverage_of(workspace, [*filter(None, evidence), *review.results])
        if answer.status == "answered":
            mark_partial(answer, retrieval, was_read, draft.tools.stretches, review.is_partial)
            if not draft.finish.complete:
                answer.status, answer.confidence = "incomplete", "low"
        self._add_reading(answer, draft, review)
        if retrieval.is_brief and answer.status != "no_answer":
            answer.value = written_value(answer, retrieval.question)
        return answer

    def _add_reading(self, answer: Answer, draft: Draft, review: Review) -> None:
        tools = draft.tools
        answer.usage, answer.steps = answer.usage + draft.usage, list(tools.steps)
        answer.warnings += draft.warnings
        if tools.limit:
            answer.confidence = "low"
            answer.warnings.append(
                f"{self.name} reached its limit of {tools.limit}, and answered from what it had read."
            )
        if draft.warning_if_incomplete and (answer.partial or answer.status == "no_answer"):
            answer.warnings.append(draft.warning_if_incomplete)
        cited = cited_queries(answer)
        checks = {
            each: Step(tool="query", summary="Checking the answer by a query") for each in review.results
        }
        answer.steps += [step for result, step in checks.items() if result.request in cited]
        for result, step in (tools.results | checks).items():
            step.result = first_rows(result.table, _ROWS_KEPT) if result.request in cited else None


def cited_reply(
    reply: str,
    evidence: Sequence[EvidenceItem | None],
    model: str,
    references: References,
    settings: ChatSettings,
    question: str = "",
    judge: Judge | None = None,
    was_read: WhatWasRead | None = None,
) -> Cited:
    """`evidence` is in the order of its numbers."""
    shown = [each.source for each in evidence if isinstance(each, LoadedPassage)]
    read = read_reply(without_signal(reply), shown, filenames_in(evidence))
    findings, dropped = attribute(read, evidence, match=settings.match_sentences, question=question)
    is_cited = any(each.quoted or each.unquoted for each in findings)
    has_signal = opens_with_signal(reply) or (signal_spans(reply) and not is_cited)
    review = Review()
    if judge and not (has_signal or _declines(findings)):
        review = judge.review(findings, list(filter(None, evidence)), question, was_read)
    cited = assemble(read.text, findings, dropped)
    plain = unmarked(cited.text, cited.markers)
    # Text that tools read (chunk_index -1) would make the answer too large to store, so only the cited is
    # kept.
    sources = [each for each in shown if each.chunk_index >= 0 or each.id in cited.cited_sources]
    if has_signal or _declines(findings):
        answer = declined(sources, model, plain)
    elif plain:
        answer = answered(cited, sources, model, references, settings.top_pages)
    else:
        raise ModelError(f"The model {model} gave an empty reply.")
    answer.usage, answer.warnings = review.usage, list(review.warnings)
    return Cited(answer, review)


def _declines(findings: Sequence[Finding]) -> bool:
    """Whether the reply says in plain words that it has no answer, and gives no fact besides."""
    has_fact = any(f.quoted or f.unquoted or (f.verdict and f.sentence.claim.amounts) for f in findings)
    return not has_fact and any(each.sentence.is_gap for each in findings)

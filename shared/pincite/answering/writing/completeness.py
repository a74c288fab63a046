"""Whether a written answer rests on all that its question is about."""

from collections.abc import Sequence

from pincite.answering.answerer import Retrieval
from pincite.answering.wholes import asks_for_a_list_or_summary, asks_over_rows
from pincite.citations.evidence.exhibits import Result
from pincite.citations.judging.brief import Writing
from pincite.models.answers import Answer
from pincite.reports.wording import PARTIAL, coverage_in_words
from pincite.toolbox.coverage import Reading, readings_of
from pincite.toolbox.desk import Stretch


def writing_of(retrieval: Retrieval, stretches: Sequence[Stretch]) -> Writing:
    desk = retrieval.desk
    readings = readings_of(desk, filter(None, desk.evidence.values()))
    whole: set[str | tuple[str, str]] = {id for id, each in readings.items() if each.is_whole}
    for id, reading in readings.items():
        rows = reading.rows_read()
        whole |= {(id, t.name) for t in reading.document.tables if rows and rows.get(t.name) == t.row_count}
    read = {s.words: readings.get(s.document.id, Reading(s.document)).has(s) for s in stretches}
    count = sum(each.id not in readings for each in retrieval.documents)
    return Writing(whole, read, f"Nothing was read of {count:,} of the documents." * bool(count))


def mark_partial(
    answer: Answer, retrieval: Retrieval, writing: Writing, unread: Sequence[str] | None
) -> None:
    """`unread` is what the judge found lacking. Without its word, the question's own words decide."""
    if not (_may_lack(answer, retrieval, writing) if unread is None else unread):
        return
    answer.partial, answer.confidence = True, "low"
    reasons = [each for each in unread or () if not each.startswith("Only parts")]
    answer.warnings.insert(
        0, " ".join([f"{PARTIAL}. This may not be all.", *reasons, coverage_in_words(answer)])
    )


def _may_lack(answer: Answer, retrieval: Retrieval, writing: Writing) -> bool:
    cited = {each.document_id for each in answer.citations} or {each.document_id for each in answer.coverage}
    is_of_rows = any(each.unit == "rows" and each.document_id in cited for each in answer.coverage)
    if not (asks_for_a_list_or_summary(retrieval.query) or (is_of_rows and asks_over_rows(retrieval.query))):
        return False
    results = [each.is_whole for each in retrieval.desk.evidence.values() if isinstance(each, Result)]
    stretches = list(writing.stretches.values())
    return not (cited <= writing.whole or any(results) or (stretches and all(stretches)))

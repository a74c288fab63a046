"""Whether a written answer rests on all that its question is about."""

from collections.abc import Sequence

from pincite.answering.answerer import Retrieval
from pincite.answering.wholes import EVERY, asks_for_a_list_or_summary, asks_over_rows
from pincite.citations.evidence.non_text import Result
from pincite.citations.judging.prompt import WhatWasRead
from pincite.models.answers import Answer
from pincite.models.citations import Citation
from pincite.reports.wording import PARTIAL, coverage_in_words
from pincite.toolbox.coverage import Reading, readings_of
from pincite.toolbox.workspace import Stretch


def what_was_read(retrieval: Retrieval, stretches: Sequence[Stretch]) -> WhatWasRead:
    workspace = retrieval.workspace
    readings = readings_of(workspace, filter(None, workspace.evidence.values()))
    documents = {id for id, each in readings.items() if each.is_whole}
    tables = {(id, name) for id, each in readings.items() for name in each.whole_tables()}
    read = {
        each.words: readings.get(each.document.id, Reading(each.document)).has(each) for each in stretches
    }
    return WhatWasRead(documents, tables, read, all(each.id in documents for each in retrieval.documents))


def cited_queries(answer: Answer) -> set[str]:
    return {each.query.sql for each in answer.citations if each.query}


def mark_partial(
    answer: Answer,
    retrieval: Retrieval,
    was_read: WhatWasRead,
    stretches: Sequence[Stretch],
    is_partial: bool | None,
) -> None:
    """`is_partial` is the judge's opinion. If the judge gave none, the question's words decide."""
    cited = cited_queries(answer)
    results = [
        e for e in retrieval.workspace.evidence.values() if isinstance(e, Result) and e.request in cited
    ]
    if is_partial is None and _is_about_a_whole(answer, retrieval):
        is_queried = any(each.is_whole for each in results)
        is_partial = not (is_queried or _has_read(answer, retrieval, was_read, stretches))
    if is_partial or any(each.is_cut for each in results):
        answer.partial, answer.confidence = True, "low"
        warning = f"{PARTIAL}. The question takes more than was read, so this may not be all."
        answer.warnings.insert(0, f"{warning} {coverage_in_words(answer)}")


def _is_about_a_whole(answer: Answer, retrieval: Retrieval) -> bool:
    cited = {each.document_id for each in answer.citations} or {each.document_id for each in answer.coverage}
    is_of_rows = any(each.unit == "rows" and each.document_id in cited for each in answer.coverage)
    return asks_for_a_list_or_summary(retrieval.query) or (is_of_rows and asks_over_rows(retrieval.query))


def _has_read(
    answer: Answer, retrieval: Retrieval, was_read: WhatWasRead, stretches: Sequence[Stretch]
) -> bool:
    """Whether all that it cites lies in documents or sections that were read whole."""
    sections = [each for each in stretches if each.is_named and was_read.stretches[each.words]]
    documents = set() if EVERY.search(retrieval.query) else set(was_read.documents)
    compared = [each.compared for each in stretches if each.compared and was_read.stretches[each.words]]
    if any(each.compared for each in stretches) and not compared:
        return False
    documents.update(*compared)

    def is_within(citation: Citation) -> bool:
        spans = (span for each in sections if each.document.id == citation.document_id for span in each.spans)
        return citation.document_id in documents or any(a <= citation.start_position < b for a, b in spans)

    return was_read.has_all or (bool(answer.citations) and all(map(is_within, answer.citations)))

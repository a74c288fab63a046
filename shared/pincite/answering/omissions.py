"""Warns an answer's reader of the parts of its documents that could not be read at ingest."""

from collections.abc import Sequence

from pincite.models.answers import Answer
from pincite.models.versions import DocumentRecord
from pincite.reading.warnings import about_omissions
from pincite.search.scope import Scope

_MOST_DOCUMENTS, _MOST_OF_ONE = 5, 4


def note_omissions(answer: Answer, scope: Scope, searched_in_vain: Sequence[DocumentRecord]) -> None:
    """Covers the cited documents, and those that were searched without finding an answer."""
    records = {each.document_id: scope.pinned[each.document_id] for each in answer.citations}
    likeliest = {each.document_id for each in answer.sources}
    records |= {each.id: each for each in sorted(searched_in_vain, key=lambda each: each.id not in likeliest)}
    seen = {(each.document_id, each.page_number) for each in answer.citations if each.kind == "picture"}
    omissions = {}
    for record in records.values():
        if version := record.searchable(scope.embedder.name):
            unread = [each for each in version.own_unread if (record.id, each.page_number) not in seen]
            if sentences := about_omissions(record.name, unread, version.warnings):
                omissions[record.name] = sentences
    names = list(omissions)[:_MOST_DOCUMENTS]
    for name in names:
        more = ["Its warnings list more."] * (len(omissions[name]) > _MOST_OF_ONE)
        answer.warnings.append(
            " ".join([f"Not all of {name} was read.", *omissions[name][:_MOST_OF_ONE], *more])
        )
    if others := len(omissions) - len(names):
        answer.warnings.append(f"Parts of {others:,} more of the documents were not read.")

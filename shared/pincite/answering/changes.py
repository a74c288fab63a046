"""A quoted answer sees only the current text, so a question about changes is pointed to `compare`."""

import re
import shlex

from pincite.answering.answerer import Retrieval
from pincite.models.answers import Answer

_ASKS_FOR_CHANGES = re.compile(
    r"\b(?:what|which|anything|how)\b.*"
    r"(?:\b(?:changed|changes|differs?|(?:was|were|been) (?:added|removed))"
    r"|(?:\bis|\bare|['’]s) (?:new|different))\b"
    r"|\b(?:differences|(?:previous|last|earlier|old) version)\b",
    re.IGNORECASE,
)
_ASKS_NOTHING_ELSE = re.compile(
    r"\W*(?:what|anything)(?:['’]s| has| is| was| are the)? (?:changed|changes|new|different|differences)\W*",
    re.IGNORECASE,
)


def point_to_compare(answer: Answer, retrieval: Retrieval) -> None:
    """Warns if a document of the answer has an earlier file, or if the question only asks what changed."""
    if not _ASKS_FOR_CHANGES.search(retrieval.question):
        return
    cited = {each.document_id for each in answer.citations}
    is_bare = bool(_ASKS_NOTHING_ELSE.fullmatch(retrieval.question))
    edited = [
        each
        for each in sorted(
            retrieval.documents, key=lambda e: (e.id not in cited, -(e.live.updated_at if e.live else 0))
        )
        if len(set(each.kept.values())) > 1 and (is_bare or not cited or each.id in cited)
    ]
    if edited:
        how = f"`pincite compare {shlex.quote(edited[0].name)}`, or Compare in the page's library"
    elif is_bare or (len(retrieval.documents) == 2 and retrieval.workspace.scope.is_chosen):
        how = "`pincite compare OLD NEW`"
    else:
        return
    answer.confidence = "low" if is_bare else answer.confidence
    answer.warnings.insert(
        0, f"Without a model, only today's text is quoted. To see what changed, use {how}."
    )

"""The documents in a scope that a question is likeliest to be about."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from pincite.models.chunks import Passage
from pincite.search.candidates import by_name
from pincite.search.query import parse_query
from pincite.search.scope import Scope

_MOST_SHOWN = 16
_MOST_BY_CONTENT = 5


def likely_documents(scope: Scope, question: str, found: Callable[[], Sequence[Passage]]) -> list[Passage]:
    """One passage of each, in name order: its first, or its best match if only content picked it.

    `found` gives the question's own search, and is waited for only if there are too many to show all.
    """
    query = parse_query(question, scope.services.settings.glossary)
    with ThreadPoolExecutor(1) as pool:
        openings = by_name(scope, query, _MOST_SHOWN + 1, pool)
    chosen = {each.document_id: each for each in openings}
    if len(openings) > _MOST_SHOWN:
        by_content = list({each.document_id: each for each in reversed(found())}.values())[::-1]
        first = {
            each.document_id: chosen.get(each.document_id, each) for each in by_content[:_MOST_BY_CONTENT]
        }
        chosen = first | chosen
    return sorted(list(chosen.values())[:_MOST_SHOWN], key=lambda each: each.filename)

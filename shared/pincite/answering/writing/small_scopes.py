"""A scope that is small enough is shown whole, so that no search can miss a part of it."""

from collections.abc import Iterator, Sequence

from pincite.answering.answerer import Retrieval
from pincite.citations.evidence.passages import LoadedPassage
from pincite.locations.spans import left_of
from pincite.text.sentences import Span
from pincite.text.tokens import estimated_tokens
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.reading import passage_tokens

_MOST_DOCUMENTS = 20
_MOST_CHARACTERS_PER_TOKEN = 8
_LEAST_TOKENS_PER_CHUNK = 20
"""These two bounds rule out a scope that is far too large without loading its text."""


def rest_of_scope(
    retrieval: Retrieval, found: Sequence[LoadedPassage], most_tokens: int
) -> list[LoadedPassage]:
    """The text that the search did not find, if the whole scope fits in `most_tokens`. Otherwise nothing."""
    workspace, records = retrieval.workspace, retrieval.documents
    chunks = 0 if workspace.scope.filter.places else sum(r.live.chunk_count or 0 for r in records if r.live)
    if len(records) > _MOST_DOCUMENTS or chunks * _LEAST_TOKENS_PER_CHUNK > most_tokens:
        return []
    documents = [
        workspace.keep(r.id, r.name, number) for r in records if (number := workspace.scope.version_of(r))
    ]
    length = sum(end - start for each in documents for start, end in _spans_of(each))
    if length > most_tokens * _MOST_CHARACTERS_PER_TOKEN:
        return []
    rest = [passage for each in documents for passage in _not_among(found, each)]
    tokens = sum(estimated_tokens(each.source.content) for each in found) + sum(map(passage_tokens, rest))
    return rest if tokens <= most_tokens else []


def _spans_of(document: ScopedDocument) -> list[Span]:
    """The spans in scope. A product's scope includes neighbouring pages, which are left out here."""
    product = document.scope.product
    pages = (n for n in document.pages if not product or any(a <= n <= b for a, b in product.own_pages))
    return document.spans_of(pages)


def _not_among(found: Sequence[LoadedPassage], document: ScopedDocument) -> Iterator[LoadedPassage]:
    own = (each.source for each in found if each.source.document_id == document.id)
    for span in left_of(_spans_of(document), ((each.start_position, each.end_position) for each in own)):
        yield from document.passages(*span)

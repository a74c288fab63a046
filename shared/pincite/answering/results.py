"""The Answer that ends a question or a check."""

from collections.abc import Sequence
from uuid import uuid4

from pincite.citations.assembly import CitedText, pages_shown
from pincite.models.answers import NOT_IN_THE_DOCUMENTS, Answer, References, weakest_support
from pincite.models.chunks import Source

_LONGEST_VALUE = 200


def answered(
    cited: CitedText, sources: Sequence[Source], model: str, references: References, top: int
) -> Answer:
    is_checked = all(each.kind != "picture" for each in cited.citations)
    return Answer(
        id=uuid4().hex,
        answer=cited.text,
        status="answered",
        confidence="high" if is_checked and weakest_support(cited.claims) == "supported" else "low",
        citations=cited.citations,
        claims=cited.claims,
        markers=cited.markers,
        cited_pages=pages_shown(cited, sources, references, top),
        citation_method=cited.method if sources or cited.citations else "none",
        dropped_pointers=cited.dropped_pointers,
        sources=[source.model_copy(update={"cited": source.id in cited.cited_sources}) for source in sources],
        model=model,
    )


def declined(sources: Sequence[Source], model: str, text: str = "") -> Answer:
    return Answer(
        id=uuid4().hex,
        answer=text or NOT_IN_THE_DOCUMENTS,
        status="no_answer",
        citation_method="none",
        sources=list(sources),
        model=model,
    )


def as_value(text: str) -> str:
    """Shortens the text to fit a table's cell."""
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE].rsplit(" ", 1)[0] + "…"

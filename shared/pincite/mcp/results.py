"""What the tools return: only what an agent can use, since every word costs it tokens."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from pydantic import BaseModel, Field, model_serializer

from pincite.models.answers import Answer, Claim, Confidence, Support
from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.models.documents import Document
from pincite.models.metadata import Metadata
from pincite.models.queries import QueryResult, ResultValue
from pincite.models.tools import ToolPassage
from pincite.reading.warnings import about_omissions
from pincite.reports import wording
from pincite.reports.results import results_of

TOO_SLOW = "The full result was not ready within PINCITE_MCP_SECONDS."
_MOST_CITED = 12


class Compact(BaseModel):
    @model_serializer(mode="wrap")
    def _without_defaults(self, serialize: Callable[[Self], dict[str, Any]]):  # type: ignore[no-untyped-def]
        """Leaves out fields that have their default. A return type here would replace the schema."""
        fields = type(self).model_fields
        return {name: value for name, value in serialize(self).items() if value != fields[name].default}


class NumberedPassage(Compact):
    number: int = Field(description="For calculate.")
    reference: str = Field(description="Cite it in these words.")
    document: str
    section: str = ""
    products: list[str] = Field([], description="Those that have its page.")
    change: str = Field("", description="From compare: which side of which change it is.")
    text: str
    context: str = Field("", description="The caption and column headers of a table's rows.")
    position: int = Field(description="For read_pages.")
    link: str | None = None

    @classmethod
    def found(cls, number: int, source: ToolPassage, page_url: str | None) -> Self:
        return cls(
            number=number,
            reference=source.reference,
            document=source.filename,
            section=source.section_name or "",
            products=source.products,
            change=source.change,
            text=source.content,
            context=source.context,
            position=source.start_position,
            link=wording.link_to(source, page_url),
        )


class Passages(Compact):
    passages: list[NumberedPassage]
    notes: list[str] = []


class FindResult(Passages):
    counts: list[dict[str, ResultValue]]


class Notes(BaseModel):
    text: str


class NumberedQuote(Compact):
    number: int
    reference: str
    document: str
    quote: str
    position: int
    link: str | None = None

    @classmethod
    def cited(cls, citation: Citation, page_url: str | None) -> Self:
        return cls(
            number=citation.number,
            reference=citation.reference,
            document=citation.filename,
            quote=wording.quote_on_one_line(citation),
            position=citation.start_position,
            link=wording.link_to(citation, page_url),
        )

    @classmethod
    def whole(cls, number: int, source: Source, page_url: str | None) -> Self:
        return cls(
            number=number,
            reference=source.reference,
            document=source.filename,
            quote=f"{source.context}\n{source.content}".strip(),
            position=source.start_position,
            link=wording.link_to(source, page_url),
        )


class CheckedClaim(Compact):
    text: str
    support: Support
    citations: list[int]
    notes: list[str] = Field([], description="Why it falls short, and the working of its arithmetic.")

    @classmethod
    def on(cls, claim: Claim) -> Self:
        notes = [*wording.reasons_for(claim), *(wording.working(each)[0] for each in claim.calculations)]
        return cls(text=claim.text, support=claim.support, citations=claim.citations, notes=notes)


class Checked(Compact):
    claims: list[CheckedClaim]
    citations: list[NumberedQuote]
    warnings: list[str] = []

    @classmethod
    def of(cls, answer: Answer, page_url: str | None) -> Self:
        remark = wording.method_of(answer) if answer.claims else wording.NO_CLAIMS
        return cls(
            claims=[CheckedClaim.on(each) for each in answer.claims],
            citations=[NumberedQuote.cited(each, page_url) for each in answer.citations],
            warnings=[*wording.warnings_of(answer), *filter(None, [remark])],
        )


class Answered(Compact):
    answer: str
    status: str
    confidence: Confidence
    citations: list[NumberedQuote]
    claims: list[CheckedClaim] = Field(
        [], description="Those that are in doubt, that calculate, or that rest on a picture."
    )
    results: list[list[list[str]]] = Field([], description="Of its queries: the header, and then the rows.")
    read: str = Field("", description="How much of the documents it rests on.")
    warnings: list[str] = []

    @classmethod
    def of(cls, answer: Answer, page_url: str | None) -> Self:
        return cls(
            answer=answer.answer,
            status=answer.status,
            confidence=answer.confidence,
            citations=[NumberedQuote.cited(each, page_url) for each in answer.citations],
            claims=[CheckedClaim.on(c) for c in wording.noted_claims(answer)],
            results=[[each.columns, *(row.cells for row in each.rows)] for each in results_of(answer)],
            read=wording.coverage_in_words(answer),
            warnings=wording.warnings_of(answer),
        )

    @classmethod
    def closest(cls, sources: Sequence[Source], page_url: str | None) -> Self:
        """The closest passages, for when the answer comes too late."""
        return cls(
            answer="No answer was ready in time. The citations are the closest passages: answer from them.",
            status="incomplete",
            confidence="low",
            citations=[NumberedQuote.whole(number, each, page_url) for number, each in enumerate(sources, 1)],
            warnings=[TOO_SLOW],
        )


class PageText(Compact):
    number: int
    reference: str
    text: str
    context: str = Field("", description="The column headers of a table that began earlier.")


class Pages(Compact):
    pages: list[PageText]
    total: int = Field(description="How many the document has.")
    warnings: list[str] = []


class Queried(Compact):
    columns: list[str]
    rows: list[list[ResultValue]]
    citations: list[NumberedQuote]
    warnings: list[str] = []

    @classmethod
    def of(cls, result: QueryResult, page_url: str | None) -> Self:
        return cls(
            columns=result.columns,
            rows=result.rows,
            citations=[NumberedQuote.cited(each, page_url) for each in result.citations[:_MOST_CITED]],
            warnings=result.warnings,
        )


class Listed(Compact):
    name: str
    title: str = ""
    pages: int | None = None
    metadata: Metadata = {}
    status: str = "ready"
    warnings: list[str] = []

    @classmethod
    def of(cls, document: Document) -> Self:
        unread = about_omissions(document.name, document.unread_pages, document.warnings)
        return cls(
            name=document.name,
            title=document.title,
            pages=document.total_pages,
            metadata=document.metadata,
            status=document.status,
            warnings=[*filter(None, [document.failure]), *unread],
        )


class Documents(Compact):
    documents: list[Listed]
    next_cursor: str | None = None

from typing import Literal

from pydantic import BaseModel, Field

from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.models.queries import QueryResult

References = Literal["cited", "top", "all"]
Support = Literal["supported", "unjudged", "partial", "unsupported"]
WORST_FIRST: tuple[Support, ...] = ("unsupported", "partial", "unjudged", "supported")
CitationMethod = Literal["markers", "references", "mentions", "matched", "retrieved", "none"]
Confidence = Literal["high", "low"]
AnswerStatus = Literal["answered", "no_answer", "incomplete"]
NOT_IN_THE_DOCUMENTS = "The documents do not answer this question."


class Operand(BaseModel):
    text: str = Field(description="The figure as the document prints it.")
    citation: int
    start_position: int = Field(description="Of the figure itself, in the citation's document.")
    end_position: int


class Calculation(BaseModel):
    expression: str = Field(description="The whole working, down to cited figures and plain constants.")
    value: float = Field(description="What it comes to, in the claim's scale and unit: 11.35 for 11.35%.")
    result: str = Field(description="The same, for display.")
    operands: list[Operand]


class Claim(BaseModel):
    text: str = Field(description="Exactly the answer from `answer_start` to `answer_end`, markers included.")
    answer_start: int
    answer_end: int
    citations: list[int] = Field(description="Citation numbers, best first.")
    support: Support = Field(description="`unjudged`: code could prove nothing, and no model judged it.")
    support_score: float
    missing: list[str] = Field([], description="Figures, dates and codes that the quotes lack.")
    note: str = Field("", description="Why it falls short or, if unjudged, what was found.")
    checked_by: Literal["words", "model"] = Field(
        "words", description="What judged its meaning. Code checks figures."
    )
    calculations: list[Calculation] = []


class Marker(BaseModel):
    """Where a `[1]` stands in the answer. Any other bracket there is code or a quoted document's own."""

    number: int
    answer_start: int
    answer_end: int


class CitedPages(BaseModel):
    document_id: str
    filename: str
    version: int | None = Field(None, description="An answer about changes may cite two of one document.")
    pages: list[int]
    attachment: str | None = Field(None, description="Each attachment has an entry of its own.")
    pages_before: int = Field(0, description="Take this from `pages` for the attachment's own numbers.")


class Usage(BaseModel):
    calls: int = Field(0, description="Of language models.")
    input_tokens: int = 0
    cached_tokens: int = Field(0, description="Those of the input that were read from a cache, for less.")
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})


class Step(BaseModel):
    """One use of a tool by the answering model. Any text that was streamed before it is no answer."""

    tool: str
    summary: str = Field(description='"Looking at page 13 of report.pdf".')
    result: QueryResult | None = Field(
        None, description="In an Answer, the first rows of a query that it cites."
    )


class Coverage(BaseModel):
    """How much of one document was read for an answer."""

    document_id: str
    filename: str
    unit: Literal["pages", "sections", "rows"]
    read: int
    in_part: int = Field(0, description="Of those read, how many were not read whole.")
    total: int


class Answer(BaseModel):
    id: str
    conversation_id: str | None = None
    answer: str
    status: AnswerStatus
    confidence: Confidence = Field(
        "low",
        description="`high` if the quote plainly answers, or if every claim of a written text is supported "
        "by what code can check, and nothing that it needed was left unread.",
    )
    partial: bool = Field(
        False, description="It lists, counts or sums up more than was read. A warning says so too."
    )
    value: str | None = Field(None, description='With `brief`, the answer in a few words: "118 kg".')
    citations: list[Citation] = []
    claims: list[Claim] = []
    markers: list[Marker] = []
    cited_pages: list[CitedPages] = []
    citation_method: CitationMethod
    dropped_pointers: int = Field(0, description="Markers and pages that the model made up.")
    searches: list[str] = Field(
        [], description="What was searched for: the question, and what a model planned."
    )
    steps: list[Step] = []
    coverage: list[Coverage] = []
    sources: list[Source] = []
    warnings: list[str] = Field([], description="What was not searched or read, and stages that fell back.")
    model: str
    usage: Usage = Usage()


class StatusEvent(BaseModel):
    stage: Literal["searching", "waking", "answering", "checking"]
    searches: list[str] = Field(
        [], exclude_if=lambda searches: not searches, description="Once they are planned."
    )


class Delta(BaseModel):
    """Provisional text, without markers. The final Answer replaces it."""

    text: str


ChatEvent = StatusEvent | Step | Delta | Answer


def weakest_support(claims: list[Claim]) -> Support | None:
    return min((claim.support for claim in claims), key=WORST_FIRST.index, default=None)

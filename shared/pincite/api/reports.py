"""Answers, written out to be copied or saved."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from pincite.api.callers import MAY_READ
from pincite.library.verbs import RequestBody
from pincite.models.answers import Answer
from pincite.settings.api import PageUrl

router = APIRouter(tags=["answers"], dependencies=[MAY_READ])


class Exchange(BaseModel):
    question: str | None = Field(None, description="Null for the result of a check.")
    answer: Answer


class ReportRequest(RequestBody):
    turns: list[Exchange] = Field(max_length=1_000)
    page_url: PageUrl | None = Field(None, description="The web page that citations link to.")


class Report(BaseModel):
    markdown: str
    html: str
    text: str


@router.post("/reports")
def report(body: ReportRequest) -> Report:
    """The given answers with their warnings, working and citations. Nothing is looked up or stored."""
    from pincite.reports.answers import answer_markdown
    from pincite.reports.markdown import as_html, as_plain_text

    parts = "\n".join(answer_markdown(each.answer, each.question, body.page_url) for each in body.turns)
    markdown = parts.encode(errors="replace").decode()
    return Report(markdown=markdown, html=as_html(markdown), text=as_plain_text(markdown))

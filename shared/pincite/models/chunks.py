from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

Strategy = Literal["fixed", "semantic", "hybrid", "layout"]


class Location(BaseModel):
    location_type: Literal["page", "line", "section"]
    page_number: int | None = None
    page_end: int | None = Field(None, description="Null unless it spans pages.")
    page_label: str | None = None
    page_label_end: str | None = Field(None, description="The printed number of `page_end`.")
    part_title: str | None = Field(
        None, description="In a merged PDF, the document that this page came from."
    )
    part_page: int | None = Field(None, description="The page within that part, from 1.")
    line_number: int | None = Field(None, description="A line, a CSV file's row, or the number in a margin.")
    line_end: int | None = Field(None, description="The last line, on `page_end` if it spans pages.")
    section_name: str | None = None
    section_level: int | None = None
    is_slide: bool = Field(False, description="True if `page_number` counts slides.")
    sheet: str | None = Field(None, description="In a workbook, the name of the worksheet.")
    cells: str | None = Field(None, description='In a workbook or a CSV file: "B8:D8".')
    detail: str | None = Field(
        None, description='What else places it: "clause 4.2", "speaker notes", or a mail\'s sender and date.'
    )
    attachment: str | None = Field(None, description="The name of the file within the file that holds it.")
    attachment_page: int | None = Field(
        None, description="The page or slide within that. `page_number` counts through all attachments."
    )
    start_position: int
    end_position: int

    @property
    def file_pages(self) -> range:
        """Every page touched, as its own file counts them."""
        first = self.attachment_page or self.page_number or 0
        return range(first, first + len(self.pages))

    @property
    def pages(self) -> range:
        """Every page touched; empty for a file without pages."""
        if self.page_number is None:
            return range(0)
        return range(self.page_number, (self.page_end or self.page_number) + 1)


class Chunk(Location):
    id: str
    chunk_index: int
    content: str = Field(description="Exactly the document's text from `start_position` to `end_position`.")
    context: str = Field("", description="A table's title and header, where `content` lacks them.")
    length: int
    chunk_strategy: Strategy
    created_at: datetime


class Passage(Chunk):
    """A chunk as it is stored and indexed: with the document that it belongs to."""

    document_id: str
    version: int
    filename: str
    title: str = Field("", description="The document's own title.")


class Source(Passage):
    reference: str
    relevance: float = Field(description="0 to 1: how well it matches the question. Not a rank.")
    cited: bool = False


def chunk_id(document_id: str, version: int, chunk_index: int) -> str:
    return f"{document_id}-{version}-{chunk_index}"

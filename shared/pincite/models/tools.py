"""What a tool gives to a caller outside an answer, such as an assistant through MCP."""

from typing import Literal

from pydantic import BaseModel, Field

from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.models.queries import QueryResult

ToolName = Literal["search", "outline", "read", "find", "look", "query", "calculate", "compare"]


class PassagePlace(BaseModel):
    """Where a passage is that a tool gave earlier."""

    document_id: str
    version: int
    start_position: int = Field(ge=0)
    end_position: int


class ToolPassage(Source):
    products: list[str] = Field([], description="Those that have its page.")
    change: str = Field("", description="From `compare`: which side of which change it is.")


class ToolReply(BaseModel):
    summary: str
    notes: list[str] = Field([], description="An outline, a calculation, or what is left to be read.")
    passages: list[ToolPassage] = []
    result: QueryResult | None = Field(None, description="Of `query`, or the counts of `find`.")
    views: list[Citation] = Field([], description="The pages that `pictures` show, in order.")
    pictures: list[str] = Field([], description="PNG files, in base 64.")

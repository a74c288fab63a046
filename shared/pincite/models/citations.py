from typing import Literal

from pydantic import BaseModel, Field

from pincite.models.chunks import Location
from pincite.models.pages import Box
from pincite.models.pictures import PictureBox


class QueryCoverage(BaseModel):
    sql: str
    table: str
    covered: int = Field(description="How many of the table's rows the query rests on.")
    total: int
    rows: list[tuple[int, int]] = Field(description="The first and last `rowid` of their first runs.")


class Citation(Location):
    number: int
    kind: Literal["text", "picture", "query"] = Field(
        "text", description="A picture's is the region in `boxes`. Only a model has read it."
    )
    document_id: str
    version: int
    filename: str
    reference: str
    quote: str = Field(
        description="Exactly the document's text from `start_position` to `end_position`, if of kind `text`."
    )
    query: QueryCoverage | None = None
    context: str = Field(
        "", description="A row's caption, the headings that it stands under, and last its columns' headers."
    )
    boxes: list[Box] = []
    picture_boxes: list[PictureBox] = Field(
        [], description="In place of `boxes`, in a file without page images."
    )
    relevance: float

    @property
    def region(self) -> Box | PictureBox:
        """The part of the page or picture that a citation of kind `picture` points at."""
        whole = Box(page_number=self.page_number or 1, left=0, top=0, right=1, bottom=1)
        return self.picture_boxes[0] if self.picture_boxes else [*self.boxes, whole][0]

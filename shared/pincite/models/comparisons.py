"""What differs between two documents, or two versions of one."""

from typing import Literal

from pydantic import BaseModel, Field

from pincite.models.citations import Citation
from pincite.models.pages import Box, UnreadPage

ChangeKind = Literal["changed", "added", "removed", "moved"]


class ChangedWords(BaseModel):
    before: str = Field(description="Empty where words were only put in.")
    after: str = Field(description="Empty where words were only taken out.")
    column: str = Field("", description="In a table's row, the header of their column.")
    column_before: str = Field("", description="The header that the column had, if that was another.")
    is_figure: bool = Field(description="They are a number or a date, or the sign or unit of one.")
    before_span: tuple[int, int] | None = Field(description="Their start and end positions.")
    after_span: tuple[int, int] | None
    before_boxes: list[Box] = []
    after_boxes: list[Box] = []


class Change(BaseModel):
    kind: ChangeKind
    section: str = Field(description="The nearest heading above it, as the new document has it if it does.")
    before: Citation | None
    after: Citation | None
    words: list[ChangedWords] = Field([], description="Those that differ, if it is `changed`.")
    is_figure: bool = Field(description="A figure or a date was changed, added or removed.")
    is_elsewhere: bool = Field(
        False,
        description="It was added or removed here, but the other side has much the same words elsewhere.",
    )
    opposite_span: tuple[int, int] | None = Field(
        None, description="On the side that lacks it, the positions of the words beside which it would stand."
    )


class ComparedVersion(BaseModel):
    document_id: str
    filename: str
    version: int
    name: str = Field(description="`policy.pdf`, or `policy.pdf@3` beside or in place of another version.")
    unread_pages: list[UnreadPage] = []


class Comparison(BaseModel):
    old: ComparedVersion
    new: ComparedVersion
    changes: list[Change] = Field(description="In the new document's order.")
    counts: dict[ChangeKind, int] = Field(description="Of the whole comparison, if this is one page of it.")
    warnings: list[str] = Field([], description="What could not be compared.")
    next_cursor: str | None = Field(None, description="Over HTTP, a long comparison comes in pages.")

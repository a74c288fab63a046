"""What a viewer needs to show one version."""

from pydantic import BaseModel, Field

from pincite.models.chunks import Location
from pincite.models.pages import Attachment, Box, FileKind
from pincite.models.pictures import PictureBox


class ShownAttachment(Attachment):
    has_pages: bool = Field(description="False for a file that has no page images.")
    opens_in_browser: bool = Field(description="False if the original is a download.")


class Outline(BaseModel):
    """How one version divides into pages. A text file's pages are blocks of whole lines."""

    document_id: str
    name: str
    version: int
    current: bool = Field(description="False once a newer version has replaced it.")
    same_file: bool = Field(description="True if the live version was read from the very same file.")
    kind: FileKind
    has_pages: bool = Field(description="False for a file that has no page images.")
    opens_in_browser: bool = Field(description="False if the original is a download.")
    page_ends: list[int] = Field(description="The position at which each page ends.")
    labels: list[str | None] = Field(description="Each page's printed number. May be empty.")
    attachments: list[ShownAttachment] = Field([], description="The pages in none of them are its own.")


class Excerpt(Location):
    reference: str
    quote: str
    boxes: list[Box]
    picture_boxes: list[PictureBox] = []
    leading_boxes: list[Box] = Field(
        [], description="Of what comes before it in its row or paragraph, such as a figure's label."
    )

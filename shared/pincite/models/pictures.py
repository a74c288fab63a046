"""The pictures within a file that has no page images, on their way from it to the store."""

from typing import NamedTuple

from pydantic import BaseModel, Field

Size = tuple[float, float]
"""Width and height as displayed, in inches."""
Crop = tuple[float, float, float, float]
"""The shares that are cut off its left, top, right and bottom."""
UNCROPPED: Crop = (0, 0, 0, 0)


class PictureSource(NamedTuple):
    """A picture as a reader found it in its file."""

    data: bytes | None
    """Empty if the file only links to it or it is damaged. None if the file's pictures are too large."""
    size: Size | None
    crop: Crop
    caption: str
    """The caption that a table would have in the picture's place."""


class DrawnPicture(NamedTuple):
    """A picture as it is displayed, encoded again by Pincite."""

    data: bytes
    width: int
    height: int
    has_text: bool


class StoredPicture(BaseModel):
    id: str = Field(description="By which it is fetched.")
    width: int = Field(description="As the file shows it, in 96ths of an inch.")
    height: int


class PictureBox(BaseModel):
    """Fractions of a picture in a file that has no page images, from its top left."""

    picture: str = Field(description="The picture's `id`.")
    left: float
    top: float
    right: float
    bottom: float

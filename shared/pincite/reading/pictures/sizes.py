"""What is known of a picture before it is decoded."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the child that reads PDFs starts sooner without pydantic
    from pincite.models.pictures import Size

RASTER_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
PIXELS_PER_INCH = 96
MOST_PICTURE_BYTES = 100_000_000
"""The total for all the pictures in one file that is not a PDF."""
MOST_REPEATS = 2
"""A picture that is shown more often is a letterhead or a background."""
# In inches. Logos are smaller, and rules are thinner.
_LEAST_AREA, _LEAST_SIDE = 2.0, 0.4
_LARGEST_ICON = 1 / 3


def may_hold_text(size: "Size | None") -> bool:
    """A picture whose size is not known may be large."""
    return not size or (size[0] * size[1] >= _LEAST_AREA and min(size) >= _LEAST_SIDE)


def is_icon(size: "Size | None") -> bool:
    """Whether it is an icon, a bullet, a rule or a spacer, and so not worth showing."""
    return size is not None and min(size) < _LARGEST_ICON

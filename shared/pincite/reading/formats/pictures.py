"""The pictures that a file shows. A reader only marks their places: they are decoded and read later."""

from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple

from pincite.models.pictures import UNCROPPED, Crop, PictureSource, Size
from pincite.reading.formats.left_out import Unread
from pincite.reading.pictures.sizes import MOST_PICTURE_BYTES, PIXELS_PER_INCH, RASTER_FORMATS

PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6, "px": 96}

Content = bytes | Callable[[int], bytes]
"""A picture's bytes, or a function that reads at most a given number of them."""


class ShownPicture(NamedTuple):
    content: Content
    size: Size | None = None
    crop: Crop = UNCROPPED


@dataclass
class PictureLoader:
    """Loads one file's pictures within a budget of bytes, since the reader's memory is limited."""

    _room: int = MOST_PICTURE_BYTES
    _loaded: dict[Content, bytes | None] = field(default_factory=dict)

    def source(self, picture: ShownPicture, caption: str) -> PictureSource:
        if (content := picture.content) not in self._loaded:
            data = b""
            with Unread().if_it_fails("a picture, which is listed when it is not drawn"):
                data = content(self._room + 1) if callable(content) else content
            fits = len(data) <= self._room
            self._loaded[content] = data if fits else None
            self._room -= len(data) * fits
        return PictureSource(self._loaded[content], picture.size, picture.crop, caption)


def natural_size(data: bytes, *, is_on_the_web: bool = False) -> Size | None:
    """The size that the picture's header gives. A browser ignores the resolution stated there."""
    from PIL import Image

    with Unread().if_it_fails("the size of a picture"):
        image = Image.open(BytesIO(data), formats=RASTER_FORMATS)
        across, down = (0, 0) if is_on_the_web else image.info.get("dpi", (0, 0))
        return image.width / float(across or PIXELS_PER_INCH), image.height / float(down or PIXELS_PER_INCH)
    return None

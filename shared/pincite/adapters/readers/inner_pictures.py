"""Decoding a picture that a file holds. Each is a request of its own, so a bad one costs no other."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from pincite.adapters.readers.pictures import as_displayed
from pincite.adapters.readers.process import ReadingProcess
from pincite.models.pictures import DrawnPicture, PictureSource
from pincite.reading.pictures.lettering import looks_like_text
from pincite.reading.pictures.sizes import RASTER_FORMATS
from pincite.reading.previews import within_pixels
from pincite.settings.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS_WITH_TEXT, _MOST_PIXELS = 5_000_000, 2_000_000
_LEAST_DRAFT_SIDE = 1_400
"""A camera's JPEG decodes four times as fast at half its size."""
_LARGEST_PNG = 1_500_000
_HALF_OPAQUE, _PALE = 128, 200


def draw_picture(source: PictureSource, limits: Limits) -> DrawnPicture:
    with ReadingProcess(f"{__name__}:PictureDecoder", Path(), "the picture", None, limits) as process:
        drawn: DrawnPicture = process.call("draw", source)
    return drawn


class PictureDecoder:
    """In the child process."""

    def __init__(self, path: str, password: str | None) -> None:
        """It opens no file."""

    def draw(self, picture: PictureSource) -> DrawnPicture:
        left, top, right, bottom = (max(share, 0) for share in picture.crop)
        across, down = 1 - left - right, 1 - top - bottom
        source = _opened(picture.data or b"")
        source.draft(None, (round(_LEAST_DRAFT_SIDE / across), round(_LEAST_DRAFT_SIDE / down)))
        image = as_displayed(source, _ground_for(source))
        x, y = image.size
        image = image.crop((round(left * x), round(top * y), round((1 - right) * x), round((1 - bottom) * y)))
        image = within_pixels(image, _MOST_PIXELS_WITH_TEXT)
        if not (has_text := looks_like_text(image)):
            image = within_pixels(image, _MOST_PIXELS)
        encoded = BytesIO()
        if source.format not in ("JPEG", "MPO"):
            image.save(encoded, "PNG", compress_level=1)
        if not 0 < encoded.tell() <= _LARGEST_PNG:
            image.save(encoded := BytesIO(), "JPEG", quality=90 if has_text else 80)
        return DrawnPicture(encoded.getvalue(), image.width, image.height, has_text)

    def close(self) -> None:
        """Nothing stays open."""


def _ground_for(image: "Image") -> str:
    """The colour behind a transparent picture. Pale words were meant for a dark slide."""
    from PIL.ImageStat import Stat

    if not image.has_transparency_data:
        return "white"
    shades, opacity = image.convert("RGBA").convert("LA").split()
    is_pale_ink = 0 < Stat(opacity).mean[0] < _HALF_OPAQUE and Stat(shades, opacity).mean[0] > _PALE
    return "black" if is_pale_ink else "white"


def _opened(data: bytes) -> "Image":
    from PIL import Image, UnidentifiedImageError

    try:
        return Image.open(BytesIO(data), formats=(*RASTER_FORMATS, "DIB"))
    except UnidentifiedImageError:  # EMF or WMF, as Office pastes tables and charts
        from metafile_render import render_metafile

        return Image.open(BytesIO(render_metafile(data, backend="replay").data))

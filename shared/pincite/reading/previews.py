"""A page as a picture, for a person or a model."""

import io
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pincite.errors import DocumentError
from pincite.ports.pdfs import Pdf, ReaderError

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_ZOOM = 3
_MOST_BYTES = 600_000
"""A model's picture that is larger loses some colours: providers limit the size of a whole request."""
_CAPTION_HEIGHT, _GUTTER = 30, 8


def page_png(pdf: Pdf, name: str, page_number: int, width: int, max_pixels: int) -> bytes:
    """`width` pixels wide, or less if that would pass the limit on pixels."""
    return _png(_drawn(pdf, name, page_number, width, max_pixels))


def region_image(
    pdf: Pdf, name: str, page_number: int, region: Sequence[float], side: int, max_pixels: int
) -> "Image":
    """Part of a page, at most `side` pixels long. `region` is left, top, right and bottom, from 0 to 1."""
    left, top, right, bottom = region
    width = round(side * min(1 / max(right - left, bottom - top), _MOST_ZOOM))
    return part_of(_drawn(pdf, name, page_number, width, min(width * width, max_pixels)), region, side)


def part_of(page: "Image", region: Sequence[float], side: int) -> "Image":
    left, top, right, bottom = region
    x, y = int(left * page.width), int(top * page.height)
    part = page.crop((x, y, max(round(right * page.width), x + 1), max(round(bottom * page.height), y + 1)))
    part.thumbnail((side, side))
    return part


def side_by_side(pages: Mapping[int, "Image"], side: int) -> "Image":
    """The pages in one picture, each under its page number."""
    from PIL import Image, ImageDraw

    width = max(each.width for each in pages.values()) + _GUTTER
    height = max(each.height for each in pages.values()) + _CAPTION_HEIGHT
    columns = min(3 if height > width else 2, len(pages))
    whole = Image.new("RGB", (columns * width, -(-len(pages) // columns) * height), "gray")
    for at, (number, page) in enumerate(pages.items()):
        x, y = at % columns * width, at // columns * height
        whole.paste(page, (x, y + _CAPTION_HEIGHT))
        ImageDraw.Draw(whole).text((x + _GUTTER, y), f"page {number}", "white", font_size=_CAPTION_HEIGHT - 6)
    whole.thumbnail((side, side))
    return whole


def within_pixels(image: "Image", most: int) -> "Image":
    """Shrinks by area rather than by side, so that a long screenshot keeps its width."""
    scale = (most / (image.width * image.height)) ** 0.5
    return (
        image if scale >= 1 else image.resize((int(image.width * scale) or 1, int(image.height * scale) or 1))
    )


def small_png(image: "Image") -> bytes:
    from PIL.Image import Quantize

    png = _png(image)
    return png if len(png) <= _MOST_BYTES else _png(image.convert("RGB").quantize(method=Quantize.FASTOCTREE))


def _drawn(pdf: Pdf, name: str, page_number: int, width: int, max_pixels: int) -> "Image":
    try:
        return pdf.image(page_number, max_pixels, width=max(width, 1))
    except ReaderError as error:
        raise DocumentError(f"Page {page_number} of {name} cannot be shown: reading it {error}.") from error


def _png(image: "Image") -> bytes:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()

"""Part of a page drawn without its text, and what some of the text adds to that."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.adapters.pdfium.objects import PageObjects
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import Rect
from pincite.reading.geometry import around

if TYPE_CHECKING:
    from PIL.Image import Image

_SCALE = 2
_MOST_PIXELS = 4_000_000
_MARGIN = 24
"""In points, around what is looked at."""
_MOST_PASSES = 4


class Pixels:
    """Rectangles are in points on the page as displayed. Shades run from 0, black, to 255."""

    def __init__(
        self,
        page: Any,
        view: VisibleArea,
        objects: PageObjects,
        places: Sequence[Rect],
        with_annotations: bool,
    ) -> None:
        self._page, self._view, self._objects = page, view, objects
        self._flags = raw.FPDF_ANNOT if with_annotations else 0
        area = around(places)
        left, top = max(area.left - _MARGIN, 0), max(area.top - _MARGIN, 0)
        width = max(min(area.right + _MARGIN, view.width) - left, 1)
        height = max(min(area.bottom + _MARGIN, view.height) - top, 1)
        self._scale = min(_SCALE, (_MOST_PIXELS / (width * height)) ** 0.5)
        self._left, self._top = (
            int(min(left, view.width) * self._scale),
            int(min(top, view.height) * self._scale),
        )
        self._size = math.ceil(width * self._scale) + 1, math.ceil(height * self._scale) + 1

    def additions(self, places: dict[int, Rect]) -> dict[int, "Image"]:
        """For each text, how far it changes each pixel. Texts that overlap are drawn apart."""
        from PIL import Image, ImageChops

        passes: list[tuple[Image.Image, list[int]]] = []
        for text, place in places.items():
            core = self._box(inset(place, 0.1, 0.25))
            free = next((each for each in passes if not each[0].crop(core).getbbox()), None)
            if free is None and len(passes) < _MOST_PASSES:
                passes.append((Image.new("1", self._size), []))
            taken, texts = free or passes[-1]
            taken.paste(1, self._box(place))
            texts.append(text)
        added = {}
        for _, texts in passes:
            change = ImageChops.difference(self._draw(texts), self._bare).convert("L")
            added.update(dict.fromkeys(texts, change))
        return added

    def within(self, picture: "Image", place: Rect) -> "Image":
        return picture.crop(self._box(place))

    def shades(self, place: Rect, picture: "Image | None" = None) -> tuple[int, int]:
        """The lowest and highest value there, by default of the page without its text."""
        extremes: Any = (picture or self.ground).crop(self._box(place)).getextrema()
        return extremes[0], extremes[1]

    @cached_property
    def ground(self) -> "Image":
        return self._bare.convert("L")

    @cached_property
    def corners(self) -> "Image":
        """How far the ground changes both across and down, as it does in a letter but not along a rule."""
        from PIL import ImageChops

        shifted = (ImageChops.offset(self.ground, *step) for step in ((2, 0), (0, 2)))
        across, down = (ImageChops.difference(self.ground, each) for each in shifted)
        return ImageChops.darker(across, down)

    @cached_property
    def _bare(self) -> "Image":
        return self._draw(())

    def _draw(self, texts: Iterable[int]) -> "Image":
        objects, view = self._objects, self._view
        bitmap = pdfium.PdfBitmap.new_native(*self._size, raw.FPDFBitmap_BGRx, rev_byteorder=True)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *self._size)
        page_size = round(view.width * self._scale), round(view.height * self._scale)
        with objects.only(texts):
            flags = self._flags | raw.FPDF_REVERSE_BYTE_ORDER
            raw.FPDF_RenderPageBitmap(bitmap, self._page, -self._left, -self._top, *page_size, 0, flags)
        picture: Image = bitmap.to_pil().convert("RGB")
        bitmap.close()
        return picture

    def _box(self, place: Rect) -> tuple[int, int, int, int]:
        """The place in pixels: at least one, and inside the picture."""
        scale, (width, height) = self._scale, self._size
        left = min(max(round(place.left * scale) - self._left, 0), width - 1)
        top = min(max(round(place.top * scale) - self._top, 0), height - 1)
        right = min(max(round(place.right * scale) - self._left, left + 1), width)
        return left, top, right, min(max(round(place.bottom * scale) - self._top, top + 1), height)


def inset(place: Rect, across: float, down: float) -> Rect:
    """The place, made smaller on each side by those shares of its width and height."""
    x, y = across * (place.right - place.left), down * (place.bottom - place.top)
    return Rect(place.left + x, place.top + y, place.right - x, place.bottom - y)

"""The pictures on a PDF page that has text of its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pincite.models.printed import PictureText, Print, PrintedImage, Rect
from pincite.ports.pdfs import Pdf
from pincite.ports.vision import Ocr
from pincite.reading.geometry import around, shared_height, shared_width, to_display
from pincite.reading.pictures.lettering import GLANCE_DPI, looks_like_text
from pincite.reading.pictures.recognition import read_pictures
from pincite.reading.pictures.sizes import MOST_REPEATS
from pincite.reading.scans import OCR_DPI

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_GLANCE_PIXELS = 6_000_000
_MOST_OCR_DPI = 300
_LONGEST_OCR_SIDE = 2_200
"""In pixels. A picture that would be longer is drawn at the usual resolution, to save time."""


@dataclass
class PagePictures:
    """Finds and reads the pictures of a range of pages. Both methods may raise ReaderError."""

    pdf: Pdf
    max_pixels: int
    _shown: Counter[tuple[int, ...]] = field(default_factory=Counter)

    def with_text(self, number: int, printed: Print) -> list[PrintedImage]:
        if not (images := [each for each in printed.images if not self._is_repeat(each)]):
            return []
        page = self._without_text(number, printed, GLANCE_DPI, min(self.max_pixels, _MOST_GLANCE_PIXELS))
        scale, characters = page.width / printed.width, sum(len(span.text) for span in printed.spans)
        return [each for each in images if looks_like_text(page.crop(_pixels(each.box, scale)), characters)]

    def read(
        self, number: int, printed: Print, images: Sequence[PrintedImage], ocr: Ocr
    ) -> list[PictureText]:
        """Reads all the images with one call to OCR, since Textract charges for each call."""
        from PIL import Image

        whole = around([each.box for each in images])
        enough = _LONGEST_OCR_SIDE * 72 / max(whole.right - whole.left, whole.bottom - whole.top)
        dpi = max(min(max(each.dpi for each in images), enough, _MOST_OCR_DPI), OCR_DPI)
        page = self._without_text(number, printed, dpi, self.max_pixels)
        scale, alone = page.width / printed.width, Image.new("RGB", page.size, "white")
        for each in images:
            alone.paste(page.crop(place := _pixels(each.box, scale)), place)
        boxes, size = [each.box for each in images], (printed.width, printed.height)
        found = read_pictures(alone.crop(_pixels(whole, scale)), boxes, size, ocr)
        return [
            each._replace(spans=spans)
            for each in found
            if (spans := [span for span in each.spans if span.text not in printed.watermarks])
        ]

    def _is_repeat(self, image: PrintedImage) -> bool:
        key = image.checksum, *map(round, image.box)
        self._shown[key] += 1
        return self._shown[key] > MOST_REPEATS

    def _without_text(self, number: int, printed: Print, dpi: float, max_pixels: int) -> "Image":
        """The page with its own words painted out, so that OCR does not read them a second time."""
        page = self.pdf.image(number, max_pixels, dpi=dpi)
        scale = page.width / printed.width
        for span in printed.spans:
            box = to_display(span, span.turn, printed.width, printed.height)
            pad = 1 + 0.15 * span.size
            padded = Rect(box.left - pad, box.top - pad, box.right + pad, box.bottom + pad)
            if any(
                min(shared_width(padded, each.box), shared_height(padded, each.box)) > 0
                for each in printed.images
            ):
                place = _pixels(padded, scale)
                counts = page.crop(place).convert("L").histogram()
                page.paste((counts.index(max(counts)),) * 3, place)
        return page


def _pixels(box: Rect, scale: float) -> tuple[int, int, int, int]:
    """The box in pixels, at least one each way."""
    left, top, right, bottom = (round(side * scale) for side in box)
    return left, top, max(right, left + 1), max(bottom, top + 1)

"""The images of a page that may hold words which its text lacks. Nothing is decoded to find them."""

import ctypes
from collections.abc import Sequence
from zlib import crc32

import pypdfium2.raw as raw

from pincite.adapters.pdfium.calls import unchecked
from pincite.adapters.pdfium.clips import cropped_bounds
from pincite.adapters.pdfium.graphics import clusters, cropped
from pincite.adapters.pdfium.objects import Drawn, PageObjects
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import PrintedImage, PrintedSpan, Rect
from pincite.reading.geometry import area, holds, to_display
from pincite.reading.pictures.sizes import may_hold_text

_MOST_TEXT_SHARE = 0.08
"""An image with more of it under text is a background, or a scan with its OCR layer."""
_MOST_IMAGES = 5_000

_pixel_size = unchecked(raw.FPDFImageObj_GetImagePixelSize)
_stored_bytes = unchecked(raw.FPDFImageObj_GetImageDataRaw, ctypes.c_ulong)


def images_without_text(
    objects: PageObjects, view: VisibleArea, spans: Sequence[PrintedSpan]
) -> tuple[PrintedImage, ...]:
    """The large images that have little text over them. Strips and tiles that touch count as one."""
    images = [each for each in objects.drawn if each.kind == raw.FPDF_PAGEOBJ_IMAGE][:_MOST_IMAGES]
    placed = [(box, each) for each in images if (box := _shown(each, view))]
    if not any(map(_is_large, clusters([box for box, _ in placed], reach=1, fewest=1))):
        return ()
    words = [to_display(span, span.turn, view.width, view.height) for span in spans]
    # A background goes first, or it would join all that lies on it.
    placed = [(box, each) for box, each in placed if not (_is_large(box) and _is_written_on(box, words))]
    found = []
    for whole in clusters([box for box, _ in placed], reach=1, fewest=1):
        if _is_large(whole) and not _is_written_on(whole, words):
            pieces = [each for box, each in placed if holds(whole, box)]
            found.append(PrintedImage(whole, max(map(_dpi, pieces)), sum(map(_checksum, pieces))))
    return tuple(found)


def _shown(image: Drawn, view: VisibleArea) -> Rect | None:
    box = cropped(view.display(*cropped_bounds(image)), view)
    return box if box.left < box.right and box.top < box.bottom else None


def _is_large(box: Rect) -> bool:
    return may_hold_text(((box.right - box.left) / 72, (box.bottom - box.top) / 72))


def _is_written_on(box: Rect, words: Sequence[Rect]) -> bool:
    return sum([area(each) for each in words if holds(box, each)]) > _MOST_TEXT_SHARE * area(box)


def _dpi(image: Drawn) -> float:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    _pixel_size(image.handle, ctypes.byref(width), ctypes.byref(height))
    return float(72 * (width.value * height.value / area(Rect(*image.bounds))) ** 0.5)


def _checksum(image: Drawn) -> int:
    stored = ctypes.create_string_buffer(_stored_bytes(image.handle, None, ctypes.c_ulong(0)))
    _stored_bytes(image.handle, stored, ctypes.c_ulong(len(stored)))
    return crc32(stored)

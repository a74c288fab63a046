"""A page as a picture for a person."""

import io

from pincite.errors import DocumentError
from pincite.ports.pdfs import Pdf, PdfError


def page_png(pdf: Pdf, name: str, page_number: int, width: int, max_pixels: int) -> bytes:
    """`width` pixels wide, or less if that would pass the limit on pixels."""
    try:
        image = pdf.image(page_number, max_pixels, width=max(width, 1))
    except PdfError as error:
        raise DocumentError(f"Page {page_number} of {name} cannot be shown: reading it {error}.") from error
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()

"""Small catalogues whose products and pages are known."""

import io

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from pincite.models.chunks import Chunk
from tests.support.pdfs import text_pdf

ROWS = [{"name": "LUNA", "pages": "1-2"}, {"name": "FJORD", "pages": "7-8", "aliases": "FJ-200"}]


def shop_pdf(luna=1, fjord=7, pages=8):
    """Each name stands on one page, and the page after it has the sizes."""
    texts = [f"Notes on upkeep, sheet {'abcdefghijkl'[page]}." for page in range(pages)]
    for name, page, width in (("LUNA", luna, 180), ("FJORD", fjord, 95)):
        if page:
            texts[page - 1 : page + 1] = [f"The {name} is made of oak.", f"Its width is {width} cm."]
    return text_pdf(*texts)


def chunk(index, page, content="", page_end=None):
    return Chunk(
        id=str(index),
        chunk_index=index,
        content=content,
        length=len(content),
        chunk_strategy="fixed",
        created_at=0,
        location_type="page" if page else "line",
        page_number=page,
        page_end=page_end,
        start_position=0,
        end_position=len(content),
    )


def laid_out_pdf(pages, bookmarks=(), first_number=None):
    """A page is a list of (x, y, size, text), from its top left; a bookmark is (level, title, page)."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=A4, invariant=True)
    for number, lines in enumerate(pages, 1):
        for x, y, size, text in lines:
            canvas.setFont("Helvetica", size)
            canvas.drawString(x, A4[1] - y, text)
        if first_number is not None and first_number + number > 1:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(290, 25, str(first_number + number - 1))
        canvas.bookmarkPage(str(number))
        canvas.showPage()
    for place, (level, title, page) in enumerate(bookmarks):
        canvas._doc.outline.destinationnamestotitles[f"mark{place}"] = title
        canvas._destinations[f"mark{place}"] = canvas._destinations[str(page)]
        canvas.addOutlineEntry(title, f"mark{place}", level)
    canvas.save()
    return buffer.getvalue()

"""What a PDF declares about itself: its title, page labels and bookmarks."""

from itertools import islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.reading.characters import clean_line

_MOST_BOOKMARKS = 20_000
_LONGEST_TITLE = 300
_LONGEST_LABEL = 40
_OPENING_PAGES = 3


def read_structure(document: Any, max_pages: int) -> dict[str, Any]:
    """The fields of PdfFacts."""
    count = len(document)
    if count > max_pages:
        return {"page_count": count}
    labels = [_text(document.get_page_label, index)[:_LONGEST_LABEL] or None for index in range(count)]
    return {
        "page_count": count,
        "title": _text(document.get_metadata_value, "Title"),
        # PDFium answers with the physical numbers where it cannot follow the label tree.
        "labels": [] if all(label in (None, str(at)) for at, label in enumerate(labels, 1)) else labels,
        "bookmarks": _bookmarks(document, count),
        "has_xfa_form": _has_only_xfa(document),
    }


def _has_only_xfa(document: Any) -> bool:
    """A static XFA form repeats its values in ordinary fields, which are read."""
    kind = document.get_formtype()
    if kind != raw.FORMTYPE_XFA_FOREGROUND:
        return bool(kind == raw.FORMTYPE_XFA_FULL)
    return not any(
        raw.FPDFPage_GetAnnotCount(document[at]) for at in range(min(len(document), _OPENING_PAGES))
    )


def _bookmarks(document: Any, page_count: int) -> list[dict[str, Any]]:
    found = []
    for bookmark in islice(document.get_toc(), _MOST_BOOKMARKS):
        action = raw.FPDFBookmark_GetAction(bookmark)
        if action and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO:
            continue  # it leads to another file
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None and index < page_count and (title := _text(bookmark.get_title)):
            found.append({"title": title, "level": bookmark.level + 1, "page_number": index + 1})
    return found


def _text(read: Any, *arguments: object) -> str:
    try:
        return clean_line(read(*arguments)[:_LONGEST_TITLE])
    except (pdfium.PdfiumError, UnicodeError):
        return ""

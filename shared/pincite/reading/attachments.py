"""Joins a file and its attachments into one document. Each is still cited by its own pages or lines."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pincite.models.pages import Attachment, Bookmark, DocumentMap, DocumentText, Part, UnreadPage
from pincite.models.unpacking import StoredAttachment
from pincite.reading.concatenation import concatenated
from pincite.reading.file_formats import FORMATS
from pincite.reading.warnings import about_places, listed


class ReadFile(NamedTuple):
    text: DocumentText
    attachment: StoredAttachment | None = None
    """None for the document's own file."""


def as_one_document(files: Sequence[ReadFile]) -> DocumentText:
    """`files` starts with the document's own file. Their pages are changed in place."""
    own, pages = files[0].text.map, 0
    whole = DocumentMap(kind=own.kind, title=own.title, table_scale=own.table_scale, page_ends=[])
    warnings, unread = _warnings(files), list[UnreadPage]()
    ordered = sorted((each for each in files if each.text.pages), key=_rank)
    for text, stored in ordered:
        if stored:
            whole.attachments.append(_named(text, stored, pages + 1))
        if _is_cited_by_page(text):
            _number_on(text, stored, pages, whole)
            unread += text.unread
        pages += len(text.pages)
    stored_pages, whole.sections = concatenated(each.text for each in ordered)
    whole.page_ends = [page.end_position for page in stored_pages]
    return DocumentText(whole, stored_pages, unread, warnings)


def _is_cited_by_page(text: DocumentText) -> bool:
    return FORMATS[text.map.kind].is_cited_by_page


def _rank(file: ReadFile) -> tuple[bool, bool]:
    """Files with pages come first. PDFs lead, so that a mail's logo does not move its PDF's page numbers."""
    return not _is_cited_by_page(file.text), file.attachment is not None and file.text.map.kind != "pdf"


def _named(text: DocumentText, stored: StoredAttachment, first_page: int) -> Attachment:
    for page in text.pages:
        page.attachment, page.attachment_page = stored.name, page.page_number
        page.detail = ", ".join(filter(None, (f'{stored.noun} "{stored.name}"', page.detail)))
    return Attachment(
        number=stored.number,
        name=stored.name,
        kind=text.map.kind,
        first_page=first_page,
        page_count=len(text.pages),
        table_scale=text.map.table_scale,
    )


def _number_on(text: DocumentText, stored: StoredAttachment | None, before: int, whole: DocumentMap) -> None:
    """Numbers a file's pages on from `before`, and adds its parts, bookmarks and labels to `whole`."""
    for each in text.pages:
        each.page_number = (each.page_number or 0) + before
        for box in filter(None, (region.box for region in each.regions)):
            box.page_number = each.page_number
    numbered: list[UnreadPage | Bookmark] = [*text.unread, *text.map.bookmarks]
    for item in numbered:
        item.page_number += before
    parts = {part.first_page: part.title for part in text.map.parts} | ({1: stored.name} if stored else {})
    whole.parts += [Part(title=parts[page], first_page=page + before) for page in sorted(parts)]
    whole.bookmarks += text.map.bookmarks
    whole.labels += [each.page_label for each in text.pages]


def _warnings(files: Sequence[ReadFile]) -> list[str]:
    """Every file's warnings, and the attachments' unread pages by their own page numbers."""
    warnings, unread = list(files[0].text.warnings), defaultdict[str, list[str]](list)
    for text, stored in ((text, stored) for text, stored in files if stored):
        warnings += [f'{stored.noun.capitalize()} "{stored.name}": {each}' for each in text.warnings]
        noun = "slide" if text.map.kind == "pptx" else "page"
        for reason in dict.fromkeys(each.reason for each in text.unread):
            pages = [each.page_number for each in text.unread if each.reason == reason]
            places = about_places("{} of ", noun, pages) if len(text.pages) > 1 else [""]
            unread[reason].append(f'{places[0]}"{stored.name}"')
    return [f"Of {listed(names)}, nothing was read. {reason}" for reason, names in unread.items()] + warnings

"""Several texts as one, with every position moved on."""

from collections.abc import Iterable

from pincite.models.pages import DocumentText, Region, Section, StoredPage


def concatenated(documents: Iterable[DocumentText]) -> tuple[list[StoredPage], list[Section]]:
    """Changes the documents' pages and sections in place. No section runs on into the next text."""
    pages: list[StoredPage] = []
    sections: list[Section] = []
    for document in documents:
        shift = pages[-1].end_position if pages else 0
        sections += [Section(name="", level=1, start_position=shift)] if sections else []
        for section in document.map.sections:
            section.start_position += shift
        for page in document.pages if shift else ():
            _move(page, shift)
        sections += document.map.sections
        pages += document.pages
    return pages, sections


def _move(page: StoredPage, shift: int) -> None:
    spans: list[StoredPage | Region] = [page, *page.regions]
    for each in spans:
        each.start_position += shift
        each.end_position += shift
    page.runs = [each._replace(start=each.start + shift, end=each.end + shift) for each in page.runs]
    page.margin_lines = [(start + shift, number) for start, number in page.margin_lines]

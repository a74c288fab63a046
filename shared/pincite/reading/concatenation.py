"""Several texts as one, with every position moved on."""

from collections.abc import Iterable

from pincite.models.pages import DocumentText, Region, Section, Sheet


def concatenated(documents: Iterable[DocumentText]) -> tuple[list[Sheet], list[Section]]:
    """Takes their own sheets and sections, and changes them. No section runs on into the next text."""
    sheets: list[Sheet] = []
    sections: list[Section] = []
    for document in documents:
        shift = sheets[-1].end_position if sheets else 0
        sections += [Section(name="", level=1, start_position=shift)] if sections else []
        for section in document.map.sections:
            section.start_position += shift
        for sheet in document.sheets if shift else ():
            _move(sheet, shift)
        sections += document.map.sections
        sheets += document.sheets
    return sheets, sections


def _move(sheet: Sheet, shift: int) -> None:
    spans: list[Sheet | Region] = [sheet, *sheet.regions]
    for each in spans:
        each.start_position += shift
        each.end_position += shift
    sheet.runs = [each._replace(start=each.start + shift, end=each.end + shift) for each in sheet.runs]
    sheet.margin_lines = [(start + shift, number) for start, number in sheet.margin_lines]

"""The place of a span of text, as data and as words."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter, itemgetter

from pincite.locations.cells import cells_of, sheet_reference
from pincite.locations.page_map import format_range
from pincite.models.chunks import Location
from pincite.models.pages import DocumentMap, Section, StoredPage


def locate(start: int, end: int, document_map: DocumentMap, pages: Sequence[StoredPage]) -> Location:
    """Where the non-empty span lies. `pages` are in order and include those that it touches."""
    touched = pages[_index_at(start, pages) : _index_at(end - 1, pages) + 1]
    first, last = touched[0], touched[-1]
    if first.page_number is None:
        return _locate_without_pages(start, end, document_map, touched)
    spans_pages = last is not first
    part_index = bisect_right(document_map.parts, first.page_number, key=attrgetter("first_page"))
    part = document_map.parts[part_index - 1] if part_index else None
    section = section_at(start, document_map)
    line_number, line_end = _margin_lines(start, end, first, last)
    return Location(
        location_type="page",
        line_number=line_number,
        line_end=line_end,
        section_name=section.name if section else None,
        section_level=section.level if section else None,
        page_number=first.page_number,
        page_end=last.page_number if spans_pages else None,
        page_label=first.page_label,
        page_label_end=last.page_label if spans_pages else None,
        is_slide=first.is_slide,
        detail=_detail(start, end, first),
        attachment=first.attachment,
        attachment_page=first.attachment_page,
        part_title=part.title if part else None,
        part_page=first.page_number - part.first_page + 1 if part else None,
        start_position=start,
        end_position=end,
    )


def text_between(start: int, end: int, pages: Sequence[StoredPage]) -> str:
    """`pages` follow each other, and hold the span."""
    offset = pages[0].start_position
    return "".join(page.text for page in pages)[start - offset : end - offset]


def page_in_file(page: int, document_map: DocumentMap) -> int:
    """A document's pages are numbered through all its attachments. This is the number within one file."""
    attachment = document_map.attachment_at(page)
    return page - attachment.first_page + 1 if attachment else page


def section_at(position: int, document_map: DocumentMap) -> Section | None:
    after = bisect_right(document_map.sections, position, key=attrgetter("start_position"))
    return document_map.sections[after - 1] if after and document_map.sections[after - 1].name else None


def format_reference(filename: str, location: Location) -> str:
    """ "manual.pdf (page 60, printed 42)", "brief.pdf (page 12, lines 3-7)" or "notes.txt (line 40)"."""
    place = place_in_words(location)
    return f"{filename} ({place})" if place else filename


def place_in_words(location: Location) -> str:
    return ", ".join(
        _page_details(location) if location.page_number is not None else _other_details(location)
    )


def _index_at(position: int, pages: Sequence[StoredPage]) -> int:
    return bisect_right(pages, position, key=attrgetter("end_position"))


def _detail(start: int, end: int, page: StoredPage) -> str | None:
    """The page's detail, and that of the regions at both ends of the span: "clauses 4.2 to 4.4"."""
    ends = (bisect_right(page.regions, at, key=attrgetter("end_position")) for at in (start, end - 1))
    first, last = (page.regions[at].detail or "" if at < len(page.regions) else "" for at in ends)
    (noun, _, number), (last_noun, _, last_number) = first.rpartition(" "), last.rpartition(" ")
    last = first if last.startswith(f"{first}(") else last  # clause 4.2 includes its item 4.2(a)
    own = (
        first if first == last else f"{noun}s {number} to {last_number}" if noun and noun == last_noun else ""
    )
    return ", ".join(filter(None, (page.detail, own))) or None


def _margin_lines(start: int, end: int, first: StoredPage, last: StoredPage) -> tuple[int | None, int | None]:
    """The first and last of the numbers printed beside the span, on its first and last page."""
    opening, closing = _numbers_beside(start, end, first), _numbers_beside(start, end, last)
    if not (opening and closing):
        return None, None
    return opening[0], None if first is last and opening[0] == closing[-1] else closing[-1]


def _numbers_beside(start: int, end: int, page: StoredPage) -> list[int]:
    low, high = (bisect_right(page.margin_lines, at, key=itemgetter(0)) for at in (start, end - 1))
    return sorted(number for _, number in page.margin_lines[max(low - 1, 0) : high] if number)


def _locate_without_pages(
    start: int, end: int, document_map: DocumentMap, pages: Sequence[StoredPage]
) -> Location:
    # Row numbers only rise and columns stay the same, so the first and last stored pages give the range.
    first, cells = pages[0], cells_of(start, end, [*pages[:1], *pages[1:][-1:]])
    first_line, last_line = _line_at(start, first), _line_at(end - 1, pages[-1])
    if cells and not first.sheet:
        first_line, last_line = cells.first_row, cells.last_row
    section = section_at(start, document_map)
    return Location(
        location_type="line" if first_line and not section else "section",
        sheet=first.sheet,
        cells=cells and str(cells),
        detail=_detail(start, end, first),
        attachment=first.attachment,
        line_number=first_line,
        line_end=last_line if last_line != first_line else None,
        section_name=section.name if section else None,
        section_level=section.level if section else None,
        start_position=start,
        end_position=end,
    )


def _line_at(position: int, page: StoredPage) -> int | None:
    return page.line_number and page.line_number + page.text.count("\n", 0, position - page.start_position)


def _split_detail(location: Location) -> tuple[str, str]:
    """Splits the detail into the part that names the attachment, and the rest."""
    if not location.attachment:
        return "", location.detail or ""
    noun, name, rest = (location.detail or "").partition(f'"{location.attachment}"')
    return noun + name, rest.removeprefix(", ")


def _page_details(location: Location) -> list[str]:
    noun = "slide" if location.is_slide else "page"
    (holder, detail), pages = _split_detail(location), location.file_pages
    details = [*filter(None, (holder, format_range(noun, pages[0], pages[-1]), detail))]
    label, label_end = location.page_label, location.page_label_end
    if label and label != str(pages[0]):
        dash = " to " if "-" in label else "-"
        details.append(f"printed {label}{dash}{label_end}" if label_end else f"printed {label}")
    if location.line_number is not None and location.page_end:
        first = f"{label or pages[0]}:{location.line_number}"
        details.append(f"lines {first}-{label_end or pages[-1]}:{location.line_end}")
    elif location.line_number is not None:
        details.append(format_range("line", location.line_number, location.line_end))
    if location.part_title not in (None, location.attachment):
        details.append(f'page {location.part_page} of "{location.part_title}"')
    return details


def _other_details(location: Location) -> list[str]:
    section = location.section_name and f'section "{location.section_name}"'
    if location.sheet:
        section = sheet_reference(location.sheet, location.cells)
    holder, detail = _split_detail(location)
    # The larger unit comes first: a mail before its section, but a section before its clause or footnote.
    is_mail = detail.startswith(("from ", "attachment "))
    details = list(filter(None, (holder, detail, section) if is_mail else (holder, section, detail)))
    if location.line_number is not None:
        details.append(
            format_range("row" if location.cells else "line", location.line_number, location.line_end)
        )
    return details

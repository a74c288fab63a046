"""Blocks, written out as a document's text with its pages, regions and sections."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pincite.errors import DocumentError
from pincite.models.pages import (
    DocumentMap,
    DocumentText,
    FileKind,
    MergedCell,
    Region,
    Section,
    StoredPage,
    Table,
    UnreadPage,
)
from pincite.reading.formats.blocks import Block, without_pictures
from pincite.reading.formats.grids import Grid
from pincite.reading.formats.pictures import PictureLoader, ShownPicture
from pincite.reading.layout.wording import SCALE_NOTE
from pincite.reading.text_files import PAGE_CHARACTERS, too_much_text

_GAP = "\n\n"
_PICTURE_CHARACTERS = PAGE_CHARACTERS // 10
"""The room that a picture takes on a stored page, before its words are known."""
_CHARACTERS_PER_COLUMN = 200
_LONGEST_CAPTION = 400
_LONGEST_CAPTION_LINE = 90
_MOST_CAPTION_LINES = 3


@dataclass(frozen=True)
class Division:
    """A slide, a worksheet, or the whole of any other document. No section runs on from one to the next."""

    blocks: Sequence[Block]
    page_number: int | None = None
    sheet: str | None = None
    has_cells: bool = False
    furniture: list[str] = field(default_factory=list)


@dataclass
class DocumentWriter:
    name: str
    max_characters: int
    _pages: list[StoredPage] = field(default_factory=list)
    _sections: list[Section] = field(default_factory=list)
    _texts: list[str] = field(default_factory=list)
    _regions: list[Region] = field(default_factory=list)
    _pictures: PictureLoader = field(default_factory=PictureLoader)
    _pictures_on_page: int = 0
    _start: int = 0
    _position: int = 0

    def write(self, division: Division) -> None:
        if division.blocks and (division.sheet or self._sections):
            self._sections.append(Section(name=division.sheet or "", level=1, start_position=self._position))
        worded, at = without_pictures(division.blocks), -1
        for block in division.blocks:
            if block.picture:
                self._write_picture(division, block, block.picture, _caption(worded, at + 1, at + 1))
                continue
            at += 1
            if block.type == "TITLE":
                self._make_room(division, PAGE_CHARACTERS // 2)
                self._sections.append(
                    Section(name=block.text, level=block.level or 1, start_position=self._position)
                )
            if block.grid:
                self._write_table(division, block, block.grid, block.text or _caption(worded, at, at + 1))
            else:
                self._make_room(division, len(block.text))
                rows, columns = ([number] for number in block.cell) if block.cell else ([], [])
                self._put(block, block.text, None, rows, columns)
        if self._regions or division.page_number:
            self._end_page(division)

    def finish(
        self, kind: FileKind, title: str, warnings: list[str], unread: Sequence[UnreadPage] = ()
    ) -> DocumentText:
        starts = (each.start_position for page in self._pages for each in page.regions if not each.source)
        first = next(starts, 0)
        opening = [
            each.name for each in self._sections[:1] if each.start_position == first and kind != "xlsx"
        ]
        document_map = DocumentMap(
            kind=kind,
            title=(" ".join(title.split()) or "".join(opening))[:_LONGEST_CAPTION],
            page_ends=[page.end_position for page in self._pages],
            sections=self._sections,
        )
        return DocumentText(document_map, self._pages, list(unread), warnings)

    def _write_picture(self, division: Division, block: Block, picture: ShownPicture, caption: str) -> None:
        """Writes an empty region that marks the picture's place."""
        self._make_room(division, _PICTURE_CHARACTERS)
        self._put(block, "", None, [], [])
        self._regions[-1].source = self._pictures.source(picture, caption)
        self._pictures_on_page += 1

    def _write_table(self, division: Division, block: Block, grid: Grid, caption: str) -> None:
        """A long table continues over several stored pages, as it would in a PDF."""
        starts = [0] if division.page_number else list(_part_starts(grid))
        merged = _merged_by_part(grid, starts)
        for at, (first, stop) in enumerate(pairwise([*starts, len(grid.rows)])):
            text = "\n".join(map("\t".join, grid.rows[first:stop]))
            self._make_room(division, len(text))
            header_rows = 0 if first else grid.header_rows
            table = Table(
                columns=grid.headers,
                header_rows=header_rows,
                caption=caption,
                merged=merged[at],
                groups=_within(grid.groups, first, stop),
                bold_lines=_within(grid.bold_rows, first, stop),
                values=grid.values[first:stop],
            )
            numbers = (grid.row_numbers[first:stop], grid.column_numbers) if division.has_cells else ([], [])
            self._put(block, text, table, *numbers)

    def _put(self, block: Block, text: str, table: Table | None, rows: list[int], columns: list[int]) -> None:
        end = self._position + len(text)
        if end > self.max_characters:
            raise DocumentError(too_much_text(self.name, self.max_characters))
        self._regions.append(
            Region(
                type=block.type,
                box=None,
                start_position=self._position,
                end_position=end,
                level=block.level,
                table=table,
                detail=block.detail,
                rows=rows,
                columns=columns,
            )
        )
        self._texts += [text, _GAP]
        self._position = end + len(_GAP)

    def _make_room(self, division: Division, length: int) -> None:
        length += _PICTURE_CHARACTERS * self._pictures_on_page
        is_full = self._position - self._start + length > PAGE_CHARACTERS
        if is_full and self._regions and not division.page_number:
            is_introduced = self._regions[-1].type in ("TITLE", "CAPTION")
            if not is_introduced or self._position - self._start > 2 * PAGE_CHARACTERS:
                self._end_page(division)

    def _end_page(self, division: Division) -> None:
        self._pages.append(
            StoredPage(
                page_number=division.page_number,
                is_slide=division.page_number is not None,
                sheet=division.sheet,
                start_position=self._start,
                end_position=self._position,
                text="".join(self._texts),
                furniture=division.furniture,
                regions=self._regions,
            )
        )
        self._texts, self._regions, self._start = [], [], self._position
        self._pictures_on_page = 0


def _within(rows: Sequence[int], first: int, stop: int) -> list[int]:
    return [each - first for each in rows[bisect_left(rows, first) : bisect_left(rows, stop)]]


def _part_starts(grid: Grid) -> Iterator[int]:
    yield 0
    # Each part repeats the header, which must stay a small share of it.
    length, most = 0, max(PAGE_CHARACTERS, _CHARACTERS_PER_COLUMN * len(grid.headers))
    for at, row in enumerate(grid.rows):
        size = sum(map(len, row)) + len(row)
        if length + size > most and at > grid.header_rows:
            yield at
            length = 0
        length += size


def _merged_by_part(grid: Grid, starts: Sequence[int]) -> list[list[MergedCell]]:
    """The merged cells of each part. A cell that reaches into a later part is written again there."""
    parts: list[list[MergedCell]] = [[] for _ in starts]
    stops = [*starts[1:], len(grid.rows)]
    for cell in grid.merged:
        for at in range(bisect_right(starts, cell.row) - 1, bisect_right(starts, cell.last_row)):
            first, last = max(cell.row, starts[at]), min(cell.last_row, stops[at] - 1)
            grid.rows[first][cell.column] = grid.rows[cell.row][cell.column]
            parts[at].append(
                cell.model_copy(update={"row": first - starts[at], "last_row": last - starts[at]})
            )
    return parts


def _caption(blocks: Sequence[Block], at: int, end: int) -> str:
    """The titles, units and introduction right above block `at`, or else the caption below it, at `end`."""
    found: list[Block] = []
    for block in reversed(blocks[max(at - _MOST_CAPTION_LINES, 0) : at]):
        text = block.text
        is_line = (
            block.type == "TEXT" and len(text) < _LONGEST_CAPTION_LINE and text[0] != "•" and text[-1] != "."
        )
        if block.type in ("TITLE", "CAPTION") or (is_line and not (found and found[0].type == "CAPTION")):
            found.insert(0, block)
            if block.type != "TITLE":
                continue
        elif not found and block.type == "TEXT" and (text[-1] in ":：" or SCALE_NOTE.search(text)):
            found.append(block)
        break
    under, following = blocks[end : end + 1], blocks[end + 1 : end + 2]
    if under and under[0].type == "CAPTION" and not under[0].cell and not (following and following[0].grid):
        found = found if any(block.type == "CAPTION" for block in found) else [*found, under[0]]
    return " ".join(" ".join(block.text for block in found).split())[-_LONGEST_CAPTION:]

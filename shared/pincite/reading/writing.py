"""A page's blocks, written out as text with the place of every span and region."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pincite.models.pages import Box, Direction, Region, Run, Table
from pincite.models.printed import Print, PrintedSpan, Rect
from pincite.reading.geometry import holds
from pincite.reading.joining import SpanJoiner, as_mark_of
from pincite.reading.layout.page import displayed
from pincite.reading.layout.pieces import Field, PrintedBlock, PrintedGrid
from pincite.reading.layout.wording import CAPTION, SCALE_NOTE, SENTENCE_END

_DIRECTIONS: tuple[Direction, ...] = ("right", "down", "left", "up")
_LONGEST_CAPTION = 400
_SHARES = {n: n / 1e4 for n in range(10_001)}
"""Shared float objects for the fractions, of which a long document would otherwise hold millions."""


class PageWriter:
    def __init__(self, page_number: int, printed: Print, start: int, joiner: SpanJoiner) -> None:
        self.runs: list[Run] = []
        self.regions: list[Region] = []
        self.margin_lines: list[tuple[int, int]] = []
        self._line = 0
        self._page_number, self._printed, self._joiner = page_number, printed, joiner
        self._pieces: list[str] = []
        self._position = start

    def write(self, blocks: Sequence[PrintedBlock], levels: Iterator[int]) -> str:
        """`levels` gives the level of each title in turn."""
        previous: PrintedBlock | None = None
        for at, block in enumerate(blocks):
            if block.spans:
                if previous:
                    self._put(" " if _runs_on(previous, block) else "\n\n")
                previous = block
            start, table = self._position, None
            if block.grid:
                self._write_rows(block.grid, block)
                table = self._describe(block.grid, blocks, at)
            else:
                self._write_field(block.spans, block)
            left, top, right, bottom = self._fractions(block.box, block)
            self.regions.append(
                Region(
                    type=block.type,
                    box=Box(page_number=self._page_number, left=left, top=top, right=right, bottom=bottom),
                    start_position=start,
                    end_position=self._position,
                    level=next(levels) if block.type == "TITLE" else None,
                    table=table,
                )
            )
        return "".join(self._pieces) + ("\n" if previous else "")

    def _put(self, text: str) -> None:
        self._pieces.append(text)
        self._position += len(text)

    def _write_rows(self, grid: PrintedGrid, block: PrintedBlock) -> None:
        for number, row in enumerate(grid.rows):
            for column, field in enumerate(row):
                self._put("\t" if column else "\n" if number else "")
                self._write_field(field, block)

    def _write_field(self, field: Field, block: PrintedBlock) -> None:
        for span, text, joint in self._joined(field):
            direction = _DIRECTIONS[(span.turn + 2 * span.backwards) % 4]
            end = self._position + len(text)
            if span.line != self._line:
                self._line = span.line
                self.margin_lines.append((self._position, span.line))
            self.runs.append(Run(self._position, end, *self._fractions(span, block), direction, span.edges))
            self._put(text + joint)

    def _joined(self, field: Field) -> list[tuple[PrintedSpan, str, str]]:
        """Each span, its text as it is kept, and what follows it."""
        joined, text = [], field[0].text if field else ""
        for span, following in pairwise(field):
            dropped, joint = self._joiner.joint(span, following)
            joined.append((span, text[:-dropped] if dropped else text, joint))
            text = following.text if following.size >= span.size else as_mark_of(span, following)
        return [*joined, (field[-1], text, "")] if field else []

    def _text(self, field: Field) -> str:
        return "".join([text + joint for _, text, joint in self._joined(field)])

    def _fractions(self, box: Rect | PrintedSpan, block: PrintedBlock) -> tuple[float, float, float, float]:
        width, height = self._printed.width, self._printed.height
        place = displayed(box, block, self._printed) if block.turn or block.mirrored else box
        left, top, right, bottom = place.left, place.top, place.right, place.bottom
        if not (0 <= left <= right <= width and 0 <= top <= bottom <= height):
            left, right = (min(max(x, 0), width) for x in (left, right))
            top, bottom = (min(max(y, 0), height) for y in (top, bottom))
        across, down = 10_000 / width, 10_000 / height
        return (
            _SHARES[int(left * across)],
            _SHARES[int(top * down)],
            _SHARES[int(right * across)],
            _SHARES[int(bottom * down)],
        )

    def _describe(self, grid: PrintedGrid, blocks: Sequence[PrintedBlock], at: int) -> Table:
        captions = [self._text(block.spans) for block in _captions(blocks, at)]
        grid.caption = " ".join(captions)[-_LONGEST_CAPTION:]
        if grid.carried and grid.carried.caption and not (grid.header_rows and captions):
            grid.caption = grid.carried.caption
        return Table(
            columns=list(map(self._text, grid.headers)),
            header_rows=grid.header_rows,
            caption=grid.caption,
            merged=grid.merged,
        )


def _runs_on(before: PrintedBlock, after: PrintedBlock) -> bool:
    """Whether a sentence goes on at the top of the next column."""
    return (
        before.type == after.type == "TEXT"
        and before.line_count > 1
        and after.box.left > before.box.right
        and abs(before.size - after.size) < 0.5
        and after.spans[0].text[0].islower()
        and not SENTENCE_END.search(before.spans[-1].text[-6:])
    )


def _captions(blocks: Sequence[PrintedBlock], at: int) -> list[PrintedBlock]:
    """The titles, units and introduction right above a table, or else the caption under it."""
    found: list[PrintedBlock] = []
    below = blocks[at]
    for block in reversed(blocks[max(at - 4, 0) : at]):
        if block.type == "IMAGE" and not block.spans and holds(block.box, blocks[at].box):
            below = replace(block, size=below.size)  # the table was read in this picture
            continue
        if (
            block.type in ("TABLE", "IMAGE", "COMMENT")
            or not -2 < below.box.top - block.box.bottom < 8 * below.size
        ):
            break
        text = block.text
        if block.type == "CAPTION" and not SCALE_NOTE.search(text) and _is_nearer_above(blocks, block, below):
            break
        if block.type in ("TITLE", "CAPTION") or _is_heading_line(block, text):
            found.insert(0, below := block)
            continue
        if not found and block.line_count <= 3 and (text[-1] in ":：" or SCALE_NOTE.search(text)):
            found.append(block)
        break
    if any(block.type == "CAPTION" for block in found):
        return found
    return [block for block in blocks[at + 1 : at + 2] if _is_caption_under(block, blocks[at])] or found


def _is_heading_line(block: PrintedBlock, text: str) -> bool:
    if block.line_count == 1:
        return len(text) < 90 and text[-1] != "."
    return block.line_count <= 5 and len(text) < 250 and (text[-1] == ")" or text.isupper())


def _is_caption_under(block: PrintedBlock, table: PrintedBlock) -> bool:
    return (
        block.type == "CAPTION"
        and block.box.top - table.box.bottom < 3 * block.size
        and bool(CAPTION.match(block.text))
    )


def _is_nearer_above(blocks: Sequence[PrintedBlock], caption: PrintedBlock, table: PrintedBlock) -> bool:
    """Whether a caption is that of the table or picture over it."""
    gap = table.box.top - caption.box.bottom
    return any(
        block.type in ("TABLE", "IMAGE") and 0 < caption.box.top - block.box.bottom < gap for block in blocks
    )

"""One page's spans, as blocks in reading order."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from pincite.models.pages import RegionType
from pincite.models.printed import Print, PrintedSpan, Rect
from pincite.reading.geometry import area, around, holds, mirror, shared_width, to_display, to_frame
from pincite.reading.layout.columns import drawn_together, in_reading_order
from pincite.reading.layout.formulas import with_whole_formulas
from pincite.reading.layout.paragraphs import close_stretched_lines, paragraphs
from pincite.reading.layout.pictures import add_pictures, with_axes
from pincite.reading.layout.pieces import Line, PrintedBlock, PrintedCell, lines_of, text_block
from pincite.reading.layout.ruled_tables import cells_in, is_chart, lattices, ruled_table
from pincite.reading.layout.table_finding import has_amounts, table_ranges
from pincite.reading.layout.tables import open_table
from pincite.reading.layout.wording import is_formula

Given = tuple[RegionType, Rect]

_MOST_SPANS = 8_000
"""Past this a page is a map or a plot, and is read line by line."""


def lay_out(printed: Print, regions: Sequence[Given] = (), *, trusted: bool = False) -> list[PrintedBlock]:
    """`regions` are from a layout model or the caller. Unless `trusted`, fonts and geometry may win."""
    frames: dict[int, list[PrintedSpan]] = defaultdict(list)
    for span in printed.spans:
        frames[span.turn].append(span)
    turns = sorted(frames, key=lambda turn: -sum([len(span.text) for span in frames[turn]])) or [0]
    blocks: list[PrintedBlock] = []
    for turn in turns:
        frame = _Frame(printed, turn, frames[turn])
        found = frame.blocks([(kind, frame.place(box)) for kind, box in regions], trusted)
        if turn == turns[0]:
            given = [frame.place(box) for kind, box in regions if kind == "IMAGE"]
            add_pictures(found, given if given or trusted else frame.pictures, printed.width * printed.height)
        for block in found:
            if block.type == "IMAGE" and block.spans:  # a picture's labels are drawn in their best order
                labels = set(block.spans)
                block.spans = [span for span in frame.spans if span in labels]
            block.turn, block.mirrored = turn, frame.mirrored
        blocks += found
    return blocks


def displayed(box: Rect | PrintedSpan, block: PrintedBlock, printed: Print) -> Rect:
    """From a block's frame to the page."""
    return to_display(mirror(box) if block.mirrored else box, block.turn, printed.width, printed.height)


class _Frame:
    """The text of one direction. A right-to-left page is mirrored, so that one set of rules reads both."""

    def __init__(self, printed: Print, turn: int, spans: list[PrintedSpan]) -> None:
        self._printed, self._turn = printed, turn
        self.mirrored = sum([len(span.text) if span.backwards else -len(span.text) for span in spans]) > 0
        if self.mirrored:
            spans = [span._replace(left=-span.right, right=-span.left) for span in spans]
        self.spans = spans
        self._cells = [PrintedCell(span, order) for order, span in enumerate(spans)]
        self.pictures = list(map(self.place, printed.pictures))
        rules = list(map(self.place, printed.rules)) if turn or self.mirrored else printed.rules
        self._across = sorted((rule for rule in rules if rule.top == rule.bottom), key=attrgetter("top"))
        self._down = [rule for rule in rules if rule.top != rule.bottom]

    def place(self, box: Rect) -> Rect:
        box = to_frame(box, self._turn, self._printed.width, self._printed.height)
        return mirror(box) if self.mirrored else box

    def blocks(self, regions: Sequence[Given], trusted: bool) -> list[PrintedBlock]:
        if len(self._cells) > _MOST_SPANS:
            return [text_block([line]) for line in lines_of(self._cells)]
        if trusted:
            self._take_regions(regions, trusted)
        for lattice in lattices(self._across, self._down):
            inside = cells_in(lattice, self._cells)
            if is_chart(lattice, inside):
                self._take_chart(lattice.box)
            elif len(inside) >= 3 and (table := ruled_table(lattice, inside)):
                self._set_aside(inside, [table])
        if not trusted:
            self._take_regions(regions, trusted)
        return [
            block
            for piece in in_reading_order(with_whole_formulas(self._cells))
            for block in self._flow(piece)
        ]

    def _take_chart(self, grid: Rect) -> None:
        reach = with_axes(grid)
        labels = [cell for cell in self._cells if not cell.block and holds(reach, cell) and not cell.is_prose]
        if labels:
            chart = text_block(lines_of(labels), "IMAGE")
            chart.box, chart.settled = around([chart.box, grid]), True
            self._set_aside(labels, [chart])

    def _take_regions(self, regions: Sequence[Given], trusted: bool) -> None:
        for kind, box in sorted(regions, key=lambda region: area(region[1])) if trusted else regions:
            inside = [cell for cell in self._cells if not cell.block and holds(box, cell)]
            if inside and (blocks := self._as_given(kind, inside, trusted)):
                if trusted:
                    blocks[0].box = box
                self._set_aside(inside, blocks)

    def _as_given(self, kind: RegionType, cells: list[PrintedCell], trusted: bool) -> list[PrintedBlock]:
        lines = lines_of(cells)
        if kind == "TABLE" and (table := open_table(lines, self._across)):
            return [table]
        if not trusted:
            if kind == "TEXT" and len(lines) > 2 and all(len(line.cells) == 1 for line in lines):
                return paragraphs(lines, max(line.right for line in lines))
            if kind in ("TEXT", "TABLE", "IMAGE") or (kind == "TITLE" and len(lines) > 3):
                return []
        block = text_block(lines, "TEXT" if kind == "TABLE" else kind)
        block.settled = True
        return [block]

    def _set_aside(self, cells: list[PrintedCell], blocks: list[PrintedBlock]) -> None:
        """Finished blocks take the place of their cells."""
        taken = set(cells)
        order = cells[len(cells) // 2].order
        stand_ins = [
            PrintedCell(PrintedSpan("\ufffc", *block.box, block.size), order, block) for block in blocks
        ]
        self._cells = sorted(
            [cell for cell in self._cells if cell not in taken] + stand_ins, key=attrgetter("order")
        )

    def _flow(self, cells: list[PrintedCell]) -> list[PrintedBlock]:
        """One column's tables and paragraphs."""
        lines = lines_of(with_whole_formulas(cells))
        right = max([line.right for line in lines])
        close_stretched_lines(lines, right)
        blocks: list[PrintedBlock] = []
        done = 0
        for start, end in table_ranges(lines):
            if _may_be_table(lines[start:end], at_edge=start <= 1 or end == len(lines)):
                rules = [rule for rule in self._across if lines[start].top < rule.top < lines[end - 1].bottom]
                if table := open_table(lines[start:end], rules):
                    blocks += _text(lines[done:start], right)
                    blocks += (
                        _apart(lines[start:end]) if self._are_labels(lines[start:end], table) else [table]
                    )
                    done = end
        return blocks + _text(lines[done:], right)

    def _are_labels(self, lines: list[Line], table: PrintedBlock) -> bool:
        """Whether the lines only look like a table: captions under pictures, or the two ends of a header."""
        if len(lines) > 5 or any(map(has_amounts, lines)):
            return False
        top, size = table.box.top, table.size
        if sum(
            -size < top - picture.bottom < 3 * size and shared_width(picture, table.box) > 0
            for picture in self.pictures
        ):
            return True
        if any(after.top - before.bottom > 0.6 * size for before, after in pairwise(lines)):
            return False
        cells = sorted((cell for line in lines for cell in line.cells), key=attrgetter("order"))
        far_apart = len(lines) <= 2 and all(
            len(line.cells) == 2
            and line.cells[1].left - line.cells[0].right > (8 if lines[-1].style else 20) * size
            for line in lines
        )
        return far_apart or (
            1 < len(lines) <= 3
            and len(drawn_together(cells)) == 1
            and max(len(line.cells) for line in lines) <= 4
        )


def _apart(lines: list[Line]) -> list[PrintedBlock]:
    """Each column as a paragraph of its own."""
    columns: dict[int, list[Line]] = defaultdict(list)
    for cell in (cell for line in lines for cell in line.cells):
        columns[cell.column].append(Line.of([cell]))
    return [text_block(columns[column]) for column in sorted(columns)]


def _may_be_table(lines: list[Line], at_edge: bool) -> bool:
    rows = [line for line in lines if len(line.cells) > 1]
    if len(rows) == 1:  # a table that a page break cuts may leave one row, or its header, alone
        row = rows[0]
        widest = max(after.left - before.right for before, after in pairwise(row.cells))
        if widest < 1.5 * row.size or not (has_amounts(row) or (at_edge and len(row.cells) > 2)):
            return False
    return not is_formula(" ".join([row.text for row in rows[:6]]))


def _text(lines: list[Line], right: float) -> list[PrintedBlock]:
    blocks: list[PrintedBlock] = []
    start = 0
    for at, line in enumerate(lines):
        if block := line.cells[0].block:
            blocks += [*paragraphs(lines[start:at], right), block]
            start = at + 1
    return blocks + paragraphs(lines[start:], right)

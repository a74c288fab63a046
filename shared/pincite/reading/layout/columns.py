"""Reading order: cutting a page into pieces that are each read straight down.

A white channel may part two columns of text or two columns of a table. The order of drawing usually tells
which: text is drawn column by column, a table row by row. Where it cannot (OCR has no such order), the
evidence is sentences that run on down each side.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter

from pincite.models.printed import Rect
from pincite.reading.geometry import around
from pincite.reading.layout.pieces import PrintedCell, side_by_side
from pincite.reading.layout.wording import BULLET, ENUMERATOR, is_figure

_MOST_CANDIDATES = 8
_DEEPEST = 12

_Sides = tuple[list[PrintedCell], list[PrintedCell]]


def in_reading_order(cells: list[PrintedCell], depth: int = 0) -> list[list[PrintedCell]]:
    """`cells` are in the order of drawing, and so is each piece."""
    best = max(_splits(cells), key=_weight, default=None) if depth < _DEEPEST and len(cells) > 1 else None
    if best is None:
        return [cells] if cells else []
    left, right = best
    taken = {*left, *right}
    box = around(left + right)
    above = [cell for cell in cells if cell not in taken and cell.top + cell.bottom < box.top + box.bottom]
    taken.update(above)
    below = [cell for cell in cells if cell not in taken]
    return [piece for part in (above, left, right, below) for piece in in_reading_order(part, depth + 1)]


def drawn_together(cells: Sequence[PrintedCell]) -> list[list[PrintedCell]]:
    """The cells, cut wherever everything drawn so far lies above everything still to come."""
    lowest = accumulate([cell.bottom - 0.3 * cell.size for cell in cells], max)
    highest = list(accumulate([cell.top for cell in reversed(cells)], min))[::-1]
    cuts = [at for at, (bottom, top) in enumerate(zip(lowest, highest[1:], strict=False), 1) if bottom < top]
    return [list(cells[start:end]) for start, end in pairwise([0, *cuts, len(cells)])]


def _weight(sides: _Sides) -> float:
    box = around(sides[0] + sides[1])
    return box.bottom - box.top


def _splits(cells: list[PrintedCell]) -> Iterator[_Sides]:
    for x in _candidates(cells):
        for stretch in _clear_stretches(cells, x):
            yield from _columns_in(stretch, x)


def _candidates(cells: list[PrintedCell]) -> list[float]:
    """Where a gutter may be: left of where many lines begin, or where drawing jumps back up the page."""
    margin = min([cell.left for cell in cells])
    votes: Counter[int] = Counter()
    for cell in cells:
        if cell.left > margin + 5 * cell.size and (cell.block or cell.is_prose):
            votes[int(cell.left - 1)] += 3 if cell.block else 1
    for at, (before, cell) in enumerate(pairwise(cells)):
        if cell.left > before.right and cell.top < before.top - 1.5 * before.size:
            beside = [
                other.right
                for other in cells[max(at - 40, 0) : at + 1]
                if other.right < cell.left and other.bottom > cell.top
            ]
            votes[int(max(beside, default=before.right) + 2)] += 2
            votes[int(cell.left - 1)] += 2
    return [x for x, count in votes.most_common(_MOST_CANDIDATES) if count >= 2]


def _clear_stretches(cells: list[PrintedCell], x: float) -> Iterator[list[PrintedCell]]:
    """The runs of the page, from the top, in which nothing crosses x."""
    crossing = [cell for cell in cells if cell.left < x < cell.right]
    if not crossing:
        yield cells
        return
    stretch: list[PrintedCell] = []
    floor = float("-inf")
    for cell in sorted(cells, key=attrgetter("top")):
        if cell.left < x < cell.right:
            if len(stretch) > 1:
                yield sorted(
                    (other for other in stretch if other.bottom - 0.4 * other.size < cell.top),
                    key=attrgetter("order"),
                )
            stretch, floor = [], max(floor, cell.bottom)
        elif cell.top + 0.4 * cell.size > floor:
            stretch.append(cell)
    if len(stretch) > 1:
        yield sorted(stretch, key=attrgetter("order"))


def _columns_in(stretch: list[PrintedCell], x: float) -> Iterator[_Sides]:
    left, right = whole = _sides(stretch, x)
    if not (left and right):
        return
    slabs = drawn_together(stretch)
    shared = [(at, sides) for at, slab in enumerate(slabs) if all(sides := _sides(slab, x))]
    if len(shared) > 2 and _is_drawn_line_by_line(stretch, x) and _read_as_columns(whole):
        yield whole
        return
    found = False
    for at, sides in shared:
        if len(slabs[at]) > 2 or any(cell.block for cell in slabs[at]):
            # The end of a longer right column is drawn in order, so it lies in the slabs that follow.
            for slab in slabs[at + 1 :]:
                if any(cell.left < x for cell in slab):
                    break
                sides[1].extend(slab)
            if _drawn_as_columns(sides, x, among_rows=len(shared) > 2):
                found = True
                yield sides
    if not found and _read_as_columns(whole):
        yield whole


def _is_drawn_line_by_line(cells: list[PrintedCell], x: float) -> bool:
    crossings = sum(before.left < x <= cell.left and cell.is_prose for before, cell in pairwise(cells))
    return crossings > 0.25 * _height(cells)


def _sides(cells: list[PrintedCell], x: float) -> _Sides:
    return [cell for cell in cells if cell.left < x], [cell for cell in cells if cell.left >= x]


def _drawn_as_columns(sides: _Sides, x: float, among_rows: bool) -> bool:
    left, right = sides
    if among_rows and min(_height(left), _height(right)) < 9:
        return False
    left_lines, right_lines = side_by_side(left), side_by_side(right)
    if _are_markers(left_lines) or not _face_each_other(around(left), around(right)):
        return False
    level = _share_level(left_lines, right_lines)
    drawn = sorted(left + right, key=attrgetter("order"))
    crossings = sum(before.left < x <= cell.left for before, cell in pairwise(drawn))
    flows = _running_on(left_lines), _running_on(right_lines)
    if any(cell.block for cell in drawn) or min(flows) >= 3:
        return crossings < 4 or level < 0.5 or _read_as_columns(sides) or min(flows) < 3
    if _height(drawn) < 7 and any(
        len(line) > 1 and not all(cell.is_prose for cell in line) for line in left_lines + right_lines
    ):
        return False  # a table's header, drawn cell by cell
    if level > 0.6:
        figures = sum(is_figure(line[0].text) for line in right_lines) / len(right_lines)
        short = not any(cell.is_prose for cell in drawn)
        if crossings >= 3 or (figures > 0.5 and flows[0] < 0.5 * len(left_lines)):
            return False
        if level > 0.9 and abs(len(left_lines) - len(right_lines)) <= 1 and (short or not any(flows)):
            return len(left_lines) > 25 and all(len(line) == 1 for line in left_lines + right_lines)
    if min(len(left_lines), len(right_lines)) < 3 and crossings >= 2:
        return False
    return max(len(left_lines), len(right_lines)) >= (3 if any(flows) else 4) and (
        crossings < 4 or level < 0.3
    )


def _read_as_columns(sides: _Sides) -> bool:
    if max(sum(cell.is_prose for cell in side) for side in sides) < 4:
        return False
    lines = [side_by_side(side) for side in sides]
    flows = [_running_on(side) for side in lines]
    starts = [_fresh_starts(side) for side in lines]
    if all(flow >= max(3, 0.25 * len(side)) for flow, side in zip(flows, lines, strict=True)):
        # In a table of long cells, both sides start afresh at the same heights.
        together = len(starts[0] & starts[1])
        return together < 2 or together < 0.7 * min(map(len, starts))
    # Text that runs on, unbroken, past the separate parts of a figure.
    prose = flows.index(max(flows))
    unbroken = (
        flows[prose] >= max(7, 0.6 * len(lines[prose]))
        and len(starts[1 - prose]) >= 2 * len(starts[prose]) + 2
    )
    return unbroken and _share_level(*lines) < 0.7


def _fresh_starts(lines: list[list[PrintedCell]]) -> set[int]:
    """Roughly the heights at which a line follows a gap."""
    return {
        round(after[0].top / 3)
        for before, after in pairwise(lines)
        if after[0].top - before[0].bottom > 0.6 * after[0].size
    }


def _height(cells: list[PrintedCell]) -> float:
    """The height of the cells, roughly in lines."""
    return (max([cell.bottom for cell in cells]) - min([cell.top for cell in cells])) / (1.2 * cells[0].size)


def _face_each_other(left: Rect, right: Rect) -> bool:
    return min(left.bottom, right.bottom) > max(left.top, right.top) and right.left - left.right > 3


def _are_markers(lines: list[list[PrintedCell]]) -> bool:
    return all(
        len(line) == 1 and (BULLET.fullmatch(line[0].text) or ENUMERATOR.fullmatch(line[0].text))
        for line in lines
    )


def _share_level(left: list[list[PrintedCell]], right: list[list[PrintedCell]]) -> float:
    """How many lines of the shorter side stand level with one of the other."""
    fewer, more = sorted((left, right), key=len)
    levels = {round(line[0].bottom) + slack for line in more for slack in (-1, 0, 1)}
    return sum(round(line[0].bottom) in levels for line in fewer) / len(fewer)


def _running_on(lines: list[list[PrintedCell]]) -> int:
    """How many lines of prose continue a sentence in the next."""
    count = 0
    for before, after in pairwise(lines):
        last, first = before[-1], after[0]
        if last.is_prose and first.top - last.bottom < last.size and not first.block:
            opening = first.text[0]
            count += opening.islower() or (opening.isalpha() and not opening.isupper() and first.is_prose)
    return count

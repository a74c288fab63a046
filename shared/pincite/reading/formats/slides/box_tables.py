"""Rebuilding a .ppt table from its text boxes. The library does that only if no cells are merged."""

from collections.abc import Iterator, Sequence

from pincite.models.printed import Rect
from pincite.reading.formats.blocks import Block
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.typeset_tables import table_blocks

Placed = tuple[Rect, list[Block]]
_SLACK = 2
"""The allowance for rounding, in 576ths of an inch."""
_FEWEST_CELLS = 4


def with_tables(boxes: Sequence[Placed]) -> Iterator[Placed]:
    """Boxes that share their edges become a table. The others stay as they are."""
    rest = list(boxes)
    while rest:
        group = [rest.pop(0)]
        for box, _ in group:  # the group grows during this loop
            group += [each for each in rest if _touch(box, each[0])]
            rest = [each for each in rest if not _touch(box, each[0])]
        if len(group) < _FEWEST_CELLS:
            yield from group
        else:
            yield _as_table(group)


def _touch(one: Rect, other: Rect) -> bool:
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    return abs(min(across, down)) <= _SLACK < max(across, down)


def _as_table(cells: Sequence[Placed]) -> Placed:
    lefts, tops, rights, bottoms = zip(*(box for box, _ in cells), strict=True)
    columns, rows = _lines(lefts), _lines(tops)
    contents = []
    for box, blocks in (each for each in cells if each[1]):
        row, column = _before(rows, box.top), _before(columns, box.left)
        down, across = _before(rows, box.bottom) - row, _before(columns, box.right) - column
        contents.append((FileCell(row, column, "", blocks[0].is_bold, down or 1, across or 1), blocks))
    contents.sort(key=lambda each: each[0][:2])
    return Rect(min(lefts), min(tops), max(rights), max(bottoms)), table_blocks(contents, 0)


def _lines(edges: Sequence[float]) -> list[float]:
    lines: list[float] = []
    for edge in sorted(edges):
        lines += [edge] if not lines or edge > lines[-1] + _SLACK else []
    return lines


def _before(lines: Sequence[float], edge: float) -> int:
    return sum(line < edge - _SLACK for line in lines)

"""Where each cell of an HTML table stands."""

from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

_WIDEST_SPAN = 1_000


class PlacedCell(NamedTuple):
    node: LexborNode
    column: int
    down: int
    across: int


class PlacedRow(NamedTuple):
    node: LexborNode
    cells: list[PlacedCell]
    is_header: bool


def placed_rows(table: LexborNode) -> Iterator[PlacedRow]:
    """The rows as a browser shows them: the head first, and the foot last."""
    free_from, count = dict[int, int](), 0
    for part in sorted(table.iter(), key=lambda part: {"thead": 0, "tfoot": 2}.get(part.tag or "", 1)):
        rows = [row for row in part.iter() if row.tag == "tr"]
        stop = count + len(rows)
        for at, row in enumerate(rows, start=count):
            cells, column = [], 0
            for node in (each for each in row.iter() if each.tag in ("td", "th")):
                while free_from.get(column, 0) > at:
                    column += 1
                down = min(whole_number(node, "rowspan", 1) or stop, stop - at)
                across = min(whole_number(node, "colspan", 1) or 1, _WIDEST_SPAN)
                free_from |= dict.fromkeys(range(column, column + across), at + down) if down > 1 else {}
                cells.append(PlacedCell(node, column, down, across))
                column += across
            is_marked = len(cells) > 1 and all(cell.node.tag == "th" for cell in cells)
            yield PlacedRow(row, cells, part.tag == "thead" or is_marked)
        count = stop


def whole_number(node: LexborNode, attribute: str, default: int) -> int:
    text = node.attrs.sget(attribute).strip()
    return int(text) if text.isdecimal() and len(text) < 10 else default

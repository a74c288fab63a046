"""Tables of figures whose empty cells were dropped, as converters of web pages leave them."""

import re
from collections import Counter
from collections.abc import Sequence

from pincite.text.figures import PLAIN_AMOUNT
from pincite.text.table_text import TextRow, TextTable
from pincite.text.units import scales_in
from pincite.text.words import YEAR

_OPENER = re.compile(r"[($€£¥ ]+")
_CLOSER = re.compile(r"[)% ]+")
_NIL = re.compile(r"[$€£¥ ]*(?:[-–—]+|n/?[am])[ %]*", re.IGNORECASE)


def squared(rows: Sequence[TextRow]) -> TextTable | None:
    """With one cell a column in every row. None if they have that already, or are no table of figures."""
    if len({len(row.cells) for row in rows}) < 2:
        return None
    rows = [row._replace(cells=_rejoined(row.cells)) for row in rows]
    first = next((at for at, row in enumerate(rows) if any(map(_is_amount, row.cells))), None)
    if first is None:
        return None
    body = [row._replace(cells=["", *row.cells]) if _is_amount(row.cells[0]) else row for row in rows[first:]]
    widths = Counter(len(row.cells) for row in body if len(row.cells) > 1)
    width = max(widths, key=lambda each: (widths[each], each))
    # Lone cells between the last line of headers and the first figures head rows, not columns.
    count = max((at + 1 for at in range(first) if len(rows[at].cells) > 1), default=min(first, 1))
    while count < first and scales_in(rows[count].cells[0]):
        count += 1
    layers = [_spread(row.cells, width) for row in rows[:count]] or [[""] * width]
    columns = [" ".join(filter(None, names)) for names in zip(*layers, strict=True)]
    header = TextRow(rows[0].start, rows[count - 1].end if count else rows[0].start, columns)
    return TextTable(header, [r._replace(is_ragged=len(r.cells) != width) for r in rows[count:first] + body])


def _rejoined(cells: Sequence[str]) -> list[str]:
    """A currency sign, a bracket or a per cent sign goes back to its figure."""
    joined: list[str] = []
    for cell in filter(None, cells):
        follows_figure = bool(joined) and _is_amount(joined[-1]) and _CLOSER.fullmatch(cell)
        if follows_figure or (joined and _OPENER.fullmatch(joined[-1]) and _is_amount(cell)):
            joined[-1] += cell
        else:
            joined.append(cell)
    return joined or [""]


def _is_amount(cell: str) -> bool:
    return bool(PLAIN_AMOUNT.fullmatch(cell) or _NIL.fullmatch(cell)) and not re.fullmatch(YEAR, cell)


def _spread(names: list[str], width: int) -> list[str]:
    """A line of headers over the columns: each over an equal share of them, where that comes out even."""
    values = width - 1
    has_label = len(names) == width or bool(scales_in(names[0])) or values % len(names) != 0
    label, names = (names[0], names[1:]) if has_label else ("", names)
    if not names or values % len(names):
        return [label] + [""] * values
    return [label] + [name for name in names for _ in range(values // len(names))]

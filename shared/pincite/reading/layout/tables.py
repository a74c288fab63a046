"""From a table's printed lines to its header and rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import attrgetter

from pincite.models.printed import BOLD, Rect
from pincite.reading.geometry import around
from pincite.reading.layout.columns import drawn_together
from pincite.reading.layout.paragraphs import would_have_fitted
from pincite.reading.layout.pieces import (
    Extent,
    Field,
    Line,
    PrintedBlock,
    PrintedCell,
    PrintedGrid,
    spans_of,
)
from pincite.reading.layout.table_columns import find_columns, place, spread_headers
from pincite.reading.layout.table_finding import has_amounts
from pincite.reading.layout.wording import ITEM_START, SCALE_NOTE, is_amount, is_figure, is_period

MOST_COLUMNS = 60
_MOST_HEADER_LINES = 9

PrintedRow = list[PrintedCell]


def open_table(lines: Sequence[Line], rules: Sequence[Rect]) -> PrintedBlock | None:
    """A table whose columns are told by white space. None if the lines do not keep to any."""
    header_count = count_header_lines(lines) or _count_marked_lines(lines)
    header, body = lines[:header_count], lines[header_count:]
    columns = find_columns(body, header)
    if not 2 <= len(columns) <= MOST_COLUMNS:
        return None
    place(lines, columns)
    across = sum(cell.column < cell.last_column and cell.is_prose for line in lines for cell in line.cells)
    if across >= sum(len(line.cells) > 1 for line in lines) and not any(map(has_amounts, lines)):
        return None  # a paragraph, with a few lines stretched wide
    spread_headers(header, columns, rules)
    rows = join_lines(body, columns, rules)
    return table_block([line.cells for line in header], rows, columns, lines)


def count_header_lines(lines: Sequence[Line]) -> int:
    """How many lines stand over the first amounts and name their columns. Zero in a table of words."""
    counts = [
        sum(is_amount(cell.text) for cell in line.cells[1:]) for line in lines[: _MOST_HEADER_LINES + 8]
    ]
    # One stray number in a bold line is the end of a date.
    first = next(
        (
            at
            for at, count in enumerate(counts)
            if count > (bool(lines[at].style & BOLD) and max(counts) > 2 and len(lines[at].cells) > 2)
        ),
        0,
    )
    if first == 0:
        return 0
    data = lines[first]
    amounts = [cell for cell in data.cells[1:] if is_amount(cell.text)]
    rows = [line for line in lines[first:] if len(line.cells) > 1]
    if sum(map(has_amounts, rows)) < 0.6 * len(rows):
        return 0
    labels_end = data.cells[0].right if len(amounts) < len(data.cells) else data.left
    count = 0
    for at, line in enumerate(lines[:first][:_MOST_HEADER_LINES]):
        if line.top > data.top - 0.8 * data.size:
            break  # the first line of a cell of the first row
        over_amounts = (
            line.right > amounts[0].left - 3 * line.size and line.cells[-1].left > labels_end - line.size
        )
        if (
            over_amounts
            or (len(line.cells) > 1 and count == 0)
            or (count == at > 0 and SCALE_NOTE.search(line.text))
        ):
            count = at + 1
    return count


def _count_marked_lines(lines: Sequence[Line]) -> int:
    """In a table of words, a header of several lines is bold, or leaves the labels' column empty."""
    left = min(line.left for line in lines)
    opening = list(takewhile(lambda line: not has_amounts(line), lines[:_MOST_HEADER_LINES]))
    bold = len(list(takewhile(lambda line: line.style & BOLD, opening)))
    unlabelled = len(list(takewhile(lambda line: line.left > left + 6 * line.size, opening)))
    if (
        unlabelled
        and unlabelled < len(opening)
        and lines[unlabelled].top - lines[unlabelled - 1].bottom < 0.4 * lines[0].size
    ):
        above, line = lines[unlabelled - 1 : unlabelled + 1]
        unlabelled += len(line.cells) > len(above.cells) and line.style == above.style
    count = max(bold, unlabelled)
    while count and len(lines[count - 1].cells) == 1 and lines[count - 1].left < left + 6 * lines[0].size:
        count -= 1
    return count if 1 < count < len(lines) and any(len(line.cells) > 1 for line in lines[count:]) else 0


def join_lines(lines: Sequence[Line], columns: Sequence[Extent], rules: Sequence[Rect]) -> list[PrintedRow]:
    """Rows, each with all the lines of its wrapped cells."""
    cells = sorted((cell for line in lines for cell in line.cells), key=attrgetter("order"))
    by_rows = len(drawn_together(cells)) >= max(2, len(lines) / 10)
    label_room = max((line.cells[0].right for line in lines if line.cells[0].last_column == 0), default=0)
    label_room = max(label_room, columns[1][0] - 8 * lines[0].size)
    gaps = sorted(
        after.top - line.bottom
        for line, after in pairwise(lines)
        if len(line.cells) > 1 and after.cells[0].column == 0
    )
    # Where rows are set well apart, lines that are set close belong to one row.
    row_gap = gaps[len(gaps) // 3] if len(gaps) > 2 else 0
    close = row_gap - 0.3 * lines[0].size if row_gap > 0.55 * lines[0].size else float("-inf")
    rows: list[PrintedRow] = []
    for at, line in enumerate(lines):
        if (
            rows
            and _continues(rows[-1], lines[at - 1], line, by_rows, label_room, close)
            and not _ruled_off(lines[at - 1], line, rules)
        ):
            rows[-1] += line.cells
        else:
            rows.append(list(line.cells))
    return rows


def table_block(
    header: list[PrintedRow], rows: list[PrintedRow], columns: Sequence[Extent], lines: Sequence[Line]
) -> PrintedBlock:
    guess = False
    if not header and rows and (sure := _heads_table(rows)) is not None:
        header, rows, guess = rows[:1], rows[1:], not sure
    count = len(columns)
    for row in header:
        if len(row) == 1 and row[0].text[0] == "(" and SCALE_NOTE.search(row[0].text):
            row[0].column = row[0].last_column = 0  # wherever they are printed, units hold for every column
    names: list[Field] = [[] for _ in columns]
    for cell in (cell for row in header for cell in row):
        # A header that starts over the labels and runs on is a title, and names no column.
        for column in range(cell.column, cell.last_column + 1 if cell.column else 1):
            names[column] += cell.spans
    header = _stacked(header)
    grid = PrintedGrid(
        [_fields(row, count) for row in header + rows], list(columns), names, len(header), guess
    )
    spans = spans_of(lines)
    return PrintedBlock("TABLE", around(spans), spans, lines[-1].size, line_count=len(lines), grid=grid)


def _heads_table(rows: list[PrintedRow]) -> bool | None:
    """Whether the first row is surely a header (True), probably one (False) or not one (None)."""
    first = rows[0]
    values = [cell for cell in first if cell.column > 0]
    if not values:
        return None
    rest = [cell for row in rows[1:6] for cell in row if cell.column > 0]
    bold = (
        all(cell.style & BOLD for cell in first) and sum(cell.style & BOLD for cell in rest) <= len(rest) / 3
    )
    if any(is_amount(cell.text) for cell in values):  # sizes or models may head columns too
        if len(rows) < 3 or len(values) < 2 or any("," in cell.text for cell in values):
            return None
        unlabelled = len(values) == len(first) and rows[1][0].column == rows[2][0].column == 0
        return bold if bold or unlabelled else None
    if bold or all(is_period(cell.text) for cell in values):
        return True
    lengths = Counter[int]()
    for cell in first:
        lengths[cell.column] += len(cell.text)
    return False if len(lengths) >= 3 and max(lengths.values()) <= 40 else None


def _stacked(header: list[PrintedRow]) -> list[PrintedRow]:
    """Headers that span columns keep their lines; the lines of each column's own header become one."""
    spanning = [[cell for cell in row if cell.column < cell.last_column] for row in header[:-1]]
    own = [cell for row in header[:-1] for cell in row if cell.column == cell.last_column]
    last = header[-1] if header else []
    if last and all(cell.column < cell.last_column for cell in last):
        return [row for row in (*spanning, own, last) if row]
    return [row for row in (*spanning, own + last) if row]


def _fields(row: PrintedRow, count: int) -> list[Field]:
    fields: list[Field] = [[] for _ in range(count)]
    for cell in row:
        fields[cell.column] += cell.spans
    return fields


def _continues(
    row: PrintedRow, before: Line, line: Line, by_rows: bool, label_room: float, close: float
) -> bool:
    figures = {cell.column for cell in row if is_figure(cell.text)}
    if figures and any(cell.column in figures and is_figure(cell.text) for cell in line.cells):
        return False
    gap = (line.top - before.bottom) / line.size
    first = line.cells[0]
    if gap < -0.2 or (
        by_rows and gap < 1.2 and first.order < max(cell.order for cell in row) and first.order > row[0].order
    ):
        return True
    if (
        gap < 0.3
        and gap * line.size < close
        and first.style == before.cells[0].style
        and row[-1].text[-1] != ":"
    ):
        return True
    if gap > 0.65:
        return False
    if all(cell.column == 0 for cell in row):
        return first.column > 0 or _label_wraps(row[-1], first, label_room)
    if first.column > 0:
        return not any(is_amount(cell.text) for cell in line.cells) or not figures
    return first.text[0].islower() and len(line.cells) < len({cell.column for cell in row})


def _label_wraps(label: PrintedCell, rest: PrintedCell, label_room: float) -> bool:
    if label.text.rstrip(" ⁰¹²³⁴⁵⁶⁷⁸⁹").endswith(":") or ITEM_START.match(rest.text):
        return False
    if rest.text[0].islower() or label.text.endswith((",", "-", " and", " of")):
        return True
    return (
        label.style == rest.style
        and label.is_prose
        and not would_have_fitted(rest.text, rest.size, label_room - label.right)
    )


def _ruled_off(before: Line, line: Line, rules: Sequence[Rect]) -> bool:
    low, high = before.bottom - 0.2 * before.size, line.top + 0.2 * line.size
    return any(
        low < rule.top < high and rule.left < line.left + 2 and rule.right > max(before.right, line.right) - 2
        for rule in rules
    )

"""Which lines of a column make up a table that has no ruled grid."""

from collections.abc import Iterator, Sequence

from pincite.reading.layout.pieces import Line
from pincite.reading.layout.wording import CAPTION, SCALE_NOTE, is_amount, is_period

# In ems.
_WIDEST_ROW_GAP = 3.2
_WIDEST_HEADER_GAP = 1.6
_MOST_LABELS_IN_A_ROW = 5
_MOST_SPANNERS = 4
_TALLEST_ROW = 30


def table_ranges(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    done = at = 0
    while at < len(lines):
        if len(lines[at].cells) < 2:
            at += 1
            continue
        end = _end_of_table(lines, at)
        yield _start_of_table(lines, at, end, done), end
        done = at = end


def has_amounts(line: Line) -> bool:
    return any(is_amount(cell.text) for cell in line.cells[1:])


def _end_of_table(lines: Sequence[Line], first: int) -> int:
    last = first  # the last line with several cells
    left = lines[first].left
    rows, data_rows, labels = 1, int(has_amounts(lines[first])), 0
    for at in range(first + 1, len(lines)):
        line, row = lines[at], lines[last]
        if line.cells[0].block or line.top - lines[at - 1].bottom > _WIDEST_ROW_GAP * line.size:
            break
        if len(line.cells) > 1:
            is_data = has_amounts(line)
            if not is_data and data_rows >= max(1, 0.5 * rows) and _is_new_header(lines, last, at, left):
                break
            if not _line_up(row, line) and not _line_up(lines[first], line):
                break
            last, rows, data_rows, labels, left = at, rows + 1, data_rows + is_data, 0, min(left, line.left)
        elif line.left < row.cells[-1].left - line.size:
            wraps = (
                at > last + 1
                and line.top - lines[at - 1].bottom < 0.35 * line.size
                and line.right < row.cells[1].left
            )
            labels += line.left < row.cells[1].left - line.size and not wraps
            if labels > _MOST_LABELS_IN_A_ROW or at - last > _TALLEST_ROW or _interrupts(line, row, left):
                break
    end = last + 1
    while end < len(lines) and _finishes_row(lines[end], lines[end - 1], lines[last]):
        end += 1
    return end


def _line_up(one: Line, other: Line) -> bool:
    """Whether some gap between the cells of one lies over a gap, or the margin, of the other."""
    for first, second in ((one, other), (other, one)):
        for before, after in zip(first.cells, first.cells[1:], strict=False):
            if not any(cell.left < before.right + 1 and cell.right > after.left - 1 for cell in second.cells):
                return True
    return False


def _interrupts(line: Line, row: Line, left: float) -> bool:
    """Whether a line of one cell is a paragraph or a heading, rather than a label."""
    if line.size > (1.18 if has_amounts(row) else 1.6) * row.size or CAPTION.match(line.text):
        return True
    if line.text[0] == "(" and SCALE_NOTE.search(line.text):
        return False
    if (
        len(row.cells) == 2
        and not has_amounts(row)
        and line.text[-1] == "."
        and line.right > row.cells[0].right + 8 * line.size
    ):
        return line.left < row.cells[0].right
    from_margin = (
        line.left < max(row.cells[0].right, left + 4 * line.size) and line.left < left + 8 * line.size
    )
    return from_margin and line.right > row.cells[-1].left + line.size and line.cells[0].is_prose


def _is_new_header(lines: Sequence[Line], last: int, at: int, left: float) -> bool:
    line = lines[at]
    gap = max(lines[index].top - lines[index - 1].bottom for index in range(last + 1, at + 1))
    if gap < 0.7 * line.size or not any(has_amounts(below) for below in lines[at + 1 : at + 7]):
        return False
    unlabelled = line.left > left + 6 * line.size
    styled = line.style != lines[last].style or gap > 1.5 * line.size
    return unlabelled or styled or any(is_period(cell.text) for cell in line.cells[1:])


def _finishes_row(line: Line, before: Line, row: Line) -> bool:
    cell = line.cells[0]
    if len(line.cells) > 1 or cell.block or line.top - before.bottom > 0.55 * line.size:
        return False
    if (
        abs(line.size - row.size) > 1
        or sum(cell.left < other.right and other.left < cell.right for other in row.cells) > 1
    ):
        return False
    return cell.left > row.cells[0].right or cell.text[0].islower() or cell.order < row.cells[-1].order


def _start_of_table(lines: Sequence[Line], first: int, end: int, floor: int) -> int:
    """Above the first full line may stand headers that span columns, and the start of a wrapped label."""
    rows = [line for line in lines[first:end] if len(line.cells) > 1]
    left = min(line.left for line in lines[first:end])
    labelled = [row for row in rows if row.left < left + 6 * row.size] or rows
    values = min(row.cells[1].left for row in labelled)
    labels_end = max(row.cells[0].right for row in labelled)
    right = max(row.right for row in rows)
    start, headless = first, has_amounts(lines[first])
    for at in range(first - 1, max(floor, first - _MOST_SPANNERS) - 1, -1):
        line, below = lines[at], lines[at + 1]
        gap = (below.top - line.bottom) / line.size
        if line.cells[0].block or gap > _WIDEST_HEADER_GAP or line.size > 1.25 * rows[0].size:
            break
        if at and CAPTION.match(lines[at - 1].text) and line.top - lines[at - 1].bottom < gap * line.size:
            break  # the caption's second line
        over_values = line.left > min(values - 3 * line.size, labels_end) and line.left > left + 4 * line.size
        centred = abs(line.left + line.right - left - right) < 3 * line.size and line.left < values
        if (
            over_values
            and not centred
            and line.right < right + 4 * line.size
            and not CAPTION.match(line.text)
        ):
            start = at
        elif line.right > values:
            break
        elif start == at + 1 and gap < 0.5 and (below.text[0].islower() or line.top > below.top - line.size):
            start = at
        elif not (headless or SCALE_NOTE.search(line.text)):
            break
    return start

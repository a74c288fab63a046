"""Lines of text, gathered into paragraphs."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from pincite.models.printed import BOLD
from pincite.reading.layout.pieces import Line, PrintedBlock, PrintedCell, text_block
from pincite.reading.layout.wording import ITEM_START, SENTENCE_END, is_amount

# Distances between baselines, in ems.
_TIGHTEST_LEADING = 1.2
_LOOSEST_LEADING = 2.5


def paragraphs(lines: Sequence[Line], right: float) -> list[PrintedBlock]:
    """`right` is the column's margin."""
    if not lines:
        return []
    leading = _leading(lines)
    groups = [[lines[0]]]
    for line in lines[1:]:
        if _continues(groups[-1], line, leading, right):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [text_block(group) for group in groups]


def close_stretched_lines(lines: list[Line], right: float) -> None:
    """A justified line with very wide spaces looks like a table's row, but runs from margin to margin."""
    left = min([line.left for line in lines])
    flush = [at for at, line in enumerate(lines) if right - line.right < 0.3 * line.size]
    if sum(len(lines[at].cells) == 1 for at in flush) < 3:
        return
    for at in flush:
        line = lines[at]
        if len(line.cells) > 2 and line.left < left + 6 * line.size and _may_be_stretched(line):
            lines[at] = Line.of([reduce(PrintedCell.joined, line.cells)])


def _may_be_stretched(line: Line) -> bool:
    if line.style or any(after.left - before.right > 3 * line.size for before, after in pairwise(line.cells)):
        return False
    return sum(is_amount(cell.text) for cell in line.cells) < len(line.cells) / 3 and any(
        cell.text[0].islower() or cell.text[-1] in ".," for cell in line.cells
    )


def would_have_fitted(text: str, size: float, room: float) -> bool:
    """Whether the first word of `text` could have stood in the room left on the line before."""
    word = text.partition(" ")[0] if text[0] < "\u2e80" else "mm"
    return room > (len(word) + 2) * 0.6 * size


def _leading(lines: Sequence[Line]) -> float:
    """The usual step between two lines of one sentence."""
    steps = sorted(
        step
        for before, line in pairwise(lines)
        if (step := (line.bottom - before.bottom) / line.size) < _LOOSEST_LEADING
        and before.cells[0].is_prose
        and not line.cells[0].text[0].isupper()
        and not SENTENCE_END.search(before.cells[-1].text[-6:])
    )
    return max(steps[len(steps) // 2], _TIGHTEST_LEADING) if steps else _TIGHTEST_LEADING


def _continues(paragraph: list[Line], line: Line, leading: float, right: float) -> bool:
    last, text, size = paragraph[-1], line.cells[0].text, line.size
    step = (line.bottom - last.bottom) / size
    if abs(size - last.size) > 0.1 * size + 0.3 or line.left > last.right or line.right < last.left:
        return step < 0.8  # the limits of a sum, or the parts of a fraction
    ended = SENTENCE_END.search(last.cells[-1].text[-6:])
    if text[0].islower() and not ended and not ITEM_START.match(text):
        return step < max(leading + 0.3, 1.8)
    if step > leading + 0.27:
        return False
    fitted = would_have_fitted(text, size, max(line.right, paragraph[0].right) - last.right)
    if ITEM_START.match(text) and (
        ended or fitted or not text[0].isalnum() or ITEM_START.match(paragraph[0].text)
    ):
        return False
    if (line.style ^ last.style) & BOLD or (line.style != last.style and len(paragraph) == 1):
        # A long bold lead-in fills its line; a heading does not.
        return bool(last.style) and not ended and not would_have_fitted(text, size, right - last.right)
    if abs(line.left + line.right - last.left - last.right) < size and abs(line.left - last.left) > size:
        return not ended and (bool(line.style) or not fitted)  # centred
    indented = line.left - last.left > 0.7 * size
    if ended:
        hanging = len(paragraph) == 1 and ITEM_START.match(last.text)
        outdented = len(paragraph) > 1 and last.left - line.left > 0.7 * size
        return not (fitted or outdented or (indented and not hanging))
    return not fitted or bool(line.style & BOLD and size > 13)

"""Mathematics, which is not set in lines and columns, and is best read in the order in which it is drawn."""

from pincite.models.printed import PrintedSpan
from pincite.reading.geometry import around
from pincite.reading.layout.columns import drawn_together
from pincite.reading.layout.pieces import PrintedCell
from pincite.reading.layout.wording import has_relation, is_amount, is_formula

_TALLEST = 9
"""In ems."""


def with_whole_formulas(cells: list[PrintedCell]) -> list[PrintedCell]:
    """Each formula, or line with one in it, as one cell."""
    if not has_relation(" ".join([cell.text for cell in cells])):
        return cells
    return [cell for slab in drawn_together(cells) for cell in (_whole(slab) if len(slab) > 2 else slab)]


def _whole(slab: list[PrintedCell]) -> list[PrintedCell]:
    text, box = " ".join([cell.text for cell in slab]), around(slab)
    main = max(slab, key=lambda cell: len(cell.text))
    if (
        not has_relation(text)
        or box.bottom - box.top > _TALLEST * main.size
        or any(cell.block for cell in slab)
    ):
        return slab
    stacked = any(abs(cell.bottom - main.bottom) > 0.3 * main.size and len(cell.text) < 12 for cell in slab)
    figures = sum(is_amount(cell.text) and len(cell.text) > 2 for cell in slab)
    if not stacked or figures > 1 or (sum(cell.is_prose for cell in slab) > 2 and not is_formula(text)):
        return slab
    whole = PrintedCell(
        PrintedSpan(text, box.left, main.top, box.right, main.bottom, main.size, main.style), slab[0].order
    )
    whole.spans = [span for cell in slab for span in cell.spans]
    return [whole]

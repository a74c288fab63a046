"""Pictures, their place among the blocks, and the labels that are part of them."""

from collections.abc import Sequence

from pincite.models.printed import Rect
from pincite.reading.geometry import area, around, holds, shared_width
from pincite.reading.layout.pieces import PrintedBlock
from pincite.reading.layout.wording import CAPTION, is_amount

_AXIS_REACH = 36
"""How far, in points, the numbers on a chart's axes may stand from its grid."""


def add_pictures(blocks: list[PrintedBlock], pictures: Sequence[Rect], page_area: float) -> None:
    """Adds each picture before the first block under it. One that lies behind text is left out."""
    for picture in sorted(pictures, key=area, reverse=True):
        over = [block for block in blocks if holds(picture, block.box)]
        if any(block.type == "IMAGE" or block.line_count > 8 for block in over if not _is_label(block)):
            continue
        if (over and area(picture) > 0.7 * page_area) or any(
            block.type == "IMAGE" and holds(block.box, picture) for block in blocks
        ):
            continue
        reach = with_axes(picture)
        labels = [block for block in blocks if holds(reach, block.box) and _is_label(block)]
        if len(labels) < 3 and not any(block.type == "TABLE" for block in labels):
            labels = []
        taken = set(map(id, labels))
        blocks[:] = [block for block in blocks if id(block) not in taken]
        box = around([picture, *(label.box for label in labels)])
        spans = [span for label in labels for span in label.spans]
        blocks.insert(
            place_among([block.box for block in blocks], picture),
            PrintedBlock("IMAGE", box, spans, settled=True),
        )


def place_among(boxes: Sequence[Rect], picture: Rect) -> int:
    under = (at for at, box in enumerate(boxes) if box.top > picture.top and shared_width(box, picture) > 0)
    return next(under, len(boxes))


def with_axes(grid: Rect) -> Rect:
    return Rect(
        grid.left - _AXIS_REACH, grid.top - 4, grid.right + _AXIS_REACH / 2, grid.bottom + _AXIS_REACH * 0.75
    )


def _is_label(block: PrintedBlock) -> bool:
    """Whether a block is a chart's label: a few words, or scattered ones that only looked like a table."""
    if block.settled or block.size > 13:
        return False
    if block.grid:
        rows = block.grid.rows
        named = sum(
            bool(row[0]) and not is_amount(row[0][0].text) and sum(map(bool, row)) > len(row) / 2
            for row in rows
        )
        return (
            named < max(3, len(rows) / 2)
            and len(block.spans) < 60
            and all(len(span.text) < 50 for span in block.spans)
        )
    return all(len(span.text) < 30 for span in block.spans) and not CAPTION.match(block.text)

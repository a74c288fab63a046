"""A picture's words as blocks. Each picture is laid out alone, so it cannot disturb the text near it."""

from collections import Counter
from collections.abc import Sequence

from pincite.models.printed import PictureText, Print, Rect
from pincite.reading.geometry import around, holds, mirror, to_display, to_frame
from pincite.reading.layout.page import displayed, lay_out
from pincite.reading.layout.pictures import place_among
from pincite.reading.layout.pieces import PrintedBlock
from pincite.reading.layout.wording import CAPTION
from pincite.reading.pictures.sizes import MOST_REPEATS

_LEAST_FILLED = 0.6
"""The share of a table's cells that hold text. A chart's labels fill fewer."""
_LONGEST_LABEL = 30
_FEWEST_LABELS = 3


def add_picture_texts(
    pages: Sequence[list[PrintedBlock]], prints: Sequence[Print], texts: Sequence[Sequence[PictureText]]
) -> None:
    """Adds each picture's words where the picture stands among the blocks of its page."""
    shown = Counter[tuple[str, ...]]()
    for blocks, printed, pictures in zip(pages, prints, texts, strict=True):
        for picture in sorted(pictures, key=lambda each: (each.box.top, each.box.left)):
            shown[words := tuple(span.text for span in picture.spans)] += 1
            if shown[words] <= MOST_REPEATS:
                _add(blocks, printed, picture)


def picture_blocks(picture: PictureText, width: float, height: float) -> list[PrintedBlock]:
    """The first block is the picture itself, which holds its labels if it is a chart or a drawing."""
    blocks = lay_out(Print(width, height, picture.spans, picture.rules, [], []))
    labels = [block for block in blocks if _is_label(block)]
    has_table = any(block.grid and not _is_label(block) for block in blocks)
    is_drawing = not has_table and sum(len(block.spans) for block in labels) >= _FEWEST_LABELS
    turn, is_mirrored = blocks[0].turn, blocks[0].mirrored
    labels = [each for each in labels if is_drawing and (each.turn, each.mirrored) == (turn, is_mirrored)]
    box = to_frame(picture.box, turn, width, height)
    whole = PrintedBlock(
        "IMAGE", mirror(box) if is_mirrored else box, settled=True, turn=turn, mirrored=is_mirrored
    )
    whole.spans = [span for label in labels for span in label.spans]
    others = [block for block in blocks if not any(block is label for label in labels)]
    for block in others:
        if block.type in ("TEXT", "IMAGE"):
            block.type = "CAPTION" if CAPTION.match(block.text) else "TEXT"
    return [whole, *others]


def _is_label(block: PrintedBlock) -> bool:
    if block.grid:
        cells = [cell for row in block.grid.rows for cell in row]
        return len(block.grid.rows) < 2 or sum(map(bool, cells)) < _LEAST_FILLED * len(cells)
    is_short = all(len(span.text) < _LONGEST_LABEL for span in block.spans)
    return block.type == "IMAGE" or (is_short and not CAPTION.match(block.text))


def _add(blocks: list[PrintedBlock], printed: Print, picture: PictureText) -> None:
    def place(block: PrintedBlock) -> Rect:
        return displayed(block.box, block, printed)

    if any(each.type != "IMAGE" and holds(picture.box, place(each)) for each in blocks):
        # It is joined to the page's background, so only its words say where it stands.
        words = [to_display(span, span.turn, printed.width, printed.height) for span in picture.spans]
        picture = picture._replace(box=around(words))
    own = picture_blocks(picture, printed.width, printed.height)
    frames = (
        at for at, each in enumerate(blocks) if each.type == "IMAGE" and holds(place(each), picture.box)
    )
    if (at := next(frames, None)) is None:
        at = place_among(list(map(place, blocks)), picture.box)
    elif not blocks[at].spans and holds(picture.box, place(blocks[at])):
        del blocks[at]
    else:
        at += 1
    blocks[at:at] = own

"""PowerPoint's .ppt files."""

from collections.abc import Sequence
from typing import Any

from ppt2pptx.cfb import CompoundFile
from ppt2pptx.ppt import detect_lossy_features, extract_presentation

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.models.printed import Rect
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import Block, Words, notes, on_one_line, picture_block
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.archives import encrypted
from pincite.reading.formats.slides.box_tables import with_tables
from pincite.reading.formats.slides.decks import Slide, check_slides, overlaps, write_deck
from pincite.reading.formats.slides.order import with_pictures_in_order
from pincite.reading.formats.slides.ppt_shapes import without_hidden_text
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.symbol_fonts import in_font
from pincite.settings.limits import Limits

_ENCRYPTED, _SINCE_97 = b"\xdf\xc4\xd1\xf3", b"\xf6\x0f"
_OBJECTS = {
    "chart": "a chart",
    "smartart": "a diagram",
    "diagram": "a diagram",
    "linked_ole": "a linked object",
}
_LONGEST_TITLE = 200
_UNITS_PER_INCH = 576


def read_old_slides(data: bytes, name: str, limits: Limits) -> DocumentText:
    # We use the library's internals, since its public functions take a path and write another file.
    file = CompoundFile(data)
    user, records = file.open_stream("Current User"), file.open_stream("PowerPoint Document")
    if user[12:16] == _ENCRYPTED:
        raise encrypted(name)
    if user[2:4] != _SINCE_97:
        raise DocumentError(f"{name} is from PowerPoint 95 or earlier: open it, and save it as .pptx.")
    pictures = file.open_stream("Pictures") if "pictures" in file.by_name else None
    shown = without_hidden_text(records)
    deck = extract_presentation(shown, pictures, current_user=user)
    check_slides(name, len(deck.slides), limits)
    slides = [_slide(each, Rect(0, 0, deck.width, deck.height)) for each in deck.slides]
    for feature in detect_lossy_features(records, deck.excluded_offsets):
        for place in feature.locations:
            if place.slide_index and place.object_kind in _OBJECTS:
                slides[place.slide_index - 1].embedded.append(_OBJECTS[place.object_kind])
    document = write_deck(name, limits, slides)
    document.warnings.extend(LeftOut(hidden=shown != records).about_text())
    return document


def _slide(source: Any, frame: Rect) -> Slide:
    slide = Slide(source.hidden)
    worded = [each for each in source.text_boxes if each.text.strip() and not each.field_type]
    boxes = [each for each in worded if overlaps(_box(each), frame)]
    slide.left_out.hidden = len(boxes) < len(worded)
    # The library does not say which placeholder is the title.
    title = min((each for each in boxes if each.is_placeholder), key=lambda each: each.top, default=None)
    if title and len(title.text) <= _LONGEST_TITLE and not any(title.paragraph_bullets):
        slide.blocks.append(Block("TITLE", on_one_line(_paragraphs(title)), level=1))
        boxes.remove(title)
    placed = [(_box(each), _paragraphs(each, each.paragraph_bullets)) for each in boxes]
    # An empty cell is a bare shape, and holds its table together.
    blanks = [_box(each) for each in source.shapes if each.preset == "rect" and not each.from_master]
    placed = [each for each in with_tables([*placed, *((box, []) for box in blanks)]) if each[1]]
    placed += [(_box(each), _table(each)) for each in source.tables]
    pictures = [(_box(each), _picture(each)) for each in source.pictures if overlaps(_box(each), frame)]
    slide.blocks += [block for blocks in with_pictures_in_order(placed, pictures) for block in blocks]
    slide.notes += notes("Speaker notes", " ".join(" ".join(source.notes).split()), "speaker notes")
    for comment in source.comments:
        slide.notes += notes(comment_prefix(comment.author), comment.text, "comment")
    return slide


def _box(shape: Any) -> Rect:
    return Rect(shape.left, shape.top, shape.left + shape.width, shape.top + shape.height)


def _picture(picture: Any) -> list[Block]:
    """Skips an embedded object's preview."""
    size = picture.width / _UNITS_PER_INCH, picture.height / _UNITS_PER_INCH
    cuts = picture.crop_left, picture.crop_top, picture.crop_right, picture.crop_bottom
    left, top, right, bottom = (each / 1e5 for each in cuts)
    return (
        [] if picture.embedded_object_data else picture_block(picture.data, size, (left, top, right, bottom))
    )


def _paragraphs(box: Any, bullets: Sequence[bool] = ()) -> list[Block]:
    paragraphs = [Words()]
    runs = [
        (in_font(run.text, run.typeface or ""), bool(run.bold), (run.baseline or 0) > 0) for run in box.runs
    ]
    for text, is_bold, is_raised in runs or [(box.text, False, False)]:
        for at, piece in enumerate(text.replace("\v", "\n").split("\r")):
            paragraphs += [Words()] if at else []
            paragraphs[-1].add(piece, is_bold=is_bold, is_raised=is_raised)
    prefixes = dict(enumerate("•" * each for each in bullets))
    return [
        block for at, words in enumerate(paragraphs) for block in words.blocks(prefix=prefixes.get(at, ""))
    ]


def _table(table: Any) -> list[Block]:
    cells = ((cell, _paragraphs(cell)) for cell in table.cells)
    return table_blocks([(FileCell(c.row, c.col, "", own[0].is_bold), own) for c, own in cells if own], 0)

"""Writing slides out as a document's text, for every presentation format."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText, UnreadPage
from pincite.models.printed import Rect
from pincite.reading.formats.blocks import Block, without_pictures
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.warnings import HIDDEN, STRUCK, about_places
from pincite.settings.limits import Limits

_HIDDEN_SLIDE = "The show skips {}, so nothing was read there."
ONLY_PICTURES = "The slide has only pictures, and no words were read in them."


@dataclass
class Slide:
    is_hidden: bool = False
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    """Speaker notes and comments."""
    embedded: list[str] = field(default_factory=list)
    """The kinds of its embedded objects that were not read."""
    left_out: LeftOut = field(default_factory=LeftOut)
    furniture: list[str] = field(default_factory=list)
    why_unread: str = ""


def overlaps(box: Rect, frame: Rect) -> bool:
    """False for a shape that was moved off the slide."""
    return min(box.right, box.bottom) >= 0 and box.left <= frame.right and box.top <= frame.bottom


def check_slides(name: str, count: int, limits: Limits) -> None:
    if count > limits.max_pages:
        raise DocumentError(f"{name} has {count:,} slides, and the limit is {limits.max_pages:,}.")


def write_deck(
    name: str, limits: Limits, slides: Iterable[Slide], unread: Unread | None = None
) -> DocumentText:
    writer = DocumentWriter(name, limits.max_document_characters)
    places: dict[str, list[int]] = {_HIDDEN_SLIDE: [], HIDDEN: [], STRUCK: []}
    unread, unread_slides = unread or Unread(), []
    for number, slide in enumerate(slides, start=1):
        blocks = [] if slide.is_hidden else slide.blocks + slide.notes
        writer.write(Division(blocks, page_number=number, furniture=slide.furniture))
        if slide.is_hidden:
            places[_HIDDEN_SLIDE].append(number)
            continue
        has_only_pictures = bool(slide.blocks) and not without_pictures(slide.blocks)
        if reason := slide.why_unread or ONLY_PICTURES * has_only_pictures:
            unread_slides.append(UnreadPage(page_number=number, reason=reason))
        places[HIDDEN] += [number] * slide.left_out.hidden
        places[STRUCK] += [number] * slide.left_out.struck
        unread.place = f"on slide {number}"
        for each in slide.embedded:
            unread.add(each)
    warnings = [each for message in places for each in about_places(message, "slide", places[message])]
    return writer.finish("pptx", "", warnings + unread.warnings(), unread_slides)

"""Writing slides out as a document's text, for every presentation format."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText, UnreadPage
from pincite.models.printed import Rect
from pincite.reading.formats.blocks import Block, without_pictures
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.warnings import HIDDEN, STRUCK, about_places
from pincite.settings.limits import Limits

HIDDEN_SLIDE = "The show skips {}, so nothing was read there."
ONLY_PICTURES = "The slide has only pictures, and no words were read in them."


@dataclass
class Slide:
    frame: Rect
    is_hidden: bool = False
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    """Speaker notes and comments."""
    embedded: list[str] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)

    def shows(self, box: Rect) -> bool:
        return (
            min(box.right, box.bottom) >= 0 and box.left <= self.frame.right and box.top <= self.frame.bottom
        )


def check_slides(name: str, count: int, limits: Limits) -> None:
    if count > limits.max_pages:
        raise DocumentError(f"{name} has {count:,} slides, and the limit is {limits.max_pages:,}.")


def write_deck(name: str, limits: Limits, slides: Sequence[Slide]) -> DocumentText:
    check_slides(name, len(slides), limits)
    writer = DocumentWriter(name, limits.max_document_characters)
    places: dict[str, list[int]] = {HIDDEN_SLIDE: [], HIDDEN: [], STRUCK: []}
    unread, unread_slides = Unread(), []
    for number, slide in enumerate(slides, start=1):
        writer.write(Division([] if slide.is_hidden else slide.blocks + slide.notes, page_number=number))
        if slide.is_hidden:
            places[HIDDEN_SLIDE].append(number)
            continue
        unread.place = f"on slide {number}"
        if slide.blocks and not without_pictures(slide.blocks):
            unread_slides.append(UnreadPage(page_number=number, reason=ONLY_PICTURES))
        places[HIDDEN] += [number] * slide.left_out.hidden
        places[STRUCK] += [number] * slide.left_out.struck
        for each in slide.embedded:
            unread.part(each)
    warnings = [each for message in places for each in about_places(message, "slide", places[message])]
    return writer.finish("pptx", "", warnings + unread.warnings(), unread_slides)

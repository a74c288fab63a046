"""Slides from any library, written out so that they are cited as PowerPoint's are."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText, UnreadPage
from pincite.models.printed import Rect
from pincite.reading.formats.blocks import Block
from pincite.reading.formats.drawings import LeftOut
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.geometry import area
from pincite.reading.warnings import HIDDEN, STRUCK, about_places, about_unread
from pincite.settings.limits import Limits

_HIDDEN_SLIDE = "The show skips {}, so nothing was read there."
_ONLY_PICTURES = "The slide has only pictures, whose words are not read: export it as a PDF, and add that."
_PICTURES = "Any words in the pictures on {} were not read."
_LARGE_PICTURE = 0.15
"""As a share of the slide. A logo is smaller."""


@dataclass
class Slide:
    frame: Rect
    is_hidden: bool = False
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    """The speaker's, and comments."""
    pictures: list[Rect] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)

    def shows(self, box: Rect) -> bool:
        return (
            min(box.right, box.bottom) >= 0 and box.left <= self.frame.right and box.top <= self.frame.bottom
        )


def write_deck(name: str, limits: Limits, slides: Sequence[Slide]) -> DocumentText:
    if len(slides) > limits.max_pages:
        raise DocumentError(f"{name} has {len(slides):,} slides, and the limit is {limits.max_pages:,}.")
    writer = DocumentWriter(name, limits.max_document_characters)
    places: dict[str, list[int]] = {_HIDDEN_SLIDE: [], _PICTURES: [], HIDDEN: [], STRUCK: []}
    embedded, unread = [], []
    for number, slide in enumerate(slides, start=1):
        writer.write(Division([] if slide.is_hidden else slide.blocks + slide.notes, page_number=number))
        if slide.is_hidden:
            places[_HIDDEN_SLIDE].append(number)
            continue
        if slide.pictures and not slide.blocks:
            unread.append(UnreadPage(page_number=number, reason=_ONLY_PICTURES))
        elif any(area(each) > _LARGE_PICTURE * area(slide.frame) for each in slide.pictures):
            places[_PICTURES].append(number)
        places[HIDDEN] += [number] * slide.left_out.hidden
        places[STRUCK] += [number] * slide.left_out.struck
        embedded += [f"{each} on slide {number}" for each in slide.embedded]
    warnings = [each for message in places for each in about_places(message, "slide", places[message])]
    return writer.finish("pptx", "", warnings + about_unread("Objects embedded in it", embedded), unread)

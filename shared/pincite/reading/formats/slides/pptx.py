"""PowerPoint files, which are cited by slide."""

from collections.abc import Iterator

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.models.printed import Rect
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import Block, notes, on_one_line
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.office.archives import open_archive
from pincite.reading.formats.office.package_parts import Package, PackagePart
from pincite.reading.formats.office.packages import ON, attribute, tag_of
from pincite.reading.formats.office.shape_text import shape_text
from pincite.reading.formats.slides.decks import ONLY_PICTURES, Slide, check_slides, write_deck
from pincite.reading.formats.slides.shapes import Deck, SlideReader, role_of
from pincite.settings.limits import Limits

_DAMAGED = "The slide is damaged or missing: open the file, and save a new copy."


def read_slides(data: bytes, name: str, limits: Limits) -> DocumentText:
    unread = Unread()
    main = Package(open_archive(data, name, limits), unread).main_part("ppt/presentation.xml")
    if tag_of(root := main.xml()) != "presentation":
        raise DocumentError(f"{name} is not a PowerPoint file: give it its own ending.")
    entries = root.findall("{*}sldIdLst/{*}sldId")
    check_slides(name, len(entries), limits)
    width, height = (float(attribute(root.find("{*}sldSz"), each, "inf")) for each in ("cx", "cy"))
    deck, authors = Deck(Rect(0, 0, width, height)), _authors(main, unread)

    def slides() -> Iterator[Slide]:
        for number, entry in enumerate(entries, start=1):
            unread.place = f"on slide {number}"
            slide = Slide(left_out=LeftOut(unread), why_unread=_DAMAGED)
            with unread.if_it_fails("everything"):
                # The entry has two `id` attributes. The one with a namespace names the slide's part.
                part = main[next(value for key, value in entry.items() if key.endswith("}id"))]
                element = part.xml()
                slide.is_hidden = element.get("show", "1") not in ON
                if not slide.is_hidden:
                    reader = SlideReader(deck, part, element, slide.left_out)
                    slide.blocks, slide.furniture = reader.blocks(), reader.furniture
                    slide.why_unread = ONLY_PICTURES * reader.has_only_pictures
                    slide.notes = [*_speaker_notes(part, slide.left_out), *_comments(part, authors, unread)]
            yield slide

    return write_deck(name, limits, slides(), unread)._replace(objects=unread.objects)


def _authors(main: PackagePart, unread: Unread) -> dict[str, str]:
    names: dict[str, str] = {}
    for part in main.related("commentAuthors", "authors"):
        with unread.if_it_fails("the names of those who commented"):
            names |= {attribute(author, "id"): attribute(author, "name") for author in part.xml()}
    return names


def _speaker_notes(slide: PackagePart, left_out: LeftOut) -> Iterator[Block]:
    for part in slide.related("notesSlide"):
        with left_out.unread.if_it_fails("the speaker notes"):
            for shape in part.xml().iter("{*}sp"):
                if role_of(shape) in ("body", "") and (body := shape.find("{*}txBody")) is not None:
                    yield from notes(
                        "Speaker notes", on_one_line(shape_text(body, left_out)), "speaker notes"
                    )


def _comments(slide: PackagePart, authors: dict[str, str], unread: Unread) -> Iterator[Block]:
    for part in slide.related("comments"):
        with unread.if_it_fails("the comments"):
            for comment in part.xml().iter("{*}cm", "{*}reply"):
                text = comment.findtext("{*}text", "")
                if (body := comment.find("{*}txBody")) is not None:
                    text = on_one_line(shape_text(body, LeftOut()))
                yield from notes(comment_prefix(authors.get(attribute(comment, "authorId"))), text, "comment")

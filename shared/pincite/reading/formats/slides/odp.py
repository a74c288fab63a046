"""OpenDocument presentations. anydoc reads a deck as one text, so a mark is put at the top of each slide."""

from uuid import uuid4

from lxml import etree

from pincite.models.pages import DocumentText
from pincite.models.printed import Rect
from pincite.reading.comments import comment_prefix
from pincite.reading.formats.blocks import Block, notes, on_one_line, pictures_among
from pincite.reading.formats.office.converted import BlockReader, convert
from pincite.reading.formats.office.open_documents import (
    DRAW,
    PRESENTATION,
    TEXT,
    OdfFile,
    comment_of,
    inches,
    open_document,
    plain_text,
    remove,
)
from pincite.reading.formats.office.open_pictures import OpenPictures, is_picture, missing_pictures
from pincite.reading.formats.office.packages import Element, attribute
from pincite.reading.formats.slides.decks import Slide, check_slides, overlaps, write_deck
from pincite.reading.formats.slides.order import with_pictures_in_order
from pincite.settings.limits import Limits

_UNKNOWN_SIZE = 1e6


def read_open_slides(data: bytes, name: str, limits: Limits) -> DocumentText:
    file, mark = open_document(data, name, limits), uuid4().hex
    slides = [_prepare(file, page, mark) for page in file.content.findall(f"{{*}}body/*/{DRAW}page")]
    check_slides(name, len(slides), limits)
    pictures = OpenPictures(file, file.content)
    document = convert(file.saved(), name, "odp")
    reader, at = BlockReader(document, pictures.blocks), -1
    for part in document.blocks:
        blocks = reader.read([part])
        if blocks and blocks[0].text == mark:
            at += 1
        elif on_one_line(blocks) and part.kind == "heading":
            slides[at].blocks += [Block("TITLE", on_one_line(blocks), level=1), *pictures_among(blocks)]
        else:
            slides[at].blocks += blocks
    return write_deck(name, limits, slides)._replace(objects=file.objects)


def _prepare(file: OdfFile, page: Element, mark: str) -> Slide:
    """Reduces the page to the mark and its visible shapes, in reading order."""
    look = file.look("drawing-page", attribute(page, "style-name"))
    slide, frame = Slide(look.get("visibility") == "hidden"), _frame(file, page)
    slide.embedded = [] if slide.is_hidden else file.embedded(page)
    file.tidy(page, slide.left_out)
    for aside in page.findall("{*}notes"):
        for box in (each for each in aside.iter(f"{DRAW}frame") if attribute(each, "class") in ("notes", "")):
            slide.notes += notes("Speaker notes", plain_text(box), "speaker notes")
        remove(aside)
    for annotation in page.findall("{*}annotation"):
        author, text = comment_of(annotation)
        slide.notes += notes(comment_prefix(author), text, "comment")
    for link in page.findall(f".//{DRAW}a"):  # anydoc skips a shape inside a link
        link.tag = f"{DRAW}g"
    worded, pictures = list[tuple[Rect, Element]](), list[tuple[Rect, Element]]()
    for shape in page.findall(f"{DRAW}*"):
        if overlaps(box := _box(shape), frame):
            (pictures if is_picture(shape) else worded).append((box, shape))
        else:
            slide.left_out.hidden |= bool(plain_text(shape))
    title = etree.Element(f"{DRAW}frame", {f"{PRESENTATION}class": "title"})
    etree.SubElement(etree.SubElement(title, f"{DRAW}text-box"), f"{TEXT}p").text = mark
    page[:] = [title, *with_pictures_in_order(worded, pictures)]
    slide.blocks += missing_pictures(file, page)
    return slide


def _frame(file: OdfFile, page: Element) -> Rect:
    def named(tag: str, name: str) -> Element:
        return next((each for each in file.styles.iter(tag) if attribute(each, "name") == name), None)

    master = named("{*}master-page", attribute(page, "master-page-name"))
    layout = named("{*}page-layout", attribute(master, "page-layout-name"))
    size = None if layout is None else layout.find("{*}page-layout-properties")
    return Rect(0, 0, *(inches(size, side) or _UNKNOWN_SIZE for side in ("page-width", "page-height")))


def _box(shape: Element) -> Rect:
    """A group's box encloses its shapes."""
    if shape.tag == f"{DRAW}g" and (boxes := [_box(each) for each in shape.iterfind(f"{DRAW}*")]):
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Rect(min(lefts), min(tops), max(rights), max(bottoms))
    left, top, width, height = (inches(shape, each) for each in ("x", "y", "width", "height"))
    return Rect(left, top, left + width, top + height)

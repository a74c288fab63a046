"""OpenDocument text files."""

from collections.abc import Iterator

from lxml import etree

from pincite.models.pages import DocumentText
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.converted import COMMENT, BlockReader, convert
from pincite.reading.formats.office.open_documents import (
    DRAW,
    OFFICE,
    TABLE,
    TEXT,
    OdfFile,
    comment_of,
    open_document,
    plain_text,
    remove,
)
from pincite.reading.formats.office.open_pictures import OpenPictures, missing_pictures
from pincite.reading.formats.office.packages import Element, attribute, tag_of
from pincite.reading.formats.word.prose import write_prose
from pincite.reading.warnings import TRACKED, about_unread
from pincite.settings.limits import Limits

_SHAPES = ("custom-shape", "rect", "ellipse", "circle", "polygon", "caption")


def read_open_text(data: bytes, name: str, limits: Limits) -> DocumentText:
    file, left_out = open_document(data, name, limits), LeftOut()
    body = file.content.find("{*}body")
    is_tracked = body.find(".//{*}changed-region") is not None
    for unread in list(body.iter("{*}tracked-changes", "{*}table-of-content")):
        remove(unread)
    file.tidy(body, left_out)
    for number, annotation in enumerate(list(body.iter(f"{OFFICE}annotation"))):
        _as_note(annotation, number)
    for shape in list(body.iter(*(DRAW + each for each in _SHAPES))):
        _as_text_box(shape)
    pictures = OpenPictures(file, body)
    document = convert(file.saved(), name, "odt")
    reader = BlockReader(document, pictures.blocks)
    blocks = reader.read(document.blocks) + missing_pictures(file, body)
    left_out.struck |= reader.has_struck_text
    margins = list(_margins(file, left_out))
    warnings = [
        *left_out.about_text(),
        *[TRACKED] * is_tracked,
        *about_unread("Objects embedded in it", file.embedded(body)),
    ]
    return write_prose(name, limits, blocks, warnings, margins)._replace(objects=file.objects)


def _as_note(annotation: Element, number: int) -> None:
    """Turns a comment into a note, since anydoc would run its author, date and text into the sentence."""
    author, text = comment_of(annotation)
    annotation.clear(keep_tail=True)
    annotation.tag = f"{TEXT}note"
    annotation.set(f"{TEXT}id", f"{COMMENT}{number}:{author}")
    etree.SubElement(etree.SubElement(annotation, f"{TEXT}note-body"), f"{TEXT}p").text = text


def _as_text_box(shape: Element) -> None:
    # LibreOffice writes a table in a shape under names of its own.
    for part in shape.iter("{*}table", "{*}table-row", "{*}table-cell", "{*}covered-table-cell"):
        part.tag = TABLE + tag_of(part)
    box = etree.Element(f"{DRAW}text-box")
    box.extend(list(shape))
    shape.tag = f"{DRAW}frame"
    shape.append(box)


def _margins(file: OdfFile, left_out: LeftOut) -> Iterator[tuple[str, str]]:
    for margin in file.styles.iterfind(".//{*}master-page/*"):
        place = tag_of(margin).partition("-")[0]
        if place in ("header", "footer") and attribute(margin, "display") != "false":
            for change in list(margin.iter("{*}tracked-changes")):
                remove(change)
            file.tidy(margin, left_out)
            yield place, plain_text(margin)

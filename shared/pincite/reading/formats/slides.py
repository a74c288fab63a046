"""PowerPoint files, which are cited by slide."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pptx import Presentation

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText, UnreadPage
from pincite.models.printed import Rect
from pincite.reading.comments import comment_lead
from pincite.reading.formats.blocks import Block, notes, on_one_line
from pincite.reading.formats.cells import (
    FileCell,
)
from pincite.reading.formats.drawings import LeftOut, chart_blocks, diagram_blocks, shape_text
from pincite.reading.formats.packages import (
    Element,
    attribute,
    open_package,
    parse,
    tag_of,
    without_fallbacks,
)
from pincite.reading.formats.slide_order import in_reading_order
from pincite.reading.formats.typeset_tables import table_blocks
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.geometry import area as size_of
from pincite.reading.warnings import HIDDEN, STRUCK, about_places, about_unread
from pincite.settings.limits import Limits

_HIDDEN_SLIDE = "The show skips {}, so nothing was read there."
_ONLY_PICTURES = "The slide has only pictures, whose words are not read: export it as a PDF, and add that."
_PICTURES = "Any words in the pictures on {} were not read."
_LARGE_PICTURE = 0.15
"""As a share of the slide. A logo is smaller."""
_TITLES, _FURNITURE = ("title", "ctrTitle"), ("dt", "ftr", "sldNum", "hdr")
_ON = ("1", "true")


def read_slides(data: bytes, name: str, limits: Limits) -> DocumentText:
    deck = Presentation(open_package(data, name, limits))
    if len(deck.slides) > limits.max_pages:
        raise DocumentError(f"{name} has {len(deck.slides):,} slides, and the limit is {limits.max_pages:,}.")
    writer = DocumentWriter(name, limits.max_document_characters)
    area = Rect(0, 0, deck.slide_width or float("inf"), deck.slide_height or float("inf"))
    authors = {
        attribute(author, "id"): attribute(author, "name")
        for root in _related(deck.part, "/commentAuthors", "/authors")
        for author in root
    }
    places: dict[str, list[int]] = {_HIDDEN_SLIDE: [], _PICTURES: [], HIDDEN: [], STRUCK: []}
    embedded, unread = [], []
    for number, slide in enumerate(deck.slides, start=1):
        reader, blocks = _SlideReader(slide), []
        if slide.element.get("show", "1") in _ON:
            blocks = reader.blocks(area)
            if not blocks and slide.element.find(".//{*}blip") is not None:
                unread.append(UnreadPage(page_number=number, reason=_ONLY_PICTURES))
            elif reader.has_large_picture:
                places[_PICTURES].append(number)
            blocks += [*reader.speaker_notes(), *_comments(slide, authors)]
        else:
            places[_HIDDEN_SLIDE].append(number)
        writer.write(Division(blocks, page_number=number, furniture=reader.furniture))
        places[HIDDEN] += [number] * reader.left_out.hidden
        places[STRUCK] += [number] * reader.left_out.struck
        embedded += [f"{each} on slide {number}" for each in reader.embedded]
    warnings = [
        each for message, numbers in places.items() for each in about_places(message, "slide", numbers)
    ]
    return writer.finish("pptx", "", warnings + about_unread("Objects embedded in it", embedded), unread)


def _related(part: Any, *kinds: str) -> list[Element]:
    relations = (each for each in part.rels.values() if each.reltype.endswith(kinds) and not each.is_external)
    return [parse(each.target_part.blob) for each in relations]


def _comments(slide: Any, authors: dict[str, str]) -> Iterator[Block]:
    for root in _related(slide.part, "/comments"):
        for comment in root.iter("{*}cm", "{*}reply"):
            body = comment.find("{*}txBody")
            text = (
                comment.findtext("{*}text", "") if body is None else on_one_line(shape_text(body, LeftOut()))
            )
            yield from notes(comment_lead(authors.get(attribute(comment, "authorId"))), text, "comment")


def _role(shape: Any) -> str:
    """What kind of placeholder it is, if any."""
    placeholder = shape.element.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else attribute(placeholder, "type", "obj")


@dataclass
class _SlideReader:
    slide: Any
    left_out: LeftOut = field(default_factory=LeftOut)
    furniture: list[str] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)
    has_large_picture: bool = False

    def blocks(self, area: Rect) -> list[Block]:
        without_fallbacks(self.slide.element)
        return sorted(self._shapes(self.slide.shapes, area), key=lambda block: block.type != "TITLE")

    def speaker_notes(self) -> Iterator[Block]:
        shapes = self.slide.notes_slide.shapes if self.slide.has_notes_slide else ()
        for shape in (each for each in shapes if _role(each) in ("body", "") and each.has_text_frame):
            text = on_one_line(shape_text(shape.element.find("{*}txBody"), self.left_out))
            yield from notes("Speaker notes", text, "speaker notes")

    def _shapes(self, shapes: Any, area: Rect | None) -> list[Block]:
        """Within a group, places count from the group's own corner, and there is no `area`."""
        titles, placed = [], []
        for shape in shapes:
            left, top = getattr(shape, "left", 0) or 0, getattr(shape, "top", 0) or 0
            box = Rect(left, top, left + (shape.width or 0), top + (shape.height or 0))
            is_off = area and (box.right < 0 or box.bottom < 0 or left > area.right or top > area.bottom)
            if is_off or attribute(shape.element.find("*/{*}cNvPr"), "hidden") in _ON:
                self.left_out.hidden |= any((each.text or "").strip() for each in shape.element.iter("{*}t"))
            elif area and tag_of(shape.element) == "pic":
                self.has_large_picture |= size_of(box) > _LARGE_PICTURE * size_of(area)
            elif blocks := self._shape(shape):
                if _role(shape) in _TITLES:
                    titles.append(Block("TITLE", on_one_line(blocks), level=1))
                elif _role(shape) in _FURNITURE:
                    self.furniture.append(on_one_line(blocks))
                else:
                    placed.append((box, blocks))
        return titles + [block for blocks in in_reading_order(placed) for block in blocks]

    def _shape(self, shape: Any) -> list[Block]:
        element = shape.element
        if hasattr(shape, "shapes"):
            return self._shapes(shape.shapes, None)
        if (body := element.find("{*}txBody")) is not None:
            is_list = _role(shape) in ("body", "obj") and len(body.findall("{*}p")) > 1
            return shape_text(body, self.left_out, is_list=is_list)
        if (table := element.find(".//{*}tbl")) is not None:
            return self._table(table)
        if (diagram := element.find(".//{*}relIds")) is not None:
            return list(diagram_blocks(self._part(attribute(diagram, "dm")), self.left_out))
        if (chart := element.find(".//{*}chart")) is not None:
            blocks = chart_blocks(self._part(attribute(chart, "id")))
            self.embedded += [] if blocks else ["a chart"]
            return blocks
        self.embedded += [attribute(each, "progId", "an object") for each in element.iter("{*}oleObj")]
        return []

    def _part(self, id: str) -> Element:
        return parse(self.slide.part.related_part(id).blob)

    def _table(self, table: Element) -> list[Block]:
        contents = []
        for at, row in enumerate(table.iterfind("{*}tr")):
            for column, cell in enumerate(row.iterfind("{*}tc")):
                is_covered = cell.get("hMerge") in _ON or cell.get("vMerge") in _ON
                body = cell.find("{*}txBody")
                if body is not None and not is_covered and (blocks := shape_text(body, self.left_out)):
                    rows, columns = (int(cell.get(span, "1")) for span in ("rowSpan", "gridSpan"))
                    contents.append((FileCell(at, column, "", blocks[0].is_bold, rows, columns), blocks))
        return table_blocks(contents, attribute(table.find("{*}tblPr"), "firstRow") in _ON)

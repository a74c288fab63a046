"""The shapes that a slide shows: its own, and those of its layout and its master."""

from dataclasses import dataclass, field

from pincite.models.printed import Rect
from pincite.reading.formats.blocks import Block, has_more_than_page_numbers, on_one_line, without_pictures
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.links import Links
from pincite.reading.formats.office.drawings import GRAPHICS, UNITS_PER_INCH, graphic_blocks, shape_links
from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import ON, Element, attribute, outermost, tag_of
from pincite.reading.formats.office.shape_text import shape_text
from pincite.reading.formats.slides.decks import overlaps
from pincite.reading.formats.slides.order import with_pictures_in_order
from pincite.reading.formats.typeset_tables import table_blocks

_SHAPES = ("sp", "grpSp", "graphicFrame", "pic", "cxnSp", "contentPart")
_TITLES, _FURNITURE = ("title", "ctrTitle"), ("dt", "ftr", "sldNum", "hdr")
_PLACEHOLDER = "*/{*}nvPr/{*}ph"

Placed = list[tuple[Rect, list[Block]]]


@dataclass
class Deck:
    area: Rect
    templates: dict[PackagePart, Element] = field(default_factory=dict)
    """The layouts and masters, parsed once."""
    repeated: set[str] = field(default_factory=set)
    """The texts of templates and footers that an earlier slide has shown."""
    links: Links = field(default_factory=Links)


def role_of(shape: Element) -> str:
    """What kind of placeholder it is, if any."""
    placeholder = shape.find(_PLACEHOLDER)
    return "" if placeholder is None else attribute(placeholder, "type", "obj")


class SlideReader:
    def __init__(self, deck: Deck, part: PackagePart, slide: Element, left_out: LeftOut) -> None:
        self.furniture: list[str] = []
        self.has_only_pictures = False
        self._deck, self._part, self._slide, self._left_out = deck, part, slide, left_out
        self._titles: list[Block] = []
        self._links: list[Block] = []
        self._shared: Placed = []
        """Its footer, and the texts of its templates."""
        self._templates: list[tuple[PackagePart, Element]] = []
        # every slide has a layout, so its list of linked parts must be lost
        if not part.related("slideLayout"):
            left_out.unread.add("the layout and any notes")
        for kind, noun in (("slideLayout", "the layout"), ("slideMaster", "the master")):
            for template in part.related(kind)[:1]:
                part = template
                with left_out.unread.if_it_fails(noun):
                    if part not in deck.templates:
                        deck.templates[part] = part.xml()
                    self._templates.append((part, deck.templates[part]))

    def blocks(self) -> list[Block]:
        area, unread = self._deck.area, self._left_out.unread
        backgrounds = [
            block
            for picture in self._slide.iterfind("{*}cSld/{*}bg//{*}blip")
            for block in graphic_blocks(picture, self._part, self._left_out)
        ]
        for _ in self._slide.iterfind("{*}cSld/{*}controls/{*}control"):
            unread.add("a form control")
        placed = self._placed(_shapes_of(self._slide), self._part, area)
        is_bare = not (self._titles or any(without_pictures(blocks) for _, blocks in placed))
        self.has_only_pictures = is_bare and self._slide.find(".//{*}blip") is not None
        above = self._slide
        for part, template in self._templates:
            if above.get("showMasterSp", "1") not in ON:
                break
            # A template's placeholders only prompt the author, and its pictures repeat on many slides.
            shapes = [each for each in _shapes_of(template) if not role_of(each) and tag_of(each) != "pic"]
            shared = ((box, without_pictures(blocks)) for box, blocks in self._placed(shapes, part, area))
            self._shared += [each for each in shared if each[1]]
            above = template
        # Text that many slides share is read on the first of them, and on any that shows nothing else.
        is_all = is_bare and not self.has_only_pictures
        for box, blocks in self._shared:
            text = on_one_line(blocks)
            if has_more_than_page_numbers(text) and (is_all or text not in self._deck.repeated):
                placed.append((box, blocks))
            else:
                self.furniture.append(text)
            self._deck.repeated.add(text)
        return [*self._titles, *_in_order(placed), *backgrounds, *self._links]

    def _placed(self, shapes: list[Element], part: PackagePart, area: Rect | None) -> Placed:
        """Within a group, `area` is None, since positions there are relative to the group."""
        placed = []
        for shape in shapes:
            with self._left_out.unread.if_it_fails("a shape"):
                box, role = self._box(shape), role_of(shape)
                is_off = area and not overlaps(box, area)
                if is_off or attribute(shape.find("*/{*}cNvPr"), "hidden") in ON:
                    has_text = any((each.text or "").strip() for each in shape.iter("{*}t"))
                    self._left_out.hidden |= has_text and part is self._part
                elif not (blocks := self._shape(shape, part, box)):
                    continue
                elif not without_pictures(blocks):
                    placed.append((box, blocks))
                elif role in _TITLES:
                    self._titles.append(Block("TITLE", on_one_line(blocks), level=1))
                elif role == "ftr":
                    self._shared.append((box, [Block("TEXT", on_one_line(blocks), detail="footer")]))
                elif role in _FURNITURE:
                    self.furniture.append(on_one_line(blocks))
                else:
                    placed.append((box, blocks))
        return placed

    def _box(self, shape: Element) -> Rect:
        """A placeholder that was not moved takes its position from the layout, or else from the master."""
        frame = _frame(shape)
        for _, template in self._templates if role_of(shape) else ():
            if frame is None:
                is_layout = tag_of(template) == "sldLayout"
                key = _index if is_layout else _role_in_master
                like = (each for each in _shapes_of(template) if role_of(each) and key(each) == key(shape))
                shape = next(like, shape)
                frame = _frame(shape)
        corner, extent = (None if frame is None else frame.find(f"{{*}}{tag}") for tag in ("off", "ext"))
        left, top = (float(attribute(corner, name, "0")) for name in ("x", "y"))
        width, height = (float(attribute(extent, name, "0")) for name in ("cx", "cy"))
        return Rect(left, top, left + width, top + height)

    def _shape(self, shape: Element, part: PackagePart, box: Rect) -> list[Block]:
        if tag_of(shape) == "grpSp":
            return _in_order(self._placed([each for each in shape if tag_of(each) in _SHAPES], part, None))
        graphics = [shape] if tag_of(shape) in GRAPHICS else list(outermost(shape, GRAPHICS))
        size = (box.right - box.left) / UNITS_PER_INCH, (box.bottom - box.top) / UNITS_PER_INCH
        blocks = []
        if (body := shape.find("{*}txBody")) is not None:
            is_list = role_of(shape) in ("body", "obj") and len(body.findall("{*}p")) > 1
            blocks = shape_text(body, self._left_out, is_list=is_list)
        elif (table := shape.find(".//{*}tbl")) is not None:
            blocks = self._table(table)
        elif tag_of(shape) == "graphicFrame" and not graphics:
            self._left_out.unread.add("a shape")
        for each in (each for each in graphics if tag_of(each.getparent()) != "buBlip"):
            blocks += graphic_blocks(each, part, self._left_out, size)
        self._links += shape_links(shape, blocks, part, self._deck.links)
        return blocks

    def _table(self, table: Element) -> list[Block]:
        contents = []
        for at, row in enumerate(table.iterfind("{*}tr")):
            for column, cell in enumerate(row.iterfind("{*}tc")):
                is_covered = cell.get("hMerge") in ON or cell.get("vMerge") in ON
                body = cell.find("{*}txBody")
                if body is not None and not is_covered and (blocks := shape_text(body, self._left_out)):
                    rows, columns = (int(cell.get(span, "1")) for span in ("rowSpan", "gridSpan"))
                    contents.append((FileCell(at, column, "", blocks[0].is_bold, rows, columns), blocks))
        return table_blocks(contents, attribute(table.find("{*}tblPr"), "firstRow") in ON)


def _shapes_of(slide: Element) -> list[Element]:
    return [each for each in slide.iterfind("{*}cSld/{*}spTree/*") if tag_of(each) in _SHAPES]


def _in_order(placed: Placed) -> list[Block]:
    worded = [each for each in placed if without_pictures(each[1])]
    pictures = [each for each in placed if not without_pictures(each[1])]
    return [block for blocks in with_pictures_in_order(worded, pictures) for block in blocks]


def _frame(shape: Element) -> Element:
    return next(iter(shape.findall("{*}xfrm") + shape.findall("*/{*}xfrm")), None)


def _index(shape: Element) -> str:
    return attribute(shape.find(_PLACEHOLDER), "idx", "0")


def _role_in_master(shape: Element) -> str:
    role = role_of(shape)
    return "title" if role in _TITLES else role if role in _FURNITURE else "body"

"""What a worksheet shows besides its cells: text boxes, charts, pictures, and its header and footer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pincite.models.pictures import Size
from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Block, has_more_than_page_numbers, on_one_line
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.links import Links
from pincite.reading.formats.office.drawings import GRAPHICS, chart_text, graphic_blocks, shape_links
from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import ON, Element, attribute, outermost, tag_of
from pincite.reading.formats.office.shape_text import shape_text
from pincite.reading.symbol_fonts import in_font

_SHAPES = ("sp", "grpSp", "graphicFrame", "pic", "contentPart")
_MARGIN_PIECE = re.compile(r'&"(?P<font>[^",]*)[^"]*"|&(?P<code>K[\dA-Fa-f+-]{6}|\d{1,3}|P[+-]\d+|.)|[^&]+')
_USUAL_CELL = {"col": 2 / 3, "row": 0.2}
"""In inches."""


def drawn_blocks(sheet: PackagePart, shown_sheets: set[str], left_out: LeftOut) -> Iterator[Block]:
    links = Links()
    for part in sheet.related("drawing"):
        with left_out.unread.if_it_fails("the drawings"):
            for shape in _shown_shapes(part.xml(), left_out):
                with left_out.unread.if_it_fails("a chart" if tag_of(shape) == "graphicFrame" else "a shape"):
                    blocks = list(_shape(shape, part, shown_sheets, left_out))
                    yield from (*blocks, *shape_links(shape, blocks, part, links))


def _shown_shapes(holder: Element, left_out: LeftOut) -> Iterator[Element]:
    for shape in outermost(holder, _SHAPES):
        if attribute(shape.find("*/{*}cNvPr"), "hidden") in ON:
            is_control = shape.find(".//{*}compatExt") is not None  # a form control's copy for newer programs
            left_out.hidden |= not is_control and shape.find(".//{*}t") is not None
        elif tag_of(shape) == "grpSp":
            yield from _shown_shapes(shape, left_out)
        else:
            yield shape


def _shape(shape: Element, part: PackagePart, shown_sheets: set[str], left_out: LeftOut) -> Iterator[Block]:
    if (body := shape.find("{*}txBody")) is not None and (text := on_one_line(shape_text(body, left_out))):
        yield Block("TEXT", text, detail="text box")
    for each in [shape] if tag_of(shape) in GRAPHICS else outermost(shape, GRAPHICS):
        if tag_of(each) == "chart" and _plots_visible_cells(
            chart := part[attribute(each, "id")], shown_sheets
        ):
            # The chart's values are read from their cells, and must not count twice.
            blocks = [block for block in chart_text(chart, left_out) if block.text not in ("", "Chart")]
        else:
            blocks = graphic_blocks(each, part, left_out, _anchored_size(shape))
        yield from (replace(block, detail="chart") if tag_of(each) == "chart" else block for block in blocks)


def _plots_visible_cells(chart: PackagePart, sheets: set[str]) -> bool:
    sources = [each.text or "" for each in chart.xml().iter("{*}f")]
    names = {each.rpartition("!")[0].strip("('").replace("''", "'") for each in sources}
    return bool(names) and names <= sheets


def _anchored_size(shape: Element) -> Size | None:
    first, last = (shape.getparent().find(f"{{*}}{corner}") for corner in ("from", "to"))
    if first is None or last is None:
        return None
    width, height = (
        (int(last.findtext(f"{{*}}{tag}")) - int(first.findtext(f"{{*}}{tag}"))) * size
        for tag, size in _USUAL_CELL.items()
    )
    return width, height


def margin_blocks(margins: dict[str, str], seen: set[str]) -> Iterator[Block]:
    """Each header and footer once, without the page numbers, dates and names that printing adds."""
    for tag, codes in margins.items():
        text, font = "", ""
        for piece in _MARGIN_PIECE.finditer(codes):
            if piece["font"] is not None:
                font = piece["font"]
            elif piece["code"] in ("L", "C", "R"):
                text, font = f"{text}\0", ""
            elif piece["code"] in (None, "&"):
                text += in_font(piece["code"] or piece[0], font)
        text = clean_typed(" ".join(filter(has_more_than_page_numbers, text.split("\0"))))
        if text and text not in seen:
            seen.add(text)
            yield Block("TEXT", text, detail="header" if tag.endswith("Header") else "footer")

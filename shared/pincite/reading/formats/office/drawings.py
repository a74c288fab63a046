"""What Office draws in any of its formats: charts, diagrams, pictures, pen strokes and embedded objects."""

import re
from collections.abc import Iterator
from itertools import groupby

from pincite.models.pictures import Crop, Size
from pincite.reading.formats.blocks import Block, on_one_line, picture_block
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.links import Links
from pincite.reading.formats.office.charts import chart_blocks
from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import Element, attribute, tag_of
from pincite.reading.formats.office.shape_text import shape_text
from pincite.reading.formats.pictures import PER_INCH

UNITS_PER_INCH = 914_400
_NOUNS = {
    "chart": "a chart",
    "relIds": "a diagram",
    "blip": "a picture",
    "imagedata": "a picture",
    "contentPart": "pen strokes",
    "control": "a form control",
    "OLEObject": "an object",
    "oleObj": "an object",
}
GRAPHICS = tuple(_NOUNS)
"""The tags that `graphic_blocks` takes."""
_VML_LENGTH = re.compile(r"(?<![\w-])(?:width|height):\s*([\d.]+)(pt|in|px|cm|mm)")


def graphic_blocks(
    element: Element, part: PackagePart, left_out: LeftOut, size: Size | None = None
) -> list[Block]:
    """A graphic that cannot be read is listed as unread. `size` is used if a picture states none."""
    tag, unread = tag_of(element), left_out.unread
    with unread.if_it_fails(_NOUNS[tag]):
        if tag == "chart":
            blocks = chart_text(part[attribute(element, "id")], left_out)
            if not any(block.grid for block in blocks):
                unread.add("the values of a chart")
            return blocks
        if tag == "relIds":  # SmartArt, as its text pane lists it
            bodies = part[attribute(element, "dm")].xml().iterfind(".//{*}pt/{*}t")
            return [block for body in bodies for block in shape_text(body, left_out)]
        if tag in ("blip", "imagedata"):
            id = attribute(element, "embed") or attribute(element, "link") or attribute(element, "id")
            return picture_block(part.content_of(id), _size(element) or size, _crop(element)) if id else []
        if tag in ("OLEObject", "oleObj"):
            unread.embedded(part.path_of(attribute(element, "id")))
        else:
            unread.add(_NOUNS[tag])
    return []


def chart_text(chart: PackagePart, left_out: LeftOut) -> list[Block]:
    """A chart's blocks, and those of the text boxes drawn on it."""
    blocks = chart_blocks(chart.xml())
    for shapes in chart.related("chartUserShapes"):
        with left_out.unread.if_it_fails("a chart's text boxes"):
            blocks += [b for body in shapes.xml().iter("{*}txBody") for b in shape_text(body, left_out)]
    return blocks


def shape_links(shape: Element, shown: list[Block], part: PackagePart, links: Links) -> Iterator[Block]:
    """Notes for the link on the whole shape, and for links on the words that it shows."""
    text = on_one_line(shown)

    def address(element: Element) -> str:
        return part.address(attribute(element.find("*/{*}hlinkClick"), "id"))

    links.add(text, part.address(attribute(shape.find("*/{*}cNvPr/{*}hlinkClick"), "id")))
    for paragraph in shape.iter("{*}p"):
        for target, runs in groupby(paragraph.iterfind("{*}r"), address):
            if (label := " ".join("".join(run.findtext("{*}t") or "" for run in runs).split())) in text:
                links.add(label, target)
    return links.notes()


def _size(picture: Element) -> Size | None:
    """The size of the nearest frame around the picture, scaled by each group that holds it."""
    size = None
    for holder in picture.iterancestors():
        frames = ("{*}spPr/{*}xfrm/{*}ext", "{*}extent", "{*}ext")
        size = size or next(filter(None, (_extent(holder.find(path)) for path in frames)), None)
        if not size and len(lengths := _VML_LENGTH.findall(holder.get("style", ""))) == 2:
            width, height = (float(length) / PER_INCH[unit] for length, unit in lengths)
            size = width, height
        outer, inner = (
            _extent(holder.find(f"{{*}}grpSpPr/{{*}}xfrm/{{*}}{tag}")) for tag in ("ext", "chExt")
        )
        if size and outer and inner:
            size = size[0] * outer[0] / inner[0], size[1] * outer[1] / inner[1]
        if tag_of(holder) in ("drawing", "pict", "object"):
            break
    return size


def _crop(picture: Element) -> Crop:
    if tag_of(picture) == "blip":
        cut = picture.getparent().find("{*}srcRect")
        shares = [attribute(cut, side, "0") for side in "ltrb"]
        left, top, right, bottom = (
            float(each[:-1]) / 100 if "%" in each else int(each) / 1e5 for each in shares
        )
    else:
        shares = [picture.get(f"crop{side}", "0") for side in ("left", "top", "right", "bottom")]
        left, top, right, bottom = (
            float(each[:-1]) / 2**16 if "f" in each else float(each) for each in shares
        )
    return left, top, right, bottom


def _extent(element: Element) -> Size | None:
    width, height = (float(attribute(element, name, "0")) / UNITS_PER_INCH for name in ("cx", "cy"))
    return (width, height) if width and height else None

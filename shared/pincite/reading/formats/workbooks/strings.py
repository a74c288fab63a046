"""The texts of a workbook's cells. One text may mix several formats."""

from collections.abc import Iterator
from typing import IO, NamedTuple

from lxml import etree
from openpyxl.utils.escape import unescape

from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import Element, attribute
from pincite.reading.formats.workbooks.styles import has_feature


class StringRun(NamedTuple):
    """A field that is None takes its value from the cell's style."""

    text: str
    font: str | None = None
    is_struck: bool | None = None
    is_raised: bool = False


Text = str | list[StringRun]


def streamed(source: IO[bytes], *tags: str) -> Iterator[Element]:
    """Yields each element with one of those tags and then frees it, so that a large part fits in memory."""
    for _, element in etree.iterparse(source, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def shared_strings(part: PackagePart) -> Iterator[Text]:
    with part.open() as source:
        yield from map(text_in, streamed(source, "si"))


def text_in(item: Element) -> Text:
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return str(unescape(item[0].text or ""))
    return [_run(each) for each in (item, *item.iterfind("{*}r"))]


def _run(run: Element) -> StringRun:
    text = unescape(run.findtext("{*}t") or "")
    if (font := run.find("{*}rPr")) is None:
        return StringRun(text)
    is_raised = attribute(font.find("{*}vertAlign"), "val") == "superscript"
    return StringRun(
        text, attribute(font.find("{*}rFont"), "val") or None, has_feature(font, "strike"), is_raised
    )

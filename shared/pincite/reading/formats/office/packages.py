"""What Word, PowerPoint and Excel files share: a ZIP archive of XML parts."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from lxml import etree

from pincite.reading.formats.office.archives import open_archive, rewritten
from pincite.settings.limits import Limits

Element = Any

_STRICT = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL = rb"\1http://schemas.openxmlformats.org/\2/2006/"
_PARSER = etree.XMLParser(resolve_entities=False)


def open_package(data: bytes, name: str, limits: Limits) -> BytesIO:
    """The archive, within the limit when unpacked. A Strict one gets the names that our libraries know."""
    archive = open_archive(data, name, limits)
    if _STRICT.search(archive.read("_rels/.rels")):
        parts = (each for each in archive.namelist() if each.endswith((".xml", ".rels")))
        data = rewritten(archive, ((each, _STRICT.sub(_USUAL, archive.read(each))) for each in parts))
    return BytesIO(data)


def parse(xml: bytes) -> Element:
    return without_fallbacks(etree.fromstring(xml, _PARSER))


def without_fallbacks(root: Element) -> Element:
    """What older programs cannot show is stored twice. Only the first form is kept."""
    for alternatives in list(root.iter("{*}AlternateContent")):
        parent = alternatives.getparent()
        at = parent.index(alternatives)
        parent[at : at + 1] = list(alternatives[0]) if len(alternatives) else []
    return root


def tag_of(element: Element) -> str:
    """Without its namespace. An XML comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str, default: str = "") -> str:
    """In whichever namespace. The element may be None."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def outermost(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The descendants with those tags that lie within no other of them."""
    for child in element:
        if tag_of(child) in tags:
            yield child
        else:
            yield from outermost(child, tags)

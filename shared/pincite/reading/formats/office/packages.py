"""The XML of an Office file's parts. Names are matched in any namespace, so Strict files read alike."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

Element = Any
ON = ("1", "true")
"""The values of an attribute that is switched on."""

_PARSER = etree.XMLParser(resolve_entities=False)


def parse(xml: bytes) -> Element:
    return without_fallbacks(etree.fromstring(xml, _PARSER))


def without_fallbacks(root: Element) -> Element:
    """Office stores newer features twice, with a fallback for older programs. This drops the fallback."""
    for alternatives in list(root.iter("{*}AlternateContent")):
        parent = alternatives.getparent()
        at = parent.index(alternatives)
        parent[at : at + 1] = list(alternatives[0]) if len(alternatives) else []
    return root


def tag_of(element: Element) -> str:
    """The tag without its namespace. Empty for an XML comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str, default: str = "") -> str:
    """The attribute's value in any namespace. The element may be None."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def outermost(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The descendants with those tags that lie within no other of them."""
    for child in element:
        if tag_of(child) in tags:
            yield child
        else:
            yield from outermost(child, tags)

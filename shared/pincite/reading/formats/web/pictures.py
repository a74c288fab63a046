"""A picture in HTML, and how large it is shown."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from pincite.reading.formats.blocks import Block, picture_block
from pincite.reading.formats.pictures import PER_INCH, natural_size

Files = Callable[[str], bytes | None]
"""Gives the picture at an address, if the file holds it."""

_LENGTH = r"\s*(\d+(?:\.\d+)?)(px|pt|in|cm|mm|)\s*(?:;|!|$)"


def html_picture(node: LexborNode, files: Files | None) -> list[Block]:
    """A picture on a server is never fetched.

    It is listed as unread if `files` is given and it has a size.
    """
    source = node.attrs.sget("src")
    data = (files and files(unquote(source))) or b""
    if source.startswith("data:") and ";base64," in source and not source.startswith("data:image/svg"):
        with suppress(ValueError):
            data = b64decode(unquote(source.partition(",")[2]) + "==")
    width, height = _length(node, "width"), _length(node, "height")
    if not (width and height) and data and (natural := natural_size(data, is_on_the_web=True)):
        scale = width / natural[0] or height / natural[1] or 1
        width, height = natural[0] * scale, natural[1] * scale
    size = (width or height, height or width) if width or height else None
    return picture_block(data, size) if data or (files and size) else []


def _length(node: LexborNode, name: str) -> float:
    """In inches, or 0."""
    found = re.search(rf"(?<![\w-]){name}\s*:{_LENGTH}", node.attrs.sget("style").lower())
    found = found or re.match(_LENGTH, node.attrs.sget(name))
    return float(found[1]) / PER_INCH[found[2] or "px"] if found else 0

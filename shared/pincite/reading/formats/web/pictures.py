"""How large a picture in HTML is shown."""

import re
from base64 import b64decode
from collections.abc import Mapping
from io import BytesIO
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from pincite.reading.formats.left_out import Unread

_PER_INCH = {"": 96, "px": 96, "pt": 72, "in": 1, "cm": 2.54, "mm": 25.4}
_LENGTH = r"\s*(\d+(?:\.\d+)?)(px|pt|in|cm|mm|)\s*(?:;|!|$)"


def list_picture(node: LexborNode, files: Mapping[str, bytes], unread: Unread) -> None:
    """One on a server is not fetched. If it states no size, it is taken for a spacer or a tracker."""
    source = node.attrs.sget("src")
    data = files.get(unquote(source), b"")
    if source.startswith("data:") and ";base64," in source:
        data = b64decode(source.partition(",")[2] + "==")
    width, height = _length(node, "width"), _length(node, "height")
    if not (width and height) and data:
        from PIL import Image

        across, down = Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")).size
        scale = width / across or height / down or 1 / _PER_INCH["px"]
        width, height = across * scale, down * scale
    if width or height:
        unread.picture(data or source, (width or height, height or width))


def _length(node: LexborNode, name: str) -> float:
    """In inches, or 0."""
    found = re.search(rf"(?<![\w-]){name}\s*:{_LENGTH}", node.attrs.sget("style").lower())
    found = found or re.match(_LENGTH, node.attrs.sget(name))
    return float(found[1]) / _PER_INCH[found[2]] if found else 0

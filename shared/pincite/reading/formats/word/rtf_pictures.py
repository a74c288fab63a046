"""How an RTF file shows its pictures. anydoc gives only their bytes."""

import re
from collections import defaultdict, deque

import anydoc

from pincite.models.pictures import UNCROPPED, Crop, Size
from pincite.reading.formats.blocks import Block, picture_block

_PICTURE = re.compile(
    rb"\{\\pict\b(?:\{\\\*\\picprop.{0,4000}?\}(?=\s*\\pic))?([^{}]*)(?:\{\\\*\\blipuid[^{}]*\}([^{}]*))?",
    re.DOTALL,
)
_TWIPS_PER_INCH = 1440
_LONGEST_HEAD = 400
_TAIL_BYTES = 100


class RtfPictures:
    def __init__(self, data: bytes) -> None:
        self._heads: dict[bytes, deque[bytes]] = defaultdict(deque)
        """Each picture's control words, keyed by the last hexadecimal digits of its data."""
        for head, rest in _PICTURE.findall(data):
            digits = b"".join((rest or head)[-8 * _TAIL_BYTES :].split())
            self._heads[digits[-2 * _TAIL_BYTES :].lower()].append(head[:_LONGEST_HEAD])

    def blocks(self, asset: anydoc.Asset) -> list[Block]:
        heads = self._heads[asset.data[-_TAIL_BYTES:].hex().encode()]
        return picture_block(asset.data, *_as_shown(heads.popleft() if heads else b""))


def _as_shown(head: bytes) -> tuple[Size | None, Crop]:
    own = {word.decode(): int(number) for word, number in re.findall(rb"\\pic([a-z]+)(\d{1,9})", head)}
    across, down = own.get("wgoal", 0), own.get("hgoal", 0)
    if not (across and down):
        return None, UNCROPPED
    left, top, right, bottom = (own.get(f"crop{side}", 0) for side in "ltrb")
    width = (across - left - right) * own.get("scalex", 100) / 100 / _TWIPS_PER_INCH
    height = (down - top - bottom) * own.get("scaley", 100) / 100 / _TWIPS_PER_INCH
    return (width, height), (left / across, top / down, right / across, bottom / down)

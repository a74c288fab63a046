"""Removing the hidden shapes of a .ppt file, which its library would read like any other."""

from collections.abc import Iterator
from contextlib import suppress

from ppt2pptx.ppt import CONTAINER_VERSION, InvalidPpt, Record, records

_GROUP, _SHAPE, _TEXT, _PROPERTIES = 0xF003, 0xF004, 0xF00D, (0xF00B, 0xF122)
_FLAGS, _HIDDEN = 0x3BF, 0x2_0002
"""The flags property, and its bits for "hidden" and for "the hidden bit is in use"."""
_HEAD_BYTES = 8


def without_hidden_text(stream: bytes) -> bytes:
    """Gives hidden text an unknown record type, so that every other record keeps its offset."""
    changed = bytearray(stream)
    for text in _hidden_texts(stream, _within(stream, 0, len(stream)), is_hidden=False):
        changed[text.offset + 2 : text.offset + 4] = bytes(2)
    return bytes(changed)


def _hidden_texts(stream: bytes, found: list[Record], is_hidden: bool) -> Iterator[Record]:
    for record in found:
        if record.type == _TEXT:
            yield from [record] * is_hidden
        elif children := _children(stream, record):
            # A group's properties are on its first shape.
            own = _children(stream, children[0]) if record.type == _GROUP else children
            is_off = record.type in (_GROUP, _SHAPE) and any(map(_hides, own))
            yield from _hidden_texts(stream, children, is_hidden or is_off)


def _children(stream: bytes, record: Record) -> list[Record]:
    start = record.offset + _HEAD_BYTES
    return _within(stream, start, start + len(record.payload)) if record.version == CONTAINER_VERSION else []


def _within(stream: bytes, start: int, end: int) -> list[Record]:
    with suppress(InvalidPpt):  # some containers hold a ZIP archive
        return list(records(stream, start, end))
    return []


def _hides(record: Record) -> bool:
    listed = record.payload[: 6 * record.instance] if record.type in _PROPERTIES else b""
    entries = (int.from_bytes(listed[at : at + 6], "little") for at in range(0, len(listed), 6))
    return any(each & 0x3FFF == _FLAGS and each >> 16 & _HIDDEN == _HIDDEN for each in entries)

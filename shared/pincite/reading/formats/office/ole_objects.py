"""An embedded object as the file that it stands for."""

import re
from functools import partial
from io import BytesIO
from struct import pack_into

from olefile import OleFileIO

from pincite.models.packed_files import PackedFile
from pincite.reading.formats.office.archives import COMPOUND_FILE
from pincite.reading.formats.office.contents import STREAMS, office_suffix
from pincite.settings.limits import Limits
from pincite.text.decoding import decode_text

_WHOLE_FILES = ("Package", "package_stream", "CONTENTS")
"""The streams in which Office, LibreOffice and Acrobat keep their own file."""
_WRAPPED, _KIND = "\x01Ole10Native", "\x01CompObj"
_WRAPPING = re.compile(rb"\x02\0([^\0]*)\0([^\0]*)\0.{4}(.{4})", re.DOTALL)
"""The header of any other embedded file: its label, its original path, and the length of a second path."""
_PROGRAM = re.compile(rb"[A-Za-z]\w+(?:\.\w+)+(?=\0)")
_ENTRY_BYTES, _FIRST_CHILD_AT = 128, 76
"""The size of a compound file's directory entry, and where in it the first child is named."""


def object_file(content: bytes, label: str, limits: Limits) -> PackedFile:
    """The file is named `label` plus a suffix, unless the object kept its original name."""
    if wrapping := _WRAPPING.match(content):
        start = wrapping.end() + int.from_bytes(wrapping[3], "little") + 4
        size = int.from_bytes(content[start - 4 : start], "little")
        own = decode_text(wrapping[2] or wrapping[1]).replace("\\", "/").rpartition("/")[2]
        return PackedFile(own or label, partial(bytes, content[start : start + size]))
    suffix = ".pdf" if content.startswith(b"%PDF-") else office_suffix(content, label, limits)
    if not suffix and content.startswith(COMPOUND_FILE):
        return object_in(content, OleFileIO(BytesIO(content)), [], label, limits)
    return PackedFile(label + (suffix or ""), partial(bytes, content))


def object_in(data: bytes, file: OleFileIO, folder: list[str], label: str, limits: Limits) -> PackedFile:
    """The object in that folder of a compound file. An equation or the like gives only its program's name."""

    def stream(name: str) -> bytes:
        return bytes(file.openstream([*folder, name]).read()) if file.exists([*folder, name]) else b""

    for content in filter(None, (stream(_WRAPPED)[4:], *map(stream, _WHOLE_FILES))):
        if "." in (found := object_file(content, label, limits)).name.removeprefix(label):
            return found
    for suffix in (suffix for name, suffix in STREAMS.items() if file.exists([*folder, name])):
        return PackedFile(label + suffix, partial(_folder_as_file, data, file, folder))
    programs = _PROGRAM.findall(stream(_KIND))
    return PackedFile(f"{label} ({programs[-1].decode()})" if programs else label, bytes)


def _folder_as_file(data: bytes, file: OleFileIO, folder: list[str]) -> bytes:
    """A compound file with only that folder's content.

    No library writes such files, so in a copy the folder becomes the root and all other entries are blanked.
    """
    top, copy, size = file.root, bytearray(data), file.sector_size
    for name in folder:
        top = top.kids_dict[name.lower()]
    kept = list(top.kids)
    for entry in kept:
        kept += entry.kids
    sectors = [file.first_dir_sector]
    while len(sectors) * size < len(file.direntries) * _ENTRY_BYTES:
        sectors.append(file.fat[sectors[-1]])
    starts = [(sector + 1) * size + at for sector in sectors for at in range(0, size, _ENTRY_BYTES)]
    for number in set(range(1, len(starts))) - {entry.sid for entry in kept}:
        copy[starts[number] : starts[number] + _ENTRY_BYTES] = bytes(_ENTRY_BYTES)
    pack_into("<I", copy, starts[0] + _FIRST_CHILD_AT, top.sid_child)
    return bytes(copy)

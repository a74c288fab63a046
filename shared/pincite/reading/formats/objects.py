"""Where each Office format keeps the files that are embedded in it."""

import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from struct import unpack_from
from zipfile import ZipFile

from olefile import OleFileIO

from pincite.errors import DocumentError
from pincite.models.packed_files import PackedFile
from pincite.reading.file_formats import failing_clearly, read_whole
from pincite.reading.formats.office.archives import COMPOUND_FILE, ZIP_FILE, open_archive
from pincite.reading.formats.office.ole_objects import object_file, object_in
from pincite.settings.limits import Limits

_Objects = Iterator[tuple[str, Callable[[], bytes]]]
"""Each object's place, and a function that reads its bytes."""

_LISTS_OBJECT = re.compile(rb'/(?:oleObject|package)"|full-path="(?:\./)?Object ')
_OBJECT_FOLDER = re.compile(r"ObjectPool/[^/]+|MBD[0-9A-F]{8}")
"""An object's folder in a .doc or an .xls file."""
_RTF_OBJECT = re.compile(rb"\\objdata\b([\s0-9A-Fa-f]*)")
_SLIDES = "PowerPoint Document"
# The types of a .ppt file's records.
_DOCUMENT, _SLIDE, _SHOW, _OBJECT_USE, _OBJECT = 0x03E8, 0x03EE, 0x03F9, 0x0BC1, 0x0FC3
_SHOW_FLAGS_AT, _SKIPPED = 10, 0x4


def embedded_files(data: bytes, name: str, limits: Limits) -> Iterator[PackedFile]:
    objects: _Objects = iter(())
    if data.startswith(ZIP_FILE):
        objects = _in_package(data, name, limits)
    elif not data.startswith(COMPOUND_FILE):
        objects = _in_rich_text(data)
    elif (file := OleFileIO(BytesIO(data))).exists(_SLIDES):
        objects = _in_old_slides(file, limits)
    else:
        for folder in file.listdir(streams=False, storages=True):
            if _OBJECT_FOLDER.fullmatch("/".join(folder)):
                yield object_in(data, file, folder, "object", limits)
    for place, read in objects:
        label = f"object {place}".rstrip().replace('"', "").replace("/", "-")
        try:
            with failing_clearly(label):
                file = object_file(read(), label, limits)
        except DocumentError:
            file = PackedFile(f"{label} (damaged or encrypted)", bytes)
        yield file


def _in_package(data: bytes, name: str, limits: Limits) -> _Objects:
    archive = open_archive(data, name, limits)
    lists = (each for each in archive.namelist() if each.endswith((".rels", "/manifest.xml")))
    # A chart's workbook is skipped, since the chart itself is read.
    if any(_LISTS_OBJECT.search(archive.read(each)) for each in lists if "/charts/" not in each):
        # Only the reader knows which of them are shown, and are not hidden or deleted.
        for path, place in dict(read_whole(data, name, limits).objects).items():
            yield (
                place,
                partial(archive.read if path in archive.namelist() else partial(_repacked, archive), path),
            )


def _repacked(archive: ZipFile, path: str) -> bytes:
    """Zips an embedded OpenDocument object, which is stored as a folder."""
    content, folder = BytesIO(), f"{path}/"
    entries = archive.read("META-INF/manifest.xml").decode().split("<")
    with ZipFile(content, "w") as copy:
        entry = next(each for each in entries if f'{folder}"' in each)
        copy.writestr("mimetype", entry.partition('media-type="')[2].partition('"')[0])
        for each in (each for each in archive.namelist() if each.startswith(folder) and each != folder):
            copy.writestr(each.removeprefix(folder), archive.read(each))
    return content.getvalue()


def _in_rich_text(data: bytes) -> _Objects:
    def read(digits: bytes) -> bytes:
        content, at = bytes.fromhex("".join(digits.decode().split())), 8
        # each of these fields, and then the object, is preceded by its length
        for _ in ("class", "topic", "item"):
            at += 4 + unpack_from("<I", content, at)[0]
        return content[at + 4 :][: unpack_from("<I", content, at)[0]]

    if _RTF_OBJECT.search(data):
        from pincite.reading.formats.word.rtf_text import RtfText

        yield from (("", partial(read, each)) for each in _RTF_OBJECT.findall(RtfText(data).data))


def _in_old_slides(file: OleFileIO, limits: Limits) -> _Objects:
    from ppt2pptx.ppt import descendants, persist_directory, records

    def read(number: int) -> bytes:
        stored = current[number]
        inflate = partial(zlib.decompressobj().decompress, max_length=limits.max_unpacked_bytes)
        return inflate(stored.payload[4:]) if stored.instance else bytes(stored.payload)

    data = file.openstream(_SLIDES).read()
    offsets = persist_directory(data, file.openstream("Current User").read())
    current = {number: each for number, at in offsets.items() if (each := next(records(data, at), None))}
    shown = set()
    for parts in (list(descendants(each)) for each in current.values() if each.type == _SLIDE):
        if not any(each.type == _SHOW and each.payload[_SHOW_FLAGS_AT] & _SKIPPED for each in parts):
            shown |= {unpack_from("<I", each.payload)[0] for each in parts if each.type == _OBJECT_USE}
    for record in (part for each in current.values() if each.type == _DOCUMENT for part in descendants(each)):
        if record.type == _OBJECT:
            _, is_linked, id, _, number = unpack_from("<5I", record.payload)
            if id in shown and not is_linked:
                yield "", partial(read, number)

"""Which format an Office file is in, by what its container holds."""

from io import BytesIO

from pincite.errors import DocumentError
from pincite.reading.formats.office.archives import COMPOUND_FILE, ZIP_FILE, encrypted, open_archive
from pincite.settings.limits import Limits

STREAMS = {"WordDocument": ".doc", "PowerPoint Document": ".ppt", "Workbook": ".xls", "Book": ".xls"}
_PARTS = {
    "word/document.xml": ".docx",
    "ppt/presentation.xml": ".pptx",
    "xl/workbook.xml": ".xlsx",
    "xl/workbook.bin": ".xlsb",
}
_OPEN_TYPES = {b"opendocument.text": ".odt", b"opendocument.pres": ".odp", b"opendocument.spread": ".ods"}


def office_suffix(data: bytes, name: str, limits: Limits) -> str | None:
    if data.startswith(ZIP_FILE):
        return _in_archive(data, name, limits)
    return _in_compound_file(data, name) if data.startswith(COMPOUND_FILE) else None


def _in_archive(data: bytes, name: str, limits: Limits) -> str | None:
    archive = open_archive(data, name, limits)
    members = set(archive.namelist())
    declared = archive.read("mimetype") if "mimetype" in members else b""
    found = [suffix for part, suffix in _PARTS.items() if part in members]
    return next(iter(found + [suffix for mark, suffix in _OPEN_TYPES.items() if mark in declared]), None)


def _in_compound_file(data: bytes, name: str) -> str | None:
    from olefile import OleFileIO

    streams = OleFileIO(BytesIO(data))
    if streams.exists("\x06DataSpaces/DataSpaceInfo/DRMEncryptedDataSpace") or streams.exists("\tDRMContent"):
        raise DocumentError(f"{name} is protected by rights management: ask its owner for an open copy.")
    if streams.exists("EncryptedPackage"):
        raise encrypted(name)
    return next((suffix for stream, suffix in STREAMS.items() if streams.exists(stream)), None)

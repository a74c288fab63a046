"""ZIP archives, which have no text but that of the files in them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from zipfile import ZipFile, ZipInfo

from pincite.errors import DocumentError
from pincite.models.packed_files import PackedFile
from pincite.models.pages import DocumentMap, DocumentText
from pincite.reading.formats.office.archives import open_archive
from pincite.settings.limits import Limits

_ENCRYPTED, _UTF_8 = 0x1, 0x800
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
"""Files that file managers add. Hidden files are skipped too."""


def read_zip(data: bytes, name: str, limits: Limits) -> DocumentText:
    return DocumentText(DocumentMap(kind="zip", page_ends=[]), [], [], [])


def zipped_files(data: bytes, name: str, limits: Limits) -> Iterator[PackedFile]:
    archive = open_archive(data, name, limits)
    for member in archive.infolist():
        path = _name(member).replace("\\", "/")
        steps = [each for each in path.split("/") if each not in ("", ".", "..")]
        is_clutter = any(each.startswith((".", "~$")) or each.lower() in _CLUTTER for each in steps)
        if steps and not path.endswith("/") and not is_clutter:
            yield PackedFile("/".join(steps), partial(_content, archive, member, steps[-1]))


def _name(member: ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without setting the flag that says so."""
    if not member.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _content(archive: ZipFile, member: ZipInfo, name: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise DocumentError(f"{name} is encrypted: unpack it with its password, and add it.")
    try:
        return archive.read(member)
    except NotImplementedError as error:
        raise DocumentError(f"{name} is compressed in an unusual way: unpack it, and add it.") from error

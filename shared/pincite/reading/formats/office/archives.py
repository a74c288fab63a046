"""The two containers that documents come in: a ZIP archive, and Microsoft's older compound file."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pincite.errors import DocumentError
from pincite.settings.limits import Limits

COMPOUND_FILE, ZIP_FILE = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"


def encrypted(name: str) -> DocumentError:
    return DocumentError(f"{name} is encrypted: save a copy without its password, and add that.")


def damaged(name: str) -> DocumentError:
    suffix = name.rpartition(".")[2].lower()
    return DocumentError(f"{name} is damaged, or is no .{suffix} file: open it, and save a new copy.")


def open_archive(data: bytes, name: str, limits: Limits) -> ZipFile:
    """Raises unless the data is a ZIP archive that stays within the limit when unpacked."""
    try:
        archive = ZipFile(BytesIO(data))
    except BadZipFile as error:
        raise damaged(name) from error
    # The declared sizes can be trusted, since reading a member stops at its declared size.
    if (size := sum(member.file_size for member in archive.infolist())) > limits.max_unpacked_bytes:
        raise DocumentError(
            f"{name} unpacks to {size:,} bytes, over the limit of {limits.max_unpacked_bytes:,}: split it."
        )
    return archive


def rewritten(archive: ZipFile, changes: Iterable[tuple[str, bytes]]) -> bytes:
    """A copy in which those members have new contents."""
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        for member, data in changes:
            copy.writestr(member, data)
        for member in sorted(set(archive.namelist()).difference(copy.namelist())):
            copy.writestr(member, archive.read(member))
    return content.getvalue()

"""What is checked of a file both before it is uploaded and at intake."""

import codecs
import hashlib
from io import BytesIO
from pathlib import Path

from pincite.errors import DocumentError
from pincite.reading.file_formats import format_of
from pincite.text.decoding import decode_text

_BLOCK_BYTES = 4 << 20
_WIDE_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MISCOUNTED_AT_A_CUT = 4


def check_size(name: str, size: int, max_bytes: int) -> None:
    if size == 0:
        raise DocumentError(f"{name} is empty.")
    if size > max_bytes:
        raise DocumentError(f"{name} has {size:,} bytes, over the limit of {max_bytes:,}.")


def check_length(name: str, content: bytes | Path, max_characters: int) -> None:
    """Refuses a text file that is too long, without ever holding more than a block of it."""
    size = len(content) if isinstance(content, bytes) else content.stat().st_size
    file_format = format_of(name)
    if size <= max_characters or not file_format or not file_format.is_plain:
        return
    from pincite.reading.text_files import too_much_text  # loads the readers, which `ask` does not need

    count, mark = 0, None
    with BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            count += len(decode_text((mark or b"") + block)) - _MISCOUNTED_AT_A_CUT
            if count > max_characters:
                raise DocumentError(too_much_text(name, max_characters))
            if mark is None:
                mark = next(filter(block.startswith, _WIDE_MARKS), b"")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

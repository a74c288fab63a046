"""What is checked of a file both before it is uploaded and at intake."""

import hashlib
from pathlib import Path

from pincite.errors import DocumentError


def check_size(name: str, size: int, max_bytes: int) -> None:
    if size == 0:
        raise DocumentError(f"{name} is empty.")
    if size > max_bytes:
        raise DocumentError(f"{name} has {size:,} bytes, over the limit of {max_bytes:,}.")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Where a file was added from: its path in a local home, and otherwise a mark that stands for the path."""

import hashlib
import socket
import unicodedata
from pathlib import PurePath


def source_hash(source: str) -> str:
    """Enough to know the place again, and nothing that tells of the machine. A mark is its own."""
    if not PurePath(source).is_absolute():
        return source
    return hashlib.sha256(
        unicodedata.normalize("NFC", f"{socket.gethostname()}:{source}").encode()
    ).hexdigest()

"""Where a file was added from: a local home stores the path, and a tenant only its hash."""

import hashlib
import socket
import unicodedata
from pathlib import PurePath


def source_hash(source: str) -> str:
    """A hash of the host and path, which reveals neither. A hash that is passed in is returned as it is."""
    if not PurePath(source).is_absolute():
        return source
    return hashlib.sha256(
        unicodedata.normalize("NFC", f"{socket.gethostname()}:{source}").encode()
    ).hexdigest()

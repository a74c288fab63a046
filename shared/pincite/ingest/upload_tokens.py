"""The state of an upload and its sidecars, as one text that its record keeps."""

from collections.abc import Mapping

from pincite.ingest.names import PRODUCT_SUFFIXES, SIDECAR_SUFFIXES, with_sidecars
from pincite.ports.stores import FileInfo, Files

Uploads = Mapping[str, FileInfo]
_SUFFIXES = ("", *SIDECAR_SUFFIXES)
_ALWAYS_PLACED = _SUFFIXES.index(PRODUCT_SUFFIXES[-1]) + 1
"""Sidecars added since format 1 are in a token only if they exist, so that old tokens still match."""


def stat_uploads(uploads: Files, name: str) -> dict[str, FileInfo]:
    return {key: info for key in with_sidecars(name) if (info := uploads.stat(key))}


def upload_token(name: str, uploads: Uploads) -> str | None:
    """None if there is no such upload."""
    parts = {suffix: uploads[name + suffix].token for suffix in _SUFFIXES if name + suffix in uploads}
    return joined(parts) if name in uploads else None


def parts_of(token: str | None) -> dict[str, str]:
    """The token of each file that was there, by its suffix."""
    return {suffix: part for suffix, part in zip(_SUFFIXES, (token or "").split("|"), strict=False) if part}


def joined(parts: Mapping[str, str]) -> str:
    tokens = [parts.get(suffix, "") for suffix in _SUFFIXES]
    return "|".join(tokens[:_ALWAYS_PLACED]) + "|".join(["", *tokens[_ALWAYS_PLACED:]]).rstrip("|")

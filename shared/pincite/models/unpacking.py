"""The files within a file, on their way from it to the store."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import BaseModel

from pincite.models.pages import PdfFacts


class PackedFile(NamedTuple):
    name: str
    read: Callable[[], bytes]
    """Called only for a kind of file that is read. It may raise DocumentError."""


class UnpackedFile(NamedTuple):
    name: str
    """Only ever shown. On disk it is called by its place in the list."""
    size: int | None = None
    """None if it was not written out."""
    problem: str = ""
    """Why not, unless it is only of a kind that is not read."""


class StoredAttachment(BaseModel):
    number: int
    name: str
    noun: str
    """What a citation calls it: "attachment", "file" or "embedded file"."""
    facts: PdfFacts | None = None
    """If it is read page by page."""


class Unpacking(BaseModel):
    """What came of unpacking a document's file, to any depth."""

    attachments: list[StoredAttachment] = []
    warnings: list[str] = []
    names: list[str] = []
    """Of all that was found in PDFs, whether or not it is read."""
    used_password: bool = False

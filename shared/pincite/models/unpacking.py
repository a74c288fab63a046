"""The files within a document's file, once they are stored."""

from pydantic import BaseModel

from pincite.models.pages import PdfFacts


class StoredAttachment(BaseModel):
    number: int
    name: str
    noun: str
    """What a citation calls it: "attachment", "file" or "embedded file"."""
    facts: PdfFacts | None = None
    """None unless the attachment is read page by page."""


class Unpacking(BaseModel):
    """What came of unpacking a document's file, to any depth."""

    attachments: list[StoredAttachment] = []
    warnings: list[str] = []
    names: list[str] = []
    """The names of all files found in PDFs, whether or not they are read."""
    used_password: bool = False

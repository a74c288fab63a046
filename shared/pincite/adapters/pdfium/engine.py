"""The Pdf port on PDFium, with pypdf for what that cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pincite.adapters.readers.process import ReadingProcess
from pincite.errors import DocumentError
from pincite.models.pages import PdfFacts
from pincite.models.printed import Print
from pincite.ports.pdfs import ReaderError
from pincite.settings.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

OPENER = "pincite.adapters.pdfium.open_file:OpenFile"
_HEADER_REACH = 4096
_OPENING_TIME_FACTOR = 4
_OTHER_KINDS = (
    (b"<!doctype html", "a web page"),
    (b"<html", "a web page"),
    (b"<?xml", "an XML file"),
    (b"pk\x03\x04", "a ZIP archive or an Office document"),
    (b"\x89png", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"version https://git-lfs", "a Git LFS pointer"),
)


@contextmanager
def open_pdf(path: Path, name: str, password: str | None, limits: Limits) -> Iterator["PdfiumPdf"]:
    with ReadingProcess(OPENER, path, name, password, limits) as process:
        yield PdfiumPdf(process, path, name, limits)


@dataclass(frozen=True)
class PdfiumPdf:
    process: ReadingProcess
    path: Path
    name: str
    limits: Limits

    def facts(self) -> PdfFacts:
        name, most = self.name, self.limits.max_pages
        _check_header(self.path, name)
        try:
            facts = PdfFacts.model_validate(
                self.process.call("structure", most, time_factor=_OPENING_TIME_FACTOR)
            )
        except ReaderError as error:
            try:
                facts = PdfFacts(page_count=self.process.call("second_count"))
            except ReaderError:
                raise DocumentError(f"{name} could not be opened: reading it {error}.") from error
        if facts.page_count == 0:
            raise DocumentError(f"{name} has no pages.")
        if facts.page_count > most:
            raise DocumentError(f"{name} has {facts.page_count:,} pages, and the limit is {most:,}.")
        return facts

    def page(self, number: int) -> tuple[Print, bool]:
        printed, drawn = self.process.call("page", number, self.limits.max_page_characters)
        return printed, drawn

    def salvage(self, number: int) -> Print:
        printed: Print = self.process.call(
            "second_page", number, self.limits.max_page_characters, time_factor=0.5
        )
        return printed

    def image(self, number: int, max_pixels: int, *, width: int | None = None, dpi: float = 72) -> "Image":
        return self.process.render(number, width, dpi, max_pixels)


def _check_header(path: Path, name: str) -> None:
    with path.open("rb") as file:
        head = file.read(_HEADER_REACH)
    if not head:
        raise DocumentError(f"{name} is empty.")
    if b"%PDF-" not in head:
        start = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
        kind = next((kind for signature, kind in _OTHER_KINDS if start.startswith(signature)), None)
        raise DocumentError(f"{name} is not a PDF: it is {kind}." if kind else f"{name} is not a PDF.")

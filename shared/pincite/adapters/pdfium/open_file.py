"""A PDF as the child process holds it open."""

from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.adapters.pdfium.attachments import attached_files, attached_pdfs, may_have_files
from pincite.adapters.pdfium.page import TooMuchTextError, read_page
from pincite.adapters.pdfium.structure import read_structure
from pincite.adapters.readers.worker import LockedError, UnreadableError
from pincite.models.packed_files import UnpackedFile
from pincite.models.printed import Print

if TYPE_CHECKING:
    from pypdf import PdfReader

    from pincite.settings.limits import Limits


class OpenFile:
    """Each public method is a task that the parent can ask for."""

    def __init__(self, path: str, password: str | None) -> None:
        self.file = (path, password)

    def structure(self, max_pages: int) -> dict[str, Any]:
        return read_structure(self._document, max_pages) | {
            "has_files": may_have_files(self._document, self.file[0])
        }

    def unpack(self, name: str, limits: "Limits", folder: Path, most_bytes: int) -> list[UnpackedFile]:
        from pincite.adapters.readers.writing_out import write_out

        return write_out(attached_files(self._document), name, limits, folder, most_bytes)

    def page(self, number: int, max_characters: int) -> tuple[Print, bool]:
        with closing(self._page(number)) as page:
            try:
                return read_page(page, page.formenv, max_characters)
            except TooMuchTextError as error:
                message = f"gave more than the {max_characters:,} characters allowed on a page"
                raise UnreadableError(message) from error

    def render(
        self, number: int, width: int | None, scale: float, max_pixels: int
    ) -> tuple[tuple[int, int], bytes]:
        """The size and RGB bytes of the page, `width` pixels wide or else at `scale` pixels a point."""
        with closing(self._page(number)) as page:
            across, down = page.get_size()
            scale = (width - 0.01) / across if width else scale
            while (across * scale + 1) * (down * scale + 1) > max(max_pixels, 4):
                scale *= min(0.99, (max_pixels / (across * down * scale**2)) ** 0.5)
            image = page.render(scale=scale, rev_byteorder=True).to_pil().convert("RGB")
            return image.size, image.tobytes()

    def second_count(self) -> int:
        return len(self._second_reader.pages)

    def second_page(self, number: int, max_characters: int) -> Print:
        from pincite.adapters.pdfium import second_reader

        printed = second_reader.read_page(self._second_reader.pages[number - 1])
        if sum(len(span.text) for span in printed.spans) > max_characters:
            raise UnreadableError("gave too much text")
        return printed

    def close(self) -> None:
        for document in vars(self).get("_attached", ()):
            document.close()
        if "_document" in vars(self):
            self._document.close()
        if "_second_reader" in vars(self):
            self._second_reader.stream.close()

    def _page(self, number: int) -> Any:
        index = number - 1 - len(self._document)
        if index < 0:
            return self._document[number - 1]
        for document in self._attached:
            if index < len(document):
                return document[index]
            index -= len(document)
        raise IndexError(number)

    @cached_property
    def _attached(self) -> list[Any]:
        return list(attached_pdfs(self._document, self.file[1]))

    @cached_property
    def _document(self) -> Any:
        path, password = self.file
        try:
            document = pdfium.PdfDocument(path, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableError("needs a certificate or a rights management service") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
            try:  # one password may be given for a whole folder, in which this file needs none
                document = pdfium.PdfDocument(path)
            except pdfium.PdfiumError:
                raise LockedError from error
        document.init_forms()
        return document

    @cached_property
    def _second_reader(self) -> "PdfReader":
        from pincite.adapters.pdfium.second_reader import open_file

        return open_file(*self.file)

"""The port that opens and reads a PDF."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pincite.models.pages import PdfFacts
from pincite.models.printed import Print
from pincite.settings.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image


class ReaderError(Exception):
    """One request failed, and others may not. The message finishes a sentence that begins "Reading it"."""


class Pdf(Protocol):
    """An open file. Any call may raise ReaderError or PasswordError."""

    def facts(self) -> PdfFacts:
        """Raises DocumentError for a file that is no PDF, has no pages or has too many."""

    def page(self, number: int) -> tuple[Print, bool]:
        """What is printed, and whether something that may be writing is drawn there without being text."""

    def salvage(self, number: int) -> Print:
        """A cruder reading of a page on which `page` failed."""

    def image(self, number: int, max_pixels: int, *, width: int | None = None, dpi: float = 72) -> "Image":
        """The page as displayed: `width` pixels wide or else at `dpi`, within `max_pixels`."""


class PdfOpener(Protocol):
    def __call__(
        self, path: Path, name: str, password: str | None, limits: Limits
    ) -> AbstractContextManager[Pdf]: ...

"""Drawing a version's pages from its original. A version never changes, so recent pictures are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from pincite.errors import DocumentError, PasswordError
from pincite.locations.locate import page_in_file
from pincite.ports.models import Picture
from pincite.ports.pdfs import Pdf
from pincite.ports.services import Services
from pincite.reading.previews import page_png, part_of, region_image, side_by_side, small_png
from pincite.records.version_files import VersionFiles

if TYPE_CHECKING:
    from PIL.Image import Image

Region = tuple[float, float, float, float]
WHOLE_PAGE: Region = (0, 0, 1, 1)
SHARP_SIDE = 1_600
"""A Letter page at about 150 dpi, which is enough for a chart's labels."""
GLANCE_SIDE, SURVEY_SIDE = 850, 1_900
"""In pixels: one page among several, and all of them together. Claude may refuse more than 2,000."""
_KEPT = 16


@dataclass(frozen=True)
class Original:
    services: Services = field(compare=False)
    name: str
    files: VersionFiles
    password: str | None = field(default=None, repr=False)

    @property
    def max_pixels(self) -> int:
        return self.services.settings.max_page_pixels

    @contextmanager
    def opened_at(self, page: int) -> Iterator[tuple[Pdf, str, int]]:
        """The file that holds that page of the document, its name, and the page's number in it."""
        key, name = self.files.original, self.name
        if attachment := self.files.map().attachment_at(page):
            key, name = self.files.attachment(attachment.number), attachment.name
        with (
            self.files.files.fetch(key) as (path, _),
            self.services.open_pdf(path, name, self.password, self.services.settings) as pdf,
        ):
            yield pdf, name, page_in_file(page, self.files.map())


def page_image(original: Original, page: int, width: int) -> bytes:
    """A PNG for the viewer. Large ones are not cached, to save memory."""
    is_kept = width <= SHARP_SIDE and not original.password
    return (_page_image if is_kept else _page_image.__wrapped__)(original, page, width)


@lru_cache(_KEPT)
def _page_image(original: Original, page: int, width: int) -> bytes:
    with original.opened_at(page) as (pdf, name, number):
        return page_png(pdf, name, number, width, original.max_pixels)


@lru_cache(_KEPT)
def picture_of(original: Original, page: int, region: Region, side: int) -> Picture:
    return _picture(_for_a_model(original, page, region, side))


@lru_cache(_KEPT)
def survey_of(original: Original, pages: tuple[int, ...]) -> Picture:
    """Several pages of one file, side by side in one picture."""
    numbers = {page: page_in_file(page, original.files.map()) for page in pages}
    images = {numbers[page]: _for_a_model(original, page, WHOLE_PAGE, GLANCE_SIDE) for page in pages}
    return _picture(side_by_side(images, SURVEY_SIDE))


def stored_picture(files: VersionFiles, id: str, region: Region, side: int) -> Picture:
    """A picture within a file that is not a PDF. Ingest re-encoded it, so it is safe to decode here."""
    from PIL import Image

    return _picture(part_of(Image.open(BytesIO(files.files.read(files.picture(id)))), region, side))


def _for_a_model(original: Original, page: int, region: Region, side: int) -> "Image":
    try:
        with original.opened_at(page) as (pdf, name, number):
            return region_image(pdf, name, number, region, side, original.max_pixels)
    except PasswordError as error:
        name = (original.files.map().attachment_at(page) or original).name
        raise DocumentError(f"{name} needs a password to be drawn: read its text.") from error


def _picture(image: "Image") -> Picture:
    return Picture(small_png(image), image.width, image.height)

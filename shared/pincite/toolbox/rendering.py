"""Drawing a version's pages from its original. A version never changes, so recent pictures are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from pincite.errors import DocumentError, PasswordError
from pincite.ports.models import Picture
from pincite.ports.pdfs import Pdf
from pincite.ports.services import Services
from pincite.reading.previews import page_png, region_image, side_by_side, small_png
from pincite.records.version_files import VersionFiles

if TYPE_CHECKING:
    from PIL.Image import Image

Region = tuple[float, float, float, float]
WHOLE_PAGE: Region = (0, 0, 1, 1)
SHARP_SIDE = 1_600
"""A Letter page at about 150 dpi, which is enough for a chart's labels."""
GLANCE_SIDE, SURVEY_SIDE = 850, 1_900
"""Of one page among several, and of them together. Claude refuses more than 2,000 in a long conversation."""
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
    def opened(self) -> Iterator[Pdf]:
        with (
            self.files.files.fetch(self.files.original) as (path, _),
            self.services.open_pdf(path, self.name, self.password, self.services.settings) as pdf,
        ):
            yield pdf


def page_image(original: Original, page: int, width: int) -> bytes:
    """A PNG for a person. A large one would take too much memory to keep."""
    is_kept = width <= SHARP_SIDE and not original.password
    return (_page_image if is_kept else _page_image.__wrapped__)(original, page, width)


@lru_cache(_KEPT)
def _page_image(original: Original, page: int, width: int) -> bytes:
    with original.opened() as pdf:
        return page_png(pdf, original.name, page, width, original.max_pixels)


@lru_cache(_KEPT)
def picture_of(original: Original, page: int, region: Region, side: int) -> Picture:
    with _opened_for_a_model(original) as pdf:
        return _picture(region_image(pdf, original.name, page, region, side, original.max_pixels))


@lru_cache(_KEPT)
def survey_of(original: Original, pages: tuple[int, ...]) -> Picture:
    with _opened_for_a_model(original) as pdf:
        images = {
            n: region_image(pdf, original.name, n, WHOLE_PAGE, GLANCE_SIDE, original.max_pixels)
            for n in pages
        }
    return _picture(side_by_side(images, SURVEY_SIDE))


@contextmanager
def _opened_for_a_model(original: Original) -> Iterator[Pdf]:
    try:
        with original.opened() as pdf:
            yield pdf
    except PasswordError as error:
        raise DocumentError(f"{original.name} needs a password to be drawn: read its text.") from error


def _picture(image: "Image") -> Picture:
    return Picture(small_png(image), image.width, image.height)

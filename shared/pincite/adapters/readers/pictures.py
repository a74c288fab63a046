"""A picture as the pages of a scan."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pincite.adapters.readers.process import ReadingProcess
from pincite.errors import DocumentError
from pincite.models.pages import PdfFacts
from pincite.models.printed import Print, Rect
from pincite.ports.pdfs import ReaderError
from pincite.reading.pictures.sizes import RASTER_FORMATS
from pincite.reading.scans import OCR_DPI
from pincite.settings.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

_LEAST_OCR_PIXELS = 2200
"""A picture is enlarged towards this many pixels on its longer side, which a letter page has."""
_MOST_ENLARGED = 3
_OPENING_TIME_FACTOR = 4


@contextmanager
def open_picture(path: Path, name: str, limits: Limits) -> Iterator["PictureFile"]:
    with ReadingProcess(f"{__name__}:OpenPicture", path, name, None, limits) as process:
        yield PictureFile(process, name, limits)


@dataclass(frozen=True)
class PictureFile:
    process: ReadingProcess
    name: str
    limits: Limits

    def facts(self) -> PdfFacts:
        try:
            count, most = self.process.call("count", time_factor=_OPENING_TIME_FACTOR), self.limits.max_pages
        except ReaderError as error:
            raise DocumentError(
                f"{self.name} could not be opened as a picture: reading it {error}."
            ) from error
        if count > most:
            raise DocumentError(f"{self.name} has {count:,} pages, and the limit is {most:,}.")
        return PdfFacts(page_count=count)

    def page(self, number: int) -> tuple[Print, bool]:
        return self.salvage(number), False

    def salvage(self, number: int) -> Print:
        width, height = self.process.call("size", number)
        return Print(width, height, [], [], [Rect(0, 0, width, height)], [])

    def image(self, number: int, max_pixels: int, *, width: int | None = None, dpi: float = 72) -> "Image":
        return self.process.render(number, width, dpi, max_pixels)


class OpenPicture:
    """In the child process."""

    def __init__(self, path: str, password: str | None) -> None:
        self._path = path
        self._shown: tuple[int, Image] | None = None

    def count(self) -> int:
        # The further frames of a PNG or a JPEG are an animation or a preview.
        return getattr(self._file, "n_frames", 1) if self._file.format == "TIFF" else 1

    def size(self, number: int) -> tuple[float, float]:
        """The page's size in points, chosen so that OCR sees every pixel. A declared resolution is
        unreliable.
        """
        width, height = self._page(number).size
        scale = min(max(_LEAST_OCR_PIXELS / max(width, height), 1), _MOST_ENLARGED) * 72 / OCR_DPI
        return width * scale, height * scale

    def render(
        self, number: int, width: int | None, scale: float, max_pixels: int
    ) -> tuple[tuple[int, int], bytes]:
        across, down = self.size(number)
        scale = width / across if width else scale
        scale = min(scale, (max_pixels / (across * down)) ** 0.5)
        size = max(int(across * scale + 0.001), 1), max(int(down * scale + 0.001), 1)
        return size, self._page(number).resize(size).convert("RGB").tobytes()

    def close(self) -> None:
        if "_file" in vars(self):
            self._file.close()

    @cached_property
    def _file(self) -> "Image":
        from PIL import Image

        return Image.open(self._path, formats=RASTER_FORMATS)

    def _page(self, number: int) -> "Image":
        if not self._shown or self._shown[0] != number:
            self._file.seek(number - 1)
            self._shown = number, as_displayed(self._file)
        return self._shown[1]


def as_displayed(frame: "Image", ground: str = "white") -> "Image":
    from PIL import Image, ImageOps

    across, down = map(float, frame.info.get("dpi", (1, 1)))
    if down < across < down * _MOST_ENLARGED:  # a fax has fewer lines than columns to the inch
        frame = frame.resize((frame.width, round(frame.height * across / down)))
    image = ImageOps.exif_transpose(frame)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda shade: shade / 257)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, ground), image.convert("RGBA"))
    return image.convert("L" if image.mode in ("1", "L", "I") else "RGB")

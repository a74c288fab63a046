"""Reading a file that has no page images, with the pictures in it."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from pincite.errors import DocumentError
from pincite.ingest.vision_cache import VisionCache
from pincite.models.pages import DocumentText, Region, StoredPage
from pincite.models.pictures import Crop, PictureSource, StoredPicture
from pincite.ports.pdfs import ReaderError
from pincite.ports.services import Services
from pincite.reading.extraction import NEEDS_OCR, NO_WORDS
from pincite.reading.pictures.in_files import KeptPicture, fill_in_pictures
from pincite.reading.pictures.recognition import read_whole_picture
from pincite.reading.pictures.sizes import (
    MOST_PICTURE_BYTES,
    MOST_REPEATS,
    PIXELS_PER_INCH,
    is_icon,
    may_hold_text,
)
from pincite.reading.warnings import PICTURES_READ, PICTURES_UNREAD
from pincite.records.version_files import VersionFiles
from pincite.text.listing import first_few

_UNDRAWN = "They are only linked, are damaged, or are of a kind that cannot be drawn."
_TOO_MANY = "Only {:,} pictures, of {:,} MB in all, are read in a file: split it."
_MOST_TRIED = 3
"""In a file with no other text, this many pictures go to OCR even if they seem to have no words."""
_MOST_PLACES = 30
_PLACE_LENGTH = 40


class _Drawn(NamedTuple):
    id: str
    width: int
    height: int
    has_text: bool


_DRAWN: TypeAdapter[_Drawn | None] = TypeAdapter(_Drawn | None)


def read_with_pictures(
    services: Services, files: VersionFiles, path: Path, name: str, vision: VisionCache
) -> DocumentText:
    """Stores its pictures, and puts their words in their places. `vision` may put the job off."""
    document = services.read_file(path, name, services.settings)
    marks = [(page, region) for page in document.pages for region in page.regions if region.source]
    if not marks:
        return document
    has_words = any(page.text.strip() for page in document.pages)
    pictures, kept = _Pictures(services, files, vision, has_words), dict[int, KeptPicture]()
    places: dict[str, list[str]] = defaultdict(list)
    # Large pictures go first, so that only small ones are left out if there are too many.
    for page, mark in sorted(marks, key=lambda each: not may_hold_text(_source(each[1]).size)):
        picture, problem = pictures.take(_source(mark))
        if picture:
            kept[mark.start_position] = picture
        if problem:
            places[problem].append(_place(page, mark))
        elif picture and picture.text:
            places[""].append(_place(page, mark))
    fill_in_pictures(document, kept)
    for problem, own in places.items():
        named = first_few(list(dict.fromkeys(own)), _MOST_PLACES)
        warning = f"{PICTURES_UNREAD.format(named)} {problem}" if problem else PICTURES_READ.format(named)
        document.warnings.append(warning)
    read = {page.page_number for page in document.pages if page.runs}
    return document._replace(unread=[each for each in document.unread if each.page_number not in read])


@dataclass
class _Pictures:
    """The pictures of one file, each drawn only once."""

    services: Services
    files: VersionFiles
    vision: VisionCache
    has_words: bool
    """Whether the file has any text outside its pictures."""
    _drawn: dict[tuple[bytes, Crop], _Drawn | None] = field(default_factory=dict)
    _shown: Counter[tuple[bytes, Crop]] = field(default_factory=Counter)

    def take(self, source: PictureSource) -> tuple[KeptPicture | None, str]:
        """Returns the picture to keep, and why its words were not read if it may have any."""
        is_large, most = may_hold_text(source.size), self.services.settings.max_pictures
        if source.data == b"":
            return None, _UNDRAWN * is_large
        if not source.data or (
            (key := (source.data, source.crop)) not in self._drawn and len(self._drawn) >= most
        ):
            return None, _TOO_MANY.format(most, MOST_PICTURE_BYTES // 10**6) * is_large
        if key not in self._drawn:
            self._drawn[key] = self._draw(source)
        self._shown[key] += is_large
        is_wanted = is_large and self._shown[key] <= MOST_REPEATS
        if not (drawn := self._drawn[key]):
            return None, _UNDRAWN * is_wanted
        size = source.size or (drawn.width / PIXELS_PER_INCH, drawn.height / PIXELS_PER_INCH)
        if is_icon(size):
            return None, ""
        width, height = (round(side * PIXELS_PER_INCH) for side in size)
        picture = KeptPicture(StoredPicture(id=drawn.id, width=width, height=height))
        is_last_hope = not self.has_words and len(self._drawn) <= _MOST_TRIED
        if is_last_hope or (is_wanted and drawn.has_text and may_hold_text(size)):
            return self._read(picture)
        return picture, ""

    def _draw(self, source: PictureSource) -> _Drawn | None:
        def draw() -> _Drawn | None:
            try:
                drawn = self.services.draw_picture(source, self.services.settings)
            except ReaderError:
                return None
            id = hashlib.sha256(drawn.data).hexdigest()[:32]
            self.files.files.write(self.files.picture(id), drawn.data)
            return _Drawn(id, drawn.width, drawn.height, drawn.has_text)

        digest = hashlib.sha256(repr(source.crop).encode() + (source.data or b"")).hexdigest()
        return self.vision.once(f"pictures/{digest}", _DRAWN, draw)

    def _read(self, picture: KeptPicture) -> tuple[KeptPicture, str]:
        from PIL import Image

        if not (ocr := self.vision.ocr):
            return picture, NEEDS_OCR
        image = Image.open(BytesIO(self.files.files.read(self.files.picture(picture.stored.id))))
        try:
            text = read_whole_picture(image, ocr)
        except DocumentError as error:
            return picture, f"OCR refused them: {error}"
        return picture._replace(text=text), "" if text else NO_WORDS


def _source(mark: Region) -> PictureSource:
    assert mark.source
    return mark.source


def _place(page: StoredPage, mark: Region) -> str:
    """Without pages or worksheets, a place is named by words that can be searched for."""
    if page.page_number or page.sheet:
        return f'on sheet "{page.sheet}"' if page.sheet else f"on slide {page.page_number}"
    before, after = page.text[: (at := mark.start_position - page.start_position)], page.text[at:]
    side, line = (
        ("after", before.strip().rpartition("\n")[2]) if before.strip() else ("before", after.strip())
    )
    words = " ".join(line.partition("\n")[0].split())
    cut = f"{words[:_PLACE_LENGTH].rstrip()}{'…' * (len(words) > _PLACE_LENGTH)}"
    return f'{side} "{cut}"' if words else "where there is no text"

"""Getting what is printed on a range of pages, from the text layer or else by OCR."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from pincite.errors import DocumentError
from pincite.models.pages import RegionType, SuppliedRegion
from pincite.models.printed import PictureText, Print, Rect
from pincite.ports.pdfs import Pdf, ReaderError
from pincite.ports.vision import LayoutDetector, Ocr
from pincite.reading.characters import is_garbled
from pincite.reading.ink import fitted_to_ink
from pincite.reading.pictures.lettering import GLANCE_DPI, is_logo_or_photograph
from pincite.reading.pictures.on_pages import PagePictures
from pincite.reading.scans import OCR_DPI, has_only_stamp, ink_share, may_be_scan, recognized_spans
from pincite.settings.limits import Limits

_INK_DPI, _LAYOUT_DPI = 50, 150
_GLANCE_PIXELS = 2_000_000
_LEAST_INK = 0.0002
_TURN_ON_OCR = "install the ocr extra, set PINCITE_OCR=auto and reprocess"
NEEDS_OCR = f"They need OCR: {_TURN_ON_OCR}."
NO_WORDS = "OCR made out none."
_NOTHING = Print(1, 1, [], [], [], [])


@dataclass(frozen=True)
class RawPage:
    page_number: int
    printed: Print = _NOTHING
    regions: list[tuple[RegionType, Rect]] = field(default_factory=list)
    """Regions from a layout model or the caller, in points on the displayed page."""
    regions_are_supplied: bool = False
    recognized: bool = False
    """The text is from OCR."""
    unread: str | None = None
    """Why its words, or most of them, are missing."""
    pictured: list[PictureText] = field(default_factory=list)
    unread_pictures: str | None = None
    """Why the words in its pictures are missing."""


def extract_pages(
    pdf: Pdf,
    pages: Iterable[int],
    *,
    limits: Limits,
    ocr: Ocr | None = None,
    layout: LayoutDetector | None = None,
    supplied: Sequence[SuppliedRegion] = (),
) -> list[RawPage]:
    extractor = _Extractor(pdf, limits, ocr, layout, PagePictures(pdf, limits.max_page_pixels))
    return [
        extractor.with_regions(
            extractor.read(number), [region for region in supplied if region.box.page_number == number]
        )
        for number in pages
    ]


def wordless_pages(pdf: Pdf, pages: range) -> set[int]:
    """The pages of an attached picture that are logos or photographs, and so need no OCR or warning."""
    try:
        return {n for n in pages if is_logo_or_photograph(pdf.image(n, _GLANCE_PIXELS, dpi=GLANCE_DPI))}
    except ReaderError:
        return set()  # reading it says what is wrong


@dataclass
class _Extractor:
    pdf: Pdf
    limits: Limits
    ocr: Ocr | None
    layout: LayoutDetector | None
    pictures: PagePictures

    def read(self, number: int) -> RawPage:
        try:
            printed, drawn = self.pdf.page(number)
        except ReaderError as error:
            return self._read_again(number) or RawPage(number, unread=f"Reading the page {error}.")
        if is_garbled(" ".join([span.text for span in printed.spans])):
            page = RawPage(number, printed._replace(spans=[]))
            return self._recognize(page, "The page's text layer is garbled")
        page = RawPage(number, printed)
        if may_be_scan(printed) or (drawn and has_only_stamp(printed)):
            return self._look_at(page)
        return self._with_pictures(page)

    def with_regions(self, page: RawPage, supplied: Sequence[SuppliedRegion]) -> RawPage:
        found = [
            (region.type, region.box.left, region.box.top, region.box.right, region.box.bottom)
            for region in supplied
        ]
        if self.layout and not supplied and page.printed.spans:
            try:
                image = self.pdf.image(page.page_number, self.limits.max_page_pixels, dpi=_LAYOUT_DPI)
                detected = sorted(self.layout.detect(image), key=lambda region: -region.confidence)
            except (ReaderError, DocumentError):
                return page  # fonts and geometry still find its regions
            found = [
                (region.type, region.left, region.top, region.right, region.bottom) for region in detected
            ]
        width, height = page.printed[:2]
        regions = [
            (kind, Rect(left * width, top * height, right * width, bottom * height))
            for kind, left, top, right, bottom in found
        ]
        return replace(page, regions=regions, regions_are_supplied=bool(supplied)) if regions else page

    def _read_again(self, number: int) -> RawPage | None:
        try:
            printed = self.pdf.salvage(number)
        except ReaderError:
            return None
        text = " ".join(span.text for span in printed.spans)
        return RawPage(number, printed) if text and not is_garbled(text) else None

    def _look_at(self, page: RawPage) -> RawPage:
        """A page with little or no text is blank, a scan, or a photograph with a headline."""
        try:
            image = self.pdf.image(page.page_number, 1_000_000, dpi=_INK_DPI)
        except ReaderError as error:
            return replace(page, unread=f"Reading the page {error}.")
        ink, on_paper = ink_share(image, page.printed)
        if ink < _LEAST_INK:
            return page
        if not (on_paper or has_only_stamp(page.printed)):
            return self._with_pictures(page)
        if page.printed.spans or page.printed.watermarks:
            return self._recognize(
                page, "The page is an image with no usable text, only a few words laid over it"
            )
        return self._recognize(page, "The page is an image with no usable text")

    def _with_pictures(self, page: RawPage) -> RawPage:
        try:
            if not (images := self.pictures.with_text(page.page_number, page.printed)):
                return page
            if self.ocr is None:
                return replace(page, unread_pictures=NEEDS_OCR)
            pictured = self.pictures.read(page.page_number, page.printed, images, self.ocr)
            return replace(page, pictured=pictured, unread_pictures=None if pictured else NO_WORDS)
        except ReaderError as error:
            return replace(page, unread_pictures=f"Drawing them {error}.")
        except DocumentError as error:
            return replace(page, unread_pictures=f"OCR refused them: {error}")

    def _recognize(self, page: RawPage, problem: str) -> RawPage:
        if self.ocr is None:
            return replace(page, unread=f"{problem}, so it needs OCR: {_TURN_ON_OCR}.")
        printed = page.printed
        try:
            image = self.pdf.image(page.page_number, self.limits.max_page_pixels, dpi=OCR_DPI)
            spans = recognized_spans(self.ocr.recognize(image), printed.width, printed.height)
        except ReaderError as error:
            return replace(page, unread=f"{problem}, and reading it for OCR {error}.")
        except DocumentError as error:
            return replace(page, unread=f"{problem}, and OCR refused it: {error}")
        if not spans and not printed.spans:
            return replace(page, unread=f"{problem}, and OCR found no words in it.")
        if sum(len(span.text) for span in spans) <= 1.2 * sum(len(span.text) for span in printed.spans):
            return page  # the picture adds nothing to the exact text
        spans = fitted_to_ink(spans, image.convert("L"), Rect(0, 0, printed.width, printed.height))
        return replace(page, printed=printed._replace(spans=spans, pictures=[]), recognized=True)

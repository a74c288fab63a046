"""The ports that look at a rendered page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from pincite.models.pages import RegionType

if TYPE_CHECKING:
    from PIL.Image import Image

MEND_AND_REPROCESS = "Once that is mended, `pincite reprocess` reads the page."
"""The last sentence of the error when a model refuses a page for a reason that can be mended."""

Point = tuple[float, float]
"""Fractions of the image, from its top left."""


@dataclass(frozen=True)
class RecognizedLine:
    text: str
    corners: tuple[Point, Point, Point, Point]
    """Clockwise from the top left of the text as it is read, so they also tell its orientation."""
    confidence: float
    words: tuple[tuple[float, float], ...] = ()
    """Where each word starts and ends, as shares of the line's length, if that is known."""


class Ocr(Protocol):
    @property
    def name(self) -> str: ...

    def recognize(self, image: "Image") -> Sequence[RecognizedLine]:
        """The lines of a page in any of four orientations, in no particular order."""


@dataclass(frozen=True)
class DetectedRegion:
    type: RegionType
    left: float
    top: float
    right: float
    bottom: float
    confidence: float


class LayoutDetector(Protocol):
    @property
    def name(self) -> str: ...

    def detect(self, image: "Image") -> Sequence[DetectedRegion]: ...

"""What OCR and the layout model saw on a version's pages, kept so that no page is paid for twice."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from pydantic import TypeAdapter

from pincite.errors import BusyError, DocumentError, NotFoundError
from pincite.ports.services import Services
from pincite.ports.vision import DetectedRegion, LayoutDetector, Ocr, RecognizedLine
from pincite.records.version_files import VersionFiles

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")
_LINES = TypeAdapter(list[RecognizedLine])
_REGIONS = TypeAdapter(list[DetectedRegion])


@dataclass
class VisionCache:
    """After `seconds` it raises BusyError, which postpones the job without using up an attempt."""

    services: Services
    files: VersionFiles
    seconds: float
    _first_call_at: float | None = field(default=None, init=False)

    @property
    def ocr(self) -> Ocr | None:
        ocr = self.services.ocr
        return ocr and _Ocr(ocr.name, partial(self._cached, "lines", _LINES, ocr.recognize))

    @property
    def layout(self) -> LayoutDetector | None:
        layout = self.services.layout
        return layout and _Layout(layout.name, partial(self._cached, "regions", _REGIONS, layout.detect))

    def once(self, name: str, shape: TypeAdapter[T], slow: Callable[[], T]) -> T:
        with suppress(NotFoundError):
            return self.files.load(f"scratch/{name}", shape)
        if self._first_call_at is None:
            self._first_call_at = time.monotonic()
        elif time.monotonic() - self._first_call_at > self.seconds:
            raise BusyError("Reading these pages is slow, and goes on later.")
        self.files.save(f"scratch/{name}", shape, seen := slow())
        return seen

    def _cached(
        self, kind: str, shape: TypeAdapter[list[T]], model: Callable[["Image"], Sequence[T]], image: "Image"
    ) -> list[T]:
        name = f"{kind}/{image.width}-{hashlib.sha256(image.tobytes()).hexdigest()}"
        try:
            return self.once(name, shape, lambda: list(model(image)))
        except DocumentError:
            self.services.count("PagesRefused", 1)
            raise


@dataclass(frozen=True)
class _Ocr:
    name: str
    _cached: Callable[["Image"], Sequence[RecognizedLine]]

    def recognize(self, image: "Image") -> Sequence[RecognizedLine]:
        return self._cached(image)


@dataclass(frozen=True)
class _Layout:
    name: str
    _cached: Callable[["Image"], Sequence[DetectedRegion]]

    def detect(self, image: "Image") -> Sequence[DetectedRegion]:
        return self._cached(image)

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pincite.models.access import Viewer
from pincite.models.packed_files import UnpackedFile
from pincite.models.pages import DocumentText
from pincite.models.pictures import DrawnPicture, PictureSource
from pincite.ports.index import Index
from pincite.ports.models import Embedder, LanguageModel, Reranker
from pincite.ports.pdfs import PdfOpener
from pincite.ports.restricted_catalog import RestrictedCatalog
from pincite.ports.stores import Catalog, Files, Presigner, Queue
from pincite.ports.vision import LayoutDetector, Ocr
from pincite.settings import Settings
from pincite.settings.limits import Limits


@dataclass(frozen=True, eq=False)
class Services:
    """One home's adapters and one caller's rights: all that a step or a request may touch."""

    viewer: Viewer
    """Who is calling. It has no default, so that leaving it out is a type error."""
    settings: Settings
    uploads: Files
    """The files that users upload, keyed by document name."""
    files: Files
    """The originals, pages, chunks and vectors that ingest stores."""
    whole_catalog: Catalog
    """Ignores the caller's rights. Use `catalog`."""
    queue: Queue
    open_pdf: PdfOpener
    """Opens a PDF or an image file as pages."""
    read_file: Callable[[Path, str, Limits], DocumentText]
    """Reads a file of any other format, given its name."""
    draw_picture: Callable[[PictureSource, Limits], DrawnPicture]
    """Draws a picture that such a file holds. Raises ReaderError."""
    unpack: Callable[[Path, str, str | None, Limits, Path, int], list[UnpackedFile]]
    """Given a file, its name and password, writes the files in it to a folder, up to so many bytes."""
    default_embedder: str
    embedder: Callable[[str], Embedder]
    """Takes a name as the setting spells it. This and the next two return the same adapter each time."""
    index: Callable[[str], Index]
    """Takes an `Embedder.name`."""
    language_model: Callable[[str], LanguageModel]
    reranker: Reranker | None = None
    cross_encoder: Callable[[], Reranker | None] = lambda: None
    """A reranker that only quoting uses."""
    ocr: Ocr | None = None
    layout: LayoutDetector | None = None
    presigner: Presigner | None = None
    count: Callable[[str, float], None] = lambda metric, amount: None
    """Adds to a named metric."""
    clock: Callable[[], float] = time.time

    @cached_property
    def catalog(self) -> Catalog:
        """The catalog without the documents that the caller may not see."""
        is_restricted = bool(self.viewer.closed)
        return RestrictedCatalog(self.whole_catalog, self.viewer) if is_restricted else self.whole_catalog

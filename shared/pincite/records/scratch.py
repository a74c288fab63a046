"""What the steps that read a file hand on to each other. It is deleted once the version is live."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from pincite.models.documents import DocumentOptions
from pincite.models.pages import PdfFacts
from pincite.models.unpacking import Unpacking
from pincite.models.versions import Version
from pincite.reading.extraction import RawPage
from pincite.records.version_files import VersionFiles

_FACTS = TypeAdapter(PdfFacts)
_OPTIONS = TypeAdapter(DocumentOptions)
_UNPACKING = TypeAdapter(Unpacking)
_RAW_PAGES = TypeAdapter(list[RawPage])


@dataclass(frozen=True)
class Scratch:
    files: VersionFiles

    def save_start(self, facts: PdfFacts, options: DocumentOptions) -> None:
        self.files.save("scratch/facts", _FACTS, facts)
        self.files.save("scratch/options", _OPTIONS, options)

    def facts(self) -> PdfFacts:
        return self.files.load("scratch/facts", _FACTS)

    def options(self) -> DocumentOptions:
        return self.files.load("scratch/options", _OPTIONS)

    def save_part(self, part: int, pages: list[RawPage]) -> None:
        self.files.save(f"scratch/pages/{part}", _RAW_PAGES, pages)

    def pages(self, parts: range) -> list[RawPage]:
        return self.files.load_all("scratch/pages", _RAW_PAGES, parts)

    def save_unpacking(self, unpacking: Unpacking) -> None:
        self.files.save("scratch/unpacking", _UNPACKING, unpacking)

    def unpacking(self, version: Version) -> Unpacking:
        is_saved = version.attachment_count is not None
        return self.files.load("scratch/unpacking", _UNPACKING) if is_saved else Unpacking()

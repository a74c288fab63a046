"""What the steps that read a PDF hand on to each other. It is deleted once the version is live."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from pincite.models.documents import DocumentOptions
from pincite.models.pages import PdfFacts
from pincite.reading.extraction import RawPage
from pincite.records.version_files import VersionFiles

_FACTS = TypeAdapter(PdfFacts)
_OPTIONS = TypeAdapter(DocumentOptions)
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

    def pages(self, parts: int) -> list[RawPage]:
        return self.files.load_all("scratch/pages", _RAW_PAGES, range(parts))

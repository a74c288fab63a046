"""The files that a version is read from, and which of the extract step's parts reads which pages."""

from dataclasses import dataclass

from pincite.ingest.progress import PAGES_PER_PART
from pincite.models.unpacking import StoredAttachment, Unpacking
from pincite.records.version_files import VersionFiles


@dataclass(frozen=True)
class FileToRead:
    key: str
    name: str
    page_count: int
    """0 for a file that is not read page by page."""
    first_part: int
    attachment: StoredAttachment | None = None

    @property
    def parts(self) -> range:
        return range(self.first_part, self.first_part + -(-self.page_count // PAGES_PER_PART))

    def pages_of(self, part: int) -> range:
        first = (part - self.first_part) * PAGES_PER_PART + 1
        return range(first, min(first + PAGES_PER_PART, self.page_count + 1))


def files_to_read(
    files: VersionFiles, name: str, own_pages: int | None, unpacking: Unpacking
) -> list[FileToRead]:
    """The document's own file, and then its attachments."""
    found = [FileToRead(files.original, name, own_pages or 0, 0)]
    for each in unpacking.attachments:
        own_name, pages = each.name.rpartition("/")[2], each.facts.page_count if each.facts else 0
        found.append(FileToRead(files.attachment(each.number), own_name, pages, found[-1].parts.stop, each))
    return found

"""The files that are read in one go."""

from pathlib import Path

from pincite.adapters.readers.process import ReadingProcess
from pincite.adapters.readers.writing_out import write_out
from pincite.models.packed_files import UnpackedFile
from pincite.models.pages import DocumentText
from pincite.reading.file_formats import files_within, read_whole, require_format
from pincite.settings.limits import Limits

OPENER = f"{__name__}:OpenWhole"


def read_file(path: Path, name: str, limits: Limits) -> DocumentText:
    if require_format(name).is_plain:
        return read_whole(path.read_bytes(), name, limits)  # plain text is safe to read in this process
    with ReadingProcess(OPENER, path, name, None, limits) as process:
        document: DocumentText = process.call_on_whole("read")
    return document


class OpenWhole:
    """In the child process."""

    def __init__(self, path: str, password: str | None) -> None:
        self._path = Path(path)

    def read(self, name: str, limits: Limits) -> DocumentText:
        return read_whole(self._path.read_bytes(), name, limits)

    def unpack(self, name: str, limits: Limits, folder: Path, most_bytes: int) -> list[UnpackedFile]:
        files = files_within(self._path.read_bytes(), name, limits)
        return write_out(files, name, limits, folder, most_bytes)

    def close(self) -> None:
        """Nothing stays open."""

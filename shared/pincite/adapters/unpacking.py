"""Taking the files out of a file, in the child process."""

from pathlib import Path

from pincite.adapters.pdfium import engine
from pincite.adapters.readers import whole_files
from pincite.adapters.readers.process import ReadingProcess
from pincite.models.packed_files import UnpackedFile
from pincite.reading.file_formats import require_format
from pincite.settings.limits import Limits


def unpack(
    path: Path, name: str, password: str | None, limits: Limits, folder: Path, most_bytes: int
) -> list[UnpackedFile]:
    opener = whole_files.OPENER if require_format(name).unpacker else engine.OPENER
    with ReadingProcess(opener, path, name, password, limits) as process:
        found: list[UnpackedFile] = process.call_on_whole("unpack", folder, most_bytes)
    return found

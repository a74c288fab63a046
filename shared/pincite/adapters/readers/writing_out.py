"""In the child process: the files within a file, written to a folder under numbers and never their names."""

from collections.abc import Iterable
from pathlib import Path

from pincite.errors import DocumentError
from pincite.models.packed_files import PackedFile, UnpackedFile
from pincite.reading.file_formats import failing_clearly, format_of
from pincite.settings.limits import Limits


def write_out(
    packed: Iterable[PackedFile], name: str, limits: Limits, folder: Path, most_bytes: int
) -> list[UnpackedFile]:
    files, found = list(packed), list[UnpackedFile]()
    if (count := sum(format_of(each.name) is not None for each in files)) > limits.max_attachments:
        raise DocumentError(
            f"{name} holds {count:,} files, and the limit is {limits.max_attachments:,}: split it."
        )
    for number, file in enumerate(files):
        found.append(_written(file, folder / str(number)))
        if (most_bytes := most_bytes - (found[-1].size or 0)) < 0:
            raise DocumentError(
                f"{name} brings the attachments over the limit of {limits.max_unpacked_bytes:,} bytes."
            )
    return found


def _written(file: PackedFile, path: Path) -> UnpackedFile:
    if not format_of(file.name):
        return UnpackedFile(file.name)
    own_name = file.name.rpartition("/")[2]
    try:
        with failing_clearly(own_name):
            content = file.read()
    except DocumentError as error:
        return UnpackedFile(file.name, problem=str(error))
    if not content:
        return UnpackedFile(file.name, problem=f"{own_name} is empty, or is only a link.")
    return UnpackedFile(file.name, path.write_bytes(content))

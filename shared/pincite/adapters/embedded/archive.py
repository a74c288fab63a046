"""A backup: a ZIP file of a local home, with a manifest of what ZIP cannot record."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from pincite.adapters.embedded.files import link_or_copy
from pincite.adapters.embedded.home import CATALOG, FILES, INDEXES, UPLOADS
from pincite.errors import ConflictError, DocumentError, InvalidRequestError
from pincite.models.format_version import FORMAT_VERSION, require_known_format

_MANIFEST = "pincite-backup.json"
_BLOCK_BYTES = 1 << 20
_LONGEST_MANIFEST = 1 << 28
# No part is "." or "..", so no path leaves the home.
_IN_A_HOME = rf"^(?:{re.escape(CATALOG)}|(?:{UPLOADS}|{FILES}|{INDEXES})(?:/\.?[\w%@+-][\w%@+.-]*)+)$"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)
HomePath = Annotated[str, StringConstraints(pattern=_IN_A_HOME)]


class _Header(BaseModel):
    format: int


class _Manifest(_Header):
    times: dict[HomePath, Annotated[int, Field(ge=0, lt=2**63)]]
    """When each file was written, in nanoseconds. That is how an upload is known to be unchanged."""
    twins: dict[HomePath, HomePath]
    """From a hard link to the name that it is stored under. An upload and its original are one file."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.times.keys() >= {CATALOG, *self.twins.values()} or self.times.keys() & self.twins.keys():
            raise ValueError("it lacks files")
        return self


def require_replaceable(path: Path) -> None:
    if path.exists() and not (zipfile.is_zipfile(path) and (zipfile.Path(path) / _MANIFEST).exists()):
        raise ConflictError(f"{path} exists and is not a backup: name another file.")


def write_archive(folder: Path, path: Path) -> None:
    times, twins, first_names = {}, {}, dict[int, str]()
    path.touch(0o600)
    with zipfile.ZipFile(
        path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for file in sorted(each for each in folder.rglob("*") if each.is_file()):
            name, status = file.relative_to(folder).as_posix(), file.stat()
            if not re.match(_IN_A_HOME, name, re.ASCII):
                continue  # not ours: a file manager may have left it
            if (first := first_names.setdefault(status.st_ino, name)) != name:
                twins[name] = first
            else:
                times[name] = status.st_mtime_ns
                archive.write(file, name)
        manifest = _Manifest(format=FORMAT_VERSION, times=times, twins=twins)
        archive.writestr(_MANIFEST, manifest.model_dump_json())
    with path.open("rb+") as written:
        os.fsync(written.fileno())


class Archive:
    """A backup whose every byte has been read and checked."""

    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive = archive
        if _MANIFEST not in archive.namelist():
            raise DocumentError(f"{path} is not a backup that `pincite backup` made.")
        with archive.open(_MANIFEST) as member:
            listed = member.read(_LONGEST_MANIFEST)
        require_known_format(_Header.model_validate_json(listed).format, str(path))
        self._manifest = _Manifest.model_validate_json(listed)
        self.unpacked_bytes = sum(archive.getinfo(name).file_size for name in self._manifest.times)
        if archive.testzip():
            raise zipfile.BadZipFile

    def unpack(self, folder: Path) -> None:
        for name in (*self._manifest.times, *self._manifest.twins):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, written_at in self._manifest.times.items():
            with self._archive.open(name) as member, (folder / name).open("wb") as file:
                shutil.copyfileobj(member, file, _BLOCK_BYTES)
            os.utime(folder / name, ns=(written_at, written_at))
        for name, first in self._manifest.twins.items():
            link_or_copy(folder / first, folder / name)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InvalidRequestError(f"{path} cannot be read: {error.strerror}.") from error
    with file:
        try:
            archive = Archive(zipfile.ZipFile(file), path)
        except _UNREADABLE as error:
            raise DocumentError(f"{path} is damaged, cut short or not a backup: use another.") from error
        yield archive

"""Where a local home keeps each store."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from pincite.adapters.embedded import catalog
from pincite.adapters.embedded.database import Database
from pincite.adapters.embedded.disk import disk_error
from pincite.errors import DamagedError

CATALOG, QUEUE, INDEXES, UPLOADS, FILES = "catalog.sqlite", "queue.sqlite", "indexes", "uploads", "files"
_SCRATCH, _LAST_PARTIAL, _PARTIAL = ".pincite-copy", ".last-backup", ".pincite-partial"


@dataclass(frozen=True)
class Home:
    folder: Path

    def databases(self) -> list[Database]:
        """The databases that exist, the catalog first."""
        derived = [self.folder / QUEUE, *sorted((self.folder / INDEXES).glob("*.sqlite"))]
        found = [Database(self.folder / CATALOG, remedy=catalog.REMEDY), *map(Database, derived)]
        return [database for database in found if database.path.exists()]

    def check(self, *, discard: bool = False) -> None:
        """Raises DamagedError. With `discard`, a damaged queue or index is deleted, to be built again."""
        for database in self.databases():
            try:
                database.check()
            except DamagedError:
                if not discard or database.path.name == CATALOG:
                    raise
                database.discard()
            finally:
                database.close()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the home's own disk, for one process at a time."""
        folder = self.folder / _SCRATCH
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                shutil.rmtree(folder, ignore_errors=True)  # a killed process may have left it
                folder.mkdir()
                try:
                    yield folder
                finally:
                    shutil.rmtree(folder)
        except OSError as error:
            raise disk_error(folder, error) from error

    @contextmanager
    def partial_beside(self, path: Path) -> Iterator[Path]:
        """A hidden path to write to while `scratch` is held. Deletes one that a killed process left."""
        note, partial = self.folder / _LAST_PARTIAL, path.absolute().with_name(f".{uuid4().hex}{_PARTIAL}")
        with suppress(OSError):
            if (left := Path(os.fsdecode(note.read_bytes()))).suffix == _PARTIAL:
                left.unlink()
        note.write_bytes(os.fsencode(partial))
        try:
            yield partial
        finally:
            partial.unlink(missing_ok=True)
            note.unlink()

    def take_over(self, other: Path) -> None:
        """Replaces this home's stores with `other`'s. A copy of the access rules is always in place."""
        for name in (INDEXES, FILES, UPLOADS):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            if (other / name).exists():
                (other / name).rename(self.folder / name)
        for name in (QUEUE, CATALOG):
            Database(self.folder / name).discard()
        (other / CATALOG).rename(self.folder / CATALOG)

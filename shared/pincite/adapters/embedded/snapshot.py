"""A copy of a local home as it was at one instant, made while others go on using it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pincite.adapters.embedded.files import TEMPORARY, link_or_copy
from pincite.adapters.embedded.home import FILES, QUEUE, UPLOADS, Home


@contextmanager
def snapshot(home: Home) -> Iterator[Path]:
    """A folder laid out like the home. It has no queue, since the records say what is left to do."""
    catalog, *indexes = (database for database in home.databases() if database.path.name != QUEUE)
    with home.scratch() as copy:
        with ExitStack() as stack:
            stack.enter_context(closing(catalog))
            # While the catalog is locked no version goes live or is retired, so every file that a record
            # names stays.
            with catalog.writing():
                readers = {each.path: stack.enter_context(each.frozen()) for each in (catalog, *indexes)}
                for store in (UPLOADS, FILES):
                    _link_tree(home.folder / store, copy / store)
            for path, reader in readers.items():
                target = copy / path.relative_to(home.folder)
                target.parent.mkdir(exist_ok=True)
                with closing(sqlite3.connect(target)) as written:
                    reader.backup(written)
        yield copy


def _link_tree(source: Path, target: Path) -> None:
    """No stored file is ever changed in place, so a link is as good as a copy."""

    def unless_gone(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for folder, subfolders, names in os.walk(source, onerror=unless_gone):
        subfolders[:] = [name for name in subfolders if name != TEMPORARY]
        twin = target / Path(folder).relative_to(source)
        twin.mkdir()
        for name in names:
            try:
                link_or_copy(Path(folder, name), twin / name)
            except OSError as error:
                unless_gone(error)

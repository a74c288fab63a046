"""A SQLite file that several processes and threads share."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from pincite.adapters.embedded.disk import disk_error
from pincite.errors import REPAIR, DamagedError
from pincite.models.format_version import FORMAT_VERSION, require_known_format

_LOCK_WAIT_SECONDS = 60


class Database:
    def __init__(
        self, path: Path, schema: str = "", *, pragmas: str = "", indexes: str = "", remedy: str = REPAIR
    ) -> None:
        """`pragmas` and `schema` set up a new file. `indexes` are added to an existing one too."""
        self.path, self._remedy = path, remedy
        self._schema, self._pragmas, self._indexes = schema, pragmas, indexes
        self._connection: sqlite3.Connection | None = None
        self._opened: tuple[int, int | None] | None = None
        self._lock = threading.RLock()
        self.generation = 0
        """Rises with each new connection, so that a cache can tell that the file may have been replaced."""

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._current()
        except (sqlite3.OperationalError, OSError) as error:
            raise disk_error(self.path, error) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise DamagedError(f"{self.path} is damaged ({error}): {self._remedy}.") from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which holds the write lock from its start."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def frozen(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own, which goes on seeing the file as it is now."""
        with closing(Database(self.path, remedy=self._remedy)) as twin, twin.reading() as connection:
            connection.execute("BEGIN")
            connection.execute("SELECT 1 FROM sqlite_schema").fetchall()
            yield connection

    def check(self) -> None:
        """Reads every page of the file. Raises DamagedError."""
        with self.reading() as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("some of its pages are malformed")

    def discard(self) -> None:
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _current(self) -> sqlite3.Connection:
        """A connection must not cross a fork, nor go on with a file that has been deleted or replaced."""
        if self._connection is None or not (self._connection.in_transaction or self._opened == self._file()):
            self._connection, self._opened = self._connect(), self._file()
            self.generation += 1
        return self._connection

    def _file(self) -> tuple[int, int | None]:
        with suppress(FileNotFoundError):
            return os.getpid(), self.path.stat().st_ino
        return os.getpid(), None

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Switching to WAL fails instead of waiting for other connections, so new connections take turns.
        with FileLock(self.path.with_suffix(".lock")):
            connection = sqlite3.connect(
                self.path, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            found = connection.execute("PRAGMA user_version").fetchone()[0]
            require_known_format(found, str(self.path))
            if not found and self._schema:
                connection.executescript(
                    f"{self._pragmas}; PRAGMA journal_mode = WAL; "
                    f"BEGIN IMMEDIATE; {self._schema}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )
            elif found < FORMAT_VERSION and self._schema:
                # no table has changed between formats
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        connection.executescript(f"PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; {self._indexes}")
        return connection

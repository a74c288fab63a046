"""A SQLite file that several processes and threads share."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from pincite.errors import ConfigurationError, UnavailableError
from pincite.models.format_version import FORMAT_VERSION, require_known_format

_LOCK_WAIT_SECONDS = 60


class Database:
    def __init__(self, path: Path, schema: str) -> None:
        self._path, self._schema = path, schema
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                self._connection = self._connection or self._connect()
                yield self._connection
        except (sqlite3.OperationalError, OSError) as error:
            raise UnavailableError(f"{self._path} could not be used: {error}.") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise ConfigurationError(
                f"{self._path} is damaged ({error}): restore it from a backup."
            ) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which holds the write lock from its start."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self._path, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        found = connection.execute("PRAGMA user_version").fetchone()[0]
        require_known_format(found, str(self._path))
        if not found:
            # Switching to WAL does not wait for other connections, so newcomers take turns.
            with FileLock(self._path.with_suffix(".lock")):
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(
                    f"BEGIN IMMEDIATE; {self._schema}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        return connection

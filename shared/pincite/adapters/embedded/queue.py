"""The Queue port on a SQLite table."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from filelock import BaseFileLock, FileLock, Timeout

from pincite.adapters.embedded.database import Database
from pincite.models.documents import document_id
from pincite.models.jobs import JOB, Job

_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL, stage INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0, waits INTEGER NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0, worker TEXT
);
CREATE INDEX IF NOT EXISTS by_turn ON jobs (stage DESC, id);
CREATE INDEX IF NOT EXISTS by_body ON jobs (body)
"""
_SUBJECT = "coalesce(json_extract(body, '$.name'), json_extract(body, '$.document_id'))"
# With these, no poll reads more than a few jobs, however many wait.
_INDEXES = f"""
CREATE INDEX IF NOT EXISTS by_subject ON jobs ({_SUBJECT});
CREATE INDEX IF NOT EXISTS running ON jobs (worker) WHERE worker IS NOT NULL
"""
# Later stages go first, so that each document becomes ready as early as it can.
_STAGES = ("intake", "extract", "chunk", "embed", "publish", "link")


@dataclass(frozen=True)
class Lease:
    id: int
    job: Job
    attempts: int
    """How often the job has been started, including this time but not the `waits`."""
    waits: int
    """How often the job was put off because something was busy."""


class SqliteQueue:
    """A claim lasts as long as its worker holds a file lock, which the system frees when a process dies."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path, _SCHEMA, indexes=_INDEXES)
        self._locks = path.parent / "workers"
        self._worker = uuid4().hex

    def send(self, jobs: Sequence[Job]) -> None:
        if not jobs:
            return
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT INTO jobs (body, stage) SELECT ?1, ?2 "
                "WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE body = ?1 AND worker IS NULL)",
                [(job.model_dump_json(), _STAGES.index(job.step)) for job in jobs],
            )

    def is_idle(self) -> bool:
        with self._database.reading() as connection:
            return connection.execute("SELECT 1 FROM jobs LIMIT 1").fetchone() is None

    def is_unattended(self) -> bool:
        """True if there are jobs, and nobody is running any of them."""
        with self._database.reading() as connection:
            jobs, running = connection.execute("SELECT count(*), count(worker) FROM jobs").fetchone()
        return bool(jobs and not running)

    def waiting(self, most: int) -> int:
        """How many jobs could be claimed now, counted up to `most`."""
        with self._database.reading() as connection:
            query = "SELECT count(*) FROM (SELECT 1 FROM jobs WHERE worker IS NULL AND due_at <= ? LIMIT ?)"
            return int(connection.execute(query, (time.time(), most)).fetchone()[0])

    def holds(self, name: str) -> bool:
        """Whether any job for that document is waiting or running."""
        with self._database.reading() as connection:
            query = f"SELECT 1 FROM jobs WHERE {_SUBJECT} IN (?, ?) LIMIT 1"
            return connection.execute(query, (name, document_id(name))).fetchone() is not None

    def claim(self, name: str | None = None) -> Lease | None:
        """The next job that is due: of any document, or of the one named."""
        only, subjects = (f"AND {_SUBJECT} IN (?, ?)", (name, document_id(name))) if name else ("", ())
        with self._database.writing() as connection:
            row = connection.execute(
                f"SELECT id, body, attempts + 1, waits FROM jobs WHERE worker IS NULL AND due_at <= ? {only} "
                "ORDER BY stage DESC, id LIMIT 1",
                (time.time(), *subjects),
            ).fetchone()
            if row is None:
                return None
            self._hold_lock()
            connection.execute(
                "UPDATE jobs SET worker = ?, attempts = ? WHERE id = ?", (self._worker, row[2], row[0])
            )
        return Lease(row[0], JOB.validate_json(row[1]), row[2], row[3])

    def acknowledge(self, claim: Lease) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM jobs WHERE id = ?", (claim.id,))

    def release(self, claim: Lease, delay: float, *, counted: bool) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "UPDATE jobs SET worker = NULL, due_at = ?1, "
                "attempts = attempts - ?2, waits = waits + ?2 WHERE id = ?3",
                (time.time() + delay, int(not counted), claim.id),
            )

    def reclaim(self) -> None:
        """Frees the jobs of workers that have died."""
        with self._database.reading() as connection:
            workers = {
                row[0] for row in connection.execute("SELECT worker FROM jobs WHERE worker IS NOT NULL")
            }
        for worker in workers - {self._worker}:
            path = self._locks / worker
            try:
                with FileLock(path, blocking=False), self._database.writing() as connection:
                    connection.execute("UPDATE jobs SET worker = NULL WHERE worker = ?", (worker,))
            except Timeout:
                continue
            path.unlink(missing_ok=True)

    def leave(self) -> None:
        """Releases this worker's jobs to other workers."""
        if self._lock.is_locked:
            self._lock.release(force=True)
            (self._locks / self._worker).unlink(missing_ok=True)
        self._worker = uuid4().hex
        del self._lock

    @cached_property
    def _lock(self) -> BaseFileLock:
        return FileLock(self._locks / self._worker, thread_local=False)

    def _hold_lock(self) -> None:
        if not self._lock.is_locked:
            self._lock.acquire()

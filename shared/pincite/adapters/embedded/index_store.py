"""The embedded index's SQLite file, which several processes read and write at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pincite.adapters.embedded.database import Database
from pincite.adapters.embedded.index_segments import Packed
from pincite.errors import EmbedderMismatchError
from pincite.models.chunks import Passage
from pincite.ports.index import VersionKey

_PRAGMAS = "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL"
_SCHEMA = """
CREATE TABLE state (dimensions INTEGER, added INTEGER, changes INTEGER);
INSERT INTO state VALUES (NULL, 0, 0);
CREATE TABLE batches (
    position INTEGER PRIMARY KEY, document_id TEXT, version INTEGER, chunks BLOB, postings BLOB, vectors BLOB
);
CREATE INDEX batches_of_version ON batches (document_id, version);
CREATE TABLE passages (
    document_id TEXT, version INTEGER, chunk_index INTEGER, json TEXT,
    PRIMARY KEY (document_id, version, chunk_index)
)
"""
_OF_VERSION = "WHERE document_id = ? AND version = ?"


class Batch(NamedTuple):
    position: int
    """How many chunks had ever been added before this batch, so no position is used twice."""
    version: VersionKey


class IndexStore:
    def __init__(self, path: Path, embedder_name: str) -> None:
        self._database = Database(path, _SCHEMA, pragmas=_PRAGMAS)
        self._embedder_name = embedder_name

    def missing(self, passages: Sequence[Passage]) -> list[int]:
        """The indexes of the passages that are not stored yet."""
        first, last = passages[0], passages[-1]
        with self._database.reading() as database:
            rows = database.execute(
                f"SELECT chunk_index FROM passages {_OF_VERSION} AND chunk_index BETWEEN ? AND ?",
                (first.document_id, first.version, first.chunk_index, last.chunk_index),
            )
            stored = {index for (index,) in rows}
        return [at for at, passage in enumerate(passages) if passage.chunk_index not in stored]

    def insert(self, passages: Sequence[Passage], packed: Packed, dimensions: int) -> bool:
        """False, with nothing written, if another process has stored one of them meanwhile."""
        rows = [(p.document_id, p.version, p.chunk_index, p.model_dump_json()) for p in passages]
        with self._database.writing() as database:
            if len(self.missing(passages)) < len(passages):
                return False
            self.require_dimensions(dimensions)
            database.execute(
                "INSERT INTO batches SELECT added, ?, ?, ?, ?, ? FROM state", (*rows[0][:2], *packed)
            )
            database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", rows)
            database.execute(
                "UPDATE state SET dimensions = ?, added = added + ?, changes = changes + 1",
                (dimensions, len(rows)),
            )
        return True

    def delete(self, version: VersionKey) -> None:
        with self._database.writing() as database:
            database.execute(f"DELETE FROM batches {_OF_VERSION}", version)
            database.execute(f"DELETE FROM passages {_OF_VERSION}", version)
            database.execute("UPDATE state SET changes = changes + 1")
        with self._database.reading() as database:
            # otherwise the log would keep the deleted text
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def count(self, version: VersionKey) -> int:
        with self._database.reading() as database:
            return int(
                database.execute(f"SELECT count(*) FROM passages {_OF_VERSION}", version).fetchone()[0]
            )

    def changes(self) -> tuple[int, int]:
        """The connection's generation, and how often the file has been written."""
        with self._database.reading() as database:
            return self._database.generation, database.execute("SELECT changes FROM state").fetchone()[0]

    def require_dimensions(self, dimensions: int) -> None:
        with self._database.reading() as database:
            (stored,) = database.execute("SELECT dimensions FROM state").fetchone()
        if stored not in (None, dimensions):
            raise EmbedderMismatchError(
                f"The index of {self._embedder_name} holds vectors of {stored} numbers, but the model now "
                f"gives {dimensions}: name the new model anew and run `pincite reprocess` to re-index."
            )

    def batches(self) -> list[Batch]:
        with self._database.reading() as database:
            rows = database.execute("SELECT position, document_id, version FROM batches").fetchall()
        return sorted(Batch(position, (id, version)) for position, id, version in rows)

    def read(self, batches: Sequence[Batch]) -> list[tuple[VersionKey, Packed]]:
        """Skips batches that have been deleted since they were listed."""
        query = "SELECT chunks, postings, vectors FROM batches WHERE position = ?"
        with self._database.reading() as database:
            return [(b.version, Packed(*row)) for b in batches for row in database.execute(query, b[:1])]

    def passages(self, addresses: Sequence[tuple[str, int, int]]) -> list[Passage | None]:
        query = f"SELECT json FROM passages {_OF_VERSION} AND chunk_index = ?"
        with self._database.reading() as database, database:
            database.execute("BEGIN")  # locks the file once, not once for each row
            rows = [database.execute(query, address).fetchone() for address in addresses]
        return [Passage.model_validate_json(row[0]) if row else None for row in rows]

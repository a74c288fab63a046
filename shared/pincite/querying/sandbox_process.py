"""The process that runs one query. It is separate because SQLite's memory limit applies per process.

It imports only the standard library, and so starts in a few hundredths of a second.
"""

import marshal
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import partial
from typing import Any

_ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_STEPS_AT_ONCE = 10_000
_BYTES_OF_A_NUMBER = 12
_LARGEST_INTEGER = 2**63


class PastLimitError(Exception):
    pass


class _Sum:
    """Sums in decimals, so that ten times 0.1 is 1. It skips text, which SQLite's own sum counts as 0."""

    def __init__(self, name: str, passed_over: set[str]) -> None:
        self._name, self._passed_over = name, passed_over
        self._total, self._count, self._is_whole = Decimal(0), 0, True

    def step(self, value: object, sign: int = 1) -> None:
        if value is None:
            return
        with suppress(InvalidOperation):
            if (number := Decimal(str(value))).is_finite():
                self._total, self._count = self._total + sign * number, self._count + sign
                self._is_whole &= isinstance(value, int)
                return
        self._passed_over.add(str(value)[:40])

    def inverse(self, value: object) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        if not self._count:
            return None
        if self._name == "sum" and self._is_whole and abs(self._total) < _LARGEST_INTEGER:
            return int(self._total)
        return float(self._total / self._count if self._name == "avg" else self._total)

    finalize = value


class _Database:
    def __init__(self, memory: int, steps: int) -> None:
        self._connection = db = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        db.executescript(f"PRAGMA hard_heap_limit = {memory}; PRAGMA temp_store = MEMORY")
        db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._most_steps, self._steps = steps, 0
        self._reads: set[tuple[str, str]] = set()
        self._passed_over: set[str] = set()
        # The first use of json_each or json_tree declares a table, which the authorizer would refuse.
        db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()

    def sum_in_decimals(self) -> None:
        for name in ("sum", "avg"):
            self._connection.create_window_function(name, 1, partial(_Sum, name, self._passed_over))

    def change(self, sql: str, columns: Sequence[Sequence[object]] | None) -> None:
        """Runs one of our own statements: once, or for each row of `columns`."""
        self._connection.set_authorizer(None)
        self._connection.set_progress_handler(None, 0)
        self._connection.execute("BEGIN")
        if columns:
            self._connection.executemany(sql, zip(*columns, strict=True))
        else:
            self._connection.execute(sql)
        self._connection.execute("COMMIT")

    def define(self, name: str, lists: dict[tuple[str, ...], list[Any]]) -> None:
        """Defines an SQL function of a rowid and of the names that choose one of `lists`."""

        def look_up(rowid: int | None, *names: str) -> Any:
            own = lists[tuple(map(str.lower, names))]
            return own[rowid - 1] if rowid and 0 < rowid <= len(own) else None

        self._connection.create_function(name, -1, look_up, deterministic=True)

    def read(self, sql: str, most_rows: int, most_bytes: int, uncounted: int) -> tuple[Any, ...]:
        """Runs a user's statement.

        The last `uncounted` columns are ours. With `most_rows` 0 it only starts.
        """
        self._steps = size = 0
        self._reads.clear()
        self._passed_over.clear()
        self._connection.set_authorizer(self._authorize)
        self._connection.set_progress_handler(self._is_out_of_steps, _STEPS_AT_ONCE)
        cursor, rows = self._connection.execute(sql), []
        for row in cursor if most_rows else ():
            rows.append(row)
            own = row[: len(row) - uncounted]
            size += sum(
                len(v.encode() if isinstance(v, str) else v)
                if isinstance(v, str | bytes)
                else _BYTES_OF_A_NUMBER
                for v in own
            )
            if len(rows) > most_rows or size > most_bytes:
                raise PastLimitError("rows" if len(rows) > most_rows else "bytes")
        names = [each[0] for each in cursor.description or ()]
        cursor.close()
        return names, rows, self._reads, self._passed_over

    def _authorize(self, action: int, table: str | None, column: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            self._reads.add((table or "", column or ""))
        return sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY

    def _is_out_of_steps(self) -> bool:
        self._steps += _STEPS_AT_ONCE
        return self._steps > self._most_steps


def _serve() -> None:
    """Each reply is a pair: the kind of problem, or "", and the result."""
    database = _Database(*map(int, sys.argv[1:]))
    while size := int.from_bytes(sys.stdin.buffer.read(8)):
        method, arguments = marshal.loads(sys.stdin.buffer.read(size))
        try:
            reply = "", getattr(database, method)(*arguments)
        except MemoryError:
            reply = "memory", None
        except PastLimitError as error:
            reply = str(error), None
        except (sqlite3.Error, ValueError) as error:
            code = getattr(error, "sqlite_errorname", "")
            problems = {"SQLITE_INTERRUPT": "steps", "SQLITE_AUTH": "writes", "SQLITE_TOOBIG": "memory"}
            reply = problems.get(code, "sql"), str(error)
        sys.stdout.buffer.write(len(message := marshal.dumps(reply)).to_bytes(8) + message)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()

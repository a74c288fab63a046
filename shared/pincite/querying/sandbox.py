"""An empty SQLite database in a process of its own, which reaches no file and stops at the limits."""

import marshal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from pincite.errors import InvalidRequestError, TooLargeError, UnavailableError
from pincite.settings.limits import Limits

_PROGRAM = str(Path(__file__).with_name("sandbox_process.py"))
_PAST = {
    "steps": ("takes more than {:,} steps: look for a join without a condition", "max_query_steps"),
    "seconds": ("takes more than {:g} seconds", "max_query_seconds"),
    "memory": ("needs more than {:,} bytes of memory", "max_query_bytes"),
    "rows": ("gives more than {:,} rows: add a LIMIT, or export the table", "max_result_rows"),
    "bytes": ("gives more than {:,} bytes: ask for fewer rows or columns", "max_result_bytes"),
}
ONLY_READS = "A query is one SELECT, and can only read the documents' tables."


class SqlError(InvalidRequestError):
    """An error in SQLite's own words."""


class Selected(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    reads: set[tuple[str, str]]
    """The (table, column) pairs that were read."""
    passed_over: set[str]
    """The texts that a sum or an average skipped."""


class Sandbox:
    def __init__(self, process: "subprocess.Popen[bytes]", limits: Limits, late: threading.Event) -> None:
        self._process, self._limits, self._late = process, limits, late

    def change(self, sql: str, columns: Sequence[Sequence[object]] | None = None) -> None:
        self._call("change", sql, columns)

    def define(self, function: str, lists: dict[tuple[str, ...], list[Any]]) -> None:
        self._call("define", function, lists)

    def sum_in_decimals(self) -> None:
        """Must not be used with a window whose frame may be empty: Python's sqlite3 module then crashes."""
        self._call("sum_in_decimals")

    def start(self, sql: str) -> Selected:
        """Starts the query only to learn what it reads. No rows are fetched."""
        return Selected(*self._call("read", sql, 0, 0, 0))

    def select(self, sql: str, *, uncounted: int = 0) -> Selected:
        """The last `uncounted` columns do not count towards the limit on a result's size."""
        limits = self._limits
        return Selected(*self._call("read", sql, limits.max_result_rows, limits.max_result_bytes, uncounted))

    def _call(self, method: str, *arguments: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        try:
            message = marshal.dumps((method, arguments))  # type: ignore[arg-type]
            self._process.stdin.write(len(message).to_bytes(8) + message)
            self._process.stdin.flush()
            size = int.from_bytes(self._process.stdout.read(8))
            problem, result = marshal.loads(self._process.stdout.read(size))
        except (OSError, EOFError) as error:
            if not self._late.is_set():
                raise UnavailableError("The process that runs a query has stopped.") from error
            problem = "seconds"
        if problem in _PAST:
            words, setting = _PAST[problem]
            limit = words.format(getattr(self._limits, setting))
            raise TooLargeError(f"The query {limit} (PINCITE_{setting.upper()}).")
        if problem:
            raise InvalidRequestError(ONLY_READS) if problem == "writes" else SqlError(result)
        return result


@contextmanager
def open_sandbox(limits: Limits) -> Iterator[Sandbox]:
    command = [sys.executable, "-I", "-S", _PROGRAM, str(limits.max_query_bytes), str(limits.max_query_steps)]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    late = threading.Event()

    def give_up() -> None:
        late.set()
        process.kill()

    timer = threading.Timer(limits.max_query_seconds, give_up)
    timer.start()
    try:
        yield Sandbox(process, limits, late)
    finally:
        timer.cancel()
        with suppress(BrokenPipeError), process:
            process.kill()

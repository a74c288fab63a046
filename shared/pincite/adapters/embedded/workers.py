"""The local pool of worker processes, which start only when there is enough work to be worth it."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import SecretStr

from pincite.adapters.cores import available_cores
from pincite.adapters.embedded.files import FolderFiles
from pincite.adapters.embedded.queue import SqliteQueue
from pincite.adapters.embedded.worker import work_one
from pincite.errors import PinciteError
from pincite.ports.services import Services

_logger = logging.getLogger("pincite")
_MOST_PROCESSES = 8
_JOBS_WORTH_A_PROCESS = 3
_POLL_SECONDS = 0.05
_REPORT_SECONDS = 0.25
_SWEEP_SECONDS = 300


class Workers:
    """Plain subprocesses: multiprocessing would re-run a user's script, or fork a threaded server."""

    def __init__(self, services: Services, program: str) -> None:
        """`program` is the module that each process runs."""
        assert isinstance(services.queue, SqliteQueue)
        self._services, self._queue, self._program = services, services.queue, program
        self._size = services.settings.workers or min(available_cores(), _MOST_PROCESSES)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._background: threading.Thread | None = None

    def finish(self, names: Sequence[str], report: Callable[[], None]) -> None:
        """Works until those documents have no job left, then sweeps."""
        left = list(reversed(names))

        def unfinished() -> bool:
            while left and not self._queue.holds(left[-1]):
                left.pop()
            return bool(left)

        self._work_while(unfinished, report)
        self._sweep()
        # Also finish jobs left by the sweep or by an interrupted command, unless another process is working.
        self._queue.reclaim()
        if not self._background and self._queue.is_unattended():
            self.drain()

    def finish_removing(self, names: Sequence[str]) -> None:
        """Runs only those documents' jobs. Then it sweeps, unless the background thread does that."""
        for name in names:
            while work_one(self._services, self._queue, name):
                pass
        if not self._background:
            self._sweep()

    def drain(self) -> None:
        """Works until the queue is empty."""
        self._work_while(lambda: not self._queue.is_idle(), lambda: None)

    def start(self) -> None:
        """Works the queue and sweeps in the background, until `stop`."""
        if self._background is None:
            self._stopping.clear()
            self._background = threading.Thread(target=self._supervise, daemon=True)
            self._background.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._background:
            self._background.join()
            self._background = None
        self._end_processes()
        self._queue.leave()

    def _work_while(self, unfinished: Callable[[], bool], report: Callable[[], None]) -> None:
        reported = 0.0
        try:
            while unfinished():
                self._queue.reclaim()
                if self._queue.waiting(_JOBS_WORTH_A_PROCESS) >= _JOBS_WORTH_A_PROCESS:
                    # This process is one of the workers.
                    self._grow_to(self._size - 1)
                if not work_one(self._services, self._queue):
                    time.sleep(_POLL_SECONDS)
                if time.monotonic() - reported > _REPORT_SECONDS:
                    report()
                    reported = time.monotonic()
        finally:
            if not self._background:
                self._end_processes()

    def _supervise(self) -> None:
        swept = None
        while not self._stopping.wait(_REPORT_SECONDS):
            try:
                if swept is None or time.monotonic() - swept > _SWEEP_SECONDS:
                    swept = time.monotonic()
                    self._sweep()
                self._queue.reclaim()
                self._grow_to(self._queue.waiting(self._size))
            except (PinciteError, OSError) as error:
                _logger.warning("Background work is held up: %s", error)
                self._stopping.wait(5)

    def _sweep(self) -> None:
        from pincite.ingest.sweep import sweep  # slow to load, and a question never sweeps

        for store in (self._services.uploads, self._services.files):
            if isinstance(store, FolderFiles):
                store.clear_abandoned()
        if failures := sweep(self._services).failures:
            _logger.warning("Some tidying up failed, and will be tried again: %s", failures[0])

    def _grow_to(self, count: int) -> None:
        with self._lock:
            self._processes = [process for process in self._processes if process.poll() is None]
            while len(self._processes) < count:
                self._processes.append(self._spawn())

    def _spawn(self) -> "subprocess.Popen[bytes]":
        # The pool already has one process for each core, so threads inside each would only compete.
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
        command = [sys.executable, "-P", "-m", self._program]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=one_thread | os.environ
        )
        settings = json.dumps(self._services.settings.model_dump(), default=_plain)
        assert process.stdin
        process.stdin.write(f"{settings}\n".encode())
        process.stdin.flush()
        return process

    def _end_processes(self) -> None:
        with self._lock:
            processes, self._processes = self._processes, []
        for process in processes:
            with suppress(OSError):
                process.communicate()


def _plain(value: object) -> object:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return list(value) if isinstance(value, set | frozenset) else str(value)

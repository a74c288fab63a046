"""The parent's side of the child process that reads files.

A plain subprocess with pipes: Lambda lacks what multiprocessing needs, and a user's script need not guard
its main module. Idle children are kept for the next file; each thread that reads has one to itself.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pincite.errors import DocumentError, PasswordError, UnavailableError
from pincite.ports.pdfs import ReaderError
from pincite.settings.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_IDLE = 2
_START_SECONDS = 120
_START = "import sys; sys.path[:] = sys.argv[3:]; from pincite.adapters.readers.worker import serve; serve()"
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
"""Each thread's buffers would count against the cap on memory."""


class _Child:
    def __init__(self, memory: int) -> None:
        self.memory = memory
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(os.getpid()), str(memory), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the parent, and must not look like a bad page
        )
        try:
            self.exchange(None, _START_SECONDS)
        except ReaderError as error:
            raise UnavailableError("The process that reads files could not start.") from error

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def exchange(self, request: object, seconds: float) -> Any:
        """The child ends itself if it has not replied within `seconds`."""
        assert self._process.stdin
        assert self._process.stdout
        started = time.monotonic()
        try:
            self._process.stdin.write(pickle.dumps((request, seconds)))
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.end()
            if time.monotonic() - started >= seconds:
                raise ReaderError(f"took more than {seconds:g} seconds") from error
            raise ReaderError(f"crashed or needed more than {self.memory // 10**6:,} MB of memory") from error
        except BaseException:
            self.end()  # its reply would be taken for the next request's
            raise

    def end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


_idle: list[_Child] = []


def _take_child(memory: int) -> _Child:
    with suppress(IndexError):
        while child := _idle.pop():
            if child.alive and child.memory == memory:
                return child
            child.end()
    return _Child(memory)


@atexit.register
def _end_idle_children() -> None:
    with suppress(IndexError):
        while child := _idle.pop():
            child.end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


class ReadingProcess:
    """One file, held open in a child for the length of a `with` block, by the class that `opener` names."""

    def __init__(self, opener: str, path: Path, name: str, password: str | None, limits: Limits) -> None:
        self._file = (opener, str(Path(path).absolute()), password or None)
        self._name = name
        self._limits = limits
        self._child: _Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        child, self._child = self._child, None
        if child is None or not child.alive:
            return
        with suppress(ReaderError):
            if len(_idle) < _MOST_IDLE:
                child.exchange(None, _START_SECONDS)
                _idle.append(child)
            else:
                child.end()

    def call(self, task: str, *arguments: object, time_factor: float = 1) -> Any:
        """Run a method of the opener, for at most `time_factor` times the time allowed to a page."""
        if self._child is None or not self._child.alive:
            self._child = _take_child(self._limits.max_reader_bytes)
            self._child.exchange((self._file, None, ()), _START_SECONDS)  # so that imports are not timed
        seconds = self._limits.max_page_seconds * time_factor
        outcome, value = self._child.exchange((self._file, task, arguments), seconds)
        if outcome == "locked":
            if self._file[2]:
                raise PasswordError(f"The password does not open {self._name}.")
            raise PasswordError(f"{self._name} is password protected: give its password with --password.")
        if outcome == "refused":
            raise DocumentError(value)
        if outcome == "failed":
            raise ReaderError(value)
        return value

    def call_on_whole(self, task: str, *arguments: object) -> Any:
        """A method that takes the file's name and the limits first, within the time allowed to a file."""
        limits = Limits(**self._limits.model_dump(include=set(Limits.model_fields)))
        factor = limits.max_file_seconds / limits.max_page_seconds
        try:
            return self.call(task, self._name, limits, *arguments, time_factor=factor)
        except ReaderError as error:
            raise DocumentError(f"Reading {self._name} {error}: split it, or save it as a PDF.") from error

    def render(self, number: int, width: int | None, dpi: float, max_pixels: int) -> "Image":
        from PIL import Image

        return Image.frombytes("RGB", *self.call("render", number, width, dpi / 72, max_pixels))

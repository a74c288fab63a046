"""The files within a file, on their way out of it. No pydantic here: it would slow a reader's start."""

from collections.abc import Callable
from typing import NamedTuple


class PackedFile(NamedTuple):
    name: str
    read: Callable[[], bytes]
    """Called only for a kind of file that is read. It may raise DocumentError."""


class UnpackedFile(NamedTuple):
    name: str
    """Only ever shown. On disk it is called by its place in the list."""
    size: int | None = None
    """None if it was not written out."""
    problem: str = ""
    """Why not, unless it is only of a kind that is not read."""

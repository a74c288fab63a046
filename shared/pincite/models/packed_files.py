"""The files within a file, on their way out of it. No pydantic here: it would slow a reader's start."""

from collections.abc import Callable
from typing import NamedTuple


class PackedFile(NamedTuple):
    name: str
    read: Callable[[], bytes]
    """Called only for a kind of file that is read. It may raise DocumentError."""


class UnpackedFile(NamedTuple):
    name: str
    """The name is only for display. On disk the file is named by its position in the list."""
    size: int | None = None
    """None if it was not written out."""
    problem: str = ""
    """Why it was not written out. Empty if it is merely of a kind that is not read."""

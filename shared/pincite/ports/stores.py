from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pincite.errors import NotFoundError
from pincite.models.jobs import Job


@dataclass(frozen=True)
class FileInfo:
    key: str
    size: int
    token: str
    """Changes whenever the content does; the same from `stat`, `list` and `fetch`."""


class Files(Protocol):
    """Whole files by key. A reader sees the old content or the new, never a mixture."""

    def write(self, key: str, content: bytes | Path) -> None: ...

    def swap(self, key: str, expected: bytes | None, content: bytes) -> bool:
        """Writes only if the file holds `expected` (None for no file). A lost reply can give False."""

    def read(self, key: str) -> bytes:
        """Raises NotFoundError."""

    def fetch(self, key: str) -> AbstractContextManager[tuple[Path, FileInfo]]:
        """A local, read-only copy that later writes do not change. Raises NotFoundError."""

    def stat(self, key: str) -> FileInfo | None: ...

    def list(self, prefix: str) -> Iterator[FileInfo]:
        """Every file below `prefix`, which is empty or ends in a slash."""

    def delete(self, keys: Iterable[str]) -> None:
        """Missing keys are ignored."""

    def identity(self) -> str:
        """The same for as long as this is the same store, and not a new one in its place."""


def content_of(files: Files, key: str) -> bytes | None:
    with suppress(NotFoundError):
        return files.read(key)
    return None


@dataclass(frozen=True)
class Item:
    partition: str
    key: str
    value: dict[str, Any]
    """JSON, at most 350 KB."""
    revision: int = 0
    expires_at: float | None = None
    """Epoch seconds. An expired item is never returned, and is deleted in time."""


class Catalog(Protocol):
    """One table of JSON items, sorted by key within a partition. Every read is consistent."""

    def get(self, partition: str, key: str) -> Item | None: ...

    def get_many(self, partition: str, keys: Iterable[str]) -> list[Item]:
        """The items that exist, in any order."""

    def query(
        self, partition: str, prefix: str = "", *, after: str | None = None, limit: int | None = None
    ) -> list[Item]:
        """Items whose key starts with `prefix` and follows `after`, in UTF-8 key order."""

    def put_many(self, items: Iterable[Item]) -> None:
        """Unconditional and not atomic. Of two items with one key, the later wins."""

    def swap(self, item: Item) -> bool:
        """Stores it as `revision + 1` only if the stored revision is `revision` (0 for no item)."""

    def delete_many(self, partition: str, keys: Iterable[str]) -> None: ...

    def add_to_set(self, partition: str, key: str, member: int) -> set[int]:
        """Adds atomically and returns the whole set. Read back, its value is `{"members": [sorted]}`."""


class Queue(Protocol):
    """Delivers each job at least once, in any order."""

    def send(self, jobs: Sequence[Job]) -> None: ...

    def is_idle(self) -> bool:
        """True if no job seems to be waiting or running."""


class Presigner(Protocol):
    """Lets a client move a large file without passing it through the API."""

    def upload_form(self, name: str, *, max_bytes: int, expires_in: int) -> tuple[str, dict[str, str]]:
        """The URL and form fields of a POST that stores the upload called `name`."""

    def download_url(self, key: str, *, filename: str, content_type: str, expires_in: int) -> str:
        """An address that downloads a key of `Services.files`."""

"""The files of one version of one document. Each is written once, so readers may cache them."""

import gzip
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

from pydantic import TypeAdapter

from pincite.models.chunks import Passage
from pincite.models.pages import DocumentMap, StoredPage
from pincite.ports.models import Vector
from pincite.ports.stores import Files
from pincite.records.intact import expecting_intact

PAGES_PER_BLOCK = 8
CHUNKS_PER_BATCH = 128
_PARALLEL_TRANSFERS = 8
_WORTH_THREADS = 2
_MAP = TypeAdapter(DocumentMap)
_PAGES = TypeAdapter(list[StoredPage])
_PASSAGES = TypeAdapter(list[Passage])
_DIGESTS = TypeAdapter(list[str])
_INDEXES = TypeAdapter(list[int | None])
T = TypeVar("T")


def batch_count(chunk_count: int) -> int:
    return -(-chunk_count // CHUNKS_PER_BATCH)


def stored_versions(files: Files, document_id: str) -> dict[int, int]:
    """Each version that has any file, and the most chunks that it can have."""
    prefix = f"documents/{document_id}/"
    found: dict[int, int] = {}
    for info in files.list(prefix):
        number, _, name = info.key.removeprefix(prefix).partition("/")
        if number.isdecimal():
            found[int(number)] = found.get(int(number), 0) + CHUNKS_PER_BATCH * name.startswith("chunks/")
    return found


@dataclass(frozen=True)
class VersionFiles:
    """Reads raise NotFoundError once the version is purged."""

    files: Files
    document_id: str
    version: int

    def key(self, name: str) -> str:
        return f"documents/{self.document_id}/{self.version}/{name}"

    @property
    def original(self) -> str:
        return self.key("original")

    def attachment(self, number: int) -> str:
        return self.key(f"attachments/{number}")

    def picture(self, id: str) -> str:
        return self.key(f"pictures/{id}")

    def save(self, name: str, shape: TypeAdapter[T], value: T) -> None:
        level = 0 if name.startswith("scratch/") else 1  # scratch files are read once and deleted
        self.files.write(self.key(name), gzip.compress(shape.dump_json(value), compresslevel=level))

    def load(self, name: str, shape: TypeAdapter[T]) -> T:
        with expecting_intact(self.key(name)):
            return shape.validate_json(gzip.decompress(self.files.read(self.key(name))))

    def save_all(self, folder: str, shape: TypeAdapter[list[T]], values: Iterable[T], size: int) -> None:
        """In files of `size` values, of which only a few are in memory at once."""
        source = iter(values)
        batches = enumerate(iter(lambda: list(islice(source, size)), []))
        while some := list(islice(batches, _PARALLEL_TRANSFERS)):
            in_parallel(lambda batch: self.save(f"{folder}/{batch[0]}", shape, batch[1]), some)

    def load_all(self, folder: str, shape: TypeAdapter[list[T]], numbers: range) -> list[T]:
        return list(chain.from_iterable(in_parallel(lambda n: self.load(f"{folder}/{n}", shape), numbers)))

    def save_text(self, document_map: DocumentMap, pages: Sequence[StoredPage]) -> None:
        """Call it after saving the tables, which the map counts."""
        self.save_all("pages", _PAGES, pages, PAGES_PER_BLOCK)
        self.save("map", _MAP, document_map)

    def map(self) -> DocumentMap:
        return _cached_map(self)

    def pages(self, first: int = 0, stop: int | None = None) -> list[StoredPage]:
        """Pages `first` up to `stop`, counted from 0. They are cached and shared: do not change them."""
        total = len(self.map().page_ends)
        stop = total if stop is None else min(stop, total)
        if first >= stop:
            return []
        blocks = range(first // PAGES_PER_BLOCK, (stop - 1) // PAGES_PER_BLOCK + 1)
        if len(blocks) > 2:
            loaded = self.load_all("pages", _PAGES, blocks)
        else:
            loaded = [page for block in blocks for page in _cached_block(self, block)]
        return loaded[first % PAGES_PER_BLOCK :][: stop - first]

    def pages_between(self, start_position: int, end_position: int) -> list[StoredPage]:
        ends = self.map().page_ends
        return self.pages(bisect_right(ends, start_position), bisect_right(ends, end_position - 1) + 1)

    def save_passages(self, passages: Iterable[Passage]) -> None:
        self.save_all("chunks", _PASSAGES, passages, CHUNKS_PER_BATCH)

    def passages(self, first: int, stop: int) -> list[Passage]:
        """Chunks `first` up to `stop`, which is at most the version's chunk count."""
        if first >= stop:
            return []
        loaded = self.load_all("chunks", _PASSAGES, range(first // CHUNKS_PER_BATCH, batch_count(stop)))
        return loaded[first % CHUNKS_PER_BATCH :][: stop - first]

    def save_digests(self, digests: list[str]) -> None:
        """Saves a hash of each chunk's embedded text, by which the next version finds vectors to reuse."""
        self.save("digests", _DIGESTS, digests)

    def digests(self) -> list[str]:
        return self.load("digests", _DIGESTS)

    def save_reuse(self, earlier_indexes: Sequence[int | None]) -> None:
        self.save_all("scratch/reuse", _INDEXES, earlier_indexes, CHUNKS_PER_BATCH)

    def reuse(self, batch: int) -> list[int | None]:
        """For each chunk of the batch, the index of the identical chunk in the earlier version."""
        return self.load(f"scratch/reuse/{batch}", _INDEXES)

    def save_vectors(self, batch: int, vectors: Sequence[Vector]) -> None:
        size = len(vectors[0]).to_bytes(4, "little")
        self.files.write(self.key(f"vectors/{batch}"), size + b"".join(v.tobytes() for v in vectors))

    def vectors(self, batch: int) -> list[Vector]:
        data = self.files.read(self.key(f"vectors/{batch}"))
        size = 4 * int.from_bytes(data[:4], "little") or len(data) + 1
        # Only whole vectors are returned: the rest of a file that was cut short is embedded again.
        return [array("f", data[start : start + size]) for start in range(4, len(data) - size + 1, size)]

    def delete(self, *folders: str) -> None:
        """Deletes those folders or, with none named, all of the version's files."""
        for prefix in [self.key(f"{folder}/") for folder in folders] or [self.key("")]:
            self.files.delete([info.key for info in self.files.list(prefix)])


def in_parallel(one: Callable[[Any], T], parts: Sequence[Any]) -> list[T]:
    if len(parts) <= _WORTH_THREADS:
        return [one(part) for part in parts]
    with ThreadPoolExecutor(_PARALLEL_TRANSFERS) as pool:
        return list(pool.map(one, parts))


@lru_cache(maxsize=256)
def _cached_map(version: VersionFiles) -> DocumentMap:
    return version.load("map", _MAP)


@lru_cache(maxsize=64)
def _cached_block(version: VersionFiles, block: int) -> list[StoredPage]:
    return version.load(f"pages/{block}", _PAGES)

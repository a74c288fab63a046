"""Chunks' vectors and postings as arrays. They are stored in batches, and searched many batches at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pincite.models.chunks import Passage
from pincite.ports.index import Filter, Places, VersionKey
from pincite.ports.memo import Memo
from pincite.ports.models import Vector
from pincite.search.labels import passage_labels
from pincite.search.terms import passage_terms

_CHUNK = np.dtype([(name, "<i4") for name in ("index", "first_page", "last_page", "length", "postings")])
_POSTING = np.dtype([("term", "<u4"), ("count", "<u2")])
_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 150
_HASHES: Memo[str, int] = Memo(lambda term: crc32(term.encode()))

Scored = tuple[NDArray[np.intp], NDArray[np.float32]]
"""Rows of a segment, and their scores."""


class Packed(NamedTuple):
    chunks: bytes
    postings: bytes
    vectors: bytes


def pack(passages: Sequence[Passage], vectors: Sequence[Vector]) -> Packed:
    counts, chunks = [], []
    for passage in passages:
        terms, pages = passage_terms(passage), passage.pages or [0]
        counts.append(Counter(terms + passage_labels(passage)))
        chunks.append((passage.chunk_index, pages[0], pages[-1], len(terms), len(counts[-1])))
    postings = np.empty(sum(map(len, counts)), _POSTING)
    postings["term"] = term_hashes(chain.from_iterable(counts))
    postings["count"] = np.fromiter(chain.from_iterable(c.values() for c in counts), np.int64).clip(max=65535)
    return Packed(np.array(chunks, _CHUNK).tobytes(), postings.tobytes(), b"".join(vectors))


def term_hashes(terms: Iterable[str]) -> NDArray[np.uint32]:
    """A rare collision only adds a candidate: ranking reads the passage's real terms."""
    return np.fromiter(map(_HASHES.__getitem__, terms), np.uint32)


class Segment:
    """Some batches, read into memory. It never changes."""

    def __init__(self, batches: Sequence[tuple[VersionKey, Packed]]) -> None:
        numbers = {key: number for number, key in enumerate(dict(batches))}
        chunks, postings, vectors = (b"".join(part) for part in zip(*(p for _, p in batches), strict=True))
        self.versions = list(numbers)
        self.chunks = np.frombuffer(chunks, _CHUNK)
        self._batch_owners = np.array([numbers[key] for key, _ in batches])
        self._batch_sizes = np.array([len(packed.chunks) // _CHUNK.itemsize for _, packed in batches])
        self._owners = np.repeat(self._batch_owners, self._batch_sizes)
        self._vectors = np.frombuffer(vectors, "<f4").reshape(len(self.chunks), -1)
        self._invert(np.frombuffer(postings, _POSTING))

    def _invert(self, postings: NDArray[np.void]) -> None:
        rows = np.repeat(np.arange(len(self.chunks), dtype=np.int32), self.chunks["postings"])
        damping = (_K1 * (1 - _B + _B * self.chunks["length"] / _USUAL_LENGTH)).astype(np.float32)
        impacts = postings["count"] / (postings["count"] + damping[rows])
        order = np.argsort(postings["term"])
        self._terms, self._rows, self._impacts = postings["term"][order], rows[order], impacts[order]

    def postings(self, hashes: NDArray[np.uint32]) -> list[tuple[NDArray[np.int32], NDArray[np.float32]]]:
        """For each term, the rows that hold it and its BM25 weight in each, before rarity."""
        starts, ends = self._terms.searchsorted(hashes), self._terms.searchsorted(hashes, "right")
        spans = map(slice, starts.tolist(), ends.tolist())
        return [(self._rows[span], self._impacts[span]) for span in spans]

    def cosines(self, query: NDArray[np.float32], where: Filter) -> Scored:
        rows = np.flatnonzero(self.allowed(where))
        # Copying rows out costs about four times as much as multiplying them.
        few = len(rows) < len(self.chunks) / 4
        # Not `@`: for so small a product, BLAS's threads spin for longer than they work.
        products = np.einsum("ij,j", self._vectors[rows] if few else self._vectors, query)
        return rows, products if few else products[rows]

    def allowed(self, where: Filter) -> NDArray[np.bool_]:
        wanted = [
            (where.versions is None or key in where.versions) and key not in where.without
            for key in self.versions
        ]
        mask: NDArray[np.bool_] = np.repeat(np.array(wanted)[self._batch_owners], self._batch_sizes)
        for places in where.places:
            mask &= self._within(places)
        return mask

    def tally(self, hashes: NDArray[np.uint32], mask: NDArray[np.bool_]) -> NDArray[np.int64]:
        """A row for each version: its chunks in the mask, then how many of those hold each term."""
        size = len(self.versions)
        owners = np.where(mask, self._owners, size)
        groups = [owners, *(owners.take(rows) for rows, _ in self.postings(hashes))]
        return np.array([np.bincount(group, minlength=size + 1) for group in groups]).T[:size]

    def _within(self, places: Places) -> NDArray[np.bool_]:
        mask = np.isin(self.chunks["index"], list(places.chunk_indexes))
        for first, last in places.page_ranges:
            mask |= (self.chunks["first_page"] <= last) & (self.chunks["last_page"] >= first)
        return mask

    def address(self, row: int) -> tuple[str, int, int]:
        document_id, version = self.versions[int(self._owners[row])]
        return document_id, version, int(self.chunks["index"][row])

"""The embedded index: BM25 and exact vector search with NumPy, over batches kept in SQLite."""

import threading
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pincite.adapters.embedded.index_segments import Scored, Segment, pack, term_hashes
from pincite.adapters.embedded.index_store import Batch, IndexStore
from pincite.models.chunks import Passage
from pincite.ports.index import ChunkCounts, Filter, Hit, TermCounts, VersionKey
from pincite.ports.models import Vector
from pincite.search.index_names import index_name
from pincite.search.terms import rarity

_BLOCK_CHUNKS = 16_384
_CACHED_VERSIONS = 32


@dataclass
class _SegmentSlot:
    batches: tuple[Batch, ...]
    segment: Segment | None = None


def _block_number(batch: Batch) -> int:
    return batch.position // _BLOCK_CHUNKS


class LocalIndex:
    """A search of a few documents reads only those. A wider one keeps the whole index in memory.

    The index is held in blocks, so after a write by any process the next search reads only one block again.
    """

    def __init__(self, folder: Path, embedder_name: str) -> None:
        self._store = IndexStore(folder / f"{index_name(embedder_name)}.sqlite", embedder_name)
        self._lock = threading.Lock()
        self._changes = (0, 0)
        self._versions: dict[VersionKey, list[Batch]] = {}
        self._blocks: dict[int, _SegmentSlot] = {}
        self._read_version = lru_cache(maxsize=_CACHED_VERSIONS)(self._read)

    def add(self, passages: Sequence[Passage], vectors: Sequence[Vector]) -> None:
        while passages and (missing := self._store.missing(passages)):
            new = [passages[at] for at in missing]
            if self._store.insert(new, pack(new, [vectors[at] for at in missing]), len(vectors[0])):
                return

    def count(self, document_id: str, version: int) -> int:
        return self._store.count((document_id, version))

    def delete(self, document_id: str, version: int, chunk_count: int) -> None:
        self._store.delete((document_id, version))

    def matching(self, weights: Mapping[str, float], where: Filter, k: int) -> list[Hit]:
        segments, terms = self._segments(where), list(weights)
        if not (segments and terms):
            return []
        hashes = term_hashes(terms)
        postings = [segment.postings(hashes) for segment in segments]
        if where.few_versions is None:
            total = sum(len(segment.chunks) for segment in segments)
            holding = np.sum([[len(rows) for rows, _ in found] for found in postings], axis=0).tolist()
        else:
            total, counts = self.term_counts(terms, Filter(where.few_versions), ()).whole
            holding = list(counts.values())
        factors = [weight * rarity(n, total) for weight, n in zip(weights.values(), holding, strict=True)]
        scored = []
        for segment, found in zip(segments, postings, strict=True):
            scores = np.zeros(len(segment.chunks), np.float32)
            for (rows, impacts), factor in zip(found, factors, strict=True):
                if len(rows):
                    np.add.at(scores, rows, impacts * factor)
            matched = np.flatnonzero(segment.allowed(where) & (scores > 0))
            scored.append((matched, scores[matched]))
        return self._best(segments, scored, k)

    def nearest(self, vector: Vector, where: Filter, k: int) -> list[Hit]:
        self._store.require_dimensions(len(vector))
        segments, query = self._segments(where), np.frombuffer(vector, np.float32)
        return self._best(segments, [segment.cosines(query, where) for segment in segments], k)

    def term_counts(
        self, terms: Sequence[str], where: Filter, versions: Collection[VersionKey]
    ) -> TermCounts:
        if not terms and where == Filter(frozenset(versions)):  # no need to read the whole index
            sizes = {key: ChunkCounts(self._store.count(key), {}) for key in versions}
            return TermCounts(ChunkCounts(sum(size.chunks for size in sizes.values()), {}), sizes)
        hashes, whole = term_hashes(terms), np.zeros(len(terms) + 1, np.int64)
        tallies = {key: whole.copy() for key in versions}
        for segment in self._segments(where):
            tally = segment.tally(hashes, segment.allowed(where))
            whole += tally.sum(axis=0)
            for number, key in enumerate(segment.versions):
                if key in tallies:
                    tallies[key] += tally[number]

        def counts(tally: NDArray[np.int64]) -> ChunkCounts:
            chunks, *holding = tally.tolist()
            return ChunkCounts(chunks, dict(zip(terms, holding, strict=True)))

        return TermCounts(counts(whole), {key: counts(tally) for key, tally in tallies.items()})

    def _best(self, segments: list[Segment], scored: list[Scored], k: int) -> list[Hit]:
        if not segments:
            return []
        rows, scores = (
            np.concatenate([each[0] for each in scored]),
            np.concatenate([each[1] for each in scored]),
        )
        best = np.argpartition(-scores, k)[:k] if len(scores) > k else np.arange(len(scores))
        owners = np.cumsum([len(each[0]) for each in scored]).searchsorted(best, "right")
        found = zip(scores[best].tolist(), owners.tolist(), rows[best].tolist(), strict=True)
        ranked = sorted((-score, segments[owner].address(row)) for score, owner, row in found)
        passages = self._store.passages([address for _, address in ranked])
        return [Hit(passage, -key) for passage, (key, _) in zip(passages, ranked, strict=True) if passage]

    def _segments(self, where: Filter) -> list[Segment]:
        with self._lock:
            self._refresh()
            if where.few_versions is None:
                for block in self._blocks.values():
                    block.segment = block.segment or self._read(block.batches)
                segments = [block.segment for block in self._blocks.values()]
            else:
                own = [self._versions[key] for key in sorted(where.few_versions) if key in self._versions]
                numbers = sorted({_block_number(batch) for batches in own for batch in batches})
                segments = [self._blocks[number].segment for number in numbers]
                if not all(segments):
                    segments = [self._read_version(tuple(batches)) for batches in own]
        return [segment for segment in segments if segment]

    def _refresh(self) -> None:
        changes = self._store.changes()
        if changes == self._changes:
            return
        if changes[0] != self._changes[0]:  # the file was replaced, so nothing cached is valid
            self._blocks = {}
            self._read_version.cache_clear()
        versions, blocks = defaultdict(list), defaultdict(list)
        for batch in self._store.batches():
            versions[batch.version].append(batch)
            blocks[_block_number(batch)].append(batch)
        kept = {block.batches: block for block in self._blocks.values()}
        self._blocks = {
            n: kept.get(tuple(batches)) or _SegmentSlot(tuple(batches)) for n, batches in blocks.items()
        }
        self._versions, self._changes = dict(versions), changes

    def _read(self, batches: tuple[Batch, ...]) -> Segment | None:
        packed = self._store.read(batches)
        return Segment(packed) if packed else None

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from pincite.models.chunks import Passage
from pincite.ports.models import Vector

VersionKey: TypeAlias = tuple[str, int]
"""A document's id and a version number."""

FEW_VERSIONS = 8


@dataclass(frozen=True)
class Places:
    """The chunks that touch one of these inclusive page ranges, and those with one of these indexes."""

    page_ranges: Sequence[tuple[int, int]] = ()
    chunk_indexes: Sequence[int] = ()


@dataclass(frozen=True)
class Filter:
    """Which chunks a search may see. It is applied before the best are taken."""

    versions: frozenset[VersionKey] | None = None
    """None for every version."""
    without: frozenset[VersionKey] = frozenset()
    places: tuple[Places, ...] = ()
    """A chunk must match every one of these."""

    @property
    def few_versions(self) -> frozenset[VersionKey] | None:
        """The versions, if it names only a few."""
        return self.versions if self.versions is not None and len(self.versions) <= FEW_VERSIONS else None


class Hit(NamedTuple):
    passage: Passage
    score: float


class ChunkCounts(NamedTuple):
    chunks: int
    holding: Mapping[str, int]
    """For each term asked about, how many of the chunks hold it."""


class TermCounts(NamedTuple):
    whole: ChunkCounts
    versions: Mapping[VersionKey, ChunkCounts]


class Index(Protocol):
    """Keyword and vector search over the passages of one embedder. Results come best first.

    A chunk is indexed under its `passage_terms` and its `passage_labels`, so every adapter sees the same.
    """

    def add(self, passages: Sequence[Passage], vectors: Sequence[Vector]) -> None:
        """Stores a run of one version's chunks, all or raising. Repeating it changes nothing."""

    def count(self, document_id: str, version: int) -> int:
        """How many of that version's chunks a search would see now."""

    def delete(self, document_id: str, version: int, chunk_count: int) -> None:
        """Removes chunks 0 to `chunk_count - 1` by id, visible yet or not. Missing ones are ignored."""

    def matching(self, weights: Mapping[str, float], where: Filter, k: int) -> list[Hit]:
        """Chunks that hold any of the weighted terms and labels, by BM25.

        A term's rarity is judged within `where.few_versions`, if set: a company's name says nothing about
        where to look in its own report.
        """

    def term_counts(
        self, terms: Sequence[str], where: Filter, versions: Collection[VersionKey]
    ) -> TermCounts:
        """Counts among all that `where` lets through, and among what it lets through of each version."""

    def nearest(self, vector: Vector, where: Filter, k: int) -> list[Hit]:
        """Chunks by cosine similarity, which is their score."""

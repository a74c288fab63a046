"""The index on OpenSearch. It uses nothing that Serverless lacks: no refresh, and no delete by query."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pincite.adapters.aws import opensearch_requests as requests
from pincite.adapters.aws.calls import batches, call, request_seconds
from pincite.adapters.aws.opensearch_connection import Connection, MissingIndexError, RefusedError, fault
from pincite.adapters.aws.opensearch_requests import Json
from pincite.errors import ConfigurationError, EmbedderMismatchError, UnavailableError
from pincite.models.chunks import Passage, chunk_id
from pincite.models.format_version import require_known_format
from pincite.ports.index import ChunkCounts, Filter, Hit, TermCounts, VersionKey
from pincite.ports.models import Vector
from pincite.search.index_names import index_name
from pincite.search.terms import rarity
from pincite.settings import Settings

_SERVICE = "OpenSearch"
_ENTRIES_PER_BULK = 128
_DELETES_PER_BULK = 2_000


class OpenSearchIndex:
    def __init__(self, settings: Settings, embedder_name: str) -> None:
        self._settings = settings
        self._name = f"{settings.opensearch_index_prefix}-{index_name(embedder_name)}"
        self._connection = Connection(settings, self._name)

    def add(self, passages: Sequence[Passage], vectors: Sequence[Vector]) -> None:
        if not passages:
            return
        # Before every write, since a write to a missing index would create one that cannot search vectors.
        call(_SERVICE, lambda: self._prepare(len(vectors[0])), self._settings.aws_retry_seconds)
        actions = [
            _lines({"index": {"_id": passage.id}}, requests.entry(passage, vector))
            for passage, vector in zip(passages, vectors, strict=True)
        ]
        for batch in batches(actions, _ENTRIES_PER_BULK):
            self._bulk(batch)

    def count(self, document_id: str, version: int) -> int:
        query = requests.filter_query(Filter(frozenset({(document_id, version)})))
        reply = self._read("/_count", {"query": query})
        return int(reply["count"]) if reply else 0

    def delete(self, document_id: str, version: int, chunk_count: int) -> None:
        actions = [_lines({"delete": {"_id": chunk_id(document_id, version, n)}}) for n in range(chunk_count)]
        with suppress(MissingIndexError):
            for batch in batches(actions, _DELETES_PER_BULK):
                self._bulk(batch)

    def matching(self, weights: Mapping[str, float], where: Filter, k: int) -> list[Hit]:
        if not weights:
            return []
        boosts = self._local_boosts(weights, where.few_versions) if where.few_versions else weights
        return self._hits(requests.matching_body(boosts, where, k))

    def nearest(self, vector: Vector, where: Filter, k: int) -> list[Hit]:
        try:
            hits = self._hits(requests.nearest_body(vector, where, k))
        except RefusedError as error:
            if "dimension" in error.reason:
                raise self._mismatch(len(vector)) from None
            raise
        return [Hit(passage, 2 * score - 1) for passage, score in hits]  # its score is (1 + cosine) / 2

    def term_counts(
        self, terms: Sequence[str], where: Filter, versions: Collection[VersionKey]
    ) -> TermCounts:
        def counts(chunks: int, aggregations: Json) -> ChunkCounts:
            found = [bucket["doc_count"] for bucket in aggregations.get("holding", {}).get("buckets", [])]
            return ChunkCounts(chunks, dict(zip(terms, found or [0] * len(terms), strict=True)))

        reply = self._read("/_search", requests.term_counts_body(terms, where, versions))
        aggregations = reply.get("aggregations", {})
        buckets = aggregations.get("versions", {}).get("buckets", [])
        each = {bucket["key"]: counts(bucket["doc_count"], bucket) for bucket in buckets}
        return TermCounts(
            counts(reply["hits"]["total"]["value"] if reply else 0, aggregations),
            {key: each.get(requests.version_name(key)) or counts(0, {}) for key in versions},
        )

    def _local_boosts(
        self, weights: Mapping[str, float], versions: Collection[VersionKey]
    ) -> dict[str, float]:
        """Boosts that turn a term's rarity in the whole index into its rarity in these versions."""
        whole, each = self.term_counts(list(weights), Filter(), versions)
        chunks = sum(counts.chunks for counts in each.values())
        return {
            term: weight
            * rarity(sum(counts.holding[term] for counts in each.values()), chunks)
            / rarity(whole.holding[term], whole.chunks)
            for term, weight in weights.items()
        }

    def _hits(self, body: Json) -> list[Hit]:
        hits = self._read("/_search", body).get("hits", {}).get("hits", [])
        for hit in hits:
            require_known_format(hit["_source"]["format"], "The search index")
        return [Hit(Passage.model_validate(hit["_source"]["passage"]), hit["_score"]) for hit in hits]

    def _read(self, path: str, body: Json) -> Json:
        """Empty if nothing has been indexed yet."""

        def attempt() -> Json:
            try:
                reply: Json = self._connection.send("POST", path, body)
            except MissingIndexError:
                return {}
            if reply.get("timed_out") or reply.get("_shards", {}).get("failed"):
                raise UnavailableError("OpenSearch searched only part of the index.")
            return reply

        return call(_SERVICE, attempt, request_seconds(self._settings))

    def _bulk(self, actions: Sequence[str]) -> None:
        """A bulk request answers 200 even when items fail. Failed items are sent again."""
        left = list(actions)

        def attempt() -> None:
            items = self._connection.send("POST", "/_bulk", "".join(left))["items"]
            if len(items) != len(left):
                raise UnavailableError("OpenSearch did not report on every item of a bulk request.")
            faults = [_item_fault(item) for item in items]
            left[:] = [action for action, error in zip(left, faults, strict=True) if error]
            if error := next(filter(None, faults), None):
                raise error

        call(_SERVICE, attempt, self._settings.aws_retry_seconds)

    def _prepare(self, dimensions: int) -> None:
        stored = self._definition()
        if stored is None:
            serverless = self._settings.opensearch_service == "aoss"
            try:
                self._connection.send("PUT", "", requests.index_definition(dimensions, serverless=serverless))
                return
            except RefusedError as error:
                stored = self._definition()  # another job may have made it first
                if stored is None:
                    # Retried: the other job's index may not show yet.
                    raise UnavailableError(
                        f"OpenSearch refused to create {self._name}: {error.reason}."
                    ) from None
        vector = stored["mappings"].get("properties", {}).get("vector", {})
        if vector.get("type") != "knn_vector":
            raise ConfigurationError(f"The index {self._name} was not made by Pincite: delete or rename it.")
        if vector["dimension"] != dimensions:
            raise self._mismatch(dimensions)

    def _definition(self) -> Json | None:
        with suppress(MissingIndexError):
            by_index: dict[str, Json] = self._connection.send("GET", "/_mapping")
            (stored,) = by_index.values()
            return stored
        return None

    def _mismatch(self, dimensions: int) -> EmbedderMismatchError:
        return EmbedderMismatchError(
            f"The index {self._name} holds vectors of another size than the {dimensions} numbers that the "
            "model now gives: name the new model anew and run `pincite reprocess` to re-index."
        )


def _lines(*values: Json) -> str:
    return "".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values)


def _item_fault(item: dict[str, Any]) -> Exception | None:
    ((action, outcome),) = item.items()
    if outcome["status"] < 300 or (action == "delete" and outcome["status"] == 404):
        return None
    error = outcome.get("error") or {}
    return fault(outcome["status"], error.get("type", ""), error.get("reason", ""))

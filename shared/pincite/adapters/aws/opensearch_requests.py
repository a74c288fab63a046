"""The bodies of OpenSearch requests. Users' words reach it only as the values of `term` queries."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pincite.adapters.aws.calls import batches
from pincite.models.chunks import Passage
from pincite.models.format_version import FORMAT_VERSION
from pincite.ports.index import Filter, Places, VersionKey
from pincite.ports.models import Vector
from pincite.search.labels import passage_labels
from pincite.search.terms import passage_terms

Json = dict[str, Any]
_SHORT_RANGE = 50
_MOST_TERMS = 65_536
"""The limit for one `terms` query: the default of `index.max_terms_count`."""


def index_definition(dimensions: int, *, serverless: bool) -> Json:
    vector: Json = {"type": "knn_vector", "dimension": dimensions, "space_type": "cosinesimil"}
    # Serverless refuses a choice of engine, and by default compresses vectors with loss.
    vector |= {"compression_level": "1x"} if serverless else {"method": {"name": "hnsw", "engine": "lucene"}}
    properties = {
        "format": {"type": "integer"},
        "version_key": {"type": "keyword"},
        "chunk_index": {"type": "integer"},
        "pages": {"type": "integer"},
        "terms": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
        "labels": {"type": "keyword"},
        "vector": vector,
        "passage": {"type": "object", "enabled": False},
    }
    return {"settings": {"index.knn": True}, "mappings": {"dynamic": "strict", "properties": properties}}


def entry(passage: Passage, vector: Vector) -> Json:
    return {
        "format": FORMAT_VERSION,
        "version_key": version_name((passage.document_id, passage.version)),
        "chunk_index": passage.chunk_index,
        "pages": list(passage.pages),
        "terms": " ".join(passage_terms(passage)),
        "labels": passage_labels(passage),
        "vector": _numbers(vector),
        "passage": passage.model_dump(mode="json"),
    }


def version_name(key: VersionKey) -> str:
    return f"{key[0]}-{key[1]}"


def matching_body(boosts: Mapping[str, float], where: Filter, k: int) -> Json:
    wanted = [_holds(term, boost) for term, boost in boosts.items()]
    return _hits({"bool": {"should": wanted, "minimum_should_match": 1, "filter": filter_query(where)}}, k)


def nearest_body(vector: Vector, where: Filter, k: int) -> Json:
    knn: Json = {"vector": _numbers(vector), "k": k}
    if where != Filter():
        knn["filter"] = filter_query(where)  # inside the clause, so that it applies before the top k is cut
    return _hits({"knn": {"vector": knn}}, k)


def term_counts_body(terms: Sequence[str], where: Filter, versions: Collection[VersionKey]) -> Json:
    holding = {"holding": {"filters": {"filters": [_holds(term) for term in terms]}}} if terms else {}
    aggregations: Json = dict(holding)
    if versions:
        each = {"field": "version_key", "include": sorted(map(version_name, versions)), "size": len(versions)}
        aggregations["versions"] = {"terms": each, "aggs": holding}
    return {"size": 0, "track_total_hits": True, "query": filter_query(where), "aggs": aggregations}


def filter_query(where: Filter) -> Json:
    required = [_within(places) for places in where.places]
    if where.versions is not None:
        required.append(_of_versions(where.versions))
    excluded = [_of_versions(where.without)] if where.without else []
    return {"bool": {"filter": required or [{"match_all": {}}], "must_not": excluded}}


def _hits(query: Json, k: int) -> Json:
    return {"size": k, "track_total_hits": False, "_source": ["format", "passage"], "query": query}


def _holds(term: str, boost: float = 1.0) -> Json:
    return {"term": {"labels" if ":" in term else "terms": {"value": term, "boost": boost}}}


def _of_versions(versions: Collection[VersionKey]) -> Json:
    return _one_of("version_key", sorted(map(version_name, versions)))


def _one_of(field: str, values: Sequence[str | int]) -> Json:
    lists = [{"terms": {field: list(batch)}} for batch in batches(values, _MOST_TERMS)]
    return _any_of(lists) if len(lists) > 1 else {"terms": {field: list(values)}}


def _any_of(options: Sequence[Json]) -> Json:
    return {"bool": {"should": options, "minimum_should_match": 1}}


def _within(places: Places) -> Json:
    # A query may have only 1,024 clauses, so short ranges share one.
    pages: list[int] = []
    options = [_one_of("chunk_index", places.chunk_indexes)]
    for first, last in places.page_ranges:
        if last - first < _SHORT_RANGE:
            pages += range(first, last + 1)
        else:
            options.append({"range": {"pages": {"gte": first, "lte": last}}})
    return _any_of([*options, _one_of("pages", pages)])


def _numbers(vector: Vector) -> list[float]:
    return [round(value, 6) for value in vector]  # half the JSON, and no measurable loss

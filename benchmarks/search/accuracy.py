from dataclasses import replace
from time import sleep
from typing import get_args
from uuid import uuid4

from benchmarks.search.bench import SCOPES, SETS, Bench, print_header, print_row, stored_chunks, with_interval
from benchmarks.search.peers import Bm25, Peers
from pincite import Pincite
from pincite.adapters.aws.opensearch import OpenSearchIndex
from pincite.evaluation.run import evaluate
from pincite.models.answers import References
from pincite.settings import Settings
from tests.services.opensearch import opensearch_server, why_unavailable


def report_recall(bench: Bench) -> None:
    with_minilm = "minilm" in bench.embedders
    ours = [f"{name}: {measure}" for name in bench.embedders for measure in ("recall@5", "hit@1")]
    print_header("Set", "Scope", "BM25: recall@5", *["Plain MiniLM: recall@5"] * with_minilm, *ours)
    for name in SETS:
        peers = Peers(bench, name)
        for scope, whole in SCOPES.items():
            cells: list[object] = [
                peers.recall(build, whole) for build in [Bm25, *[peers.minilm] * with_minilm]
            ]
            for embedder in bench.embedders:
                library = bench.library(name, embedder)
                result = evaluate(library, bench.questions(name), whole_library=whole, answers=False)
                cells += [with_interval(result.recall_at_5), result.hit_at_1.value]
            print_row(name, scope, *cells)


def report_cited_pages(bench: Bench) -> None:
    print_header("Set", "References", "Precision", "Recall", "Declined, answerable", "Declined, unanswerable")
    for name in SETS:
        for references in get_args(References):
            result = evaluate(bench.library(name), bench.questions(name), references=references)
            measures = (
                result.cited_precision,
                result.cited_recall,
                result.declined_answerable,
                result.declined_unanswerable,
            )
            print_row(name, f"`{references}`", *(each.value if each else "" for each in measures))


def report_opensearch(bench: Bench) -> None:
    """The same passages, vectors and search code, on each index."""
    if reason := why_unavailable():
        print(f"\nOpenSearch was not measured: {reason}")
        return
    prefix = f"bench-{uuid4().hex[:12]}"
    with opensearch_server() as server:
        settings = Settings(
            opensearch_endpoint=server.url, opensearch_service="none", opensearch_index_prefix=prefix
        )
        try:
            embedded = {name: bench.library(name) for name in SETS}
            copies = {name: _copy(embedded[name], OpenSearchIndex(settings, name)) for name in SETS}
            print_header("recall@5 over both sets", "Embedded index", "OpenSearch")
            for scope, whole in SCOPES.items():
                print_row(
                    scope, *(f"{_pooled_recall(bench, each, whole):.3f}" for each in (embedded, copies))
                )
        finally:
            server.drop_indexes(prefix)


def _copy(library: Pincite, index: OpenSearchIndex) -> Pincite:
    documents = stored_chunks(library)
    for passages, vectors in documents:
        index.add(passages, vectors)
    for passages, _ in documents:
        while index.count(passages[0].document_id, passages[0].version) < len(passages):
            sleep(0.5)
    return Pincite(services=replace(library.services, index=lambda _: index))


def _pooled_recall(bench: Bench, libraries: dict[str, Pincite], whole: bool) -> float:
    recalls = [
        evaluate(library, bench.questions(name), whole_library=whole, answers=False).recall_at_5
        for name, library in libraries.items()
    ]
    return sum(each.value * each.count for each in recalls) / sum(each.count for each in recalls)

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pincite import Pincite
from pincite.errors import ConflictError, InvalidRequestError, NotFoundError, TooLargeError, UnavailableError
from pincite.ingest.steps import run_job
from pincite.models.jobs import IntakeJob
from pincite.records import documents
from pincite.search.retrieval import search
from pincite.search.scope import Scope
from tests.support.openai_server import OpenAiServer
from tests.support.passages import passages_of


def first(library, query, **scope):
    best = library.search(query, **scope)[0]
    return best.filename, best.page_number


def varied(library, *, reranker=None, **changes):
    """The same library under other settings. Also returns the metrics that it counts."""
    counted = []
    with Pincite(library.services.settings.home, **changes) as other:
        services = replace(other.services, reranker=reranker, count=lambda name, _: counted.append(name))
    return Pincite(services=services), counted


@pytest.mark.parametrize(
    ("question", "filename"),
    [
        ("What were Blue Heron's net sales in FY2021?", "reports/BLUEHERON_2021.pdf"),
        ("What were Blue Heron's net sales in FY2022?", "reports/BLUEHERON_2022.pdf"),
        ("What were the net sales of Osprey?", "reports/scan0001.pdf"),
    ],
)
def test_a_name_finds_the_document_and_the_other_words_the_page(shelf, question, filename):
    assert first(shelf, question) == first(shelf, question, documents=filename) == (filename, 8)


def test_meaning_finds_a_page_that_shares_no_word(shelf):
    assert first(shelf, "physician hospital illness") == ("guide.pdf", 5)


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ("What is said on page 4?", 4),
        ("What is on the fifth page?", 5),
        ("Summarise Table 2", 3),
        ("Where is IT?", 6),
        ("When is the ferry? Please write the answer as a list, like ['Page 2', 'Page 4'].", 1),
    ],
)
def test_a_question_is_read_as_a_person_would(shelf, question, page):
    assert first(shelf, question, documents="guide.pdf") == ("guide.pdf", page)


def test_a_question_in_japanese_finds_its_text(shelf):
    assert first(shelf, "保証は何年ですか") == ("notes.txt", None)


def test_scope_takes_names_ids_and_folders(shelf):
    def found(*scope):
        return {source.filename for source in shelf.search("ferry sales", 100, documents=scope)}

    assert found("guide.pdf", shelf.show("notes.txt").id) == {"guide.pdf", "notes.txt"}
    assert found("reports/") == {d.name for d in shelf.list() if d.name.startswith("reports/")}


def test_pages_are_filtered_before_the_best_are_taken(shelf):
    assert [s.page_number for s in shelf.search("ferry", 1, documents="guide.pdf", pages="5")] == [5]
    assert {s.page_number for s in shelf.search("net sales", 20, pages="2-3")} == {2, 3}
    assert shelf.search("ferry", pages="900") == []


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"query": " \n"}, InvalidRequestError, "empty"),
        ({"query": "x" * 60_000}, TooLargeError, "4,000"),
        ({"k": 0}, InvalidRequestError, "from 1 to 100"),
        ({"k": 101}, InvalidRequestError, "from 1 to 100"),
        ({"documents": "lost.pdf"}, NotFoundError, "lost.pdf"),
        ({"documents": "lost/"}, NotFoundError, "lost/"),
        ({"documents": ["guide.pdf"] * 501}, TooLargeError, "500"),
    ],
)
def test_a_wrong_call_is_named(shelf, arguments, error, words):
    with pytest.raises(error, match=words):
        shelf.search(**{"query": "ferry", **arguments})


def test_relevance_is_absolute_so_a_poor_best_hit_scores_low(shelf):
    good = [source.relevance for source in shelf.search("When does the ferry leave the harbour?", 20)]
    poor = shelf.search("How do I knead sourdough bread?")[0].relevance

    assert good == sorted(good, reverse=True)
    assert 0 <= poor < 0.2 < 0.7 < good[0] <= 1


def test_asking_for_more_results_keeps_the_first_ones(shelf):
    assert shelf.search("net sales", 3) == shelf.search("net sales", 20)[:3]


def test_search_syntax_is_only_text(shelf):
    assert first(shelf, 'NOT "ferry* AND (harbour) OR name:* ^ {"match_all": {}} --') == ("guide.pdf", 1)


@settings(max_examples=60, deadline=None)
@given(st.text(st.characters(), min_size=1) | st.text("page 12-³§.[]'Table", min_size=1))
def test_any_text_can_be_searched_for(shelf, text):
    sources = shelf.search(f"{text}?", 3)

    assert len(sources) == 3
    assert all(0 <= source.relevance <= 1 for source in sources)


def test_versions_that_are_not_live_never_crowd_out_one_that_is(library, write):
    (live,) = library.add(write("fees.txt", "The fee is 45, and it is due in the spring."))
    index, embedder = library.services.index("wordllama"), library.services.embedder("wordllama")
    for document, version in [(live.id, 2), *((f"gone{number}", 1) for number in range(30))]:
        index.add(passages_of(["Fee"] * 40, document, version), embedder.embed_passages(["Fee"]) * 40)

    assert [(source.filename, source.version) for source in library.search("Fee")] == [("fees.txt", 1)]


def test_one_search_holds_to_the_version_that_it_first_saw(library, write):
    library.add(write("fees.txt", "Fee: 30"))
    scope = Scope(library.services)
    search(scope, "fee", 5)
    library.add(write("fees.txt", "Fee: 45"))

    assert [source.content for source in search(scope, "fee", 5)] == ["Fee: 30"]
    assert [source.content for source in library.search("fee")] == ["Fee: 45"]


def test_a_search_does_not_list_the_catalogs_documents(shelf, monkeypatch):
    catalog, listed = shelf.services.catalog, []
    query = catalog.query
    monkeypatch.setattr(catalog, "query", lambda name, *a, **k: listed.append(name) or query(name, *a, **k))

    assert shelf.search("ferry")
    assert documents.RECORDS_PARTITION not in listed


def test_a_glossary_joins_wordings(shelf):
    library, _ = varied(shelf, glossary={"PTO": ["annual leave"]})

    assert first(library, "How much PTO?") == ("guide.pdf", 4) != first(shelf, "How much PTO?")
    assert library.search("How much PTO?")[0].relevance > 0.5


def test_a_plan_adds_searches_and_a_failed_one_is_skipped(shelf):
    with OpenAiServer() as server:
        library, counted = varied(shelf, rewrite_model="openai:fake", openai_base_url=server.url)
        server.plan({"searches": ["days of annual leave"]})
        server.plan("no such model", status=404)

        assert first(library, "How much PTO?") == ("guide.pdf", 4)
        assert library.search("ferry") == shelf.search("ferry")
    assert counted == ["RewriteFailures"]


class ClinicReranker:
    broken = False

    def rerank(self, query, texts):
        if self.broken:
            raise UnavailableError("Down.")
        return [0.9 if "clinic" in text else 0.1 for text in texts]


def test_a_reranker_sets_order_and_relevance_and_a_failed_one_is_skipped(shelf):
    reranker = ClinicReranker()
    library, counted = varied(shelf, reranker=reranker)
    (best,) = library.search("ferry", 1, documents="guide.pdf")
    reranker.broken = True

    assert (best.page_number, best.relevance) == (5, 0.9)
    assert library.search("ferry") == shelf.search("ferry")
    assert counted == ["RerankFailures"]


def test_a_document_that_cannot_be_searched_says_why(library, write):
    library.add(write("broken.pdf", b"%PDF-1.4 and no more"))
    library.upload("waiting.txt", b"Fee: 30")
    run_job(library.services, IntakeJob(name="waiting.txt"))

    with pytest.raises(ConflictError, match="still being processed"):
        library.search("fee", documents="waiting.txt")
    with pytest.raises(ConflictError, match=r"broken\.pdf"):
        library.search("fee", documents="broken.pdf")

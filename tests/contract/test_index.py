import math
from array import array
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from pincite.adapters.aws.opensearch import OpenSearchIndex
from pincite.adapters.embedded.index import LocalIndex
from pincite.errors import EmbedderMismatchError
from pincite.ports.index import Filter, Places
from pincite.search.terms import search_terms
from pincite.settings import Settings
from tests.support.passages import passages_of

ALL = Filter()


@pytest.fixture(params=["local", pytest.param("serverless", marks=pytest.mark.slow)])
def open_index(request, tmp_path):
    if request.param == "local":
        yield lambda embedder: LocalIndex(tmp_path, embedder)
        return
    proxy, prefix = request.getfixturevalue("serverless"), f"test-{uuid4().hex[:12]}"
    proxy.delay = 0
    settings = Settings(opensearch_endpoint=proxy.url, opensearch_index_prefix=prefix)
    yield lambda embedder: OpenSearchIndex(settings, embedder)
    refused = proxy.refused
    proxy.reset()
    request.getfixturevalue("opensearch").drop_indexes(prefix)
    assert not refused


@pytest.fixture
def index(open_index):
    return open_index("bedrock:Model/v2:0@2")


def at(degrees):
    return array("f", [math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def add(index, texts, document="doc", version=1, **fields):
    """Page n lies n degrees from at(0)."""
    passages = passages_of(texts, document, version, **fields)
    index.add(passages, [at(passage.page_number) for passage in passages])
    return passages


def only(document, version=1):
    return Filter(frozenset({(document, version)}))


def by_words(index, text, where=ALL, k=10):
    return [hit.passage.id for hit in index.matching(dict.fromkeys(search_terms(text), 1.0), where, k)]


def test_a_filter_may_name_any_number_of_versions_chunks_and_pages(index):
    (kept,), (other,) = add(index, ["The ferry."], "zz-kept"), add(index, ["A ferry."], "other")
    many = frozenset({("zz-kept", 1), *((f"doc{n}", 1) for n in range(70_000))})
    far = range(10, 70_010)
    places = (Places([(n, n) for n in far], [*far, kept.chunk_index]),)

    for where, found in [(Filter(many, places=places), kept), (Filter(without=many), other)]:
        assert by_words(index, "ferry", where) == [found.id]
        assert [hit.passage.id for hit in index.nearest(at(0), where, 5)] == [found.id]
        assert index.term_counts([], where, ()).whole.chunks == 1


def test_an_index_with_nothing_in_it_answers_every_call(index):
    index.delete("doc", 1, 3)

    assert index.count("doc", 1) == 0
    assert by_words(index, "ferry") == by_words(index, "ferry", only("doc")) == []
    assert index.nearest(at(0), ALL, 5) == []
    assert index.term_counts(["ferri"], ALL, [("doc", 1)]) == (
        (0, {"ferri": 0}),
        {("doc", 1): (0, {"ferri": 0})},
    )


def test_a_passage_comes_back_as_it_went_in(index):
    (passage,) = add(
        index, ['Größe\t"10³" 😀 \\ \u2028\n'], page_end=3, page_label="iv", context="Part\tMass"
    )

    assert index.nearest(at(0), ALL, 1)[0].passage == passage


def test_adding_again_in_any_batches_changes_nothing(index):
    passages = add(index, ["ferry"] * 5)
    index.add(passages[1:3], [at(2), at(3)])
    add(index, ["ferry"] * 7)

    assert index.count("doc", 1) == len(by_words(index, "ferry")) == len(index.nearest(at(0), ALL, 20)) == 7


def test_writers_may_race_to_a_new_index(open_index):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: add(open_index("raced"), ["ferry"] * 3, name), "aabc"))

    assert len(by_words(open_index("raced"), "ferry", k=20)) == 9


def test_a_reader_sees_what_another_writer_does_later(open_index):
    reader, writer = open_index("shared"), open_index("shared")
    add(writer, ["ferry"], "a")
    assert by_words(reader, "ferry") == by_words(reader, "ferry", only("a")) == ["a-1-0"]

    add(writer, ["ferry"], "b")
    writer.delete("a", 1, 1)

    assert by_words(reader, "ferry") == ["b-1-0"]
    assert by_words(reader, "ferry", only("a")) == []


def test_deleting_a_version_leaves_the_others(index):
    add(index, ["fee 30"] * 3, version=1)
    add(index, ["fee 45"], version=2)
    index.delete("doc", 1, 5)

    assert [index.count("doc", 1), index.count("doc", 2)] == [0, 1]
    assert by_words(index, "fee") == ["doc-2-0"]
    assert index.term_counts(["name:doc"], ALL, []).whole == (1, {"name:doc": 1})


def test_vectors_come_nearest_first_with_their_cosines(index):
    add(index, ["a", "b", "c", "d"])
    hits = index.nearest(at(63.5), ALL, 2)

    assert [hit.passage.content for hit in hits] == ["d", "c"]
    assert [hit.score for hit in hits] == pytest.approx([at(59.5)[0], at(60.5)[0]], abs=1e-4)


def test_rare_and_weighty_terms_count_for_more(index):
    add(index, ["harbour tram", "harbour ferries", "tram depot", "tram stop", "kiln"])

    assert by_words(index, "tram ferry")[0] == "doc-1-1"
    assert index.matching({"kiln": 1, "depot": 5}, ALL, 1)[0].passage.content == "tram depot"
    assert "doc-1-4" not in by_words(index, "tram ferry")


def test_within_one_document_rarity_is_that_documents_own(index):
    add(index, ["acme staff"] * 4 + ["total sales"], "acme")
    add(index, ["total sales"] * 60, "other")

    assert by_words(index, "acme sales")[0].startswith("acme-1-0")
    assert by_words(index, "acme sales", only("acme"))[0] == "acme-1-4"


@pytest.mark.parametrize(
    ("where", "pages"),
    [
        (only("far"), {1, 2, 3}),
        (Filter(without=frozenset({("near", 1)})), {1, 2, 3}),
        (Filter(places=(Places([(58, 58), (60, 900)]),)), {58, 60}),
        (Filter(places=(Places([(58, 58)], [49]),)), {58, 50}),
        (Filter(places=(Places([(40, 50)]), Places([(50, 55)]))), {50}),
        (Filter(places=(Places(),)), set()),
        (Filter(frozenset()), set()),
    ],
)
def test_filters_apply_before_the_best_are_taken(index, where, pages):
    add(index, ["ferry ferry"] * 40 + ["ferry and some other words"] * 20, "near")
    index.add(passages_of(["a ferry among many other words"] * 3, "far"), [at(170)] * 3)
    document = "near" if where.places else "far"

    for hits in (index.matching({"ferri": 1}, where, 3), index.nearest(at(0), where, 3)):
        assert {(hit.passage.document_id, hit.passage.page_number) for hit in hits} == {
            (document, page) for page in pages
        }


def test_a_chunk_is_on_every_page_that_it_spans_and_text_is_on_none(index):
    add(index, ["ferry"], "spans", page_end=3)
    index.add(passages_of(["ferry"], "notes", location_type="line", page_number=None), [at(0)])

    assert by_words(index, "ferry", Filter(places=(Places([(2, 2)]),))) == ["spans-1-0"]


def test_a_filter_may_list_thousands_of_places(index):
    add(index, ["ferry"] * 4)
    places = Places([(page, page) for page in range(4, 8_000, 2)], [0, *range(10, 20_000)])

    assert sorted(by_words(index, "ferry", Filter(places=(places,)))) == ["doc-1-0", "doc-1-3"]


def test_a_census_counts_chunks_in_all_and_in_each_version(index):
    add(index, ["ferry ferry", "ferry tram", "kiln"], "a")
    add(index, ["tram"], "b")
    add(index, ["tram"], "b", 2)
    term_counts = index.term_counts(
        ["ferri", "tram"], Filter(without=frozenset({("b", 2)})), [("a", 1), ("c", 1)]
    )

    assert term_counts.whole == (4, {"ferri": 2, "tram": 2})
    assert term_counts.versions == {
        ("a", 1): (3, {"ferri": 2, "tram": 1}),
        ("c", 1): (0, {"ferri": 0, "tram": 0}),
    }


def test_labels_find_a_page_and_a_documents_name(index):
    add(index, ["one", "two"], "acme")

    assert [hit.passage.content for hit in index.matching({"page:2": 1}, only("acme"), 5)] == ["two"]
    assert [hit.passage.content for hit in index.matching({"name:acm": 1}, ALL, 5)] == ["one"]


@pytest.mark.parametrize(
    ("query", "page"),
    [("保証期間", 1), ("猫", 2), ("배송", 3), ("ประกัน", 4), ("filter flow", 5), ("nvh 08", 6), ("1577", 7)],
)
def test_words_are_found_in_any_script_and_spelling(index, query, page):
    texts = ["製品の保証期間は三年です。", "我家的猫很可爱。", "배송은 사흘 걸립니다", "การรับประกันสามปี"]
    add(index, [*texts, "The ﬁlter ﬂow", "Valve NVH08", "Total $1,577"])

    assert by_words(index, query)[0] == f"doc-1-{page - 1}"


def test_two_embedders_never_share_an_index(open_index):
    add(open_index("openai:a/b"), ["ferry"])

    assert open_index("openai:a-b").count("doc", 1) == 0


def test_vectors_of_another_size_are_refused(index):
    add(index, ["ferry"])
    longer = array("f", [1, 0, 0])

    with pytest.raises(EmbedderMismatchError, match="re-index"):
        index.add(passages_of(["tram"], "other"), [longer])
    with pytest.raises(EmbedderMismatchError, match="re-index"):
        index.nearest(longer, ALL, 1)
    assert index.count("other", 1) == 0

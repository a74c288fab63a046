import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from pincite.models.access import ADMINISTRATOR
from pincite.settings import Settings
from pincite.wiring.local import local_services
from tests.support.openai_server import OpenAiServer

FERRY, KILN = "The ferry leaves the harbour at 06:40.", "A kiln fires stoneware until it glows."
NAMES = [
    "wordllama",
    "openai:embeddings",
    "bedrock:amazon.titan-embed-text-v2:0",
    "bedrock:cohere.embed-multilingual-v3",
    "bedrock:us.cohere.embed-v4:0@512",
]


@pytest.fixture(scope="module")
def named(bedrock, tmp_path_factory):
    with OpenAiServer(dimensions=256) as server:
        yield local_services(
            Settings(home=tmp_path_factory.mktemp("home"), openai_base_url=server.url), ADMINISTRATOR
        ).embedder


@pytest.fixture(params=NAMES)
def embedder(request, named):
    return named(request.param)


def similarity(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def test_its_name_leads_back_to_the_same_model(embedder, named):
    again = named(embedder.name)

    assert again.name == embedder.name
    assert again.embed_query(FERRY) == embedder.embed_query(FERRY)


@pytest.mark.parametrize(
    "text",
    [FERRY, "?", "東京の地下鉄 😀", "half a pair \ud83d", "word " * 30_000, "漢" * 60_000],
    ids=["plain", "no word", "japanese", "surrogate", "long", "dense"],
)
def test_any_text_gives_a_float32_vector_of_length_one(embedder, text):
    (passage,), query = embedder.embed_passages([text]), embedder.embed_query(text)

    assert passage.typecode == query.typecode == "f"
    assert len(passage) == len(query) == len(embedder.embed_query(KILN))
    assert [math.hypot(*passage), math.hypot(*query)] == pytest.approx([1, 1], abs=1e-4)


def test_any_number_of_texts_keep_their_order(embedder):
    texts = [FERRY if number % 7 == 0 else KILN for number in range(100)]
    alone = {text: embedder.embed_passages([text])[0] for text in (FERRY, KILN)}

    assert embedder.embed_passages([]) == []
    for text, vector in zip(texts, embedder.embed_passages(texts), strict=True):
        assert similarity(vector, alone[text]) > 0.999


def test_a_query_lies_nearest_the_passage_that_answers_it(embedder):
    ferry, kiln = embedder.embed_passages([FERRY, KILN])
    query = embedder.embed_query("When does the ferry leave the harbour?")

    assert similarity(query, ferry) > similarity(query, kiln)


def test_threads_may_share_it(embedder):
    batches = [[FERRY, KILN], [KILN, FERRY]] * 3
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(embedder.embed_passages, batches)) == list(map(embedder.embed_passages, batches))

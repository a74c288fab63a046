"""What only Bedrock and Textract can get wrong. tests/contract holds the rest."""

import base64
import itertools
import random
import threading
import time
from io import BytesIO

import pytest
from PIL import Image

from pincite.adapters.aws.bedrock_embedder import BedrockEmbedder
from pincite.adapters.aws.bedrock_model import BedrockModel
from pincite.adapters.aws.bedrock_reranker import BedrockReranker
from pincite.adapters.aws.textract import TextractLayout, TextractOcr
from pincite.errors import BusyError, ConfigurationError, DocumentError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, Message, Prompt
from pincite.settings import Settings
from tests.services.event_stream import delta, error_event, event, start, whole_reply
from tests.services.stand_in import AwsError, failing, json_reply

TITAN, SONNET = "amazon.titan-embed-text-v2:0", "us.anthropic.claude-sonnet-5-5"
THROTTLED = AwsError("ThrottlingException", 429)
BLANK = Image.new("L", (100, 100), "white")


def ask(model, messages=(("user", "Which room?"),), system="Be brief."):
    *pieces, finish = model.stream(Prompt(system, [Message(*message) for message in messages], 50, 30))
    return "".join(pieces), finish


def test_an_embedder_is_named_with_its_size_and_asks_for_it(bedrock):
    assert BedrockEmbedder(TITAN, Settings()).name == f"bedrock:{TITAN}@1024"
    assert len(BedrockEmbedder(f"{TITAN}@256", Settings()).embed_query("a")) == 256
    assert len(BedrockEmbedder("cohere.embed-v4:0", Settings()).embed_query("a")) == 1024


@pytest.mark.parametrize("spec", [f"{TITAN}@384", f"{TITAN}@big", "cohere.embed-english-v3@512", SONNET, ""])
def test_an_unknown_embedding_model_or_size_is_refused_with_the_choices(spec):
    with pytest.raises(ConfigurationError, match=": use "):
        BedrockEmbedder(spec, Settings())


def test_cohere_is_told_a_query_from_a_passage_and_takes_many_texts_a_call(bedrock):
    embedder = BedrockEmbedder("cohere.embed-english-v3", Settings(bedrock_concurrency=1))
    embedder.embed_passages(["a"] * 100)
    embedder.embed_query("a")

    calls = [(request.json["input_type"], len(request.json["texts"])) for request in bedrock.requests]
    assert calls == [("search_document", 96), ("search_document", 4), ("search_query", 1)]


def test_titan_is_sent_as_much_of_a_long_text_as_it_takes(bedrock):
    embedder = BedrockEmbedder(TITAN, Settings())
    embedder.embed_passages(["word " * 6000])
    assert list(map(len, bedrock.embedded)) == [30_000]

    embedder.embed_passages(["漢" * 8000])
    assert 4000 < len(bedrock.embedded[-1]) < 8000


def test_a_reply_without_a_vector_is_never_stored_as_one(bedrock):
    bedrock.fault = lambda request, answer: json_reply({"inputTextTokenCount": 1})

    with pytest.raises(UnavailableError, match="did not return a vector"):
        BedrockEmbedder(TITAN, Settings(aws_retry_seconds=0)).embed_passages(["a"])


def test_embedding_calls_overlap_up_to_the_limit_whoever_makes_them(bedrock):
    running, counts = [], []

    def watch(request, answer):
        running.append(request)
        counts.append(len(running))
        time.sleep(0.1)
        running.pop()
        return answer(request)

    bedrock.fault = watch
    embedder = BedrockEmbedder(TITAN, Settings(bedrock_concurrency=3))
    other = threading.Thread(target=embedder.embed_passages, args=(["a"] * 9,))
    other.start()
    embedder.embed_passages(["b"] * 9)
    other.join()

    assert max(counts) == 3


def test_a_throttled_text_waits_for_as_long_as_others_get_through(bedrock):
    others = itertools.count(1)
    done = threading.Event()

    def starve(request, answer):
        if request.json["inputText"] == "unlucky" and not done.is_set():
            raise THROTTLED
        time.sleep(0.1)
        if next(others) == 25:
            done.set()
        return answer(request)

    bedrock.fault = starve
    embedder = BedrockEmbedder(TITAN, Settings(bedrock_concurrency=2, aws_retry_seconds=1.5))

    assert len(embedder.embed_passages(["unlucky"] + ["a"] * 25)) == 26


def test_a_quota_of_nothing_hands_the_batch_back_without_trying_every_text(bedrock):
    bedrock.fault = failing(THROTTLED)
    embedder = BedrockEmbedder(TITAN, Settings(bedrock_concurrency=2, aws_retry_seconds=0.3))

    with pytest.raises(BusyError, match="quota"):
        embedder.embed_passages([f"text {number}" for number in range(100)])
    assert len(set(bedrock.embedded)) < 10


def test_a_model_that_the_account_may_not_use_gives_bedrocks_reason(bedrock):
    bedrock.fault = failing(
        AwsError("AccessDeniedException", 403, "Model use case details\nwere not submitted.")
    )

    with pytest.raises(
        ConfigurationError, match=r"Bedrock refused .*: Model use case details were not submitted\.$"
    ):
        ask(BedrockModel(SONNET, Settings()))


def test_claude_is_asked_to_think_briefly_and_an_older_one_only_until_it_refuses(bedrock):
    bedrock.say("Room 14.")
    older = BedrockModel("us.anthropic.claude-haiku-4-5-20251001-v1:0", Settings())
    others = [
        BedrockModel("amazon.nova-2-lite-v1:0", Settings()),
        BedrockModel(SONNET, Settings(bedrock_effort="default")),
    ]

    for model in (BedrockModel(SONNET, Settings()), older, older, *others):
        assert ask(model)[0] == "Room 14."

    low = {"output_config": {"effort": "low"}}
    assert [request.json.get("additionalModelRequestFields") for request in bedrock.requests] == [
        low,
        low,
    ] + [None] * 4
    assert all(request.json["inferenceConfig"] == {"maxTokens": 50} for request in bedrock.requests)


def test_a_history_with_gaps_is_made_to_alternate(bedrock):
    bedrock.say("Room 14.")
    history = [("assistant", "Hello."), ("user", "Where?"), ("assistant", " "), ("user", "Which room?")]

    ask(BedrockModel(SONNET, Settings()), history, system="")

    content = [{"text": "Where?"}, {"text": "Which room?"}]
    assert bedrock.requests[0].json["messages"] == [{"role": "user", "content": content}]


@pytest.mark.parametrize(
    "code", ["throttlingException", "modelStreamErrorException", "internalServerException"]
)
def test_an_error_inside_the_stream_is_retried_only_before_the_first_word(bedrock, code):
    model = BedrockModel(SONNET, Settings())

    bedrock.say([start(), delta({"reasoningContent": {"text": "Hmm."}}), error_event(code)], "Room 14.")
    assert ask(model)[0] == "Room 14."

    bedrock.say([start(), delta({"text": "Room"}), error_event(code)], "Room 14.")
    assert ask(model) == ("Room", Finish(complete=False, usage=Usage(calls=1)))


def test_unknown_kinds_of_event_are_passed_over(bedrock):
    first, *rest = whole_reply("Room 14.")
    bedrock.say([first, event("somethingNew", {"x": 1}), delta({"citation": {"title": "a"}}), *rest])

    text, finish = ask(BedrockModel(SONNET, Settings()))

    assert (text, finish.complete) == ("Room 14.", True)


@pytest.mark.parametrize(
    "reason", ["stop_sequence", "guardrail_intervened", "model_context_window_exceeded", "something_new"]
)
def test_only_a_natural_end_is_complete(bedrock, reason):
    bedrock.say(whole_reply("Room 14.", stop_reason=reason))

    assert ask(BedrockModel(SONNET, Settings()))[1].complete == (reason == "stop_sequence")


@pytest.mark.parametrize(("text", "reason"), [("Blocked.", "guardrail_intervened"), ("", "content_filtered")])
def test_a_guardrail_or_a_filter_that_leaves_no_answer_is_a_refusal(bedrock, text, reason):
    bedrock.say(whole_reply(text, stop_reason=reason))

    assert ask(BedrockModel(SONNET, Settings()))[1].refused


def test_rerank_scores_any_number_of_texts_in_the_order_given(bedrock):
    texts = ["nothing here"] * 1200
    texts[3], texts[1100] = "the ferry " + "x" * 40_000, "the ferry leaves"
    reranker = BedrockReranker("amazon.rerank-v1:0", Settings(rerank_region="us-west-2"))

    scores = reranker.rerank("when the ferry leaves", texts)

    assert len(scores) == 1200
    assert 1 >= scores[1100] > scores[3] > max(scores[4:1100]) >= 0
    assert reranker.rerank("ferry", []) == []


def test_each_service_may_be_in_a_region_of_its_own(bedrock):
    settings = Settings(bedrock_region="eu-central-1", textract_region="eu-west-1")
    BedrockEmbedder(TITAN, settings).embed_query("a")
    BedrockReranker("cohere.rerank-v3-5:0", settings).rerank("a", ["a"])
    TextractOcr(settings).recognize(BLANK)

    assert [request.signed["region"] for request in bedrock.requests] == ["eu-central-1"] * 2 + ["eu-west-1"]


def test_layout_blocks_become_regions_and_a_lists_items_come_once(bedrock):
    kinds = ["TITLE", "SECTION_HEADER", "LIST", "TABLE", "FIGURE", "FOOTER"]
    bedrock.regions = [(f"LAYOUT_{kind}", -0.01, 0.25, 0.5, 0.75) for kind in kinds]
    bedrock.lines = [("A line", [(0, 0), (1, 0), (1, 0.1), (0, 0.1)])]

    regions = TextractLayout(Settings()).detect(BLANK)

    assert [region.type for region in regions] == ["TITLE", "TITLE", "TEXT", "TABLE", "IMAGE", "TEXT"]
    assert {(r.left, r.top, r.right, r.bottom, r.confidence) for r in regions} == {
        (0, 0.25, 0.5, 0.75, 0.985)
    }


def test_an_image_past_textracts_limits_is_sent_within_them_and_left_unchanged(bedrock):
    noise = Image.frombytes("RGB", (1500, 1500), random.Random(1).randbytes(1500 * 1500 * 3))
    wide = Image.new("L", (12_000, 60), "white")

    for image in (noise, wide):
        TextractOcr(Settings()).recognize(image)

    sent = [Image.open(BytesIO(base64.b64decode(r.json["Document"]["Bytes"]))).size for r in bedrock.requests]
    assert sent == [(1500, 1500), (10_000, 50)]
    assert (noise.size, wide.size) == ((1500, 1500), (12_000, 60))


def test_textract_is_retried_when_throttled_but_not_for_a_page_that_it_cannot_read(bedrock):
    bedrock.fault = failing(AwsError("ProvisionedThroughputExceededException"), times=3)
    assert TextractOcr(Settings()).recognize(BLANK) == []

    bedrock.fault = failing(AwsError("BadDocumentException"), times=1)
    with pytest.raises(DocumentError, match="could not read the page"):
        TextractOcr(Settings()).recognize(BLANK)

import subprocess
import sys

import pytest

from pincite.adapters.openai.embedder import OpenAiEmbedder
from pincite.adapters.openai.language_model import OpenAiModel
from pincite.errors import BusyError, ConfigurationError, ModelError, UnavailableError
from pincite.ports.models import Message, Prompt
from pincite.settings import Settings
from tests.support.openai_server import OpenAiServer


@pytest.fixture
def server():
    with OpenAiServer(api_key="key") as server:
        yield server


def reply(server, timeout=20, key="key", **settings):
    model = OpenAiModel("fake", Settings(openai_base_url=server.url, openai_api_key=key, **settings))
    *text, finish = model.stream(Prompt("Be brief.", [Message("user", "Where?")], 100, timeout))
    return "".join(text), finish


def test_text_arrives_whole_with_its_usage(server):
    server.say("Room\u2028 14 – 東京")

    text, finish = reply(server)

    assert (text, finish.complete, finish.usage.output_tokens) == ("Room\u2028 14 – 東京", True, 5)


def test_reasoning_is_never_shown(server):
    server.say("<think>Is it 12?</think>\n\nRoom 14.", reasoning="Let me see.")

    assert reply(server)[0] == "Room 14."


@pytest.mark.parametrize(
    "finish_reason",
    ["length", "content_filter", "content_filter: RECITATION", "abort", "repetition", "something_new", None],
)
def test_a_reply_that_does_not_end_by_itself_is_not_complete(server, finish_reason):
    server.say("Room", finish_reason=finish_reason)

    assert not reply(server)[1].complete


@pytest.mark.parametrize("finish_reason", ["stop", "STOP", "eos", "eos_token", "end_turn", "stop_sequence"])
def test_a_natural_end_is_complete_in_each_servers_spelling(server, finish_reason):
    server.say("Room 14.", finish_reason=finish_reason)

    assert reply(server)[1].complete


@pytest.mark.parametrize("finish_reason", ["content_filter", "content_filter: PROHIBITED_CONTENT"])
def test_a_filter_that_leaves_no_text_is_a_refusal(server, finish_reason):
    server.say("", finish_reason=finish_reason)

    assert reply(server)[1].refused


def test_an_empty_reply_is_an_error(server):
    server.say("", reasoning="Hmm.", finish_reason="length")

    with pytest.raises(ModelError, match="PINCITE_MAX_ANSWER_TOKENS"):
        reply(server)


def test_a_passing_fault_is_retried_but_not_for_ever(server):
    server.say(status=429)
    server.say("Room 14.")
    assert reply(server)[0] == "Room 14."

    for _ in range(3):
        server.say(status=503)
    with pytest.raises(BusyError, match="503"):
        reply(server)


def test_a_connection_that_the_server_had_closed_is_replaced(server):
    server.say(hangs_up=True)
    server.say("Room 14.")

    assert reply(server)[0] == "Room 14."


def test_a_model_that_wants_the_newer_limit_field_gets_it(server):
    server.say("Unsupported parameter: use 'max_completion_tokens' instead.", status=400)
    server.say("Room 14.")

    assert reply(server)[0] == "Room 14."
    assert server.requests[-1]["max_completion_tokens"] == 100


def test_a_limit_that_the_context_has_no_room_for_does_not_lose_the_reply(server):
    server.context, server.overflow = 90, "refuses"
    server.say("Room 14.")

    assert reply(server)[0] == "Room 14."


def test_a_reasoning_effort_is_sent_only_if_it_is_set(server):
    reply(server)
    reply(server, openai_reasoning_effort="low")

    assert "reasoning_effort" not in server.requests[0]
    assert server.requests[1]["reasoning_effort"] == "low"


def test_each_wrong_setting_is_named(server):
    with pytest.raises(ConfigurationError, match="PINCITE_OPENAI_API_KEY"):
        reply(server, key="wrong")
    server.say(status=404)
    with pytest.raises(ConfigurationError, match="no model named fake"):
        reply(server)


def test_an_azure_address_keeps_its_query_for_replies_and_embeddings():
    with OpenAiServer(api_key="key", api_version="2024-10-21") as azure:
        azure.say("Room 14.")
        embedder = OpenAiEmbedder("fake", Settings(openai_base_url=azure.url, openai_api_key="key"))

        assert reply(azure)[0] == "Room 14."
        assert len(embedder.embed_query("ferry")) == azure.dimensions


def test_a_server_that_is_down_is_named_without_its_query_which_may_hold_a_key():
    with OpenAiServer(api_version="1") as server:
        pass

    with pytest.raises(UnavailableError, match=f"cannot be reached at {server.url.partition('?')[0]}/: "):
        reply(server)


def test_silence_ends_at_the_timeout(server):
    server.say("Room 14.", wait=40)

    with pytest.raises(UnavailableError, match="in time"):
        reply(server, timeout=0.2)


def test_nulls_and_content_in_parts_do_not_break_a_reply(server):
    parts = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "Room 14."}]
    choices = [{"delta": {"content": parts}}, {"delta": None, "finish_reason": "stop"}]
    usage = {"prompt_tokens": 9, "completion_tokens": None}
    server.say(events=[*({"choices": [each]} for each in choices), {"usage": usage}])

    text, finish = reply(server)

    assert (text, finish.complete, finish.usage.input_tokens) == ("Room 14.", True, 9)


@pytest.mark.parametrize("status", [429, 500])
def test_the_servers_own_reason_reaches_the_user_and_its_pause_is_kept(server, status):
    server.say("Your credit has run out.", status=status, headers={"Retry-After": "3600"})

    with pytest.raises(BusyError, match="Your credit has run out"):
        reply(server)
    assert len(server.requests) == 1


def test_so_does_one_that_comes_in_the_stream(server):
    server.say(events=[{"error": {"message": "The context is full."}}])

    with pytest.raises(ModelError, match="The context is full"):
        reply(server)


def test_cached_tokens_are_reported(server):
    server.cached_tokens = 7

    assert reply(server)[1].usage.cached_tokens == 7


@pytest.mark.parametrize("key", [None, "key"])
def test_nothing_from_the_sdks_own_environment_reaches_our_server(server, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: theirs\nX-Gateway-Key: theirs")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/theirs")
    server.api_key = key
    embedder = OpenAiEmbedder("fake", Settings(openai_base_url=server.url, openai_api_key=key))

    for request in (lambda: reply(server, key=key), lambda: embedder.embed_query("ferry")):
        request()
        assert "theirs" not in str(server.last_headers)
        assert server.last_headers["Authorization"] == (key and "Bearer key")


def test_a_redirect_is_not_followed_with_the_key(server):
    with OpenAiServer() as other:
        server.say(status=307, headers={"Location": f"{other.url}/chat/completions"})

        with pytest.raises(ModelError, match="307"):
            reply(server)
    assert not other.requests


@pytest.mark.parametrize("event", [5, {"choices": "none"}])
def test_a_stream_in_another_format_is_named(server, event):
    server.say(events=[event])

    with pytest.raises(ModelError, match="OpenAI's format"):
        reply(server)


def test_an_address_without_its_scheme_is_one_of_our_errors():
    settings = Settings(openai_base_url="127.0.0.1/v1")

    with pytest.raises(ConfigurationError, match="not an http or https address"):
        OpenAiEmbedder("fake", settings).embed_query("ferry")
    with pytest.raises(UnavailableError, match="PINCITE_OPENAI_BASE_URL"):
        list(OpenAiModel("fake", settings).stream(Prompt("", [Message("user", "Where?")], 100, 20)))


def test_an_embedder_that_is_only_named_does_not_wait_for_the_sdk():
    program = (
        "import sys; from pincite.settings import Settings; from pincite.wiring.providers import Models;"
        "print(Models(Settings()).embedder('openai:fake').name, 'openai' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "openai:fake False\n"

"""The many ways in which servers stream a call, and what each wants back."""

from dataclasses import replace

import pytest

from pincite.adapters.openai.language_model import OpenAiModel
from pincite.errors import ModelError
from pincite.ports.models import Message, NoToolsError, NoVisionError
from pincite.settings import Settings
from tests.support.openai_server import pictures_of, text_of
from tests.support.tool_rounds import WITH_TOOLS, hear, next_round, plain_picture

ONE, TWO = '{"page": 1}', '{"page": 2}'
WITH_BOTH = replace(WITH_TOOLS, messages=[Message("user", plain_picture("red"), "Which room?")])
NO_REASONING = (
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
)


@pytest.fixture
def model(server):
    return OpenAiModel("fake", Settings(openai_base_url=server.url, openai_reasoning_effort="low"))


def piece(arguments=None, name=None, **fields):
    return {"tool_calls": [{**fields, "function": {"name": name, "arguments": arguments}}]}


def stream_of(*deltas, reason="tool_calls"):
    choices = [*({"delta": delta} for delta in deltas), {"finish_reason": reason}]
    return [{"choices": [choice]} for choice in choices]


STREAMS = {
    "interleaved": [
        piece(ONE[:4], "look", index=0, id="a"),
        piece(TWO[:4], "look", index=1, id="b"),
        piece(ONE[4:], index=0),
        piece(TWO[4:], index=1),
    ],
    "no index": [piece(ONE[:4], "look", id="a"), piece(ONE[4:]), piece(TWO, "look", id="b")],
    "no index or id": [piece("", "look"), piece(ONE), piece("", "look"), piece(TWO)],
    "one index": [piece(ONE, "look", index=0, id="a"), piece(TWO, "look", index=0, id="b")],
    "one id": [piece(ONE, "look", index=0, id="a"), piece(TWO, "look", index=1, id="a")],
    "one index and id": [piece(ONE, "look", index=0, id="a"), piece(TWO, "look", index=0, id="a")],
    "the name in every piece": [
        *(piece(part, "look", index=0, id="a") for part in (ONE[:4], ONE[4:], "")),
        piece(TWO, "look", index=1, id="b"),
    ],
    "an id for every piece": [
        piece(ONE[:4], "look", index=0, id="a"),
        piece(ONE[4:], index=0, id="b"),
        piece(TWO, "look", index=1, id="c"),
    ],
    "parsed": [piece({"page": 1}, "look", index=0), piece({"page": 2}, "look", index=1), piece(index=2)],
}


@pytest.mark.parametrize("reason", ["tool_calls", "stop"])
@pytest.mark.parametrize("stream", STREAMS)
def test_two_calls_are_told_apart_and_keep_their_own_ids_in_every_round(server, model, stream, reason):
    prompt, ids = WITH_TOOLS, set()
    for _ in range(3):
        server.say(events=stream_of(*STREAMS[stream], reason=reason))
        _, finish = hear(model, prompt)
        assert [(call.name, call.arguments) for call in finish.calls] == [("look", ONE), ("look", TWO)]
        prompt, ids = next_round(prompt, finish), ids | {call.id for call in finish.calls}

    assert len(ids) == 6


def test_a_call_that_the_limit_cut_is_no_call_whatever_the_server_names_its_end(server, model):
    usage = {"usage": {"prompt_tokens": 200, "completion_tokens": WITH_TOOLS.max_tokens}}
    server.say(events=[*stream_of(piece(ONE[:4], "look", index=0)), usage])

    with pytest.raises(ModelError, match="PINCITE_MAX_ANSWER_TOKENS"):
        hear(model)


def test_geminis_signature_goes_back_with_its_call(server, model):
    server.signs_calls = True
    server.call(("look", ONE))

    hear(model, next_round(WITH_TOOLS, hear(model)[1]))

    (call,) = server.requests[1]["messages"][2]["tool_calls"]
    assert call["extra_content"] == {"google": {"thought_signature": "signed call_1"}}


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_goes_back_in_the_field_that_it_came_in(server, model, field):
    server.say(events=stream_of({field: "Page "}, {field: "1?"}, piece(ONE, "look", id="a")))

    hear(model, next_round(WITH_TOOLS, hear(model)[1]))

    call = {"id": "a", "type": "function", "function": {"name": "look", "arguments": ONE}}
    assert server.requests[1]["messages"][1:] == [
        {"role": "user", "content": "Which room?"},
        {"role": "assistant", "content": None, "tool_calls": [call], field: "Page 1?"},
        {"role": "tool", "tool_call_id": "a", "content": "Found."},
    ]


def test_the_pictures_of_results_follow_them_each_under_its_call(server, model):
    server.call(("look", ONE), ("look", TWO))
    red = plain_picture("red")

    hear(model, next_round(WITH_TOOLS, hear(model)[1], "Go on.", pictures=[red]))

    *_, first, second, last = server.requests[1]["messages"]
    assert [each["role"] for each in (first, second, last)] == ["tool", "tool", "user"]
    assert [part["type"] for part in last["content"]] == ["text", "image_url"] * 2 + ["text"]
    assert pictures_of(last) == [red.png] * 2
    assert text_of(last).split("\n\n") == [
        f"Picture 1 of 1 in the result of call_1, look({ONE}):",
        f"Picture 1 of 1 in the result of call_2, look({TWO}):",
        "Go on.",
    ]


def test_a_server_that_lets_no_user_follow_a_tool_gets_a_turn_between_them(server, model):
    server.call(("look", ONE))
    server.say("Unexpected role 'user' after role 'tool'", status=400)

    hear(model, next_round(WITH_TOOLS, hear(model)[1], "Go on."))

    assert [each["role"] for each in server.requests[-1]["messages"][-3:]] == ["tool", "assistant", "user"]


def test_a_model_that_cannot_reason_with_tools_stops_reasoning_only_for_them(server, model):
    server.say(NO_REASONING, status=400)

    for prompt in (WITH_TOOLS, WITH_TOOLS, replace(WITH_TOOLS, tools=())):
        hear(model, prompt)

    assert [request["reasoning_effort"] for request in server.requests] == ["low", "none", "none", "low"]


def test_one_that_cannot_stop_either_has_no_tools(server, model):
    server.say(NO_REASONING, status=400)
    server.say("Unsupported value: 'reasoning_effort' does not support 'none' with this model.", status=400)

    with pytest.raises(NoToolsError):
        hear(model)


@pytest.mark.parametrize(
    ("error", "status", "reason"),
    [
        (NoToolsError, 400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser'),
        (NoToolsError, 500, "tools param requires --jinja flag"),
        (NoToolsError, 500, "Unsupported param: tools"),
        (NoToolsError, 400, "Unsupported parameter: 'tools' is not supported with this model."),
        (NoToolsError, 404, "tools is not supported in this model. For a list of supported models, see"),
        (NoToolsError, 404, "No endpoints found that support tool use."),
        (NoToolsError, 400, "Function calling is not enabled for models/gemma-3-27b-it"),
        (NoToolsError, 400, "`tool calling` is not supported with this model"),
        (NoVisionError, 400, "this model does not support image input"),
        (NoVisionError, 500, "this model is missing data required for image input"),
        (NoVisionError, 400, "facebook/opt-125m is not a multimodal model"),
        (NoVisionError, 400, "At most 0 image(s) may be provided in one prompt."),
        (NoVisionError, 500, "image input is not supported - hint: you may need to provide the mmproj"),
        (NoVisionError, 404, "No endpoints found that support image input"),
        (NoVisionError, 400, "messages[1]: unknown variant `image_url`, expected `text`"),
    ],
)
def test_each_servers_wording_of_a_lack_is_known_and_not_retried(server, model, error, status, reason):
    server.say(reason, status=status)

    with pytest.raises(error):
        hear(model, WITH_BOTH)
    assert len(server.requests) == 1


def test_so_is_one_that_comes_in_the_stream(server, model):
    server.say(events=[{"error": "this model is missing data required for image input"}])

    with pytest.raises(NoVisionError):
        hear(model, WITH_BOTH)

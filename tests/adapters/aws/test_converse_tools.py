"""Tools, pictures and the cache, where Bedrock's models differ. tests/contract holds the rest."""

from dataclasses import replace

import pytest

from pincite.adapters.aws.bedrock_model import BedrockModel
from pincite.models.answers import Usage
from pincite.ports.models import Message
from pincite.settings import Settings
from tests.services.event_stream import block, error_event, event, signature, start, tool_calls, whole_reply
from tests.support.tool_rounds import WITH_TOOLS, hear, next_round, plain_picture

SONNET, NOVA, OTHER = "us.anthropic.claude-sonnet-5-5", "us.amazon.nova-pro-v1:0", "us.openai.gpt-5.6-sol"


def kinds(blocks):
    return [next(iter(each)) for each in blocks]


def cache_points(request):
    """`system`, and the numbers of the turns that end in one."""
    turns = {at: turn["content"] for at, turn in enumerate(request.json["messages"])}
    places = {"system": request.json["system"], **turns}
    return [place for place, blocks in places.items() if "cachePoint" in blocks[-1]]


def run_rounds(bedrock, model_id, rounds, **result):
    model, prompt = BedrockModel(model_id, Settings()), WITH_TOOLS
    for _ in range(rounds):
        bedrock.say(tool_calls(("look", {"page": 3}), ("find", {})))
        prompt = next_round(prompt, hear(model, prompt)[1], "Go on.", **result)


@pytest.mark.parametrize(
    ("model_id", "points"),
    [
        (SONNET, [["system", 0], ["system", 0, 2], ["system", 2, 4]]),
        (NOVA, [["system", 0], ["system", 0, 2], ["system"], ["system"]]),
        (OTHER, [["system", 0], [], [], []]),
    ],
)
def test_each_round_is_cached_for_the_next_as_far_as_the_model_allows(bedrock, model_id, points):
    run_rounds(bedrock, model_id, 3)

    assert list(map(cache_points, bedrock.requests)) == points


def test_a_prompt_without_tools_pays_for_no_write(bedrock):
    bedrock.say("Room 14.")

    hear(BedrockModel(SONNET, Settings()), replace(WITH_TOOLS, tools=()))

    assert cache_points(bedrock.requests[0]) == []


def test_the_input_includes_what_was_cached(bedrock):
    bedrock.say(whole_reply("Yes.", cached=2000, written=300))

    _, finish = hear(BedrockModel(SONNET, Settings()))

    assert finish.usage == Usage(calls=1, input_tokens=2400, cached_tokens=2000, output_tokens=1)


@pytest.mark.parametrize(
    ("model_id", "inside", "after"),
    [
        (SONNET, ["text", "image"], ["text", "cachePoint"]),
        (OTHER, ["text"], ["text", "image"] * 2 + ["text"]),
    ],
)
def test_a_picture_is_inside_its_result_only_where_that_is_allowed(bedrock, model_id, inside, after):
    run_rounds(bedrock, model_id, 2, pictures=[plain_picture("red")], is_error=True)

    first, _, *rest = bedrock.requests[-1].json["messages"][2]["content"]
    result = first["toolResult"]
    assert (kinds(result["content"]), kinds(rest)) == (inside, after)
    assert (result.get("status") == "error") != result["content"][0]["text"].startswith("Error: ")


def test_results_come_before_any_text_of_their_turn(bedrock):
    model = BedrockModel(SONNET, Settings())
    bedrock.say(tool_calls(("look", {})), "Room 14.")
    *earlier, last = next_round(WITH_TOOLS, hear(model)[1]).messages

    prompt = replace(WITH_TOOLS, messages=[*earlier, Message("user", "Hurry.", *last.parts)])

    assert hear(model, prompt)[0] == "Room 14."


def test_silent_and_redacted_reasoning_go_back_untouched_in_their_places(bedrock):
    model = BedrockModel(SONNET, Settings())
    frames = [
        start(),
        *block(0, [{"reasoningContent": {"signature": signature("")}}]),
        *block(1, [{"text": "\n\n"}]),
        *block(2, [], {"toolUseId": "a", "name": "look"}),
        *block(3, [{"reasoningContent": {"redactedContent": "c2VjcmV0"}}]),
        *block(4, [], {"toolUseId": "b", "name": "find"}),
        event("messageStop", {"stopReason": "tool_use"}),
    ]
    bedrock.say(frames, "Room 14.")

    hear(model, next_round(WITH_TOOLS, hear(model)[1]))

    assert bedrock.requests[1].json["messages"][1]["content"] == [
        {"reasoningContent": {"reasoningText": {"text": "", "signature": signature("")}}},
        {"toolUse": {"toolUseId": "a", "name": "look", "input": {}}},
        {"reasoningContent": {"redactedContent": "c2VjcmV0"}},
        {"toolUse": {"toolUseId": "b", "name": "find", "input": {}}},
    ]


def test_a_second_attempt_keeps_nothing_of_the_first_ones_calls(bedrock):
    broken = [*tool_calls(("find", {"words": "room"}))[:3], error_event("modelStreamErrorException")]
    bedrock.say(broken, tool_calls(("look", {"page": 3})))

    _, finish = hear(BedrockModel(SONNET, Settings()))

    assert [(call.name, call.arguments) for call in finish.calls] == [("look", '{"page": 3}')]

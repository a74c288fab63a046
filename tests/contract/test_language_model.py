import base64
import json
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pincite.adapters.aws.bedrock_model import BedrockModel
from pincite.adapters.openai.language_model import OpenAiModel
from pincite.answering.waiting import stream_in_time
from pincite.errors import BusyError, ConfigurationError, ModelError, UnavailableError
from pincite.library.model_probes import probe_language_model
from pincite.ports.models import (
    Finish,
    Message,
    NoToolsError,
    NoVisionError,
    Prompt,
    PromptTooLongError,
    Reasoning,
    ToolCall,
)
from pincite.settings import Settings
from tests.services import event_stream
from tests.services.stand_in import AwsError, failing
from tests.support.openai_server import OpenAiServer, Reply
from tests.support.tool_rounds import WITH_TOOLS, hear, next_round, plain_picture

PROMPT = Prompt("Be brief.", [Message("user", "Which room?")], max_tokens=50, timeout=30)


class OpenAiSide:
    def __init__(self, server):
        self.server, self.hung_up = server, server.disconnected
        self.model = OpenAiModel("small", Settings(openai_base_url=server.url))

    def say(self, text, *, reasoning="", ending="whole", thinks=0, pause=0):
        reason = {"whole": "stop", "out of tokens": "length", "broken": None}[ending]
        self.server.default = Reply(text, reasoning, reason, thinks=thinks, pause=pause)

    def refuse(self, status, times):
        for _ in range(times):
            self.server.say("No.", status=status)

    def call(self, *calls, ending="whole", **options):
        reason = {"whole": "tool_calls", "out of tokens": "length", "broken": None}[ending]
        self.server.default = Reply(calls=calls, finish_reason=reason, **options)

    def object_that(self, reason):
        self.server.default = Reply(reason, status=400)

    @property
    def last_sent(self):
        return json.dumps(self.server.requests[-1])


class BedrockSide:
    def __init__(self, bedrock):
        self.server, self.hung_up = bedrock, bedrock.hung_up
        self.model = BedrockModel("us.anthropic.claude-sonnet-5-5", Settings(aws_retry_seconds=3))

    def say(self, text, *, reasoning="", ending="whole", thinks=0, pause=0):
        reason = "max_tokens" if ending == "out of tokens" else "end_turn"
        first, *frames = event_stream.whole_reply(text, reasoning=reasoning, stop_reason=reason)
        if ending == "broken":
            frames[-2:] = []
        self.server.say([first, thinks, *(step for frame in frames for step in (frame, pause))])

    def refuse(self, status, times):
        code = {429: "ThrottlingException", 403: "AccessDeniedException", 503: "ServiceUnavailableException"}
        self.server.fault = failing(AwsError(code[status], status), times)

    def call(self, *calls, ending="whole", **options):
        reason = "max_tokens" if ending == "out of tokens" else "tool_use"
        frames = event_stream.tool_calls(*calls, stop_reason=reason, **options)
        self.server.say(frames[:-2] if ending == "broken" else frames)

    def object_that(self, reason):
        self.server.fault = failing(AwsError("ValidationException", message=reason))

    @property
    def last_sent(self):
        return json.dumps(self.server.requests[-1].json)


@pytest.fixture(params=["openai", "bedrock"])
def side(request, bedrock):
    with OpenAiServer() as server:
        yield OpenAiSide(server) if request.param == "openai" else BedrockSide(bedrock)


def listen(side, **changes):
    *pieces, finish = side.model.stream(replace(PROMPT, **changes))
    assert isinstance(finish, Finish)
    return "".join(pieces), finish


def test_text_comes_without_its_reasoning_and_then_one_finish(side):
    side.say("Room 14 [1].\n\n東京\u2028ok", reasoning="Perhaps room 9?")

    text, finish = listen(side)

    assert text == "Room 14 [1].\n\n東京\u2028ok"
    assert finish.complete
    assert (finish.usage.calls, finish.parts) == (1, ())
    assert min(finish.usage.input_tokens, finish.usage.output_tokens) > 0


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_reply_is_a_model_error(side, text):
    side.say(text, reasoning="Hmm.")

    with pytest.raises(ModelError, match="empty reply"):
        listen(side)


@pytest.mark.parametrize("ending", ["out of tokens", "broken"])
def test_a_reply_that_is_cut_short_keeps_its_text_and_says_so(side, ending):
    side.say("Room 14 is", ending=ending)

    text, finish = listen(side)

    assert (text, finish.complete, finish.usage.calls) == ("Room 14 is", False, 1)


def test_a_moment_of_throttling_is_survived(side):
    side.say("Room 14.")
    side.refuse(429, times=2)

    assert listen(side)[0] == "Room 14."


@pytest.mark.parametrize(
    ("status", "error"), [(429, BusyError), (503, UnavailableError), (403, ConfigurationError)]
)
def test_a_lasting_refusal_is_one_of_our_errors(side, status, error):
    side.refuse(status, times=1000)

    with pytest.raises(error):
        listen(side)


def test_a_model_that_thinks_in_silence_is_not_taken_for_dead(side):
    side.say("Room 14.", thinks=3)

    *pieces, finish = stream_in_time(side.model, PROMPT, first_word_seconds=2)

    assert ("".join(pieces), finish.complete) == ("Room 14.", True)


def test_the_doctor_wants_more_than_an_opened_stream(side):
    services = SimpleNamespace(language_model=lambda _: side.model)
    side.say("Ready.")
    assert probe_language_model(services, "it") == "it replies."

    side.say("")
    with pytest.raises(ModelError, match="empty reply"):
        probe_language_model(services, "it")


def test_silence_past_the_timeout_is_an_error_and_not_waited_out(side):
    side.say("Room 14.", thinks=40)
    started = time.monotonic()

    with pytest.raises(UnavailableError, match="in time"):
        listen(side, timeout=0.3)
    assert time.monotonic() - started < 20


def test_a_reply_that_trickles_past_the_timeout_is_incomplete(side):
    side.say("go " * 400, pause=0.05)

    text, finish = listen(side, timeout=2)

    assert 0 < len(text) < 1200
    assert not finish.complete


def test_closing_the_stream_stops_the_model(side):
    side.say("go " * 2000, pause=0.02)
    stream = side.model.stream(PROMPT)
    next(filter(None, stream))

    stream.close()

    assert side.hung_up.wait(20)


def test_a_reply_of_calls_alone_is_whole_and_shows_life_on_the_way(side):
    side.call(("look", {"page": 3}), ("find", {"words": "東京"}), ("look", ""))

    *pieces, finish = stream_in_time(side.model, WITH_TOOLS, first_word_seconds=20)

    assert set(pieces) == {""}
    assert len(pieces) > 4
    assert (finish.complete, finish.usage.calls) == (True, 1)
    assert [(call.name, json.loads(call.arguments)) for call in finish.calls] == [
        ("look", {"page": 3}),
        ("find", {"words": "東京"}),
        ("look", {}),
    ]


def test_rounds_of_reasoning_text_calls_and_results_are_taken_back(side):
    prompt = WITH_TOOLS
    for result in ({}, {"text": "", "is_error": True}, {"text": " ", "pictures": [plain_picture("red")]}):
        side.call(("look", {"page": 3}), ("find", {}), text="I will look.", reasoning="Page 3?")
        text, finish = hear(side.model, prompt)
        assert [type(part) for part in finish.parts] == [Reasoning, str, ToolCall, ToolCall]
        assert text == finish.parts[1] == "I will look."
        prompt = next_round(prompt, finish, "Go on.", **result)
    side.say("Room 14.")

    assert hear(side.model, prompt)[0] == "Room 14."
    assert side.last_sent.count(base64.b64encode(plain_picture("red").png).decode()) == 2
    assert hear(side.model, replace(prompt, tools=()))[0] == "Room 14."


@pytest.mark.parametrize("arguments", ['{"page": ', "[3]", '{"page": NaN}', '{"page": 1e999}', "[" * 2000])
def test_a_garbled_call_is_handed_over_as_written_and_does_not_spoil_the_next_round(side, arguments):
    side.call(("functions.look now", arguments))
    _, finish = hear(side.model)
    side.say("Room 14.")

    assert [(call.name, call.arguments) for call in finish.calls] == [("functions.look now", arguments)]
    assert hear(side.model, next_round(WITH_TOOLS, finish, is_error=True))[0] == "Room 14."


@pytest.mark.parametrize("ending", ["out of tokens", "broken"])
def test_a_call_that_is_cut_off_is_no_call(side, ending):
    side.call(("find", {}), ("look", '{"pa'), text="I will look.", ending=ending)
    text, finish = hear(side.model)
    assert (text, finish.complete, finish.calls) == ("I will look.", False, [])

    side.call(("look", '{"pa'), ending=ending)
    with pytest.raises((ModelError, UnavailableError), match=r"empty reply|broke off"):
        hear(side.model)


def test_a_call_where_no_tool_was_offered_is_no_reply(side):
    side.call(("look", {}))

    with pytest.raises(ModelError, match="empty reply"):
        listen(side)


def test_pictures_keep_their_places_among_texts(side):
    side.say("Red.")
    red, blue = plain_picture("red"), plain_picture("blue")

    listen(side, messages=[Message("user", "First:", red, "Second:", blue, "Which?")])

    red, blue = (base64.b64encode(each.png).decode() for each in (red, blue))
    places = [side.last_sent.index(each) for each in ("First:", red, "Second:", blue, "Which?")]
    assert places == sorted(places)


@pytest.mark.parametrize(("ability", "error"), [("has_tools", NoToolsError), ("has_sight", NoVisionError)])
def test_what_a_model_lacks_is_learnt_from_one_request(side, ability, error):
    setattr(side.server, ability, False)
    side.say("Room 14.")
    prompt = replace(WITH_TOOLS, messages=[Message("user", plain_picture("red"), "Which room?")])

    for _ in range(2):
        with pytest.raises(error, match="takes no"):
            hear(side.model, prompt)

    assert len(side.server.requests) == 1
    without = replace(prompt, tools=()) if error is NoToolsError else WITH_TOOLS
    assert hear(side.model, without)[0] == "Room 14."


@pytest.mark.parametrize(
    "reason",
    [
        "no reply yet",
        "Invalid schema for function 'look' in tools.",
        "You uploaded an unsupported image.",
        "This model doesn't support the toolConfig.toolChoice.any field.",
        "Input is too long for requested model, with its tools and images.",
    ],
)
def test_any_other_refusal_says_nothing_of_tools_or_sight(side, reason):
    side.object_that(reason)
    prompt = replace(WITH_TOOLS, messages=[Message("user", plain_picture("red"), "Which room?")])

    with pytest.raises((ModelError, ConfigurationError), match=reason[:12]) as raised:
        hear(side.model, prompt)

    assert not isinstance(raised.value, NoToolsError | NoVisionError)
    assert isinstance(raised.value, PromptTooLongError) == ("too long" in reason)

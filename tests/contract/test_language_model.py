import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pincite.adapters.aws.bedrock_model import BedrockModel
from pincite.adapters.openai.language_model import OpenAiModel
from pincite.answering.waiting import stream_in_time
from pincite.errors import BusyError, ConfigurationError, ModelError, UnavailableError
from pincite.library.model_probes import hear_from
from pincite.ports.models import Finish, Message, Prompt
from pincite.settings import Settings
from tests.services import event_stream
from tests.services.stand_in import AwsError, failing
from tests.support.openai_server import OpenAiServer, Reply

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

    assert (text, finish.complete) == ("Room 14 is", False)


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
    assert hear_from(services, "it") == "it replies."

    side.say("")
    with pytest.raises(ModelError, match="empty reply"):
        hear_from(services, "it")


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

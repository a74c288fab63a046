from dataclasses import replace

import pytest

from pincite.adapters.openai.language_model import OpenAiModel
from pincite.ports.models import Message, Prompt
from pincite.settings import Settings
from tests.support.tool_rounds import WITH_TOOLS, hear, next_round, plain_picture


@pytest.fixture
def finish_for(server):
    """finish_for(3000, 10) sends turns of so many tokens, by our estimate."""
    model = OpenAiModel("fake", Settings(openai_base_url=server.url))

    def finish_for(*sizes, word="oar "):
        turns = [Message(("user", "assistant")[at % 2], word * size) for at, size in enumerate(sizes)]
        *_, finish = model.stream(Prompt("Be brief.", turns, 100, 30))
        return finish

    return finish_for


@pytest.mark.parametrize(
    ("context", "overflow", "sent", "read"),
    [(4096, "halves", 3400, 2050), (20_000, "halves", 17_000, 10_002), (3000, "trimmed", 4500, 3000)],
)
def test_a_cut_is_noticed_at_any_context_and_proved_only_once(
    server, finish_for, context, overflow, sent, read
):
    server.context, server.overflow, server.characters_per_token = context, overflow, 3.2

    assert [finish_for(sent).cut_to, finish_for(sent + 50).cut_to] == [read, read]
    assert finish_for(1000).cut_to is None
    assert len(server.counted) == 1


def test_so_are_earlier_turns_that_the_server_dropped(server, finish_for):
    server.context = 3000

    assert finish_for(10, 2000, 2000).cut_to < 2100


def test_text_that_takes_few_tokens_is_proved_whole_once_and_hides_no_later_cut(server, finish_for):
    server.context, server.characters_per_token = 4096, 3.2

    first, second = finish_for(3000, word="."), finish_for(3000, word=".")

    assert (first.cut_to, second.cut_to, len(server.counted)) == (None, None, 1)
    assert first.usage.input_tokens > 2 * second.usage.input_tokens
    assert finish_for(3400).cut_to == 2050


@pytest.mark.parametrize(("sent", "is_cut"), [(3000, False), (5000, True)])
def test_without_the_proof_only_a_very_low_count_is_a_cut_and_the_reply_stands(
    server, finish_for, sent, is_cut
):
    server.context, server.overflow = 2000, "trimmed"
    server.say("Room 14.")
    server.default.status = 500

    finish = finish_for(sent)

    assert (finish.complete, bool(finish.cut_to)) == (True, is_cut)


PAGE = plain_picture("white", (1275, 1650))


@pytest.fixture
def loop(server):
    """loop({"text": ...}, ...) gives a result a round, and returns the Finish of each round after it."""
    model = OpenAiModel("fake", Settings(openai_base_url=server.url))

    def loop(*results):
        prompt, finishes = replace(WITH_TOOLS, messages=[Message("user", "oar " * 600)]), []
        for result in ({}, *results):
            prompt = next_round(prompt, finishes[-1], **result) if finishes else prompt
            server.call(("look", {"page": 3}))
            finishes.append(hear(model, prompt)[1])
        return finishes[1:]

    return loop


@pytest.mark.parametrize(
    ("result", "calls"),
    [({"text": "oar " * 500}, 1), ({"text": "." * 2000}, 2), ({"pictures": [PAGE]}, 2)],
    ids=["prose", "text of few tokens", "pictures of few tokens"],
)
def test_a_tool_loop_pays_for_one_proof_at_most(loop, result, calls):
    finishes = loop(*[result] * 6)

    assert [(each.cut_to, each.usage.calls) for each in finishes] == [(None, calls)] + [(None, 1)] * 5


@pytest.mark.parametrize("result", [{"text": "oar " * 750}, {"pictures": [PAGE]}], ids=["text", "pictures"])
def test_the_round_in_which_a_server_drops_only_the_question_is_noticed(server, loop, result):
    loop(*[result] * 4)
    longest = server.requests[-1]
    server.context = server.tokens_in(longest["messages"], longest["tools"]) - 1

    assert [bool(each.cut_to) for each in loop(*[result] * 4)] == [False, False, False, True]

"""Tools and pictures through a real llama-server."""

import json
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from pincite.adapters.openai.language_model import OpenAiModel
from pincite.ports.models import Finish, Message, NoToolsError, NoVisionError, Prompt, Tool, ToolCall
from pincite.settings import Settings
from tests.support.tool_rounds import hear, next_round, picture_of, plain_picture

PAGE = {"type": "object", "properties": {"page": {"enum": [3]}}, "required": ["page"]}
PROMPT = Prompt("Be brief.", [Message("user", "Which room?")], 40, 120, [Tool("look", "Shows a page.", PAGE)])


def model_at(url):
    return OpenAiModel("small", Settings(openai_base_url=url))


def about(picture):
    return Prompt("Be brief.", [Message("user", picture, "What word is written?")], 6, 120)


def test_a_picture_is_seen(llama_with_sight):
    page = Image.new("RGB", (200, 200), "white")
    ImageDraw.Draw(page).text((100, 100), "BOAT", "black", anchor="mm", font_size=60)

    text, finish = hear(model_at(llama_with_sight), about(picture_of(page)))

    assert "boat" in text.lower()
    assert finish.cut_to is None


def test_a_model_without_a_projector_has_no_sight(llama):
    with pytest.raises(NoVisionError, match="mmproj"):
        hear(model_at(llama), about(plain_picture("red")))


def test_tools_that_a_template_would_drop_in_silence_are_refused(llama):
    model = model_at(llama)

    with pytest.raises(NoToolsError, match="template"):
        hear(model, PROMPT)
    assert hear(model, replace(PROMPT, tools=(), max_tokens=2))[0]


def test_a_garbled_call_and_then_a_real_one_are_each_taken_back_with_their_results(llama_with_tools):
    model = model_at(llama_with_tools)
    # So small a model calls a tool only once it has seen a call.
    garbled = Finish(complete=True, parts=[ToolCall("a", "look", '{"page": ')])
    prompt = next_round(PROMPT, garbled, "Which room did it say?", text="The room is the Galley.")

    _, first = hear(model, prompt)
    _, second = hear(model, next_round(prompt, first, text="The Galley is on deck two. " * 3))

    assert [(call.name, json.loads(call.arguments)) for call in first.calls] == [("look", {"page": 3})]
    assert second.usage.input_tokens > second.usage.cached_tokens >= first.usage.input_tokens
    assert (second.cut_to, second.usage.calls) == (None, 1)

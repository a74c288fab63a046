"""What the tests of a model's tools share."""

from dataclasses import replace
from io import BytesIO

from PIL import Image

from pincite.ports.models import Message, Picture, Prompt, Tool, ToolResult

LOOK = Tool("look", "Shows a page.", {"type": "object", "properties": {"page": {"type": "integer"}}})
FIND = Tool("find", "Finds words.", {"type": "object", "properties": {"words": {"type": "string"}}})
WITH_TOOLS = Prompt("Be brief.", [Message("user", "Which room?")], 50, 30, tools=[LOOK, FIND])


def picture_of(image):
    png = BytesIO()
    image.save(png, "PNG")
    return Picture(png.getvalue(), *image.size)


def plain_picture(colour, size=(60, 40)):
    return picture_of(Image.new("RGB", size, colour))


def hear(model, prompt=WITH_TOOLS):
    """The reply's text and its Finish."""
    *pieces, finish = model.stream(prompt)
    return "".join(pieces), finish


def next_round(prompt, finish, *said, text="Found.", **result):
    """The prompt that gives each of the reply's calls the same result."""
    results = [ToolResult(call.id, text, **result) for call in finish.calls]
    turns = [Message("assistant", *finish.parts), Message("user", *results, *said)]
    return replace(prompt, messages=[*prompt.messages, *turns])

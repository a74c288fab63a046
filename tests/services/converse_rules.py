"""What Converse is documented or reported to refuse."""

import base64
import re
from io import BytesIO

from PIL import Image

from tests.services.event_stream import AFTER_REASONING, signature
from tests.services.stand_in import AwsError

PROFILE = re.compile(r"(us|eu|au|apac|global)\.")
_NO_PICTURES = "This model doesn't support the image field for user messages. Remove image and try again."


def require(condition, message):
    if not condition:
        raise AwsError("ValidationException", message=message)


def check(model, body, *, has_tools, has_sight):
    roles = [message["role"] for message in body["messages"]]
    require(
        roles == ["user", "assistant"] * (len(roles) // 2) + ["user"], "Roles must alternate from the user's."
    )
    require(has_tools or "toolConfig" not in body, "This model doesn't support tool use in streaming mode.")
    texts = _all("text", body.get("system", []))
    for message in body["messages"]:
        blocks = message["content"]
        inner = [block for result in _all("toolResult", blocks) for block in result["content"]]
        require(any("cachePoint" not in block for block in blocks), "The content field is empty.")
        texts += _all("text", blocks + inner)
        if pictures := _all("image", blocks + inner):
            require(has_sight and message["role"] == "user", _NO_PICTURES)
            require(_is_claude_or_nova(model) or not _all("image", inner), _NO_PICTURES)
            _check_pictures(pictures)
        _check_reasoning(message)
    require(all(text.strip() for text in texts), "The text field in a ContentBlock is blank.")
    _check_tools(model, body)
    _check_cache_points(model, body)
    _check_settings(model, body)


def _all(kind, blocks):
    return [block[kind] for block in blocks if kind in block]


def _is_claude_or_nova(model):
    return "anthropic.claude" in model or "amazon.nova" in model


def _check_pictures(pictures):
    require(len(pictures) <= 20, "A message holds at most 20 images.")
    for picture in pictures:
        data = base64.b64decode(picture["source"]["bytes"])
        image = Image.open(BytesIO(data))
        require(image.format.lower() == picture["format"], "The image does not match its format.")
        require(len(data) <= 3_750_000 and max(image.size) <= 8000, "The image is too large.")


def _check_reasoning(message):
    blocks = message["content"]
    for reasoning in _all("reasoningText", _all("reasoningContent", blocks)):
        require(reasoning.get("signature") == signature(reasoning["text"]), "Invalid `signature`.")
    if any(call["toolUseId"].endswith(AFTER_REASONING) for call in _all("toolUse", blocks)):
        require("reasoningContent" in blocks[0], "Expected `thinking` or `redacted_thinking`.")


def _check_tools(model, body):
    unanswered, seen = [], []
    for message in body["messages"]:
        calls, results = _all("toolUse", message["content"]), _all("toolResult", message["content"])
        require("toolConfig" in body or not calls, "The toolConfig field must be defined.")
        require(
            sorted(result["toolUseId"] for result in results) == sorted(unanswered)
            and results == _all("toolResult", message["content"][: len(results)]),
            "Expected one toolResult block for each toolUse, at the start of the next message.",
        )
        for result in results:
            require(result["content"], "The content field of a toolResult is empty.")
            require(_is_claude_or_nova(model) or "status" not in result, "The status field is not supported.")
        for call in calls:
            require(isinstance(call["input"], dict), "The format of the value at toolUse.input is invalid.")
            require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", call["name"]), "toolUse.name failed its pattern.")
        unanswered = [call["toolUseId"] for call in calls]
        seen += unanswered
    require(len(seen) == len(set(seen)), "`tool_use` ids must be unique.")
    for tool in _all("toolSpec", body.get("toolConfig", {}).get("tools", [])):
        require(tool["inputSchema"]["json"].get("type") == "object", "inputSchema.json.type must be object.")


def _check_cache_points(model, body):
    tools = body.get("toolConfig", {}).get("tools", [])
    places = [tools, body.get("system", []), *(message["content"] for message in body["messages"])]
    points = sum(len(_all("cachePoint", blocks)) for blocks in places)
    require(points <= 4, "A maximum of 4 blocks with cache_control may be provided.")
    if points and not _is_claude_or_nova(model):
        message = "You invoked an unsupported model or your request did not allow prompt caching."
        raise AwsError("AccessDeniedException", 403, message)
    if "amazon.nova" in model:
        extraneous = "Malformed input request: #/{}: extraneous key [cachePoint] is not permitted"
        require(not _all("cachePoint", tools), extraneous.format("toolConfig/tools/0"))
        for at, blocks in enumerate(places[2:]):
            is_after_result = _all("toolResult", blocks) and _all("cachePoint", blocks)
            require(not is_after_result, extraneous.format(f"messages/{at}/content/0"))


def _check_settings(model, body):
    extra = body.get("additionalModelRequestFields", {})
    if re.search(r"anthropic\.claude-\w+-5", model):
        require(PROFILE.match(model), "On-demand throughput isn't supported. Use an inference profile.")
        require(set(body.get("inferenceConfig", {})) <= {"maxTokens"}, "Sampling settings are not supported.")
        require(set(extra) <= {"output_config", "thinking"}, "Extra inputs are not permitted.")
    else:
        require(not extra, "Extra inputs are not permitted.")

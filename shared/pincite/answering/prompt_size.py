"""How long a prompt is, how long its reply may be, and what to say when a server cut it."""

import json

from pincite.ports.models import PIXELS_PER_TOKEN, Part, Picture, Prompt, ToolCall, ToolResult
from pincite.settings.chat import ChatSettings
from pincite.text.tokens import estimated_tokens

MOST_PICTURES, MOST_PICTURE_BYTES = 20, 12_000_000
"""Bedrock refuses a prompt with more."""
MEND_CONTEXT = "raise its context (for Ollama, OLLAMA_CONTEXT_LENGTH) or lower PINCITE_MAX_PROMPT_TOKENS."


def tokens_in(prompt: Prompt) -> int:
    tools = "".join(f"{each.description}{json.dumps(each.parameters)}" for each in prompt.tools)
    parts = (part for message in prompt.messages for part in message.parts)
    return estimated_tokens(prompt.system + tools) + sum(map(tokens_of, parts))


def tokens_of(part: Part) -> int:
    match part:
        case str():
            return estimated_tokens(part)
        case Picture():
            return part.width * part.height // PIXELS_PER_TOKEN
        case ToolCall():
            return estimated_tokens(part.name + part.arguments)
        case ToolResult():
            return estimated_tokens(part.text) + sum(map(tokens_of, part.pictures))
    return 0  # a server keeps or drops earlier reasoning as it likes


def reply_tokens(settings: ChatSettings, text_tokens: int, thinking_share: float) -> int:
    """Reasoning counts against a reply's limit, so it is given a share of what an answer may take."""
    return text_tokens + int(thinking_share * settings.max_answer_tokens)


def cut_warning(model: str, prompt: Prompt, read: int) -> str:
    sent = f"the prompt's {round(tokens_in(prompt), -2):,} or so tokens"
    return f"The server of {model} read only {read:,} of {sent}: {MEND_CONTEXT}"

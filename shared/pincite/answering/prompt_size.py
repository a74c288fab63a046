"""How long a prompt is, and whether the server read all of it."""

from pincite.models.answers import Usage
from pincite.ports.models import Prompt
from pincite.text.tokens import estimated_tokens

_FEWEST_TOKENS = 0.55
"""No tokenizer takes less than this share of our estimate."""
_USUAL_CONTEXTS = (2048, 4096, 8192)
_AT_THE_LIMIT = 8


def tokens_in(prompt: Prompt) -> int:
    return estimated_tokens(prompt.system) + sum(estimated_tokens(each.text) for each in prompt.messages)


def cut_warnings(model: str, prompt: Prompt, usage: Usage) -> list[str]:
    """A server that cuts a prompt says nothing, but counts far too few tokens, or just its context's."""
    if model.startswith("bedrock:"):
        return []  # it refuses what is too long, and leaves cached tokens out of its count
    read, sent = usage.input_tokens, tokens_in(prompt)
    is_at_a_limit = any(0 <= limit - read <= _AT_THE_LIMIT for limit in _USUAL_CONTEXTS) and read < sent
    if not read or not (is_at_a_limit or read < _FEWEST_TOKENS * sent):
        return []
    return [
        f"The server of {model} read only {read:,} of the prompt's {round(sent, -2):,} or so tokens: "
        "raise its context (for Ollama, OLLAMA_CONTEXT_LENGTH) or lower PINCITE_MAX_PROMPT_TOKENS."
    ]

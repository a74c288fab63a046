"""How long a prompt is, how long its reply may be, and what to say when a server cut it."""

from pincite.ports.models import Prompt
from pincite.settings.chat import ChatSettings
from pincite.text.tokens import estimated_tokens

MEND_CONTEXT = "raise its context (for Ollama, OLLAMA_CONTEXT_LENGTH) or lower PINCITE_MAX_PROMPT_TOKENS."


def tokens_in(prompt: Prompt) -> int:
    return estimated_tokens(prompt.system) + sum(estimated_tokens(each.text) for each in prompt.messages)


def reply_tokens(settings: ChatSettings, text_tokens: int, thinking_share: float) -> int:
    """Reasoning counts against a reply's limit, so it is given a share of what an answer may take."""
    return text_tokens + int(thinking_share * settings.max_answer_tokens)


def cut_warning(model: str, prompt: Prompt, read: int) -> str:
    sent = f"the prompt's {round(tokens_in(prompt), -2):,} or so tokens"
    return f"The server of {model} read only {read:,} of {sent}: {MEND_CONTEXT}"

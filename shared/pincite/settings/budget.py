"""How long a model is waited for and how much it is given to read, which depends on where it runs."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from pincite.settings import Settings

_LOCAL_SECONDS = {
    "first_word_seconds": 600,
    "answer_seconds": 1200,
    "rewrite_seconds": 120,
    "judge_seconds": 600,
}
"""A local model on two cores reads some 20 tokens a second, and is silent until it has read them all."""
_OLLAMA_PORT = ":11434"
_OLLAMA_TOKENS = 3_400
"""Ollama's usual context is 4,096 tokens, the reply included, and it cuts a longer prompt in silence."""
_USUAL_TOKENS = 24_000


@dataclass(frozen=True)
class ModelBudget:
    first_word_seconds: float
    answer_seconds: float
    rewrite_seconds: float
    judge_seconds: float
    prompt_tokens: int
    reading_tokens: int
    """The longest prompt, once the results of tools are added."""


def budget_for(settings: Settings, model: str) -> ModelBudget:
    """The defaults depend on the model's server. A setting that the user gave always wins."""
    server = settings.openai_base_url if model.startswith("openai:") else ""
    is_local = _is_local(server)
    seconds = {
        name: longer if is_local and name not in settings.model_fields_set else getattr(settings, name)
        for name, longer in _LOCAL_SECONDS.items()
    }
    context = settings.max_prompt_tokens or (_OLLAMA_TOKENS if _OLLAMA_PORT in server else None)
    reading = min(settings.max_reading_tokens, context or settings.max_reading_tokens)
    return ModelBudget(**seconds, prompt_tokens=context or _USUAL_TOKENS, reading_tokens=reading)


def _is_local(url: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        return host in ("localhost", "host.docker.internal") or ip_address(host).is_private
    return False

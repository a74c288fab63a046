"""Whether a model takes tools and pictures. No server can be asked, so it is learnt from a refusal."""

import re

from pincite.errors import ModelError
from pincite.ports.models import NoToolsError, NoVisionError, Prompt

_LACKS = r"(?:does not|doesn't|no endpoints found that) support"
_IS_OFF = r"\W* (?:is|are) (?:not|only) (?:supported|enabled)"
_TOOLS = r"(?:tools|tool use|(?:tool|function)[ _-]call(?:s|ing))\b"
_NO_TOOLS = (
    rf"{_LACKS} \W?{_TOOLS}",  # Ollama, Bedrock, OpenRouter
    rf"\b{_TOOLS}{_IS_OFF}",  # OpenAI, Gemini, Groq
    r"(?:unsupported param\w*|unrecognized request arguments? supplied): \W?tools\b",
    r"--enable-auto-tool-choice",  # vLLM
    r"tools param requires --jinja|cannot use tools with stream",  # llama.cpp
    r"conversation blocks and tool \w+ blocks cannot",  # Bedrock, of models that take no text beside them
)
_NO_VISION = (
    rf"{_LACKS} (?:the )?(?:images|image (?:input|field|content)|vision|multi-?modal)",  # Ollama, Bedrock
    rf"\bimage(?:s|_url| inputs?| input modality){_IS_OFF}",  # OpenAI, llama.cpp, Gemini
    r"missing data required for image input",  # Ollama
    r"not a multi-?modal model|at most 0 image",  # vLLM
    r"unknown variant \W?image_url|content must be a string",  # DeepSeek, Groq
)
_WORDINGS: dict[type[ModelError], tuple[str, ...]] = {NoToolsError: _NO_TOOLS, NoVisionError: _NO_VISION}
_NOUNS: dict[type[ModelError], str] = {NoToolsError: "tools", NoVisionError: "pictures"}


class Abilities:
    """Of one model."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._lacks: dict[type[ModelError], str] = {}

    def require(self, prompt: Prompt) -> None:
        """Raises if the prompt needs what the model is known to lack."""
        for lack in _risked_by(prompt):
            if lack in self._lacks:
                raise lack(self._lacks[lack])

    def lack_in(self, reason: str, prompt: Prompt) -> ModelError | None:
        """What a server's reason for refusing the prompt says is lacking, if anything."""
        for lack in _risked_by(prompt):
            if re.search("|".join(_WORDINGS[lack]), reason, re.IGNORECASE):
                return self.note(lack, reason)
        return None

    def note(self, lack: type[ModelError], reason: str) -> ModelError:
        self._lacks[lack] = f"The model {self._model} takes no {_NOUNS[lack]}: {reason.strip(':. ')}."
        return lack(self._lacks[lack])


def _risked_by(prompt: Prompt) -> list[type[ModelError]]:
    needs = {NoToolsError: prompt.tools, NoVisionError: any(each.pictures for each in prompt.messages)}
    return [lack for lack, is_needed in needs.items() if is_needed]

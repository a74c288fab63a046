"""What a chat stream's chunks may hold. The SDK checks nothing, and its types are only OpenAI's own."""

from typing import Any

from pydantic import BaseModel

from pincite.models.answers import Usage


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Function(BaseModel):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class CallDelta(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    extra_content: Any = None
    """Gemini's thought signature, which must be sent back with the call."""


class StreamDelta(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    tool_calls: list[CallDelta] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or self.refusal or ""

    @property
    def thoughts(self) -> dict[str, str]:
        """The reasoning, by the name of the field that it came in."""
        fields = {"reasoning": self.reasoning, "reasoning_content": self.reasoning_content}
        return {name: text for name, text in fields.items() if text and isinstance(text, str)}

    @property
    def is_alive(self) -> bool:
        return any((self.content, self.refusal, self.reasoning, self.reasoning_content, self.tool_calls))


class _Choice(BaseModel):
    delta: StreamDelta | None = None
    finish_reason: str | None = None


class _PromptTokens(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    prompt_tokens_details: _PromptTokens | None = None
    completion_tokens: int | None = None


class StreamChunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None

    @property
    def tokens(self) -> Usage | None:
        if self.usage is None:
            return None
        return Usage(
            calls=1,
            input_tokens=self.usage.prompt_tokens or 0,
            cached_tokens=(self.usage.prompt_tokens_details or _PromptTokens()).cached_tokens or 0,
            output_tokens=self.usage.completion_tokens or 0,
        )

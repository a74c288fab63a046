"""The ports of trained models: embedders, language models and rerankers."""

import math
from array import array
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from pincite.errors import ModelError
from pincite.models.answers import Usage

Vector: TypeAlias = "array[float]"
"""float32 (`array("f")`), of length 1. Not NumPy, which Lambda bundles leave out."""


END_OF_REASONING = "</think>"
PIXELS_PER_TOKEN = 28 * 28
"""Claude's cost for a picture. Other models count fewer tokens."""


def unit_vector(values: Sequence[float]) -> Vector:
    """Scaled to length 1. Zeros, which have no direction, are given an arbitrary one."""
    length = math.hypot(*values)
    return array("f", [value / length if length else len(values) ** -0.5 for value in values])


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Model and size, spelled one way, in the form that the `embedder` setting takes.

        `wordllama`, `minilm`, `onnx:FOLDER`, `openai:NAME` or `bedrock:ID@1024`. It names the index.
        """

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        """One vector a text, for any number of non-empty texts. One past the model's limit is cut."""

    def embed_query(self, text: str) -> Vector: ...


@dataclass(frozen=True)
class Picture:
    png: bytes = field(repr=False)
    width: int
    height: int


@dataclass(frozen=True)
class Tool:
    """A tool, as it is described to a model."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """The arguments as the model wrote them, which may not be valid JSON."""
    signature: Any = None
    """Opaque data that the model's server wants back with the call."""


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    text: str
    pictures: Sequence[Picture] = ()
    is_error: bool = False


@dataclass(frozen=True)
class Reasoning:
    """A model's reasoning, in its provider's own form, to be handed back untouched."""

    block: Mapping[str, Any]


Part: TypeAlias = str | Picture | ToolCall | ToolResult | Reasoning


@dataclass(frozen=True, init=False)
class Message:
    role: Literal["user", "assistant"]
    parts: tuple[Part, ...]

    def __init__(self, role: Literal["user", "assistant"], *parts: Part) -> None:
        object.__setattr__(self, "role", role)
        object.__setattr__(self, "parts", parts)

    @property
    def pictures(self) -> list[Picture]:
        """The message's pictures, including those in tools' results."""
        own = (part.pictures if isinstance(part, ToolResult) else [part] for part in self.parts)
        return [each for parts in own for each in parts if isinstance(each, Picture)]


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: Sequence[Message]
    """Within one answer, messages are only appended, which keeps caches and signatures valid."""
    max_tokens: int
    timeout: float
    """Seconds for the whole reply, retries included."""
    tools: Sequence[Tool] = ()

    @property
    def has_called(self) -> bool:
        """Whether the model has used a tool in it."""
        return any(isinstance(part, ToolResult) for message in self.messages for part in message.parts)


@dataclass(frozen=True)
class Finish:
    complete: bool
    """True if the reply ended by itself or with a call of tools, and was not cut off."""
    usage: Usage = field(default_factory=Usage)
    refused: bool = False
    """The model or its filter declined. Any text is the refusal's own."""
    cut_to: int | None = None
    """If the server cut the prompt, how many of its tokens the model read."""
    parts: Sequence[Part] = ()
    """If it called tools, the whole reply, to hand back as the next message."""

    @property
    def calls(self) -> list[ToolCall]:
        return [each for each in self.parts if isinstance(each, ToolCall)]


class PromptTooLongError(ModelError):
    """The server refused the prompt for its length."""


class NoToolsError(ModelError):
    """The model or its server takes no tools."""


class BrokenCallError(ModelError):
    """The model was at work with tools, and gave neither a whole call nor any text."""


class NoVisionError(ModelError):
    """The model or its server takes no pictures."""


def without_reasoning(reply: str) -> str:
    """Drops all text up to `</think>`. Some servers put the opening tag in the prompt."""
    return reply.rpartition(END_OF_REASONING)[2].strip()


class LanguageModel(Protocol):
    @property
    def name(self) -> str:
        """`openai:NAME` or `bedrock:ID`."""

    def stream(self, prompt: Prompt) -> Generator[str | Finish, None, None]:
        """The reply's text, then one Finish. Closing the generator stops the model.

        Empty strings are signs of life: one when the stream opens, since many models think in silence, and
        more for any reasoning or call that is sent. Take the whole through `without_reasoning`.

        A fault or timeout before any text raises (ModelError for an empty reply); after some text, it
        ends in `Finish(complete=False)`. A refusal or a call of tools needs no text. A call that
        was cut off is not handed over.
        """


class Reranker(Protocol):
    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """A score from 0 to 1 for each text, in the order given."""

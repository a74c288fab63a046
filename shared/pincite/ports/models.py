"""The ports behind which a trained model stands."""

import math
from array import array
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from pincite.errors import ModelError
from pincite.models.answers import Usage

Vector: TypeAlias = "array[float]"
"""float32 (`array("f")`), of length 1. Not NumPy, which Lambda bundles leave out."""


END_OF_REASONING = "</think>"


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
class Message:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: Sequence[Message]
    max_tokens: int
    timeout: float
    """Seconds for the whole reply, retries included."""


@dataclass(frozen=True)
class Finish:
    complete: bool
    usage: Usage = field(default_factory=Usage)
    refused: bool = False
    """The model or its filter declined. Any text is the refusal's own."""
    cut_to: int | None = None
    """If the server cut the prompt, how many of its tokens the model read."""


class PromptTooLongError(ModelError):
    """The server refused the prompt for its length."""


def without_reasoning(reply: str) -> str:
    """Some servers open the reasoning in the prompt, so that only its end shows what it was."""
    return reply.rpartition(END_OF_REASONING)[2].strip()


class LanguageModel(Protocol):
    @property
    def name(self) -> str:
        """`openai:NAME` or `bedrock:ID`."""

    def stream(self, prompt: Prompt) -> Generator[str | Finish, None, None]:
        """The reply's text, then one Finish. Closing the generator stops the model.

        Empty strings are signs of life: one when the stream opens, since many models think in silence, and
        more for any reasoning that is sent. Take the whole through `without_reasoning`.

        A fault or timeout before any text raises (ModelError for an empty reply); after some text, it
        ends in `Finish(complete=False)`. A refusal needs no text.
        """


class Reranker(Protocol):
    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """A score from 0 to 1 for each text, in the order given."""

"""Titan and Cohere embeddings through Bedrock."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from threading import Event
from typing import TYPE_CHECKING, Any, Literal

from botocore.exceptions import ClientError

from pincite.adapters.aws.calls import batches, call, error_code, request_seconds
from pincite.adapters.aws.clients import make_client
from pincite.errors import BusyError, ConfigurationError, UnavailableError
from pincite.ports.models import Vector, unit_vector
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_bedrock_runtime import BedrockRuntimeClient

Purpose = Literal["search_document", "search_query"]
_DEFAULT_SIZE = 1024
_TITAN_MAX_TOKENS = 8192


@dataclass(frozen=True)
class _Family:
    sizes: tuple[int, ...]
    texts_per_call: int
    max_characters: int


_TITAN = _Family((256, 512, 1024), 1, 50_000)
_COHERE_V3 = _Family((1024,), 96, 2_048)
# 96 texts of this length stay under the limit of 20 MB a request.
_COHERE_V4 = _Family((256, 512, 1024, 1536), 96, 50_000)
_FAMILIES = {
    "amazon.titan-embed-text-v2": _TITAN,
    "cohere.embed-english-v3": _COHERE_V3,
    "cohere.embed-multilingual-v3": _COHERE_V3,
    "cohere.embed-v4": _COHERE_V4,
}


class BedrockEmbedder:
    """`spec` is `ID` or `ID@SIZE`, where ID may also be an inference profile's."""

    def __init__(self, spec: str, settings: Settings) -> None:
        self._model_id, _, size = spec.partition("@")
        family = next((family for name, family in _FAMILIES.items() if name in self._model_id), None)
        if family is None:
            raise ConfigurationError(
                f"{self._model_id} is not an embedding model that Pincite knows: use {', '.join(_FAMILIES)}."
            )
        sizes = list(map(str, family.sizes))
        if size and size not in sizes:
            raise ConfigurationError(f"{self._model_id} has no size {size}: use {', '.join(sizes)}.")
        self._family, self._size, self._settings = family, int(size or _DEFAULT_SIZE), settings
        self._pool = ThreadPoolExecutor(settings.bedrock_concurrency, "pincite-embed")
        self._calls_answered = 0

    @property
    def name(self) -> str:
        return f"bedrock:{self._model_id}@{self._size}"

    @cached_property
    def _client(self) -> "BedrockRuntimeClient":
        client: BedrockRuntimeClient = make_client(
            "bedrock-runtime",
            region=self._settings.bedrock_region,
            read_timeout=15,
            max_pool_connections=self._settings.bedrock_concurrency + 32,
        )
        return client

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        over = Event()
        try:
            groups = self._pool.map(
                partial(self._embed_through_throttling, over), batches(texts, self._family.texts_per_call)
            )
            return [vector for group in groups for vector in group]
        finally:
            over.set()  # once one text has failed, the others stop trying

    def embed_query(self, text: str) -> Vector:
        attempt = partial(self._embed, [text], "search_query")
        return call("Bedrock", attempt, request_seconds(self._settings))[0]

    def _embed_through_throttling(self, over: Event, texts: Sequence[str]) -> list[Vector]:
        """Waits out throttling while any call gets through, since giving up would waste those that did."""

        def attempt() -> list[Vector]:
            return [] if over.is_set() else self._embed(texts, "search_document")

        while True:
            answered = self._calls_answered
            try:
                vectors = call("Bedrock", attempt, self._settings.aws_retry_seconds)
            except BusyError:
                if self._calls_answered == answered:
                    raise
            else:
                self._calls_answered += 1
                return vectors

    def _embed(self, texts: Sequence[str], purpose: Purpose) -> list[Vector]:
        texts = [text[: self._family.max_characters] for text in texts]
        rows = [self._titan(texts[0])] if self._family is _TITAN else self._cohere(texts, purpose)
        if len(rows) != len(texts) or any(len(row) != self._size for row in rows):
            raise UnavailableError(f"{self._model_id} did not return a vector of {self._size} for each text.")
        return [unit_vector(row) for row in rows]

    def _titan(self, text: str) -> list[float]:
        """Titan does not truncate and its tokenizer is not public, so a refused text is shortened."""
        while True:
            try:
                reply = self._invoke({"inputText": text, "dimensions": self._size, "normalize": True})
                return list(reply.get("embedding", []))
            except ClientError as error:
                surely_fits = len(text.encode(errors="replace")) < _TITAN_MAX_TOKENS
                if error_code(error) != "ValidationException" or surely_fits:
                    raise
                text = text[: len(text) * 3 // 4]

    def _cohere(self, texts: Sequence[str], purpose: Purpose) -> list[list[float]]:
        request: dict[str, Any] = {"texts": texts, "input_type": purpose, "truncate": "END"}
        if self._family is _COHERE_V4:
            request |= {"truncate": "RIGHT", "output_dimension": self._size, "embedding_types": ["float"]}
        rows = self._invoke(request).get("embeddings", [])
        return list(rows["float"] if isinstance(rows, dict) else rows)

    def _invoke(self, request: dict[str, Any]) -> dict[str, Any]:
        reply = self._client.invoke_model(
            modelId=self._model_id,
            body=json.dumps(request, ensure_ascii=False).encode(errors="replace"),
            contentType="application/json",
            accept="application/json",
        )
        return dict(json.loads(reply["body"].read()))

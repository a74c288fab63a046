"""Bedrock's Rerank API."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pincite.adapters.aws.calls import batches, call, request_seconds
from pincite.adapters.aws.clients import make_client
from pincite.errors import UnavailableError
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_bedrock_agent_runtime import AgentsforBedrockRuntimeClient

_TEXTS_PER_CALL = 1000
_MAX_CHARACTERS = 32_000


class BedrockReranker:
    def __init__(self, model_id: str, settings: Settings) -> None:
        self._model_id, self._settings = model_id, settings

    @cached_property
    def _client(self) -> "AgentsforBedrockRuntimeClient":
        region = self._settings.rerank_region or self._settings.bedrock_region
        client: AgentsforBedrockRuntimeClient = make_client(
            "bedrock-agent-runtime", region=region, read_timeout=10
        )
        return client

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        seconds = request_seconds(self._settings)
        return [
            score
            for batch in batches(texts, _TEXTS_PER_CALL)
            for score in call("Bedrock", partial(self._score, query, batch), seconds)
        ]

    def _score(self, query: str, texts: Sequence[str]) -> list[float]:
        documents = [{"type": "TEXT", "textDocument": {"text": text[:_MAX_CHARACTERS]}} for text in texts]
        model = {"modelConfiguration": {"modelArn": self._model_arn()}, "numberOfResults": len(texts)}
        request: dict[str, Any] = {
            "queries": [{"type": "TEXT", "textQuery": {"text": query[:_MAX_CHARACTERS]}}],
            "sources": [{"type": "INLINE", "inlineDocumentSource": document} for document in documents],
            "rerankingConfiguration": {
                "type": "BEDROCK_RERANKING_MODEL",
                "bedrockRerankingConfiguration": model,
            },
        }
        pages = self._client.get_paginator("rerank").paginate(**request)
        scores = {result["index"]: result["relevanceScore"] for page in pages for result in page["results"]}
        if len(scores) != len(texts):
            raise UnavailableError(f"{self._model_id} did not score every passage.")
        return [min(1.0, max(0.0, scores[index])) for index in range(len(texts))]

    def _model_arn(self) -> str:
        if self._model_id.startswith("arn:"):
            return self._model_id
        meta = self._client.meta
        return f"arn:{meta.partition}:bedrock:{meta.region_name}::foundation-model/{self._model_id}"

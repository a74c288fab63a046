"""Embeddings from any OpenAI-compatible endpoint."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import httpx2
from pydantic import BaseModel, FiniteFloat, ValidationError

from pincite.adapters.openai.refusals import busy, is_too_long, reason_in
from pincite.adapters.retries import retried
from pincite.errors import ConfigurationError, UnavailableError
from pincite.ports.memo import once
from pincite.ports.models import Vector, unit_vector
from pincite.settings import Settings

if TYPE_CHECKING:
    from pincite.adapters.openai.client import Client

_TEXTS_PER_REQUEST = 32
_MOST_BYTES = 8_000  # a token is at least a byte, so this fits the usual limit of 8,192
_FEWEST_CHARACTERS = 200
_RETRY_SECONDS = 60
_logger = logging.getLogger("pincite")


class _Embedding(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class _Embeddings(BaseModel):
    data: list[_Embedding]


def _client(settings: Settings) -> "Client":
    """The SDK takes a second to import, and an embedder is often made only for its name."""
    from pincite.adapters.openai.client import Client

    return Client(settings)


class OpenAiEmbedder:
    def __init__(self, model: str, settings: Settings) -> None:
        self.name = f"openai:{model}"
        self._model = model
        self._client = once(lambda: _client(settings))
        self._warn_of_cutting = once(
            lambda: _logger.warning(
                "Some chunks are too long for %s, so only their start is embedded: lower PINCITE_CHUNK_SIZE.",
                self.name,
            )
        )

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        cut = [text.encode(errors="ignore")[:_MOST_BYTES].decode(errors="ignore") for text in texts]
        starts = range(0, len(cut), _TEXTS_PER_REQUEST)
        return [vector for at in starts for vector in self._embed(cut[at : at + _TEXTS_PER_REQUEST])]

    def embed_query(self, text: str) -> Vector:
        return self.embed_passages([text])[0]

    def _embed(self, texts: list[str]) -> list[Vector]:
        response = retried(lambda: self._post(texts), on=UnavailableError, seconds=_RETRY_SECONDS)
        # Servers do not tell their model's limit, so a request that is too long is cut until it passes.
        if is_too_long(response) and len(texts) > 1:
            return [vector for text in texts for vector in self._embed([text])]
        if is_too_long(response) and len(texts[0]) > _FEWEST_CHARACTERS:
            self._warn_of_cutting()
            return self._embed([texts[0][: len(texts[0]) // 2]])
        if not response.is_success:
            reason = "" if response.status_code in (401, 403) else reason_in(response)
            raise ConfigurationError(
                f"The endpoint refused {self.name} with HTTP {response.status_code}{reason}: "
                "check the model's name, PINCITE_OPENAI_BASE_URL and PINCITE_OPENAI_API_KEY."
            )
        try:
            data = _Embeddings.model_validate_json(response.content).data
        except ValidationError:
            data = []
        if len(data) != len(texts) or not all(item.embedding for item in data):
            raise UnavailableError(f"The endpoint of {self.name} did not return a vector for each text.")
        return [unit_vector(item.embedding) for item in sorted(data, key=lambda item: item.index)]

    def _post(self, texts: list[str]) -> httpx2.Response:
        import openai

        try:
            return self._client().embed(self._model, texts)
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ or error
            if isinstance(cause, httpx2.UnsupportedProtocol):
                raise ConfigurationError(
                    "PINCITE_OPENAI_BASE_URL is not an http or https address."
                ) from error
            raise UnavailableError(f"The endpoint of {self.name} cannot be reached: {cause}.") from error
        if response.status_code == 429:
            raise busy(f"The endpoint of {self.name} is limiting requests{reason_in(response)}.", response)
        if response.is_server_error and not is_too_long(response):
            status = f"HTTP {response.status_code}{reason_in(response)}"
            raise UnavailableError(f"The endpoint of {self.name} failed with {status}.")
        return response

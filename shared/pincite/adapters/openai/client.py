"""OpenAI's SDK, pointed at our endpoint and made to ignore its own environment variables."""

from collections.abc import Mapping
from typing import Any

import httpx2
from openai import Omit, OpenAI, RequestOptions, Stream

from pincite.errors import ConfigurationError
from pincite.settings import Settings

_AZURE_VERSION = "api-version"


class _Sdk(OpenAI):
    @property
    def default_headers(self) -> dict[str, str | Omit]:
        """Leaves out OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, meant for OpenAI."""
        kind = "application/json"
        return {"Accept": kind, "Content-Type": kind, "User-Agent": self.user_agent}


class Client:
    """It raises the SDK's errors, and retries nothing."""

    def __init__(self, settings: Settings) -> None:
        try:
            url = httpx2.URL(settings.openai_base_url)
        except httpx2.InvalidURL as error:
            raise ConfigurationError("PINCITE_OPENAI_BASE_URL is not a web address.") from error
        key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else ""
        self._headers: dict[str, str | Omit] = {"Authorization": f"Bearer {key}" if key else Omit()}
        # Azure documents a bearer token only for Entra, and `api-key` for keys
        if key and _AZURE_VERSION in url.params:
            self._headers["api-key"] = key
        self._sdk = _Sdk(
            api_key="unused",  # without one, the SDK reads OPENAI_API_KEY
            base_url=url.copy_with(query=None),  # the SDK would append each route after the query
            default_query=dict(url.params),
            max_retries=0,
            timeout=httpx2.Timeout(120, connect=5),
            # the SDK's default client follows redirects, and would send `api-key` to the new host
            http_client=httpx2.Client(),
        )
        self.address = self._sdk.base_url.copy_with(username=None, password=None)
        """The base URL without credentials, for use in messages."""

    def chat(self, body: Mapping[str, Any], timeout: float) -> Stream[Any]:
        chunks: Stream[Any] = self._sdk.chat.completions.create(
            **body, stream=True, timeout=timeout, extra_headers=self._headers
        )
        return chunks

    def properties(self, model: str, timeout: float) -> Any:
        """llama.cpp's description of itself, from `/props` beside `/v1`."""
        base = self._sdk.base_url
        url = base.copy_with(path=f"{base.path.removesuffix('/').removesuffix('/v1')}/props")
        options: RequestOptions = {"headers": self._headers, "params": {"model": model}, "timeout": timeout}
        return self._sdk.get(str(url), cast_to=object, options=options)

    def embed(self, model: str, texts: list[str]) -> httpx2.Response:
        # `embeddings.create` always names an encoding, and servers differ in which they refuse.
        body = {"model": model, "input": texts}
        return self._sdk.post(
            "/embeddings", body=body, cast_to=httpx2.Response, options={"headers": self._headers}
        )

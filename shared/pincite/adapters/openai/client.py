"""OpenAI's SDK, pointed at our endpoint and deaf to its own environment variables."""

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
        """Its own add OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, meant for another host."""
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
        if key and _AZURE_VERSION in url.params:  # these routes document a bearer only for Entra's tokens
            self._headers["api-key"] = key
        self._sdk = _Sdk(
            api_key="unused",  # given none, it reads OPENAI_API_KEY
            base_url=url.copy_with(query=None),  # the query would have each route appended to it
            default_query=dict(url.params),
            max_retries=0,
            timeout=httpx2.Timeout(120, connect=5),
            http_client=httpx2.Client(),  # the SDK's own follows redirects, and takes `api-key` along
        )
        self.address = self._sdk.base_url.copy_with(username=None, password=None)
        """Without what may be secret."""

    def chat(self, body: Mapping[str, Any], timeout: float) -> Stream[Any]:
        chunks: Stream[Any] = self._sdk.chat.completions.create(
            **body, stream=True, timeout=timeout, extra_headers=self._headers
        )
        return chunks

    def properties(self, model: str, timeout: float) -> Any:
        """llama.cpp's account of itself, which lies beside `/v1`."""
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

"""What the OpenAI-compatible adapters share: the connection, and a server's reasons."""

import re
from contextlib import suppress
from textwrap import shorten

import httpx

from pincite.errors import BusyError, ConfigurationError
from pincite.settings import Settings

_LONGEST_REASON = 300
_AZURE_VERSION = "api-version"
_TOO_LONG = re.compile(r"too (?:long|large|many|big)|length|context|tokens|exceed", re.IGNORECASE)


def openai_client(settings: Settings) -> httpx.Client:
    try:
        url = httpx.URL(settings.openai_base_url)
    except httpx.InvalidURL as error:
        raise ConfigurationError("PINCITE_OPENAI_BASE_URL is not a web address.") from error
    headers = {}
    if key := settings.openai_api_key:
        headers["Authorization"] = f"Bearer {key.get_secret_value()}"
        if _AZURE_VERSION in url.params:  # these routes document a bearer only for Entra's tokens
            headers["api-key"] = key.get_secret_value()
    # Left in the base, the query would have each route appended to it.
    return httpx.Client(
        base_url=url.copy_with(query=None),
        params=url.params,
        headers=headers,
        timeout=httpx.Timeout(120, connect=5),
    )


def reason_in(response: httpx.Response) -> str:
    """The server's own words, ready to follow ours in a sentence; or ""."""
    try:
        return reason_of(response.json())
    except ValueError:
        return "" if "html" in response.headers.get("content-type", "") else reason_of(response.text)


def reason_of(error: object) -> str:
    while isinstance(error, dict | list) and error:
        error = (
            error[0]
            if isinstance(error, list)
            else error.get("message") or error.get("error") or error.get("detail")
        )
    words = shorten(error, _LONGEST_REASON, placeholder="…").rstrip(".") if isinstance(error, str) else ""
    return words and f": {words}"


def busy(message: str, response: httpx.Response) -> BusyError:
    error = BusyError(message)
    with suppress(ValueError):
        error.retry_after = float(response.headers.get("retry-after", 0))
    return error


def is_too_long(response: httpx.Response) -> bool:
    """llama.cpp says so with a 500."""
    is_refused = response.status_code in (400, 422, 500)
    return response.status_code == 413 or (is_refused and bool(_TOO_LONG.search(reason_in(response))))

"""Calls to a served or deployed tenant, with its problems turned back into our errors."""

import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel

from pincite import errors
from pincite.adapters.retries import retried
from pincite.models.documents import Upload
from pincite.settings import Settings

M = TypeVar("M", bound=BaseModel)

_ERRORS = {
    kind.code: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, errors.PinciteError)
}
_TIMEOUT = httpx.Timeout(180, connect=10)
_THROTTLED_ATTEMPTS = 7
_PAGE_SIZE = 100
_JSON = {"Content-Type": "application/json"}


class HttpClient:
    def __init__(self, url: str, settings: Settings) -> None:
        if not url.startswith(("http://", "https://")):
            raise errors.InvalidRequestError(f"{url} is not an http:// or https:// address.")
        self.url, self._settings = url.rstrip("/").removesuffix("/v1"), settings
        self._http = httpx.Client(timeout=_TIMEOUT)
        self._token = settings.token.get_secret_value() if settings.token else None
        self._renew_at = 0.0

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def open(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        """A successful response whose body has not been read yet."""
        options["params"] = {k: v for k, v in options.get("params", {}).items() if v is not None}
        if "json" in options:
            # A terminal can hand us bytes that are not UTF-8.
            body = json.dumps(options.pop("json"), ensure_ascii=False).encode(errors="replace")
            options |= {"content": body, "headers": options.get("headers", {}) | _JSON}
        with self._reaching(self.url):
            options["headers"] = options.get("headers", {}) | self._authorization()
            request = self._http.build_request(method, f"{self.url}/v1{path}", **options)
            with closing(retried(lambda: self._send(request), attempts=_THROTTLED_ATTEMPTS)) as response:
                yield self._require_success(response)

    def json(self, method: str, path: str, **options: Any) -> Any:
        with self.open(method, path, **options) as response:
            response.read()
            return response.json()

    def one(self, model: type[M], method: str, path: str, **options: Any) -> M:
        return model.model_validate(self.json(method, path, **options))

    def items(self, model: type[M], method: str, path: str, **options: Any) -> list[M]:
        return [model.model_validate(item) for item in self.json(method, path, **options)["items"]]

    def every(self, model: type[M], path: str, **params: Any) -> list[M]:
        """All pages of a list."""
        found: list[M] = []
        while True:
            page = self.json("GET", path, params=params | {"limit": _PAGE_SIZE})
            found += map(model.model_validate, page["items"])
            if not page["next_cursor"]:
                return found
            params["cursor"] = page["next_cursor"]

    def upload(self, name: str, content: bytes | Path) -> None:
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        target = self.one(Upload, "POST", "/documents", json={"name": name, "size": size})
        # The form carries its own permission, and our token must not go to S3.
        with (
            BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file,
            self._reaching("The upload address"),
        ):
            self._require_success(
                self._http.post(target.url, data=target.fields, files={"file": ("file", file)})
            )

    def _send(self, request: httpx.Request) -> httpx.Response:
        response = self._http.send(request, stream=True)
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            response.close()
            raise errors.BusyError(f"{self.url} is limiting requests: try again shortly.")
        return response

    def _authorization(self) -> dict[str, str]:
        client_id, secret = self._settings.client_id, self._settings.client_secret
        if client_id and secret and time.monotonic() >= self._renew_at:
            grant = self._sign_in(client_id, secret.get_secret_value())
            self._token, self._renew_at = grant["access_token"], time.monotonic() + grant["expires_in"] / 2
        return {"Authorization": f"Bearer {self._token}"} if self._token else {}

    def _sign_in(self, client_id: str, secret: str) -> Any:
        cognito = self._require_success(self._http.get(f"{self.url}/v1/sign-in")).json()["cognito"]
        if cognito is None:
            raise errors.ConfigurationError(f"{self.url} has no sign-in: unset PINCITE_CLIENT_ID.")
        form = {"grant_type": "client_credentials"}
        response = self._http.post(f"{cognito['domain']}/oauth2/token", data=form, auth=(client_id, secret))
        if response.is_client_error:
            raise errors.ConfigurationError("Cognito refused PINCITE_CLIENT_ID and PINCITE_CLIENT_SECRET.")
        return self._require_success(response).json()

    def _require_success(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        response.read()
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise errors.ConfigurationError(
                f"{self.url} did not accept the caller. It needs a valid PINCITE_TOKEN, "
                "or PINCITE_CLIENT_ID and PINCITE_CLIENT_SECRET."
            )
        if response.headers.get("content-type", "").startswith("application/problem+json"):
            raise error_for(response.json())
        kind = errors.UnavailableError if response.is_server_error else errors.PinciteError
        raise kind(f"{response.url.host} answered {response.status_code} {response.reason_phrase}.")

    @contextmanager
    def _reaching(self, what: str) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise errors.UnavailableError(
                f"{what} could not be reached: {str(error) or type(error).__name__}."
            ) from error
        except json.JSONDecodeError as error:
            raise errors.ConfigurationError(f"{what} does not answer as Pincite does.") from error


def error_for(problem: dict[str, Any]) -> errors.PinciteError:
    return _ERRORS.get(problem.get("code", ""), errors.PinciteError)(
        problem.get("detail", "The request failed.")
    )

"""What holds for every request: who may reach us, how much they may send, and how a failure looks."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pincite.api.problems import problem_for
from pincite.errors import ForbiddenError, TooLargeError
from pincite.settings import Settings

UPLOAD_PATH = "/v1/uploads"
_FORM_OVERHEAD_BYTES = 16_384
_DEFAULT_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            if self._settings.auth == "local":
                self._check_site(Headers(scope=scope))
            await self._app(scope, self._limited(scope, receive), send_with_headers)
        except ClientDisconnect:
            return None
        except Exception as error:
            problem = problem_for(error)
            if not started:
                await problem.response()(scope, receive, send_with_headers)

    def _check_site(self, headers: Headers) -> None:
        """Keeps other sites' pages from using a server that trusts whoever can reach it."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._settings.needs_token and not is_loopback(_hostname(host)):
            raise ForbiddenError("Without PINCITE_TOKEN this server answers only as localhost or 127.0.0.1.")
        if origin is not None and origin not in (
            f"http://{host}",
            f"https://{host}",
            *self._settings.cors_origins,
        ):
            raise ForbiddenError("This site may not call the server: add it to PINCITE_CORS_ORIGINS.")

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        is_upload = scope["path"] == UPLOAD_PATH
        limit = self._settings.max_file_bytes if is_upload else self._settings.max_request_bytes
        allowed = limit + (_FORM_OVERHEAD_BYTES if is_upload else 0)
        too_large = f"The {'file' if is_upload else 'request'} is larger than the limit of {limit:,} bytes."
        declared = Headers(scope=scope).get("content-length", "")
        if declared.isdecimal() and int(declared) > allowed:
            raise TooLargeError(too_large)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > allowed:
                raise TooLargeError(too_large)
            return message

        return receive_within_limit


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""

"""What the in-process stand-ins share: a loopback HTTP server that remembers its requests."""

import itertools
import json
import math
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPConnection, HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from urllib.parse import unquote, urlsplit

_SIGNATURE = re.compile(
    r"AWS4-HMAC-SHA256 Credential=(?P<access_key>[^/]+)/\d{8}/"
    r"(?P<region>[^/]+)/(?P<service>[^/]+)/aws4_request,"
    r" ?SignedHeaders=(?P<headers>[^,]+), ?Signature=(?P<signature>[0-9a-f]{64})"
)
_PER_CONNECTION = {"connection", "content-length", "expect", "transfer-encoding"}


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def operation(self):
        """For the services that name it in a header: DynamoDB, SQS and Textract."""
        return self.headers.get("X-Amz-Target", "").rpartition(".")[2]

    @property
    def signed(self):
        """The parts of its SigV4 header, or nothing."""
        match = _SIGNATURE.fullmatch(self.headers.get("Authorization", ""))
        return match.groupdict() if match else {}

    @property
    def access_key(self):
        return self.signed.get("access_key")


@dataclass
class Reply:
    status: int
    body: bytes | Iterable[bytes]
    """Pieces are sent as they come."""
    headers: dict = field(default_factory=dict)


def json_reply(value, status=200):
    return Reply(status, json.dumps(value).encode(), {"Content-Type": "application/json"})


class AwsError(Exception):
    """Raised in a stand-in, it becomes an error reply that both of AWS's JSON protocols read."""

    def __init__(self, code, status=400, message="Refused by a stand-in."):
        self.reply = json_reply({"__type": code, "message": message}, status)
        self.reply.headers["x-amzn-ErrorType"] = code


def failing(error, times=math.inf):
    """A `fault` that raises `error` for the next few requests, or for all."""
    turns = itertools.count()

    def fault(request, answer):
        if next(turns) < times:
            raise error
        return answer(request)

    return fault


def unanswered(seconds, path):
    """A `fault` that sends not even a status line to requests whose path ends so, and then hangs up."""

    def fault(request, answer):
        if not request.path.endswith(path):
            return answer(request)
        time.sleep(seconds)
        raise ConnectionResetError

    return fault


def forward(request, url):
    upstream = urlsplit(url)
    connection = (HTTPSConnection if upstream.scheme == "https" else HTTPConnection)(
        upstream.netloc, timeout=120
    )
    headers = {name: value for name, value in request.headers.items() if name.lower() not in _PER_CONNECTION}
    try:
        connection.request(request.method, request.target, request.body, headers)
        response = connection.getresponse()
        dropped = _PER_CONNECTION - ({"content-length"} if request.method == "HEAD" else set())
        kept = {name: value for name, value in response.getheaders() if name.lower() not in dropped}
        return Reply(response.status, response.read(), kept)
    finally:
        connection.close()


class StandIn:
    """A context manager. Subclasses define `answer(request) -> Reply`.

    Set `fault` to a function of the request and of `answer` to stand between the two. It may raise
    AwsError, or ConnectionError to hang up.
    """

    def __init__(self):
        self.lock = Lock()
        self.reset()

    def reset(self):
        self.requests = []
        self.fault = None

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def serve(self, request):
        self.requests.append(request)
        fault = self.fault
        try:
            return fault(request, self.answer) if fault else self.answer(request)
        except AwsError as error:
            return error.reply


class Relay(StandIn):
    """Passes everything on, so that a test can put a `fault` before a real server."""

    def __init__(self, upstream):
        self.upstream = upstream
        super().__init__()

    def answer(self, request):
        return forward(request, self.upstream)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.stand_in.serve(Request(self.command, self.path, self.headers, body))
        whole = isinstance(reply.body, bytes)
        framing = {"content-length": len(reply.body)} if whole else {"transfer-encoding": "chunked"}
        self.send_response_only(reply.status)
        for name, value in (framing | {name.lower(): value for name, value in reply.headers.items()}).items():
            self.send_header(name, value)
        self.end_headers()
        if not whole:
            for piece in reply.body:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            self.wfile.write(b"0\r\n\r\n")
        elif self.command != "HEAD":
            self.wfile.write(reply.body)

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = respond  # noqa: N815

"""A scriptable OpenAI-compatible server on loopback: chat streams and embeddings.

with OpenAiServer() as server:
    server.say("The ferry leaves at 06:40 [1].")
    Pincite(home, model="openai:fake", openai_base_url=server.url)
"""

import base64
import itertools
import json
import math
import re
import threading
import zlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pincite.adapters.openai.cut_prompts import PADDING


@dataclass
class Reply:
    text: str | list[str] | Callable[[str], str] = ""
    """Sent three characters at a time; or a list of deltas; or a function of the text of all the
    messages since the assistant's last."""
    reasoning: str = ""
    finish_reason: str | None = "stop"
    """None drops the connection instead of finishing."""
    status: int = 200
    """Any other status sends `text` as the error's message."""
    wait: float = 0
    """Seconds before the stream opens."""
    thinks: float = 0
    """Seconds of silence between that and the first delta."""
    pause: float = 0
    """Seconds after each delta."""
    is_refusal: bool = False
    hangs_up: bool = False
    """Before it has sent anything."""
    events: list[dict] | None = None
    """Sent as they are, in place of all else."""
    headers: dict[str, str] | None = None
    calls: tuple = ()
    """(name, arguments) of each tool that it calls after its text. Arguments are a dict, or as written."""


def text_of(message):
    """Its content, without the pictures."""
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n\n".join(part["text"] for part in content if part["type"] == "text")


def pictures_of(message):
    """The bytes of each."""
    parts = message["content"] if isinstance(message.get("content"), list) else ()
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [base64.b64decode(url.removeprefix("data:image/png;base64,"), validate=True) for url in urls]


class OpenAiServer(ThreadingHTTPServer):
    def __init__(self, dimensions=32, api_key=None, api_version=None):
        """With an `api_version` it is Azure, which wants that in the query, and its key in `api-key`."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.query = f"?api-version={api_version}" if api_version else ""
        self.url += self.query
        self.dimensions, self.api_key = dimensions, api_key
        self.replies = deque()
        self.default = Reply("NO_ANSWER")
        """What is said once the script has run out."""
        self.judgements = deque()
        """The script for the judge's calls, which are kept apart, in `judged`."""
        self.judged = []
        self.plans = deque()
        """The same for the planner's, in `planned`. Once it has run out, the plan adds no search."""
        self.planned = []
        self.counted = []
        """The calls that repeat a prompt only for its count of tokens. They use up no script."""
        self.characters_per_token = 4
        self.tokens_per_picture = 800
        self.cached_tokens = 0
        self.has_tools = self.has_sight = True
        self.signs_calls = False
        """As Gemini does."""
        self.handed_out = {}
        """The reasoning and the signature that must come back with a call, by its id."""
        self.call_numbers = itertools.count(1)
        self.context = math.inf
        self.overflow = "halves"
        """What befalls a longer prompt: Ollama `halves` it, or once `trimmed` it; vLLM `refuses`."""
        self.embedding_faults = deque()
        """Statuses, or (status, message), for the next embedding calls."""
        self.requests = []
        """The body of every other call."""
        self.last_headers = None
        self.disconnected = threading.Event()
        """Set when a client leaves in the middle of a reply."""
        self.closing = threading.Event()

    def say(self, text="", **options):
        """Adds one Reply to the script."""
        self.replies.append(Reply(text, **options))

    def call(self, *calls, text="", **options):
        """Adds one Reply that calls tools side by side: `call(("look", {"page": 3}), ("find", {}))`."""
        self.replies.append(Reply(text, calls=calls, **{"finish_reason": "tool_calls", **options}))

    def rule(self, text="", **options):
        self.judgements.append(Reply(text, **options))

    def plan(self, text="", **options):
        self.plans.append(Reply(json.dumps(text) if isinstance(text, dict) else text, **options))

    def role_of(self, body):
        """The record, the script and the usual reply of whoever is calling."""
        messages = body.get("messages", ())
        last = text_of(messages[-1]) if messages and messages[-1]["role"] == "user" else ""
        if any(text_of(message).endswith(PADDING) for message in messages):
            return self.counted, (), self.default
        if last.endswith("</claims>"):
            return self.judged, self.judgements, self.default
        if last.startswith('{"document": '):
            return self.planned, self.plans, Reply('{"searches": []}')
        return self.requests, self.replies, self.default

    def tokens_in(self, messages, tools=None):
        texts = [message | {"content": text_of(message)} for message in messages]
        pictures = sum(len(pictures_of(message)) for message in messages)
        characters = len(str(texts)) + len(str(tools or ""))
        return int(characters / self.characters_per_token) + pictures * self.tokens_per_picture

    def tokens_read(self, messages, tools=None):
        """Like Ollama, it drops the oldest turns first, and then cuts what is left."""
        while (tokens := self.tokens_in(messages, tools)) > self.context and len(messages) > 2:
            messages = [messages[0], *messages[2:]]
        if tokens <= self.context:
            return tokens
        return self.context // 2 + 2 if self.overflow == "halves" else self.context

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def vector(self, text):
        """Hashed words, so that texts which share words lie close together."""
        vector = [0.01] * self.dimensions
        for word in text.lower().split():
            vector[zlib.crc32(word.strip(".,?!").encode()) % self.dimensions] += 1
        return vector


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.role_of(body)[0].append(body)
        self.server.last_headers = self.headers
        try:
            if not self._has_key():
                self._refuse(401, "Incorrect API key provided.")
            elif self.path == f"/v1/chat/completions{self.server.query}":
                self._chat(body)
            elif self.path == f"/v1/embeddings{self.server.query}":
                self._embed(body)
            else:
                self._refuse(404, "No such route.")
        except ConnectionError:
            self.server.disconnected.set()

    def _has_key(self):
        key = self.server.api_key
        header, value = ("api-key", key) if self.server.query else ("Authorization", f"Bearer {key}")
        return not key or self.headers[header] == value

    def _embed(self, body):
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        if self.server.embedding_faults:
            fault = self.server.embedding_faults.popleft()
            return self._refuse(*(fault if isinstance(fault, tuple) else (fault, "Try again.")))
        if not texts or not all(texts):
            return self._refuse(400, "The input cannot be empty.")
        data = [{"index": at, "embedding": self.server.vector(text)} for at, text in enumerate(texts)]
        return self._json(200, {"object": "list", "data": data, "model": body["model"]})

    def _chat(self, body):
        if fault := next(_faults(body, self.server), None):
            self._refuse(400, fault)
            return
        limit = body.get("max_tokens") or body.get("max_completion_tokens") or 1
        room = self.server.context - self.server.tokens_in(body["messages"], body.get("tools"))
        if self.server.overflow == "refuses" and limit > room:
            why = "'max_tokens' or 'max_completion_tokens' is too large. " if room > 0 else ""
            self._refuse(400, f"{why}This model's maximum context length is {self.server.context} tokens.")
            return
        _, script, usual = self.server.role_of(body)
        reply = script.popleft() if script else usual
        if reply.hangs_up:
            return
        if reply.status != 200:
            self._refuse(reply.status, reply.text, reply.headers)
            return
        self._stream(reply, body)

    def _stream(self, reply, body):
        text = reply.text(_latest_text(body["messages"])) if callable(reply.text) else reply.text
        deltas = [text[at : at + 3] for at in range(0, len(text), 3)] if isinstance(text, str) else text
        self.server.closing.wait(reply.wait)
        self._start(200, "text/event-stream")
        for event in reply.events or ():
            self._event(event)
        if reply.events:
            return
        self._choice({"role": "assistant", "content": None, "reasoning_content": reply.reasoning})
        self.server.closing.wait(reply.thinks)
        for delta in deltas:
            self._choice({"refusal" if reply.is_refusal else "content": delta})
            self.server.closing.wait(reply.pause)
        for index, (name, arguments) in enumerate(reply.calls):
            self._call(index, name, arguments, reply)
        if reply.finish_reason:
            self._choice({}, reply.finish_reason)
            if body.get("stream_options", {}).get("include_usage"):
                usage = {
                    "prompt_tokens": self.server.tokens_read(body["messages"], body.get("tools")),
                    "prompt_tokens_details": {"cached_tokens": self.server.cached_tokens},
                    "completion_tokens": len(deltas) + len(reply.calls),
                }
                self._event({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

    def _call(self, index, name, arguments, reply):
        call = {"id": f"call_{next(self.server.call_numbers)}", "type": "function"}
        if self.server.signs_calls:
            call["extra_content"] = {"google": {"thought_signature": f"signed {call['id']}"}}
        self.server.handed_out[call["id"]] = reply.reasoning or None, call.get("extra_content")
        self._choice({"tool_calls": [{"index": index, **call, "function": {"name": name, "arguments": ""}}]})
        written = arguments if isinstance(arguments, str) else json.dumps(arguments)
        for at in range(0, len(written), 5):
            self._choice({"tool_calls": [{"index": index, "function": {"arguments": written[at : at + 5]}}]})
            self.server.closing.wait(reply.pause)

    def _choice(self, delta, finish_reason=None):
        self._event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

    def _event(self, data):
        self.wfile.write(f"data: {json.dumps(data, ensure_ascii=False)}\n\n".encode())

    def _refuse(self, status, message, headers=None):
        self._json(status, {"error": {"message": message}}, headers)

    def _json(self, status, body, headers=None):
        self._start(status, "application/json", headers)
        self.wfile.write(json.dumps(body).encode())

    def _start(self, status, content_type, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", content_type)
        self.end_headers()


def _latest_text(messages):
    latest = itertools.takewhile(lambda each: each["role"] in ("user", "tool"), reversed(messages))
    return "\n\n".join(map(text_of, reversed(list(latest))))


def _faults(body, server):
    """What one real server or another would refuse the request for."""
    if body.get("tools") == []:
        yield "Invalid 'tools': empty array."
    if "tools" in body and not server.has_tools:
        yield f"library/{body['model']}:latest does not support tools"
    if not server.has_sight and any(map(pictures_of, body["messages"])):
        yield "Invalid content type. image_url is only supported by certain models."
    unanswered, seen = set(), set()
    for message in [*body["messages"], {"role": "the end", "content": ""}]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered:
                yield "A message with role 'tool' must answer one of the preceding 'tool_calls', once."
            unanswered.discard(message["tool_call_id"])
        elif unanswered:
            yield "A message with 'tool_calls' must be followed by tool messages for each 'tool_call_id'."
        yield from _content_faults(message)
        for call in message.get("tool_calls", ()):
            if not call["id"] or call["id"] in seen:
                yield "Each of 'tool_calls' needs an id of its own."
            unanswered.add(call["id"])
            seen.add(call["id"])
            yield from _call_faults(call, message, server)


def _content_faults(message):
    if message["role"] != "user" and isinstance(message.get("content"), list):
        yield "Image URLs are only allowed for messages with role 'user'."
    if message["role"] == "tool" and not text_of(message).strip():
        yield "A tool's message cannot be empty."
    if message.get("content") is None and not message.get("tool_calls"):
        yield "Invalid value for 'content': expected a string, got null."
    if not all(picture.startswith(b"\x89PNG") for picture in pictures_of(message)):
        yield "You uploaded an unsupported image."


def _call_faults(call, message, server):
    if not re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", call["function"]["name"]):
        yield "Invalid 'function.name': string does not match pattern."
    try:
        arguments = json.loads(call["function"]["arguments"])
        json.dumps(arguments, allow_nan=False)
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        yield "invalid tool call arguments"
    returned = message.get("reasoning_content"), call.get("extra_content")
    if server.handed_out.get(call["id"], returned) != returned:
        yield "A call's reasoning_content and thought_signature must be passed back as they came."

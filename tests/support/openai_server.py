"""A scriptable OpenAI-compatible server on loopback: chat streams and embeddings.

with OpenAiServer() as server:
    server.say("The ferry leaves at 06:40 [1].")
    Pincite(home, model="openai:fake", openai_base_url=server.url)
"""

import json
import math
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
    """Sent three characters at a time; or a list of deltas; or a function of the last message."""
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
        self.rulings = deque()
        """The script for the judge's calls, which are kept apart, in `judged`."""
        self.judged = []
        self.plans = deque()
        """The same for the planner's, in `planned`. Once it has run out, the plan adds no search."""
        self.planned = []
        self.counted = []
        """The calls that repeat a prompt only for its count of tokens. They use up no script."""
        self.characters_per_token = 4
        self.context = math.inf
        self.overflow = "halves"
        """What befalls a longer prompt: Ollama `halves` it, or once `trimmed` it; vLLM `refuses`."""
        self.embedding_faults = deque()
        """Statuses, or (status, message), for the next embedding calls."""
        self.requests = []
        """The body of every other call."""
        self.disconnected = threading.Event()
        """Set when a client leaves in the middle of a reply."""
        self.closing = threading.Event()

    def say(self, text="", **options):
        """Adds one Reply to the script."""
        self.replies.append(Reply(text, **options))

    def rule(self, text="", **options):
        self.rulings.append(Reply(text, **options))

    def plan(self, text="", **options):
        self.plans.append(Reply(json.dumps(text) if isinstance(text, dict) else text, **options))

    def role_of(self, body):
        """The record, the script and the usual reply of whoever is calling."""
        last = body["messages"][-1]["content"] if "messages" in body else ""
        if any(message["content"].endswith(PADDING) for message in body.get("messages", ())):
            return self.counted, (), self.default
        if last.endswith("</claims>"):
            return self.judged, self.rulings, self.default
        if last.startswith('{"document": '):
            return self.planned, self.plans, Reply('{"searches": []}')
        return self.requests, self.replies, self.default

    def tokens_in(self, messages):
        return int(len(str(messages)) / self.characters_per_token)

    def tokens_read(self, messages):
        """Like Ollama, it drops the oldest turns first, and then cuts what is left."""
        while (tokens := self.tokens_in(messages)) > self.context and len(messages) > 2:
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
        limit = body.get("max_tokens") or body.get("max_completion_tokens") or 1
        room = self.server.context - self.server.tokens_in(body["messages"])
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
        text = reply.text(body["messages"][-1]["content"]) if callable(reply.text) else reply.text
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
        if reply.finish_reason:
            self._choice({}, reply.finish_reason)
            if body.get("stream_options", {}).get("include_usage"):
                usage = {
                    "prompt_tokens": self.server.tokens_read(body["messages"]),
                    "completion_tokens": len(deltas),
                }
                self._event({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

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

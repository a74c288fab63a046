"""A language model through Bedrock's ConverseStream."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import cached_property
from itertools import dropwhile, groupby
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

from pincite.adapters.aws.calls import call, error_code, request_seconds
from pincite.adapters.aws.clients import make_client
from pincite.errors import ModelError, PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, Prompt
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_bedrock_runtime import BedrockRuntimeClient

_COMPLETE = ("end_turn", "stop_sequence")
_FILTERED = ("content_filtered", "refusal")


class BedrockModel:
    def __init__(self, model_id: str, settings: Settings) -> None:
        self._model_id, self._settings = model_id, settings
        self._takes_effort = "anthropic.claude" in model_id and settings.bedrock_effort != "default"

    @property
    def name(self) -> str:
        return f"bedrock:{self._model_id}"

    @cached_property
    def _client(self) -> "BedrockRuntimeClient":
        client: BedrockRuntimeClient = make_client(
            "bedrock-runtime", region=self._settings.bedrock_region, read_timeout=300
        )
        return client

    def stream(self, prompt: Prompt) -> Generator[str | Finish, None, None]:
        # A thread does the reading, because a blocked read cannot be given the prompt's deadline.
        deadline = time.monotonic() + prompt.timeout
        reply = _Reply(self._model_id)
        seconds = min(prompt.timeout, request_seconds(self._settings))
        Thread(target=reply.read, args=(lambda: self._open(prompt), seconds), daemon=True).start()
        spoke = False
        try:
            while isinstance(piece := reply.next_piece(deadline), str):
                spoke = spoke or bool(piece)
                yield piece
        finally:
            reply.abandoned.set()
        if isinstance(piece, Finish):
            yield piece
        elif spoke and isinstance(piece, PinciteError):
            yield Finish(complete=False)
        else:
            raise piece

    def _open(self, prompt: Prompt) -> Any:
        request = _request(self._model_id, prompt)
        if self._takes_effort:
            effort = {"output_config": {"effort": self._settings.bedrock_effort}}
            try:
                return self._client.converse_stream(**request, additionalModelRequestFields=effort)["stream"]
            except ClientError as error:
                if error_code(error) != "ValidationException":
                    raise
        stream = self._client.converse_stream(**request)["stream"]
        self._takes_effort = False  # older Claude models refuse the field
        return stream


class _Reply:
    """Passes one reply from the thread that reads it to the one that waits for it."""

    def __init__(self, model_id: str) -> None:
        self.abandoned = Event()
        self._model_id = model_id
        self._pieces: SimpleQueue[str | Finish | Exception] = SimpleQueue()
        self._has_opened = self._has_text = False

    def next_piece(self, deadline: float) -> str | Finish | Exception:
        try:
            return self._pieces.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return UnavailableError(f"The model {self._model_id} did not answer in time.")

    def read(self, open_stream: Callable[[], Any], seconds: float) -> None:
        def attempt() -> Finish:
            # A second attempt would say the first words again.
            if self._has_text or self.abandoned.is_set():
                return Finish(complete=False)
            with closing(open_stream()) as events:
                if not self._has_opened:
                    self._has_opened = True
                    self._pieces.put("")
                return self._relay(events)

        try:
            self._pieces.put(call("Bedrock", attempt, seconds))
        except Exception as error:
            self._pieces.put(error)

    def _relay(self, events: Iterable[Mapping[str, Any]]) -> Finish:
        stop_reason, usage, held = None, Usage(), ""
        for event in events:
            if self.abandoned.is_set():
                return Finish(complete=False)
            delta = event.get("contentBlockDelta", {}).get("delta", {})
            if "reasoningContent" in delta:
                self._pieces.put("")
            held += delta.get("text", "")
            if held.strip() or (held and self._has_text):
                self._has_text = True
                self._pieces.put(held)
                held = ""
            if "messageStop" in event:
                stop_reason = event["messageStop"]["stopReason"]
            if tokens := event.get("metadata", {}).get("usage"):
                usage = Usage(input_tokens=tokens["inputTokens"], output_tokens=tokens["outputTokens"])
        # A guardrail's text is its own message; a filter only cuts short what was being said.
        if stop_reason == "guardrail_intervened" or (stop_reason in _FILTERED and not self._has_text):
            return Finish(complete=False, usage=usage, refused=True)
        if self._has_text:
            return Finish(stop_reason in _COMPLETE, usage)
        if stop_reason is None:
            raise UnavailableError(f"The model {self._model_id} broke off before it said anything.")
        raise ModelError(f"The model {self._model_id} gave an empty reply (it stopped with {stop_reason}).")


def _request(model_id: str, prompt: Prompt) -> dict[str, Any]:
    """Converse wants turns that are not blank, and that alternate from the user's. No temperature: new
    Claude models refuse one."""
    spoken = (message for message in prompt.messages if message.text.strip())
    turns = groupby(dropwhile(lambda message: message.role != "user", spoken), lambda message: message.role)
    request: dict[str, Any] = {
        "modelId": model_id,
        "messages": [{"role": role, "content": [{"text": m.text} for m in turn]} for role, turn in turns],
        "inferenceConfig": {"maxTokens": prompt.max_tokens},
    }
    if prompt.system.strip():
        request["system"] = [{"text": prompt.system}]
    return request

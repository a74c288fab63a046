"""A language model through Bedrock's ConverseStream."""

import re
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

from pincite.adapters.abilities import Abilities
from pincite.adapters.aws.calls import call, error_code, request_seconds
from pincite.adapters.aws.clients import make_client
from pincite.adapters.aws.converse_reply import ConverseReply
from pincite.adapters.aws.converse_request import Extras, converse_request
from pincite.errors import PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, Prompt, PromptTooLongError
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_bedrock_runtime import BedrockRuntimeClient

_INVALID = "validationexception"
"""Lower case, because inside a stream it is spelled `validationException`."""
_NO_CACHE = re.compile(r"cachePoint|cache_control|prompt caching", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"(?:input|prompt) is too long|too many input tokens|input tokens exceed|context (?:length|limit|window)",
    re.IGNORECASE,
)


class BedrockModel:
    def __init__(self, model_id: str, settings: Settings) -> None:
        self._model_id, self._settings = model_id, settings
        takes_effort = "anthropic.claude" in model_id and settings.bedrock_effort != "default"
        self._extras = Extras(settings.bedrock_effort if takes_effort else None)
        self._abilities = Abilities(self.name)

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
        self._abilities.require(prompt)
        # A thread does the reading, because a blocked read cannot be given the prompt's deadline.
        deadline = time.monotonic() + prompt.timeout
        relay = _Relay(self._model_id, prompt)
        seconds = min(prompt.timeout, request_seconds(self._settings))
        Thread(
            target=relay.read, args=(lambda: self._open(prompt, self._extras), seconds), daemon=True
        ).start()
        spoke = False
        try:
            while isinstance(piece := relay.next_piece(deadline), str):
                spoke = spoke or bool(piece)
                yield piece
        finally:
            relay.abandoned.set()
        if isinstance(piece, Finish):
            yield piece
        elif spoke and isinstance(piece, PinciteError):
            yield _broken_off()
        else:
            raise self._fault_of_prompt(piece.__cause__, prompt) or piece

    def _open(self, prompt: Prompt, extras: Extras) -> Any:
        try:
            stream = self._client.converse_stream(**converse_request(self._model_id, prompt, extras))[
                "stream"
            ]
        except ClientError as error:
            fewer = _without_refused(extras, error)
            if fewer == extras or self._fault_of_prompt(error, prompt):
                raise
            return self._open(prompt, fewer)
        self._extras = extras  # remembered only now, when leaving something out has proved to help
        return stream

    def _fault_of_prompt(self, error: BaseException | None, prompt: Prompt) -> PinciteError | None:
        if not isinstance(error, ClientError) or error_code(error).lower() != _INVALID:
            return None
        reason = " ".join(error.response["Error"].get("Message", "").split()).rstrip(".")
        if _TOO_LONG.search(reason):
            return PromptTooLongError(f"The model {self.name} refused the request: {reason}.")
        return self._abilities.lack_in(reason, prompt)


def _without_refused(extras: Extras, error: ClientError) -> Extras:
    # A model without a cache denies access. Nova has one, but refuses a cache point after a tool's result.
    if _NO_CACHE.search(str(error)):
        only_turns = extras.caches_turns and "messages" in str(error)
        return replace(extras, caches_turns=False, caches_system=extras.caches_system and only_turns)
    if error_code(error).lower() == _INVALID:  # older Claude models refuse the field
        return replace(extras, effort=None)
    return extras


def _broken_off() -> Finish:
    return Finish(complete=False, usage=Usage(calls=1))


class _Relay:
    """Passes one reply from the thread that reads it to the one that waits for it."""

    def __init__(self, model_id: str, prompt: Prompt) -> None:
        self.abandoned = Event()
        self._model_id, self._prompt = model_id, prompt
        self._pieces: SimpleQueue[str | Finish | Exception] = SimpleQueue()
        self._reply: ConverseReply | None = None

    def next_piece(self, deadline: float) -> str | Finish | Exception:
        try:
            return self._pieces.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return UnavailableError(f"The model {self._model_id} did not answer in time.")

    def read(self, open_stream: Callable[[], Any], seconds: float) -> None:
        try:
            self._pieces.put(call("Bedrock", lambda: self._attempt(open_stream), seconds))
        except Exception as error:
            self._pieces.put(error)

    def _attempt(self, open_stream: Callable[[], Any]) -> Finish:
        # A second attempt would say the first words again.
        if (self._reply and self._reply.has_text) or self.abandoned.is_set():
            return _broken_off()
        with closing(open_stream()) as events:
            if not self._reply:
                self._pieces.put("")
            self._reply = ConverseReply(self._model_id, self._prompt)
            for event in events:
                if self.abandoned.is_set():
                    return _broken_off()
                if (piece := self._reply.add(event)) is not None:
                    self._pieces.put(piece)
            return self._reply.finish()

"""Any endpoint that streams OpenAI's chat completions: OpenAI, Ollama, vLLM, llama.cpp and others."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import Any

import httpx
from httpx_sse import EventSource, SSEError
from pydantic import BaseModel, ValidationError

from pincite.adapters.openai.client import busy, is_too_long, openai_client, reason_in, reason_of
from pincite.adapters.openai.cut_prompts import CutDetector
from pincite.adapters.retries import retried
from pincite.errors import BusyError, ConfigurationError, ModelError, PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import END_OF_REASONING, Finish, Prompt, PromptTooLongError
from pincite.settings import Settings

_COMPLETE = ("stop", "end_turn", "eos", "eos_token", "stop_sequence")
"""Servers invent their own reasons for breaking off, so only the natural ends can be listed."""
_FILTERED = "content_filter"
"""Gemini adds its cause: `content_filter: RECITATION`."""
_HUNG_UP = (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError)
"""llama.cpp closes a connection after each stream, sometimes just as the next request is sent on it."""
_THINK = "<think>"
_COUNTING_SHARE = 0.5
"""Of the time that is left: a count that comes late must not cost a reply that is whole."""


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Delta(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or self.refusal or ""

    @property
    def is_alive(self) -> bool:
        return bool(self.content or self.refusal or self.reasoning or self.reasoning_content)


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Event(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None

    @property
    def tokens(self) -> Usage | None:
        if self.usage is None:
            return None
        return Usage(
            input_tokens=self.usage.prompt_tokens or 0, output_tokens=self.usage.completion_tokens or 0
        )


class OpenAiModel:
    def __init__(self, model: str, settings: Settings) -> None:
        self.name = f"openai:{model}"
        self._model = model
        self._client = openai_client(settings)
        self._address = self._client.base_url.copy_with(username=None, password=None)
        effort = settings.openai_reasoning_effort
        self._effort = {"reasoning_effort": effort} if effort else {}
        self._limit_field = "max_tokens"
        self._opens_reasoning = False
        self._cuts = CutDetector()

    def stream(self, prompt: Prompt) -> Generator[str | Finish, None, None]:
        deadline = time.monotonic() + prompt.timeout
        thinking = _Thinking(is_open=self._opens_reasoning)
        spoke, refused, reason, usage = False, False, "", Usage()
        with closing(self._open_with_retries(prompt, deadline)) as response:
            yield ""
            try:
                for event in self._events(response, deadline):
                    usage = event.tokens or usage
                    for choice in event.choices or ():
                        delta, reason = choice.delta or _Delta(), (choice.finish_reason or reason).lower()
                        if delta.is_alive:
                            text = thinking.without(delta.text)
                            spoke, refused = spoke or bool(text), refused or bool(delta.refusal)
                            yield text
            except PinciteError:
                if not spoke:
                    raise
        if reason in _COMPLETE:
            self._opens_reasoning = thinking.closed_unopened
            if rest := thinking.rest():
                spoke = True
                yield rest
        refused = refused or (reason.startswith(_FILTERED) and not spoke)
        if not spoke and not refused:
            hint = ": raise PINCITE_MAX_ANSWER_TOKENS" if reason == "length" else ""
            raise ModelError(f"The model {self.name} gave an empty reply{hint}.")
        cut_to, counting = self._cut_to(prompt, usage.input_tokens, deadline)
        yield Finish(reason in _COMPLETE, usage + counting, refused, cut_to)

    def _cut_to(self, prompt: Prompt, read: int, deadline: float) -> tuple[int | None, Usage]:
        """`read` if the server cut the prompt, and what it cost to find out."""
        usage = Usage()

        def count(other: Prompt) -> int:
            nonlocal usage
            sooner = deadline - (1 - _COUNTING_SHARE) * (deadline - time.monotonic())
            with suppress(PinciteError), closing(self._open_with_retries(other, sooner)) as response:
                for event in self._events(response, sooner):
                    usage = event.tokens or usage
            return usage.input_tokens

        is_cut = self._cuts.is_cut(prompt, read, count)
        return read if is_cut else None, usage

    def _open_with_retries(self, prompt: Prompt, deadline: float) -> httpx.Response:
        return retried(lambda: self._open(prompt, deadline), seconds=deadline - time.monotonic())

    def _open(self, prompt: Prompt, deadline: float, *, is_limited: bool = True) -> httpx.Response:
        messages = [{"role": "system", "content": prompt.system}]
        messages += [{"role": message.role, "content": message.text} for message in prompt.messages]
        limit_field = self._limit_field
        body = {
            "model": self._model,
            "messages": messages,
            "stream": True,
            "stream_options": {"include_usage": True},
            **({limit_field: prompt.max_tokens} if is_limited else {}),
            **self._effort,
        }
        timeout = max(deadline - time.monotonic(), 0.01)
        request = self._client.build_request("POST", "chat/completions", json=body, timeout=timeout)
        try:
            response = self._client.send(request, stream=True)
            if response.is_success:
                return response
            response.read()
        except _HUNG_UP as error:
            raise BusyError(f"The server of {self.name} hung up without a reply.") from error
        except httpx.HTTPError as error:
            raise self._fault(error) from error
        # OpenAI's reasoning models refuse the older field, which is the only one that some servers know.
        if limit_field == "max_tokens" and "max_completion_tokens" in response.text:
            self._limit_field = "max_completion_tokens"
            return self._open(prompt, deadline)
        refusal = self._refusal(response)
        # vLLM refuses a limit that its context has no room for. Given none, it allows what room there is.
        if is_limited and isinstance(refusal, PromptTooLongError):
            return self._open(prompt, deadline, is_limited=False)
        raise refusal

    def _events(self, response: httpx.Response, deadline: float) -> Iterator[_Event]:
        try:
            for sent in EventSource(response).iter_sse():
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The deadline has passed.")
                if sent.data.strip() not in ("", "[DONE]"):
                    event = _Event.model_validate_json(sent.data)
                    if event.error:
                        raise ModelError(
                            f"The model {self.name} failed while it was answering{reason_of(event.error)}."
                        )
                    yield event
        except (SSEError, ValidationError) as error:
            raise ModelError(f"{self._address} did not reply in OpenAI's format.") from error
        except httpx.HTTPError as error:
            raise self._fault(error) from error

    def _fault(self, error: httpx.HTTPError) -> PinciteError:
        if isinstance(error, httpx.TimeoutException):
            return UnavailableError(f"The model {self.name} did not answer in time.")
        return UnavailableError(
            f"The model {self.name} cannot be reached at {self._address}: "
            "start its server, or set PINCITE_OPENAI_BASE_URL."
        )

    def _refusal(self, response: httpx.Response) -> PinciteError:
        status, reason = response.status_code, reason_in(response)
        if status in (401, 403):  # the reason may repeat part of the key
            return ConfigurationError(f"{self._address} refused the key: check PINCITE_OPENAI_API_KEY.")
        if status == 404:
            return ConfigurationError(f"{self._address} has no model named {self._model}{reason}.")
        if status in (408, 429) or status >= 500:
            return busy(f"The model {self.name} is not available (HTTP {status}){reason}.", response)
        error = PromptTooLongError if is_too_long(response) else ModelError
        return error(f"The model {self.name} refused the request (HTTP {status}){reason}.")


class _Thinking:
    """Drops the reasoning with which some servers open the reply itself, and leading white space."""

    def __init__(self, *, is_open: bool) -> None:
        """`is_open`: the model's last reply ended reasoning that it had not begun, so this one will too."""
        self._is_open, self._seen = is_open, ""
        self._held: str | None = ""

    @property
    def closed_unopened(self) -> bool:
        return END_OF_REASONING in self._seen and not self._seen.lstrip().startswith(_THINK)

    def without(self, delta: str) -> str:
        self._seen += delta
        if self._held is None:
            return delta
        held = (self._held + delta).lstrip()
        if (self._is_open or held.startswith(_THINK)) and END_OF_REASONING in held:
            held, self._is_open = held.partition(END_OF_REASONING)[2].lstrip(), False
        undecided = self._is_open or _THINK.startswith(held) or held.startswith(_THINK)
        self._held = held if undecided else None
        return "" if undecided else held

    def rest(self) -> str:
        """What was held back as reasoning that never came to an end."""
        return self._held if self._held and not self._held.startswith(_THINK) else ""

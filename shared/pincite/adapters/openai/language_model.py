"""Any endpoint that streams OpenAI's chat completions: OpenAI, Ollama, vLLM, llama.cpp and others."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

import httpx
from httpx_sse import EventSource, SSEError
from pydantic import BaseModel, ValidationError

from pincite.adapters.openai.client import openai_client
from pincite.adapters.retries import retried
from pincite.errors import BusyError, ConfigurationError, ModelError, PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, Prompt
from pincite.settings import Settings

_CUT_SHORT = ("length", "content_filter", "error")
_THINK, _END_THINK = "<think>", "</think>"


class _Delta(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    delta: _Delta = _Delta()
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Event(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class OpenAiModel:
    def __init__(self, model: str, settings: Settings) -> None:
        self.name = f"openai:{model}"
        self._model = model
        self._client = openai_client(settings)
        self._address = self._client.base_url.copy_with(username=None, password=None)
        self._limit_field = "max_tokens"

    def stream(self, prompt: Prompt) -> Generator[str | Finish, None, None]:
        deadline = time.monotonic() + prompt.timeout
        thinking, spoke, refused, reason, usage = _Thinking(), False, False, None, Usage()
        with closing(retried(lambda: self._open(prompt, deadline), seconds=prompt.timeout)) as response:
            try:
                for event in self._events(response, deadline):
                    if event.usage:
                        usage = Usage(
                            input_tokens=event.usage.prompt_tokens,
                            output_tokens=event.usage.completion_tokens,
                        )
                    for choice in event.choices or ():
                        reason = choice.finish_reason or reason
                        refused = refused or bool(choice.delta.refusal)
                        if text := thinking.without(choice.delta.content or choice.delta.refusal or ""):
                            spoke = True
                            yield text
            except PinciteError:
                if not spoke:
                    raise
        refused = refused or (reason == "content_filter" and not spoke)
        if not spoke and not refused:
            hint = ": raise PINCITE_MAX_ANSWER_TOKENS" if reason == "length" else ""
            raise ModelError(f"The model {self.name} gave an empty reply{hint}.")
        yield Finish(complete=reason is not None and reason not in _CUT_SHORT, usage=usage, refused=refused)

    def _open(self, prompt: Prompt, deadline: float) -> httpx.Response:
        messages = [{"role": "system", "content": prompt.system}]
        messages += [{"role": message.role, "content": message.text} for message in prompt.messages]
        limit_field = self._limit_field
        body = {
            "model": self._model,
            "messages": messages,
            "stream": True,
            "stream_options": {"include_usage": True},
            limit_field: prompt.max_tokens,
        }
        timeout = max(deadline - time.monotonic(), 0.01)
        request = self._client.build_request("POST", "chat/completions", json=body, timeout=timeout)
        try:
            response = self._client.send(request, stream=True)
            if response.is_success:
                return response
            response.read()
        except httpx.HTTPError as error:
            raise self._fault(error) from error
        # OpenAI's reasoning models refuse the older field, which is the only one that some servers know.
        if limit_field == "max_tokens" and "max_completion_tokens" in response.text:
            self._limit_field = "max_completion_tokens"
            return self._open(prompt, deadline)
        raise self._refusal(response)

    def _events(self, response: httpx.Response, deadline: float) -> Iterator[_Event]:
        try:
            for sent in EventSource(response).iter_sse():
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The deadline has passed.")
                if sent.data.strip() not in ("", "[DONE]"):
                    event = _Event.model_validate_json(sent.data)
                    if event.error:
                        raise ModelError(f"The model {self.name} failed while it was answering.")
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
        status = response.status_code
        if status in (401, 403):
            return ConfigurationError(f"{self._address} refused the key: check PINCITE_OPENAI_API_KEY.")
        if status == 404:
            return ConfigurationError(f"{self._address} has no model named {self._model}.")
        if status in (408, 429) or status >= 500:
            return BusyError(f"The model {self.name} is not available (HTTP {status}): try again.")
        try:
            detail = ": " + " ".join(response.json()["error"]["message"].split())[:200].rstrip(".")
        except (ValueError, LookupError, TypeError, AttributeError):
            detail = ""
        return ModelError(f"The model {self.name} refused the request (HTTP {status}){detail}.")


class _Thinking:
    """Drops the <think> block with which some servers open the reply itself, and leading white space."""

    def __init__(self) -> None:
        self._held: str | None = ""

    def without(self, delta: str) -> str:
        if self._held is None:
            return delta
        held = (self._held + delta).lstrip()
        if held.startswith(_THINK) and _END_THINK in held:
            held = held.partition(_END_THINK)[2].lstrip()
        undecided = _THINK.startswith(held) or held.startswith(_THINK)
        self._held = held if undecided else None
        return "" if undecided else held

"""Any endpoint that streams OpenAI's chat completions: OpenAI, Ollama, vLLM, llama.cpp and others."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

import httpx2
import openai

from pincite.adapters.abilities import Abilities
from pincite.adapters.openai.chat_reply import ChatReply
from pincite.adapters.openai.chat_request import Dialect, chat_request
from pincite.adapters.openai.chunks import StreamChunk
from pincite.adapters.openai.client import Client
from pincite.adapters.openai.cut_prompts import CutDetector
from pincite.adapters.openai.refusals import busy, is_too_long, reason_in, reason_of
from pincite.adapters.openai.thinking import Thinking
from pincite.adapters.retries import retried
from pincite.errors import BusyError, ConfigurationError, ModelError, PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import BrokenCallError, Finish, NoToolsError, Prompt, PromptTooLongError
from pincite.settings import Settings

_BROKEN = (openai.APIConnectionError, httpx2.HTTPError)
"""The SDK raises httpx2's own errors while it reads the body of a refusal."""
_HUNG_UP = (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError)
"""llama.cpp closes a connection after each stream, sometimes just as the next request is sent on it."""
_COUNTING_SHARE = 0.5
"""Checking for a cut may use this share of the time left, so that it cannot make a complete reply late."""
_PROPERTIES_SECONDS = 2


def _left_until(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.01)


class OpenAiModel:
    def __init__(self, model: str, settings: Settings) -> None:
        self.name = f"openai:{model}"
        self._model = model
        self._client = Client(settings)
        self._address = self._client.address
        self._dialect = Dialect(settings.openai_reasoning_effort)
        self._abilities = Abilities(self.name)
        self._opens_reasoning = self._knows_template = False
        self._cuts = CutDetector()

    def stream(self, prompt: Prompt) -> Generator[str | Finish, None, None]:
        self._abilities.require(prompt)
        deadline = time.monotonic() + prompt.timeout
        thinking = Thinking(is_open=self._opens_reasoning)
        reply = ChatReply(prompt, thinking)
        with self._open_with_retries(prompt, deadline) as stream:
            self._check_template(stream.response, deadline)
            self._abilities.require(prompt)
            yield ""
            try:
                for chunk in self._chunks(stream, prompt, deadline):
                    yield from reply.add(chunk)
            except PinciteError:
                if not (reply.text or reply.parts):
                    raise
        if reply.is_complete:
            self._opens_reasoning = thinking.ended_without_opening_tag
            if rest := thinking.rest():
                reply.text += rest
                yield rest
        if not (reply.text or reply.parts or reply.is_refusal):
            hint = ": raise PINCITE_MAX_ANSWER_TOKENS" if reply.is_out_of_tokens else ""
            fault = BrokenCallError if reply.tried_to_call or prompt.has_called else ModelError
            raise fault(f"The model {self.name} gave an empty reply{hint}.")
        cut_to, counting = self._cut_to(prompt, reply.usage.input_tokens, deadline)
        yield Finish(reply.is_complete, reply.usage + counting, reply.is_refusal, cut_to, tuple(reply.parts))

    def _check_template(self, response: httpx2.Response, deadline: float) -> None:
        """llama.cpp drops tools in silence if the model's template has no place for them."""
        if self._knows_template or response.headers.get("server") != "llama.cpp":
            return
        with suppress(openai.APIError, *_BROKEN, ValueError):
            match self._client.properties(self._model, min(_left_until(deadline), _PROPERTIES_SECONDS)):
                case {"chat_template_caps": {"supports_tools": False}}:
                    self._abilities.note(NoToolsError, "its chat template has no place for them")
        self._knows_template = True

    def _cut_to(self, prompt: Prompt, read: int, deadline: float) -> tuple[int | None, Usage]:
        """The token count if the server cut the prompt, and the usage spent on finding out."""
        usage = Usage()

        def count(other: Prompt) -> int:
            nonlocal usage
            sooner = deadline - (1 - _COUNTING_SHARE) * (deadline - time.monotonic())
            with suppress(PinciteError), self._open_with_retries(other, sooner) as stream:
                usage = Usage(calls=1)
                for chunk in self._chunks(stream, other, sooner):
                    usage = chunk.tokens or usage
            return usage.input_tokens

        is_cut = self._cuts.is_cut(prompt, read, count)
        return read if is_cut else None, usage

    def _open_with_retries(self, prompt: Prompt, deadline: float) -> openai.Stream[Any]:
        return retried(lambda: self._open(prompt, deadline), seconds=deadline - time.monotonic())

    def _open(self, prompt: Prompt, deadline: float, *, is_limited: bool = True) -> openai.Stream[Any]:
        dialect = self._dialect
        body = chat_request(self._model, prompt, dialect, is_limited=is_limited)
        try:
            return self._client.chat(body, timeout=_left_until(deadline))
        except openai.APIStatusError as error:
            response = error.response
        except _BROKEN as error:
            if isinstance(error.__cause__, _HUNG_UP) or isinstance(error, _HUNG_UP):
                raise BusyError(f"The server of {self.name} hung up without a reply.") from error
            raise self._fault(error) from error
        if (adjusted := dialect.adjusted(response.text, prompt)) != dialect:
            self._dialect = adjusted
            return self._open(prompt, deadline, is_limited=is_limited)
        if prompt.tools and not dialect.reasons_with_tools and "reasoning_effort" in response.text:
            raise self._abilities.note(
                NoToolsError, "it cannot call them while it reasons, nor stop reasoning"
            )
        refusal = self._refusal(response, prompt)
        # vLLM refuses a `max_tokens` that its context has no room for. Without one, it uses the room that is
        # left.
        if is_limited and isinstance(refusal, PromptTooLongError):
            return self._open(prompt, deadline, is_limited=False)
        raise refusal

    def _chunks(self, stream: openai.Stream[Any], prompt: Prompt, deadline: float) -> Iterator[StreamChunk]:
        try:
            if "text/event-stream" not in stream.response.headers.get("content-type", ""):
                raise ValueError("It is not a stream of events.")
            for sent in stream:
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("The deadline has passed.")
                yield StreamChunk.model_validate(sent, from_attributes=True)
        except ValueError as error:
            raise ModelError(f"{self._address} did not reply in OpenAI's format.") from error
        except _BROKEN as error:
            raise self._fault(error) from error
        except openai.APIError as error:
            reason = reason_of(error.body)
            failure = ModelError(f"The model {self.name} failed while it was answering{reason}.")
            raise self._abilities.lack_in(reason, prompt) or failure from error

    def _fault(self, error: Exception) -> PinciteError:
        if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
            return UnavailableError(f"The model {self.name} did not answer in time.")
        return UnavailableError(
            f"The model {self.name} cannot be reached at {self._address}: "
            "start its server, or set PINCITE_OPENAI_BASE_URL."
        )

    def _refusal(self, response: httpx2.Response, prompt: Prompt) -> PinciteError:
        status, reason = response.status_code, reason_in(response)
        if status in (401, 403):  # the reason may repeat part of the key
            return ConfigurationError(f"{self._address} refused the key: check PINCITE_OPENAI_API_KEY.")
        # llama.cpp sends this with a 500, and OpenRouter with a 404
        if lack := self._abilities.lack_in(reason, prompt):
            return lack
        if status == 404:
            return ConfigurationError(f"{self._address} has no model named {self._model}{reason}.")
        if status in (408, 429) or status >= 500:
            return busy(f"The model {self.name} is not available (HTTP {status}){reason}.", response)
        error = PromptTooLongError if is_too_long(response) else ModelError
        return error(f"The model {self.name} refused the request (HTTP {status}){reason}.")

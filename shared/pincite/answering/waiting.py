"""Waiting for a slow index or model, but only until a deadline, whatever its own client would do."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing
from contextvars import copy_context
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TypeVar

from pincite.answering.departure import require_client
from pincite.answering.prompt_size import cut_warning
from pincite.errors import ModelError, PinciteError, UnavailableError
from pincite.models.answers import Usage
from pincite.ports.models import Finish, LanguageModel, Prompt, PromptTooLongError, without_reasoning

T = TypeVar("T")


class _SilenceError(UnavailableError):
    pass


def in_background(work: Callable[[], T]) -> Future[T]:
    """Uses a daemon thread, unlike an executor, so that a call that hangs cannot keep the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return future


def seconds_until(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)


def result_by(deadline: float, future: Future[T]) -> T:
    try:
        return future.result(seconds_until(deadline))
    except TimeoutError:
        raise UnavailableError("The documents could not be searched in time: try again.") from None


def stream_in_time(
    model: LanguageModel, prompt: Prompt, first_word_seconds: float
) -> Generator[str | Finish, None, None]:
    """The model's stream. A late first piece raises an error, and a late end cuts the reply short."""
    pieces: SimpleQueue[str | Finish | None] = SimpleQueue()
    unwanted = Event()

    def pump() -> None:
        require_client()
        with closing(model.stream(prompt)) as stream:
            for piece in stream:
                if unwanted.is_set():
                    return
                require_client()
                pieces.put(piece)

    deadline = time.monotonic() + prompt.timeout
    pumping = in_background(pump)
    pumping.add_done_callback(lambda _: pieces.put(None))
    try:
        piece = _first_piece(pieces, model, min(first_word_seconds, prompt.timeout))
        spoke = False
        while isinstance(piece, str):
            spoke = spoke or bool(piece)
            yield piece
            try:
                piece = pieces.get(timeout=seconds_until(deadline)) if seconds_until(deadline) else None
            except Empty:
                piece = None
        require_client()
        if not spoke and not (piece and (piece.refused or piece.calls)):
            if piece is None and not pumping.done():
                raise _SilenceError(f"The model {model.name} was still reasoning when its time ran out.")
            pumping.result()
            raise ModelError(f"The model {model.name} gave an empty reply.")
        yield piece or Finish(complete=False, usage=Usage(calls=1))
    finally:
        unwanted.set()


def whole_reply(model: LanguageModel, prompt: Prompt) -> tuple[str, Finish]:
    """Waits for the whole reply. Raises if the server cut the prompt, since the reply is then unreliable."""
    pieces = list(stream_in_time(model, prompt, prompt.timeout))
    finish = next(piece for piece in pieces if isinstance(piece, Finish))
    if finish.cut_to:
        raise PromptTooLongError(cut_warning(model.name, prompt, finish.cut_to))
    return without_reasoning("".join(piece for piece in pieces if isinstance(piece, str))), finish


def why_not(error: PinciteError) -> str:
    """The end of a warning about a stage that fell back."""
    return "it did not reply in time." if isinstance(error, _SilenceError) else f"it failed. {error}"


def _first_piece(
    pieces: "SimpleQueue[str | Finish | None]", model: LanguageModel, seconds: float
) -> str | Finish | None:
    try:
        return pieces.get(timeout=seconds)
    except Empty:
        raise _SilenceError(
            f"The model {model.name} did not start to answer in {seconds:.3g} seconds: "
            "try again, or raise PINCITE_FIRST_WORD_SECONDS."
        ) from None

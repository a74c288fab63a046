"""How an HTTP request is repeated. Calls to AWS have their own limits, in `aws/calls.py`."""

import math
from collections.abc import Callable
from typing import TypeVar

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    stop_before_delay,
    wait_exponential_jitter,
)

from pincite.errors import BusyError, UnavailableError

T = TypeVar("T")

_FIRST_PAUSE = 0.25


def retried(
    attempt: Callable[[], T],
    *,
    on: type[UnavailableError] = BusyError,
    attempts: int = 3,
    seconds: float = math.inf,
) -> T:
    """Pauses twice as long each time, or as the server asks. No attempt starts after `seconds`."""
    backoff = wait_exponential_jitter(multiplier=_FIRST_PAUSE, jitter=_FIRST_PAUSE)

    def pause(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return max(backoff(state), error.retry_after if isinstance(error, BusyError) else 0)

    return Retrying(
        retry=retry_if_exception_type(on),
        stop=stop_after_attempt(attempts) | stop_before_delay(seconds),
        wait=pause,
        reraise=True,
    )(attempt)

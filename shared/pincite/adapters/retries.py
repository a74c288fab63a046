"""How an HTTP request is repeated. Calls to AWS have their own limits, in `aws/calls.py`."""

import math
from collections.abc import Callable
from typing import TypeVar

from tenacity import (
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
    """Pauses twice as long each time, and starts no attempt later than `seconds` from now."""
    return Retrying(
        retry=retry_if_exception_type(on),
        stop=stop_after_attempt(attempts) | stop_before_delay(seconds),
        wait=wait_exponential_jitter(multiplier=_FIRST_PAUSE, jitter=_FIRST_PAUSE),
        reraise=True,
    )(attempt)

"""A server's reasons for refusing a request."""

import re
from contextlib import suppress
from textwrap import shorten

from httpx2 import Response

from pincite.errors import BusyError

_LONGEST_REASON = 300
_TOO_LONG = re.compile(r"too (?:long|large|many|big)|length|context|tokens|exceed", re.IGNORECASE)


def reason_in(response: Response) -> str:
    """The server's reason as ": its words", to append to our message. Empty if it gave none."""
    try:
        return reason_of(response.json())
    except ValueError:
        return "" if "html" in response.headers.get("content-type", "") else reason_of(response.text)


def reason_of(error: object) -> str:
    while isinstance(error, dict | list) and error:
        error = (
            error[0]
            if isinstance(error, list)
            else error.get("message") or error.get("error") or error.get("detail")
        )
    words = shorten(error, _LONGEST_REASON, placeholder="…").rstrip(".") if isinstance(error, str) else ""
    return words and f": {words}"


def busy(message: str, response: Response) -> BusyError:
    error = BusyError(message)
    with suppress(ValueError):
        error.retry_after = float(response.headers.get("retry-after", 0))
    return error


def is_too_long(response: Response) -> bool:
    """Status 500 is included because llama.cpp uses it for this."""
    is_refused = response.status_code in (400, 422, 500)
    return response.status_code == 413 or (is_refused and bool(_TOO_LONG.search(reason_in(response))))

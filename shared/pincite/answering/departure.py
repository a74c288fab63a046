"""Lets work stop when its client has disconnected, so that no model is called for nobody."""

from contextvars import ContextVar
from threading import Event

CLIENT_LEFT: ContextVar[Event] = ContextVar("client_left")
"""Set by the HTTP app for each request. A thread that works for the request needs a copy of its context."""


class ClientLeft(BaseException):
    """Not an Exception, so that no stage catches it as a failure and falls back."""


def require_client() -> None:
    if (left := CLIENT_LEFT.get(None)) and left.is_set():
        raise ClientLeft

import asyncio
from contextlib import suppress
from threading import Event

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pincite.answering.departure import CLIENT_LEFT, ClientLeft


class Departures:
    """Sets CLIENT_LEFT when the client disconnects, so that the work on its request can stop."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        left = Event()
        listening: asyncio.Task[Message] | None = None

        async def listen() -> Message:
            message = await receive()
            left.set()
            return message

        async def receive_then_listen() -> Message:
            nonlocal listening
            if listening:
                return await asyncio.shield(listening)
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                listening = asyncio.create_task(listen())
            return message

        token = CLIENT_LEFT.set(left)
        try:
            with suppress(ClientLeft):
                await self._app(scope, receive_then_listen, send)
        finally:
            CLIENT_LEFT.reset(token)
            left.set()
            if listening:
                listening.cancel()

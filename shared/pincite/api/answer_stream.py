"""Runs one answer in a thread, so that the request stays responsive while search or the model is silent."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context

from pincite.models.answers import Answer, ChatEvent

KEEP_ALIVE_SECONDS = 5.0
# Answers have their own pool, so that slow ones do not take the threads of every other route.
_ANSWERING = ThreadPoolExecutor(64, thread_name_prefix="answer")

Events = AsyncGenerator[ChatEvent | None, None]


async def relay(start: Callable[[], Generator[ChatEvent, None, None]]) -> Events:
    """The answer's events, with None after each long silence. Closing this stops the answer."""
    inbox: asyncio.Queue[ChatEvent | Exception] = asyncio.Queue()
    loop, abandoned = asyncio.get_running_loop(), threading.Event()

    def produce() -> None:
        if abandoned.is_set():
            return
        try:
            with closing(start()) as events:
                for event in events:
                    if abandoned.is_set():
                        return
                    loop.call_soon_threadsafe(inbox.put_nowait, event)
        except Exception as error:
            loop.call_soon_threadsafe(inbox.put_nowait, error)

    _ANSWERING.submit(copy_context().run, produce)
    try:
        event: ChatEvent | Exception | None = None
        while not isinstance(event, Answer):
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    event = await inbox.get()
            except TimeoutError:
                event = None
            if isinstance(event, Exception):
                raise event
            yield event
    finally:
        abandoned.set()

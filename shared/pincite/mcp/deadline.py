"""A slow tool reports progress, and answers before its host would cancel it."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event
from typing import TypeVar

from mcp.server.mcpserver import Context

from pincite.answering.departure import CLIENT_LEFT
from pincite.answering.waiting import in_background, seconds_until
from pincite.errors import UnavailableError

T = TypeVar("T")

_REPORTS = 12
"""How many times progress is reported in the time allowed."""
_REPORTS_BEFORE_FALLBACK = 8


async def in_time(
    context: Context, seconds: float, work: Callable[[], T], fallback: Callable[[], T] | None = None
) -> T:
    """What `work` returns within `seconds`, or else `fallback`, which starts early enough to be ready."""
    started, abandoned = time.monotonic(), Event()
    token = CLIENT_LEFT.set(abandoned)
    spare: Future[T] | None = None
    try:
        working = in_background(work)
        for report in range(_REPORTS):
            await context.report_progress(report, message="Working on it.")
            if fallback and report == _REPORTS_BEFORE_FALLBACK:
                spare = in_background(fallback)
            next_report = started + seconds * (report + 1) / _REPORTS
            await asyncio.to_thread(wait, [working], seconds_until(next_report))
            if working.done():
                return working.result()
        if spare and spare.done():
            return spare.result()
        raise UnavailableError(f"The documents could not be searched in {seconds:.3g} seconds: try again.")
    finally:
        abandoned.set()
        CLIENT_LEFT.reset(token)

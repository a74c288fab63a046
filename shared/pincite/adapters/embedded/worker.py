"""Running the jobs of the local queue."""

import logging
import time

from pincite.adapters.embedded.queue import Lease, SqliteQueue
from pincite.errors import BusyError, NewerFormatError, PinciteError, UnavailableError
from pincite.ingest.steps import give_up, run_job
from pincite.ports.services import Services

_logger = logging.getLogger("pincite")
_MOST_WAITS = 40
_MOST_WAITS_TO_PUBLISH = 4
"""The embedded index shows a chunk at once, so a chunk that is still missing after a few waits is lost."""
_LONGEST_DELAY = 30
_POLL_SECONDS = 0.05
_IDLE_POLL_SECONDS = 0.25


def work_one(services: Services, queue: SqliteQueue, name: str | None = None) -> bool:
    """Runs the next job that is due, of any document or of the one named. False if there is none."""
    claim = queue.claim(name)
    if claim is None:
        return False
    try:
        _run(services, queue, claim)
    except BaseException:
        # An interrupt, or a store that takes no writes: neither is the job's fault.
        try:
            queue.release(claim, 0, counted=False)
        except UnavailableError:
            queue.leave()
        raise
    return True


def _run(services: Services, queue: SqliteQueue, claim: Lease) -> None:
    attempts = services.settings.max_attempts
    try:
        if claim.attempts <= attempts:
            queue.send(run_job(services, claim.job))
            queue.acknowledge(claim)
            return
        reason = "its worker kept dying, perhaps for lack of memory"
    except NewerFormatError:
        raise
    except Exception as error:
        _logger.debug("The %s step failed.", claim.job.step, exc_info=True)
        busy = isinstance(error, BusyError)
        waits = _MOST_WAITS_TO_PUBLISH if claim.job.step == "publish" else _MOST_WAITS
        if claim.waits < waits if busy else claim.attempts < attempts:
            delay = min(0.25 * 2 ** (claim.waits if busy else claim.attempts), _LONGEST_DELAY)
            queue.release(claim, delay, counted=not busy)
            return
        reason = str(error) if isinstance(error, PinciteError) else f"{type(error).__name__}: {error}"
    give_up(services, claim.job, reason)
    queue.acknowledge(claim)


def work_forever(services: Services) -> None:
    queue = services.queue
    assert isinstance(queue, SqliteQueue)
    while True:
        try:
            if not (queue.waiting(1) and work_one(services, queue)):
                time.sleep(_IDLE_POLL_SECONDS if queue.is_idle() else _POLL_SECONDS)
        except PinciteError:
            _logger.debug("The queue cannot be worked.", exc_info=True)
            time.sleep(1)

"""On a schedule: resumes or fails stalled versions, and purges retired ones."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.runtime import describe, logger, services
from pincite.ingest.sweep import Swept, sweep

_MOST_LOGGED = 10


@logger.inject_lambda_context
def handler(event: dict[str, Any], context: LambdaContext) -> None:
    try:
        swept = sweep(services())
    except Exception as error:
        swept = Swept(0, [error])
    for failure in swept.failures[:_MOST_LOGGED]:
        logger.error("The sweep failed", extra=describe(failure))
    logger.info("Swept", jobs_sent=swept.jobs_sent, failures=len(swept.failures))
    if swept.failures:
        # Not the error itself: Lambda would log its message.
        raise RuntimeError("The sweep failed.")

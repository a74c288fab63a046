"""What the five ingest functions do with a message."""

import time
from functools import partial

from aws_lambda_powertools.utilities.data_classes import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.messages import Handler, batch_handler, jobs_in, log_keys
from functions.retries import Delivery
from functions.runtime import describe, logger, services
from pincite.adapters.aws.clients import required
from pincite.errors import BusyError, PinciteError
from pincite.ingest.steps import run_job


def step_handler(step: str) -> Handler:
    return batch_handler(partial(_work, step))


def _work(step: str, message: SQSRecord, context: LambdaContext) -> None:
    home = services()
    delivery = Delivery(message, required(home.settings, f"{step}_queue_url"))
    if delivery.attempt > home.settings.max_attempts:
        delivery.dead_letter(f"The {step} step ran out of time or memory.")
        return
    try:
        delivery.begin(context.get_remaining_time_in_millis() / 1000)
        _run(message)
    except BusyError:
        home.count("JobsDeferred", 1)
        delivery.defer()
        raise
    except Exception as error:
        if delivery.attempt < home.settings.max_attempts:
            home.count("JobsRetried", 1)
            delivery.retry()
            raise
        logger.error("The job's last attempt failed", extra=describe(error))
        is_ours = isinstance(error, PinciteError)
        delivery.dead_letter(str(error) if is_ours else f"The {step} step failed ({type(error).__name__}).")


def _run(message: SQSRecord) -> None:
    home = services()
    for job in jobs_in(message):
        logger.append_keys(**log_keys(job))
        started = time.monotonic()
        following = run_job(home, job)
        home.queue.send(following)
        home.count("JobsDone", 1)
        logger.info("Job done", seconds=round(time.monotonic() - started, 3), jobs_sent=len(following))

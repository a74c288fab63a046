"""What every function shares: its adapters and its logger."""

import os
import shutil
import tempfile
import traceback
from functools import cache
from pathlib import Path

from aws_lambda_powertools import Logger

from pincite.errors import PinciteError
from pincite.models.access import ADMINISTRATOR
from pincite.ports.services import Services
from pincite.settings import load_settings
from pincite.wiring.aws import aws_services

logger = Logger()


@cache
def services() -> Services:
    if "AWS_LAMBDA_RUNTIME_API" in os.environ:
        _start_with_empty_scratch()
    return aws_services(load_settings(), ADMINISTRATOR)


def _start_with_empty_scratch() -> None:
    """Lambda keeps /tmp when it kills a function, and with it whatever that was downloading."""
    scratch = Path(tempfile.gettempdir(), "scratch")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    tempfile.tempdir = str(scratch)


def describe(error: BaseException) -> dict[str, object]:
    """An error's fields for the log. Another library's message may quote a document, so it is left out."""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "error": type(error).__name__,
        "detail": str(error) if isinstance(error, PinciteError) else None,
        "cause": type(error.__cause__).__name__ if error.__cause__ else None,
        "stack": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
    }

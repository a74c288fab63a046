"""Takes S3's notifications: starts on what was uploaded, or retires what was deleted."""

from functions.worker import step_handler

handler = step_handler("intake")

"""Where every boto3 client is made."""

import os
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import boto3
from botocore.config import Config

from pincite.errors import ConfigurationError
from pincite.settings import Settings

_CONNECT_SECONDS = 3
_SESSION_LOCK = Lock()


@cache
def session() -> boto3.Session:
    # boto3 reads only AWS_DEFAULT_REGION, while AWS's other tools prefer AWS_REGION.
    return boto3.Session(region_name=os.environ.get("AWS_REGION") or None)


def make_client(service: str, *, region: str | None = None, read_timeout: float, **options: Any) -> Any:
    """A client that tries each call once: `calls.call` retries, since botocore knows no deadline."""
    config = Config(
        connect_timeout=_CONNECT_SECONDS,
        read_timeout=read_timeout,
        retries={"mode": "standard", "total_max_attempts": 1},
        tcp_keepalive=True,
        user_agent_extra="pincite",
        **{"max_pool_connections": 64, **options},
    )
    # Clients may be shared between threads, but a session may not.
    with _SESSION_LOCK:
        create: Callable[..., Any] = session().client
        return create(service, region_name=region, config=config)


def required(settings: Settings, name: str) -> str:
    value: str | None = getattr(settings, name)
    if not value:
        raise ConfigurationError(f"PINCITE_{name.upper()} is not set.")
    return value

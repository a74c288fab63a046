"""The processes that the benchmarks start and time."""

import re
import resource
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import psutil


def children_seconds() -> float:
    """The CPU time of the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@contextmanager
def serving(environment: Mapping[str, str]) -> Iterator[tuple[psutil.Process, str]]:
    """Runs `pincite serve`, and yields its process and its URL."""
    arguments = [sys.executable, "-m", "pincite", "serve", "--port", "0"]
    server = psutil.Popen(arguments, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        greeting = server.stderr.readline()
        if not (url := re.search(r"http://127\.0\.0\.1:\d+/", greeting)):
            raise SystemExit(greeting)
        yield server, url[0]
    finally:
        server.send_signal(signal.SIGINT)
        sys.stderr.write(server.communicate()[1])

"""`pincite serve`."""

import os
import socket
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.common import complain, open_home, target
from pincite.errors import ConfigurationError, InvalidRequestError

if TYPE_CHECKING:
    from pincite.settings import Settings

_SECONDS_TO_FINISH = 5


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token or users.")] = "127.0.0.1",
    open_page: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Serve the web page and the HTTP API."""
    import uvicorn

    from pincite.api.app import create_app

    with open_home(f"serve runs the local home; {target.url} already serves its own page.") as library:
        _check_exposure(host, library.services.settings)
        with _listen(host, port) as listener:
            config = uvicorn.Config(
                create_app(library),
                log_level="warning",
                access_log=False,  # addresses hold tickets and names
                timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            )
            assert library.workers
            library.workers.start()
            url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
            complain(f"Pincite is at {url} (Ctrl+C stops it)")
            if open_page:
                typer.launch(url)
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])


def _check_exposure(host: str, settings: "Settings") -> None:
    from pincite.api.guard import is_loopback

    if settings.auth != "local":
        raise ConfigurationError("PINCITE_AUTH=gateway would trust any caller's claims here: unset it.")
    if not settings.needs_token and not is_loopback(host):
        raise InvalidRequestError(
            f"Others could reach {host}: set PINCITE_TOKEN to a secret that they must send."
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "the address is unknown"
        raise ConfigurationError(f"Cannot listen on {host} port {port} ({reason}): try another.") from error
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

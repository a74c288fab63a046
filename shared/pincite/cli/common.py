"""What every command shares. Like all of `cli`, it imports the library only once a command runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from pincite.errors import DocumentError, InvalidRequestError

if TYPE_CHECKING:
    from rich.console import Console

    from pincite.library.local import Pincite
    from pincite.library.protocol import Library

T = TypeVar("T")

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
DocumentArgument = Annotated[str, typer.Argument(metavar="DOC", help="A document's name or id.")]
DocumentsOption = Annotated[
    list[str] | None,
    typer.Option("--document", "-d", metavar="DOC", help="Only this document, or folder/. Repeatable."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(metavar="CONDITION", help="Only documents with this metadata: 'year>=2022'. Repeatable."),
]
ModelOption = Annotated[str | None, typer.Option(help="extractive, openai:NAME or bedrock:ID.")]


class AlreadyReportedError(DocumentError):
    """The command has said what failed, and has only to end as a failure."""


@dataclass
class Invocation:
    url: str | None = None
    """Set by `pincite --url URL COMMAND`, or by PINCITE_URL."""
    has_printed_json: bool = False


target = Invocation()


def open_library() -> "Library":
    if target.url:
        from pincite.library.remote.client import RemotePincite

        return RemotePincite(target.url)
    from pincite.library.local import Pincite

    return Pincite()


def open_home(refusal: str) -> "Pincite":
    """The local library, for a command that cannot work through a URL."""
    if target.url:
        raise InvalidRequestError(refusal)
    from pincite.library.local import Pincite

    return Pincite()


def console(*, stderr: bool = False) -> "Console":
    """A console that prints documents' text as it is: no markup, emoji codes or highlighting."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def counting_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A progress bar on standard error, shown on a terminal from the first count on."""
    from rich.progress import MofNCompleteColumn, Progress

    errors = console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    task = bar.add_task(label)
    with ExitStack() as shown:

        def count(done: int, total: int) -> None:
            if not bar.live.is_started and not bar.disable:
                shown.enter_context(bar)
            bar.update(task, completed=done, total=total)

        yield count


def printable(text: str) -> str:
    """Removes the control characters by which a document or a name could steer the terminal."""
    return text.translate(_CONTROLS)


def emit(value: T, as_json: bool, show: Callable[[T], None]) -> None:
    """Prints a result: models as JSON, or through `show` for a person."""
    if not as_json:
        show(value)
        return
    from pydantic_core import to_json

    sys.stdout.flush()
    sys.stdout.buffer.write(to_json(value, indent=2) + b"\n")
    target.has_printed_json = True


def complain(message: str) -> None:
    typer.echo(printable(message), err=True)


def agrees(question: str) -> bool:
    """Asks on standard error. No reply is a no."""
    typer.echo(f"{printable(question)} [y/N] ", err=True, nl=False)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


_CONTROLS = dict.fromkeys(code for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t")

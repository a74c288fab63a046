"""The list of commands, and the one place where errors become exit codes."""

import json
import os
import sys
from itertools import takewhile
from typing import Annotated, Any, NamedTuple

import typer

from pincite.adapters.memory import collect_garbage_young, share_freed_memory
from pincite.cli import (
    access,
    asking,
    comparing,
    documents,
    evaluate,
    inspecting,
    mcp,
    products,
    serve,
    tables,
    tabulate,
    upkeep,
)
from pincite.cli.common import AlreadyReportedError, complain, target
from pincite.errors import InvalidRequestError, PinciteError, UnavailableError

_FAILED, _WRONG_CALL = 1, 2


class _Failure(NamedTuple):
    exit_code: int
    code: str
    detail: str


app = typer.Typer(
    help="Answers about long documents that cite the exact page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("ask")(asking.ask)
app.command("search")(asking.search)
app.command("check")(asking.check)
app.command("tabulate")(tabulate.tabulate)
app.command("tables")(tables.tables)
app.command("query")(tables.query)
app.command("compare")(comparing.compare)
app.command("add")(documents.add)
app.command("list")(documents.list_documents)
app.command("show")(documents.show)
app.command("update")(documents.update)
app.command("remove")(documents.remove)
app.command("reprocess")(documents.reprocess)
app.command("pages")(inspecting.pages)
app.command("chunks")(inspecting.chunks)
app.add_typer(products.app, name="products")
app.command("access")(access.access)
app.command("serve")(serve.serve)
app.command("mcp")(mcp.mcp)
app.command("eval")(evaluate.evaluate)
app.command("feedback")(upkeep.feedback)
app.command("doctor")(upkeep.doctor)
app.command("sweep")(upkeep.sweep)
app.command("backup")(upkeep.backup)
app.command("restore")(upkeep.restore)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"pincite {version('pincite')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    url: Annotated[
        str | None,
        typer.Option(envvar="PINCITE_URL", help="A served or deployed tenant, in place of the local home."),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    target.url = url
    if context.invoked_subcommand in ("serve", "mcp"):
        share_freed_memory()
        collect_garbage_young()


def run() -> None:
    # One question's arithmetic is too small for threads to help, and idle ones use up the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    arguments, target.has_printed_json = _url_first(sys.argv[1:]), False
    failure: _Failure | None = _Failure(
        _FAILED, "internal_error", "A fault of Pincite's own: see the traceback."
    )
    try:
        failure = _invoke(arguments)
    finally:
        wants_json = "--json" in takewhile(lambda argument: argument != "--", arguments)
        if failure and wants_json and not target.has_printed_json:
            typer.echo(json.dumps({"error": {"code": failure.code, "detail": failure.detail}}, indent=2))
    sys.exit(failure.exit_code if failure else 0)


def _invoke(arguments: list[str]) -> _Failure | None:
    """Runs the command, and says on standard error why it failed."""
    try:
        exit_code = app(arguments, prog_name="pincite", standalone_mode=False)
    except typer.TyperException as error:
        shown: Any = error  # Typer keeps private the class that can show the usage
        shown.show()
        return _Failure(error.exit_code, InvalidRequestError.code, error.format_message())
    except AlreadyReportedError as error:
        return _Failure(_FAILED, error.code, str(error))
    except PinciteError as error:
        # A file that cannot be read always exits with 1, whichever argument names it.
        is_wrong = isinstance(error, InvalidRequestError) and not isinstance(error.__cause__, OSError)
        failure = _Failure(_WRONG_CALL if is_wrong else _FAILED, error.code, str(error))
    except OSError as error:
        detail = f"{error.filename or 'A file'} could not be used: {error.strerror or error}."
        failure = _Failure(_FAILED, UnavailableError.code, detail)
    else:
        return _Failure(exit_code, "interrupted", "Interrupted.") if exit_code else None
    complain(failure.detail)
    return failure


def _url_first(arguments: list[str]) -> list[str]:
    """Lets `--url` stand after the command too."""
    for at, argument in enumerate(arguments):
        if argument == "--":
            break
        if argument.partition("=")[0] == "--url":
            stop = at + (1 if "=" in argument else 2)
            return arguments[at:stop] + arguments[:at] + arguments[stop:]
    return arguments

"""The list of commands, and the one place where errors become exit codes."""

import os
import sys
from typing import Annotated

import typer

from pincite.adapters.memory import collect_garbage_rarely, share_freed_memory
from pincite.cli import asking, documents, evaluate, inspecting, products, serve, upkeep
from pincite.cli.common import complain, target
from pincite.errors import InvalidRequestError, PinciteError

app = typer.Typer(
    help="Answers about long PDFs that cite the exact page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("ask")(asking.ask)
app.command("search")(asking.search)
app.command("check")(asking.check)
app.command("add")(documents.add)
app.command("list")(documents.list_documents)
app.command("show")(documents.show)
app.command("remove")(documents.remove)
app.command("reprocess")(documents.reprocess)
app.command("pages")(inspecting.pages)
app.command("chunks")(inspecting.chunks)
app.add_typer(products.app, name="products")
app.command("serve")(serve.serve)
app.command("eval")(evaluate.evaluate)
app.command("feedback")(upkeep.feedback)
app.command("doctor")(upkeep.doctor)
app.command("sweep")(upkeep.sweep)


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
    if context.invoked_subcommand == "serve":
        share_freed_memory()
    else:
        collect_garbage_rarely()


def run() -> None:
    # One question is too small a product for threads to pay, and they spin while workers need the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        app(_url_first(sys.argv[1:]), prog_name="pincite")
    except PinciteError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, InvalidRequestError) else 1)
    except OSError as error:
        complain(f"{error.filename or 'A file'} could not be used: {error.strerror or error}.")
        sys.exit(1)


def _url_first(arguments: list[str]) -> list[str]:
    """Lets `--url` stand after the command too."""
    for at, argument in enumerate(arguments):
        if argument == "--":
            break
        if argument.partition("=")[0] == "--url":
            stop = at + (1 if "=" in argument else 2)
            return arguments[at:stop] + arguments[:at] + arguments[stop:]
    return arguments

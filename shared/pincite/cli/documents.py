"""The commands that add, list and remove documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pincite.cli.common import DocumentArgument, JsonFlag, console, emit, open_library, printable
from pincite.cli.ingesting import exit_if_failed, progress_bar, report_problems, unread_lines
from pincite.errors import DocumentError, InvalidRequestError

if TYPE_CHECKING:
    from pincite.models.documents import Document, DocumentOptions

PasswordOption = Annotated[
    str | None, typer.Option(envvar="PINCITE_PDF_PASSWORD", help="Opens a protected PDF. It is not stored.")
]


def add(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="PDF, .txt or .md files, or folders.")
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a different file of that name.")
    ] = False,
    strategy: Annotated[
        Literal["layout", "semantic", "hybrid", "fixed"] | None, typer.Option(help="How to cut chunks.")
    ] = None,
    products: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV or JSON product list.")] = None,
    discover_products: Annotated[
        bool, typer.Option("--discover-products", help="Find its products.")
    ] = False,
    parts: Annotated[Path | None, typer.Option(metavar="FILE", help="A merged PDF's parts, as JSON.")] = None,
    regions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Regions found elsewhere, as JSON.")
    ] = None,
    password: PasswordOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Add documents, or bring changed ones up to date."""
    with open_library() as library, progress_bar() as on_progress:
        documents = library.add(
            paths,
            replace=replace,
            strategy=strategy,
            products=products,
            discover_products=discover_products,
            parts=_supplied("parts", parts).parts if parts else None,
            regions=_supplied("regions", regions).regions if regions else None,
            password=password,
            on_progress=on_progress,
        )
    _conclude(documents, as_json)


def list_documents(as_json: JsonFlag = False) -> None:
    """List the documents, and which of them reprocess would change."""
    with open_library() as library:
        emit(library.list(), as_json, _show_list)


def show(document: DocumentArgument, as_json: JsonFlag = False) -> None:
    """Show one document's state, warnings and unread pages."""
    with open_library() as library:
        emit(library.show(document), as_json, _show_one)


def remove(document: DocumentArgument, as_json: JsonFlag = False) -> None:
    """Remove a document."""
    with open_library() as library:
        emit(
            library.remove(document),
            as_json,
            lambda removed: typer.echo(f"Removed {printable(removed.name)}."),
        )


def reprocess(
    document: Annotated[
        str | None, typer.Argument(metavar="[DOC]", help="Default: all that are outdated or have failed.")
    ] = None,
    embedder: Annotated[
        str | None, typer.Option(help="Build an index with this embedder, then switch.")
    ] = None,
    password: PasswordOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Process documents again with the current settings."""
    with open_library() as library, progress_bar() as on_progress:
        documents = library.reprocess(document, embedder=embedder, password=password, on_progress=on_progress)
    if not documents and not as_json:
        typer.echo("Everything is up to date.")
    _conclude(documents, as_json)


def _conclude(documents: Sequence["Document"], as_json: bool) -> None:
    emit(documents, as_json, lambda all: _show_table([document for document in all if not document.failure]))
    report_problems(documents)
    exit_if_failed(documents)


def _supplied(field: str, path: Path) -> "DocumentOptions":
    from pincite.ingest.recipes import parse_options
    from pincite.text.decoding import decode_text

    try:
        listed = decode_text(path.read_bytes())
        return parse_options(str(path), f'{{"{field}": {listed}}}'.encode())
    except DocumentError as error:
        raise InvalidRequestError(str(error)) from error
    except OSError as error:
        raise InvalidRequestError(f"{path} cannot be read: {error.strerror}.") from error


def _show_list(documents: Sequence["Document"]) -> None:
    if not documents:
        typer.echo("No documents yet. Add one with: pincite add FILE")
    _show_table(documents)
    report_problems([document for document in documents if document.failure])


def _show_table(documents: Sequence["Document"]) -> None:
    from rich.table import Column, Table

    numbers = (Column(name, justify="right") for name in ("Pages", "Chunks", "Version"))
    table = Table(Column("Name", overflow="fold"), *numbers, "Status", box=None, pad_edge=False)
    for d in documents:
        table.add_row(
            printable(d.name), str(d.total_pages or "-"), str(d.chunk_count), str(d.version), _state(d)
        )
    if documents:
        console().print(table)


def _show_one(document: "Document") -> None:
    fields = {
        "Name": document.name,
        "Id": document.id,
        "Title": document.title,
        "Version": document.version,
        "Status": _state(document),
        "Pages": document.total_pages,
        "Chunks": document.chunk_count,
        "Error": document.failure,
    }
    notes = [("Warning", w) for w in document.warnings] + [
        ("Unread", line) for line in unread_lines(document)
    ]
    for name, value in [*fields.items(), *notes]:
        if value:
            typer.echo(printable(f"{name:<8} {value}"))


def _state(document: "Document") -> str:
    notes = {
        f"{document.progress or 0:.0%}": document.progress is not None,
        f"update {document.pending.status if document.pending else ''}": document.pending,
        f"{len(document.unread_pages)} unread": document.unread_pages,
        "outdated": document.outdated,
    }
    return ", ".join([document.status, *(note for note, applies in notes.items() if applies)])

"""The commands that add, list and remove documents."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pincite.cli.common import (
    DocumentArgument,
    JsonFlag,
    WhereOption,
    agrees,
    complain,
    console,
    emit,
    open_library,
    printable,
)
from pincite.cli.ingesting import exit_if_failed, progress_bar, report_problems, unread_lines
from pincite.errors import ConflictError, DocumentError, InvalidRequestError

if TYPE_CHECKING:
    from pincite.models.documents import Document, DocumentOptions

_NO_DOCUMENTS = "No documents yet. Add one with: pincite add FILE"
_NAMES_SHOWN = 10
_META = typer.Option(metavar="KEY=VALUE", help="Metadata, such as year=2023. KEY= takes it away. Repeatable.")

PasswordOption = Annotated[
    str | None, typer.Option(envvar="PINCITE_PDF_PASSWORD", help="Opens a protected PDF. It is not stored.")
]


def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")],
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
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the documents whose files have left those folders.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Prune even a folder that has lost most of its files.")
    ] = False,
    copy: Annotated[
        bool, typer.Option("--copy", help="Make a second document of a file that the library holds.")
    ] = False,
    meta: Annotated[list[str] | None, _META] = None,
    as_json: JsonFlag = False,
) -> None:
    """Add documents, or bring changed ones up to date."""
    from pincite.models.metadata import assignments

    kept: list[str] = []

    def confirm_prune(names: list[str]) -> bool:
        if not yes and not _agrees_to_remove(names, "Their folder has lost most or all of its files. "):
            kept.extend(names)
        return not kept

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
            prune=prune,
            confirm_prune=confirm_prune,
            copy=copy,
            metadata=assignments(meta or ()),
            on_progress=on_progress,
        )
    _conclude(documents, as_json)
    if kept:
        raise ConflictError("Those documents were kept: to prune them answer y, or give --yes.")


def update(document: DocumentArgument, meta: Annotated[list[str], _META], as_json: JsonFlag = False) -> None:
    """Change a document's metadata. Nothing is read again."""
    from pincite.models.metadata import assignments

    with open_library() as library:
        emit(library.update(document, metadata=assignments(meta)), as_json, _show_one)


def list_documents(
    folder: Annotated[str | None, typer.Option(metavar="FOLDER/", help="Only those below it.")] = None,
    where: WhereOption = None,
    status: Annotated[
        Literal["processing", "ready", "failed"] | None, typer.Option(help="Of it or of its replacement.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the documents, and which of them reprocess would change."""
    with open_library() as library:
        documents = library.list(status=status, folder=folder, where=where)
    if not documents and not as_json:
        typer.echo("No document matches." if status or folder or where else _NO_DOCUMENTS)
    emit(documents, as_json, _show_list)


def show(document: DocumentArgument, as_json: JsonFlag = False) -> None:
    """Show one document's state, warnings and unread pages."""
    with open_library() as library:
        emit(library.show(document), as_json, _show_one)


def remove(
    document: Annotated[str, typer.Argument(metavar="DOC", help="A name, an id, folder/ or a sidecar.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove a folder without asking.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Remove a document, one of its sidecars or, after asking, all the documents in a folder."""
    from pincite.ingest.names import USERS_SUFFIXES

    with open_library() as library:
        # Format 1 may hold a failed document with a sidecar's name.
        if document.endswith(USERS_SUFFIXES) and all(
            d.name != document for d in library.list(status="failed")
        ):
            emit(library.remove_sidecar(document), as_json, _show_one)
            return
        if not document.endswith("/"):
            emit(library.remove(document), as_json, lambda removed: _show_removed([removed]))
            return
        found = library.in_folder(document)
        if not yes and not _agrees_to_remove([each.name for each in found]):
            raise ConflictError("Nothing was removed: answer y, or give --yes.")
        emit(library.remove_many([each.id for each in found]), as_json, _show_removed)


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
    from pincite.records.embedders import chosen_embedder

    with open_library() as library, progress_bar() as on_progress, chosen_embedder(embedder):
        documents = library.reprocess(document, embedder=embedder, password=password, on_progress=on_progress)
    if not documents and not as_json:
        typer.echo("Everything is up to date.")
    _conclude(documents, as_json)


def _conclude(documents: Sequence["Document"], as_json: bool) -> None:
    kept = [document for document in documents if document.status != "removed"]

    def show(_: object) -> None:
        _show_table([document for document in kept if not document.failure])
        _show_removed(documents[len(kept) :])

    emit(documents, as_json, show)
    report_problems(kept)
    exit_if_failed(kept)


def _agrees_to_remove(names: Sequence[str], reason: str = "") -> bool:
    for name in names[:_NAMES_SHOWN]:
        complain(f"  {name}")
    if len(names) > _NAMES_SHOWN:
        complain(f"  and {len(names) - _NAMES_SHOWN:,} more")
    return agrees(f"{reason}Remove {len(names):,} document{'s' * (len(names) > 1)}?")


def _show_removed(documents: Sequence["Document"]) -> None:
    for document in documents:
        typer.echo(f"Removed {printable(document.name)}.")


def _supplied(field: str, path: Path) -> "DocumentOptions":
    from pincite.ingest.sidecars import parse_options
    from pincite.text.decoding import decode_text

    try:
        listed = decode_text(path.read_bytes())
        return parse_options(str(path), f'{{"{field}": {listed}}}'.encode())
    except DocumentError as error:
        raise InvalidRequestError(str(error)) from error
    except OSError as error:
        raise InvalidRequestError(f"{path} cannot be read: {error.strerror}.") from error


def _show_list(documents: Sequence["Document"]) -> None:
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
    notes = [("Meta", f"{key}={json.dumps(v, ensure_ascii=False)}") for key, v in document.metadata.items()]
    for each in document.earlier_versions:
        same = ", of the same file" * (each.sha256 == document.sha256)
        notes.append(("Earlier", f"version {each.version}{same}, kept until {each.kept_until:%Y-%m-%d}"))
    notes += [("Sidecar", name) for name in document.sidecars]
    notes += [("Warning", warning) for warning in document.warnings]
    notes += [("Unread", line) for line in unread_lines(document)]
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

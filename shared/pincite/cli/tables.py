"""The commands that list a document's tables and query them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.common import (
    DocumentArgument,
    DocumentsOption,
    JsonFlag,
    WhereOption,
    complain,
    emit,
    open_library,
    printable,
)

if TYPE_CHECKING:
    from pincite.models.queries import QueryResult
    from pincite.models.tables import DataTable

_ROWS_CITED = 5
_WIDEST = 60


def tables(
    document: DocumentArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write them to .xlsx or .csv.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List a document's tables, under the names that `query` knows."""
    from pincite.reports.files import TABLE_SUFFIXES, checked_target, save_tables

    out = out and checked_target(out, TABLE_SUFFIXES)
    with open_library() as library:
        found = library.show(document)
        version = found.version if found.status == "ready" else None
        listed = library.tables(found.id, version)
        if out:
            save_tables([(each, library.table_rows(found.id, each.name, version)) for each in listed], out)
    emit(listed, as_json, _show_tables)


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One SELECT, as SQLite reads it.")],
    documents: DocumentsOption = None,
    where: WhereOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Sum, count, sort or join tables, and see which rows the result rests on."""
    with open_library() as library:
        emit(library.query(sql, documents=documents or (), where=where), as_json, _show_result)


def _show_tables(found: Sequence["DataTable"]) -> None:
    if not found:
        complain("It has no tables.")
    for table in found:
        rows = f"{table.row_count:,} row{'s' * (table.row_count != 1)}"
        typer.secho(
            printable(" · ".join(filter(None, (table.name, table.title, rows, table.reference)))), bold=True
        )
        typer.echo(printable("  " + ", ".join(f'"{each.name}" ({each.described})' for each in table.columns)))
        for warning in table.warnings:
            typer.secho(printable(f"  {warning}"), fg="yellow")


def _show_result(result: "QueryResult") -> None:
    """Nothing is cut or wrapped, so that it can be piped."""
    from rich.cells import cell_len

    from pincite.reports.wording import quote_on_one_line, quoted_words

    rows: list[Sequence[object]] = [result.columns, *result.rows]
    texts = [[printable(" ".join(str("" if each is None else each).split())) for each in row] for row in rows]
    widths = [min(max(map(cell_len, column)), _WIDEST) for column in zip(*texts, strict=True)]
    are_figures = [
        any(isinstance(each, int | float) for each in column) for column in zip(*rows, strict=True)
    ]
    for at, row in enumerate(texts):
        gaps = (" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        cells = (
            gap + text if right else text + gap
            for text, gap, right in zip(row, gaps, are_figures, strict=True)
        )
        typer.secho("  ".join(cells).rstrip(), bold=not at)
    typer.echo()
    cited = [each for each in result.citations if not each.query]
    for each in result.table_citations + cited[:_ROWS_CITED]:
        words = quoted_words(each) if each.query else quote_on_one_line(each)
        typer.echo(printable(f"[{each.number}] {each.reference}: {words}"))
    if len(cited) > _ROWS_CITED:
        typer.secho(f"--json cites {len(cited) - _ROWS_CITED:,} more.", dim=True)
    for warning in result.warnings:
        complain(f"Warning: {warning}")

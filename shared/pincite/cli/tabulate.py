"""`pincite tabulate`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pincite.cli.common import (
    AlreadyReportedError,
    DocumentsOption,
    JsonFlag,
    ModelOption,
    WhereOption,
    complain,
    console,
    counting_bar,
    emit,
    open_library,
    printable,
    target,
)

if TYPE_CHECKING:
    from pincite.models.tabulations import Tabulation

_CALLS_PER_CELL = 3
"""To plan, to answer and to judge. Each round of tools is one more."""
_CELLS_WORTH_SAYING, _CELLS_WORTH_ASKING = 4, 100
_NARROWEST_COLUMN = 18


def tabulate(
    questions: Annotated[list[str] | None, typer.Argument(metavar="[QUESTION]...")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--questions", "--file", "-f", metavar="FILE", help="Questions, one a line."),
    ] = None,
    by: Annotated[Literal["document", "product"], typer.Option(help="What each row is.")] = "document",
    documents: DocumentsOption = None,
    where: WhereOption = None,
    model: ModelOption = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write .xlsx, .csv or .md.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(help="Questions at once. Default: 4, or 1 when quoting.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before many calls to a model.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Ask the same questions of each document or product, and make a table of the answers."""
    from pincite.reports.files import TABULATION_SUFFIXES, checked_target, save_tabulation
    from pincite.settings.chat import EXTRACTIVE
    from pincite.text.decoding import decode_text

    lines = decode_text(file.read_bytes()).split("\n") if file else []
    out = out and checked_target(out, TABULATION_SUFFIXES)
    with open_library() as library, counting_bar("Asking") as count:
        answerer = model or ("the server's model, if it has one" if target.url else library.settings.model)

        def on_progress(done: int, total: int) -> None:
            if not done and answerer != EXTRACTIVE:
                _announce(total, answerer, may_ask=not yes)
            count(done, total)

        tabulation = library.tabulate(
            [*(questions or ()), *filter(str.strip, lines)],
            by=by,
            documents=documents,
            where=where,
            model=model,
            concurrency=concurrency,
            on_progress=on_progress,
        )
    emit(tabulation, as_json, _show)  # first, so that a file that cannot be written loses nothing
    if out:
        save_tabulation(tabulation, out, library.page_url)
    warnings = (
        w for row in tabulation.rows for cell in row.cells if cell.answer for w in cell.answer.warnings
    )
    for line in dict.fromkeys([*warnings, *tabulation.errors]):
        complain(line)
    if tabulation.errors:
        raise AlreadyReportedError(tabulation.errors[0])


def _announce(cells: int, model: str, *, may_ask: bool) -> None:
    if cells >= _CELLS_WORTH_SAYING:
        calls = cells * _CALLS_PER_CELL
        complain(f"{cells:,} answers usually take {calls:,} calls to {model}, and more when tools are used.")
    if (
        may_ask
        and cells > _CELLS_WORTH_ASKING
        and sys.stdin.isatty()
        and not typer.confirm("Go on?", err=True)
    ):
        raise AlreadyReportedError("Nothing was asked.")


def _show(tabulation: "Tabulation") -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    from pincite.reports.tabulations import citations_of, marked_value
    from pincite.reports.wording import SOUND, VERDICTS

    styles = dict.fromkeys(SOUND, "") | {VERDICTS["unjudged"]: "cyan"}

    out, questions = console(), tabulation.questions
    # Questions that do not fit side by side go into further tables.
    step = max(out.width // _NARROWEST_COLUMN - 1, 1)
    for first in range(0, len(questions), step):
        headers = (
            Column(printable(each), overflow="fold") for each in ("", *questions[first : first + step])
        )
        table = Table(*headers, box=box.HORIZONTALS, show_lines=True)
        for row in tabulation.rows:
            cells = []
            for cell in row.cells[first : first + step]:
                places = (each.reference.removeprefix(f"{row.name} ") for each in citations_of(cell))
                value = Text(printable(marked_value(cell)), styles.get(cell.verdict, "yellow"))
                cells.append(
                    Text("\n").join([value, *(Text(printable(p), "dim") for p in dict.fromkeys(places))])
                )
            table.add_row(printable(row.name), *cells)
        out.print(table)

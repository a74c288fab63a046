"""The command that compares two documents or versions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.common import JsonFlag, complain, emit, open_library, printable

if TYPE_CHECKING:
    from pincite.models.citations import Citation
    from pincite.models.comparisons import Change, Comparison

_MOVED_SHOWN = 160


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A name or an id. NAME@3 is a version.")],
    new: Annotated[
        str | None, typer.Argument(metavar="[NEW]", help="Without it, OLD against its previous version.")
    ] = None,
    section: Annotated[str | None, typer.Option(metavar="HEADING", help="Only under this heading.")] = None,
    figures: Annotated[bool, typer.Option("--figures", help="Only changes of figures and dates.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the changes to .html, .md or .xlsx.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what changed between two versions or two documents, with the place on each side."""
    from pincite.reports.files import COMPARISON_SUFFIXES, checked_target, save_comparison

    out = out and checked_target(out, COMPARISON_SUFFIXES)
    with open_library() as library:
        comparison = library.compare(old, new, section=section, figures=figures)
        if out:
            save_comparison(comparison, out, library.page_url)
    emit(comparison, as_json, _show_summary if out else _show)


def _show(comparison: "Comparison") -> None:
    from pincite.reports.changes import by_column, by_section, kind_of, place_of

    for section, changes in by_section(comparison.changes):
        typer.secho(printable(section), bold=True)
        for change in changes:
            places = [place_of(each) for each in (change.before, change.after) if each]
            where = f" · {' → '.join(each or 'this section' for each in places)}" if any(places) else ""
            typer.secho(printable(f"  {kind_of(change)}{where}"), dim=True)
            if change.kind == "moved" and change.before and change.after:
                _show_moved(change.before, change.after)
                continue
            for citation, sign, colour in ((change.before, "-", "red"), (change.after, "+", "green")):
                if citation:
                    typer.echo(
                        f"    {typer.style(sign, fg=colour)} {_marked(change, citation, sign, colour)}"
                    )
            if columns := by_column(change):
                typer.echo(printable(f"      {'; '.join(columns)}"))
        typer.echo()
    _show_summary(comparison)


def _show_summary(comparison: "Comparison") -> None:
    from pincite.reports.changes import counted, title_of

    typer.secho(printable(f"{title_of(comparison)}: {counted(comparison.counts).lower()}."), bold=True)
    for warning in comparison.warnings:
        complain(f"Warning: {warning}")


def _show_moved(before: "Citation", after: "Citation") -> None:
    text = " ".join(after.quote.replace("\t", " | ").split())
    typer.echo(printable(f"    ~ {text[:_MOVED_SHOWN]}{'…' * (len(text) > _MOVED_SHOWN)}"))
    if before.section_name not in (None, after.section_name) and not before.quote.startswith(
        before.section_name or ""
    ):
        typer.echo(printable(f'      from "{before.section_name}"'))


def _marked(change: "Change", citation: "Citation", sign: str, colour: str) -> str:
    """Marks the changed words with brackets as well as colour, since a pipe loses colour."""
    from pincite.reports.changes import marked

    return "".join(
        typer.style(f"[{sign}{printable(text)}{sign}]", fg=colour, bold=True) if differs else printable(text)
        for text, differs in marked(change, citation)
    )

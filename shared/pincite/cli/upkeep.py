"""The commands of whoever runs Pincite for others: `doctor`, `feedback` and `sweep`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.common import JsonFlag, emit, open_library, printable, target
from pincite.errors import InvalidRequestError

if TYPE_CHECKING:
    from pincite.models.conversations import FeedbackReport
    from pincite.models.documents import Check

_LATEST_COMPLAINTS = 10


def doctor(as_json: JsonFlag = False) -> None:
    """Check the stores, the index and each model, then try a tiny document."""
    from pincite.library.doctor import check_round_trip

    with open_library() as library:
        checks = library.diagnose()
        if all(check.ok for check in checks):
            checks.append(check_round_trip(library))
    emit(checks, as_json, _show_checks)
    if not all(check.ok for check in checks):
        raise typer.Exit(1)


def feedback(
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every vote to a CSV file.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Report users' votes, and how answers were cited and supported."""
    from pincite.answering.feedback import feedback_csv

    with open_library() as library:
        report = library.feedback.report()
    if export:
        # With the mark, Excel reads the file as UTF-8.
        export.write_bytes(feedback_csv(report.feedback).encode("utf-8-sig"))
    emit(report, as_json, _show_feedback)


def sweep(
    now: Annotated[bool, typer.Option("--now", help="Purge without waiting for running requests.")] = False,
) -> None:
    """Finish interrupted work, and purge removed and replaced versions."""
    from pincite.library.local import Pincite

    if target.url:
        raise InvalidRequestError("A served or deployed tenant sweeps itself on a schedule.")
    with Pincite() as library:
        library.sweep(now=now)


def _show_checks(checks: Sequence["Check"]) -> None:
    for check in checks:
        verdict = typer.style("ok  " if check.ok else "FAIL", fg="green" if check.ok else "red")
        typer.echo(f"{verdict}  {check.name:<13} {printable(check.detail)}")


def _show_feedback(report: "FeedbackReport") -> None:
    typer.echo(f"Recent answers: {report.answers}")
    for title, shares in (("Cited by", report.by_citation_method), ("Support", report.by_support)):
        if shares:
            typer.echo(f"{title}: " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
    typer.echo(f"Votes: {report.up} up, {report.down} down")
    for vote in [vote for vote in report.feedback if vote.rating == "down"][:_LATEST_COMPLAINTS]:
        details = (f"{vote.created_at:%Y-%m-%d}", vote.question, vote.reference, vote.comment)
        typer.echo(printable("  down · " + " · ".join(filter(None, details))))

"""Looking after a library: `doctor`, `feedback`, `sweep`, `backup` and `restore`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.access import rule_warnings, show_rules
from pincite.cli.common import (
    AlreadyReportedError,
    JsonFlag,
    complain,
    emit,
    open_home,
    open_library,
    printable,
)
from pincite.cli.documents import PasswordOption
from pincite.cli.ingesting import progress_bar

if TYPE_CHECKING:
    from pincite.library.protocol import Library
    from pincite.models.conversations import FeedbackReport
    from pincite.models.documents import Backup, Check

_LATEST_COMPLAINTS = 10
_NAMES_SHOWN = 20
_ONLY_AT_HOME = (
    "Run it on the server's own machine. On AWS, the table and the buckets keep their own backups."
)


def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="First rebuild what is lost from the originals.")
    ] = False,
    password: PasswordOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the documents, the stores and the models, then try a tiny document."""
    from pincite.library.doctor import check_round_trip

    with open_library() as library:
        repaired = [_repair(library, password)] if repair else []
        checks = library.diagnose()
        if all(check.ok for check in checks):
            checks.append(check_round_trip(library))
    checks[:0] = repaired
    emit(checks, as_json, _show_checks)
    if not all(check.ok for check in checks):
        raise AlreadyReportedError("A check failed.")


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
        # With the byte-order mark, Excel reads the file as UTF-8.
        export.write_bytes(feedback_csv(report.feedback).encode("utf-8-sig"))
    emit(report, as_json, _show_feedback)


def sweep(
    now: Annotated[bool, typer.Option("--now", help="Purge without waiting for running requests.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Finish interrupted work, and purge removed and replaced versions."""
    with open_home("A served or deployed tenant sweeps itself on a schedule.") as library:
        library.sweep(now=now)
    emit({"ok": True}, as_json, lambda _: None)


def backup(file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: JsonFlag = False) -> None:
    """Write a consistent copy of the local home, which may be in use, to a ZIP file."""
    with open_home(_ONLY_AT_HOME) as library:
        emit(library.backup(file), as_json, lambda made: _show_backup("Backed up", "to", made))


def restore(file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: JsonFlag = False) -> None:
    """Bring a backup back into an empty home."""
    with open_home(_ONLY_AT_HOME) as library, progress_bar() as on_progress:
        restored = library.restore(file, on_progress=on_progress)
        report = library.describe_access()

    def show(used: "Backup") -> None:
        _show_backup("Restored", "from", used)
        show_rules(report)

    emit(restored, as_json, show)
    for line in rule_warnings(report):
        complain(line)


def _repair(library: "Library", password: str | None) -> "Check":
    from pincite.models.documents import Check

    with progress_bar() as on_progress:
        documents = library.repair(password=password, on_progress=on_progress)
    failed = [document for document in documents if document.failure]
    for document in failed:
        complain(document.failure or "")
    detail = f"Rebuilt: {len(documents) - len(failed):,}. Beyond repair: {len(failed):,}."
    return Check(name="repair", ok=not failed, detail=detail, documents=[each.name for each in failed])


def _show_backup(verb: str, preposition: str, backup: "Backup") -> None:
    from rich.filesize import decimal

    documents = f"{backup.documents:,} document{'s' * (backup.documents != 1)}"
    typer.echo(printable(f"{verb} {documents} {preposition} {backup.path} ({decimal(backup.size)})."))


def _show_checks(checks: Sequence["Check"]) -> None:
    for check in checks:
        verdict = typer.style("ok  " if check.ok else "FAIL", fg="green" if check.ok else "red")
        typer.echo(f"{verdict}  {check.name:<13} {printable(check.detail)}")
        for name in check.documents[:_NAMES_SHOWN]:
            typer.echo(f"{'':<22}{printable(name)}")
        if (more := len(check.documents) - _NAMES_SHOWN) > 0:
            typer.echo(f"{'':<22}and {more:,} more, which --json lists")


def _show_feedback(report: "FeedbackReport") -> None:
    typer.echo(f"Recent answers: {report.answers}")
    for title, shares in (("Cited by", report.by_citation_method), ("Support", report.by_support)):
        if shares:
            typer.echo(f"{title}: " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
    typer.echo(f"Votes: {report.up} up, {report.down} down")
    for vote in [vote for vote in report.feedback if vote.rating == "down"][:_LATEST_COMPLAINTS]:
        details = (f"{vote.created_at:%Y-%m-%d}", vote.question, vote.reference, vote.comment)
        typer.echo(printable("  down · " + " · ".join(filter(None, details))))

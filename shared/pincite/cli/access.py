"""`pincite access`."""

import sys
import unicodedata
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.common import JsonFlag, agrees, complain, emit, open_library, printable
from pincite.errors import ConflictError, InvalidRequestError, NotFoundError

if TYPE_CHECKING:
    from pincite.library.protocol import Library
    from pincite.models.access import AccessReport


def access(
    place: Annotated[str | None, typer.Argument(metavar="[FOLDER/|DOC]", help="Whose rule to set.")] = None,
    groups: Annotated[list[str] | None, typer.Argument(metavar="[GROUP]...", help="Who may see it.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take its rule away.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before a group loses access.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List who may see which folders and documents, or set one rule."""
    if (place is not None) != (bool(groups) != clear) or (groups and clear):
        raise InvalidRequestError("Give a folder or a document, and then either its groups or --clear.")
    with open_library() as library:
        report = library.describe_access() if place is None else _change(library, place, groups or None, yes)
    emit({rule.place: rule.groups for rule in report.rules}, as_json, lambda _: show_rules(report))
    for line in [*(each.text for each in report.effects), *rule_warnings(report)]:
        complain(line)


def _change(library: "Library", place: str, groups: list[str] | None, yes: bool) -> "AccessReport":
    if groups is None and unicodedata.normalize("NFC", place) not in library.access():
        raise NotFoundError(f"There is no rule for {place}.")
    if sys.stdin.isatty() and not yes:
        effects = library.update_access({place: groups}, dry_run=True).effects
        losses = [each.text for each in effects if each.loses and each.group]
        if losses and not agrees(f"{' '.join(losses)} Go on?"):
            raise ConflictError("The rule was not changed: answer y, or give --yes.")
    return library.update_access({place: groups})


def show_rules(report: "AccessReport") -> None:
    if not report.rules:
        # The report leaves out the rules that keep the caller out, so there may be some.
        typer.echo("No document that you can see has a rule: every reader sees them.")
    for rule in report.rules:
        covered = f"{rule.documents:,} document{'s' * (rule.documents != 1)}"
        typer.echo(printable(f"{rule.place}  {', '.join(rule.groups) or 'admins'}  ({covered})"))


def rule_warnings(report: "AccessReport") -> list[str]:
    return [f"{rule.place}: {rule.warning}" for rule in report.rules if rule.warning]

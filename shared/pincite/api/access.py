"""Who may see which folders and documents."""

from fastapi import APIRouter, Depends

from pincite.api.callers import MAY_READ_OR_WRITE, MAY_WRITE, ServedLibrary, SignedIn
from pincite.errors import ForbiddenError
from pincite.models.access import ADMINS, AccessReport, RuleChanges, Rules

router = APIRouter(tags=["access"])


@router.get("/access", dependencies=[MAY_READ_OR_WRITE])
def show_access(library: ServedLibrary) -> Rules:
    """The groups of each folder (`hr/`) or document that has a rule, and that the caller may see."""
    return library.access()


@router.get("/access/report", dependencies=[MAY_READ_OR_WRITE])
def describe_access(library: ServedLibrary) -> AccessReport:
    """The same rules, each with how many documents it covers."""
    return library.describe_access()


async def _require_admin(caller: SignedIn) -> None:
    if ADMINS not in caller.groups:
        raise ForbiddenError("Only an administrator may change who sees what.")


@router.put("/access", dependencies=[MAY_WRITE, Depends(_require_admin)])
def set_access(rules: Rules, library: ServedLibrary) -> Rules:
    """Replaces all the rules, from the next request on. For `admins`."""
    return library.set_access(rules)


@router.patch("/access", dependencies=[MAY_WRITE, Depends(_require_admin)])
def update_access(changes: RuleChanges, library: ServedLibrary, dry_run: bool = False) -> AccessReport:
    """Sets those places' rules and leaves the others; null takes one away. For `admins`.

    It says who loses and gains access. With `dry_run`, it says so and changes nothing.
    """
    return library.update_access(changes, dry_run=dry_run)

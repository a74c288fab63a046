from pincite.errors import NewerFormatError

FORMAT_VERSION = 3
"""Raise this, and add a migration, whenever stored data changes in a way that this release could misread.

Each format so far only adds to the last, but older code would ignore what it adds, such as access rules.
"""


def require_known_format(found: int, what: str) -> None:
    if found > FORMAT_VERSION:
        raise NewerFormatError(
            f"{what} was written by a newer Pincite (format {found}; this one reads up to "
            f"{FORMAT_VERSION}): upgrade Pincite."
        )

import re

from pincite.errors import InvalidRequestError


def read_cursor(cursor: str | None, shape: re.Pattern[str]) -> re.Match[str] | None:
    """Checks a cursor against its shape. Returns None at the start of a list."""
    found = shape.fullmatch(cursor) if cursor else None
    if cursor and not found:
        raise InvalidRequestError("The cursor is not one that this list gave out.")
    return found

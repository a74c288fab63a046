"""The forms in which a caller may give a product list."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel

from pincite.errors import InvalidRequestError

ProductListSource = str | os.PathLike[str] | bytes | Iterable[Mapping[str, object] | BaseModel]
"""The path of a CSV or JSON file, such a file's content, or rows."""


def content_or_rows(given: ProductListSource, most_bytes: int) -> bytes | list[Mapping[str, object]]:
    """It reads at most one byte more than `most_bytes` of a file, which is enough to refuse it."""
    if isinstance(given, bytes):
        return given
    if not isinstance(given, str | os.PathLike):
        return [row.model_dump() if isinstance(row, BaseModel) else row for row in given]
    try:
        with Path(given).open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise InvalidRequestError(f"{given} cannot be read: {error.strerror}.") from error

"""A Python caller's arguments, checked and put into the form that the library works with."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pincite.errors import InvalidRequestError
from pincite.models.documents import DocumentOptions
from pincite.models.metadata import require_iso_dates
from pincite.models.problems import first_problem

Paths = str | Path | Iterable[str | Path]
Documents = str | Sequence[str] | None
"""Names, ids and folders (`acme/`). None or empty is the whole library."""
Where = str | Sequence[str] | None
"""Conditions on metadata, such as `year>=2022` and `company=Acme|Zenith`, all of which must hold."""

RequestT = TypeVar("RequestT", bound=BaseModel)

_ONE_OR_MORE = ("documents", "where", "queries")


def as_list(value: Paths | None) -> list[str]:
    return [str(value)] if isinstance(value, str | Path) else list(map(str, value or ()))


def encodable(text: object) -> str:
    """The text with "?" for each byte that was not UTF-8, as a path or a terminal may give."""
    return str(text).encode(errors="replace").decode()


def make_request(kind: type[RequestT], **fields: object) -> RequestT:
    """Raises InvalidRequestError for a wrong field, as over HTTP. A field that is None gets its default."""
    try:
        return kind.model_validate({k: _as_field(k, v) for k, v in fields.items() if v is not None})
    except ValidationError as error:
        raise InvalidRequestError(": ".join(first_problem(error)) + ".") from error


def given_options(**options: object) -> DocumentOptions:
    """The options of one call. Those that are None or False count as not given."""
    given = make_request(DocumentOptions, **{k: v for k, v in options.items() if v is not False})
    require_iso_dates(given.metadata)
    return given


def _as_field(name: str, value: Any) -> object:
    if name in _ONE_OR_MORE:
        return list(map(encodable, as_list(value)))
    return encodable(value) if isinstance(value, str) else value

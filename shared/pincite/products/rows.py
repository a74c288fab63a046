"""One row of a product list, checked; and the product that it becomes once its pages are known."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pincite.errors import InvalidRequestError, TooLargeError
from pincite.locations.page_ranges import PageRange, parse_page_ranges
from pincite.products.names import name_key

MAX_NAME_CHARACTERS = 200
MAX_ALIASES = 50

_COLUMNS = {
    "name": ("name", "product", "productname"),
    "pages": ("pages", "page", "pagerange", "pagenumbers", "pdfpages"),
    "printed_pages": ("printedpages", "printedpage"),
    "aliases": ("aliases", "alias"),
    "id": ("id", "productid"),
}
_COLUMN_BY_HEADING = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
_ALIAS_SEPARATORS = re.compile(r"[;|\n]|(?<!\d),|,(?!\d)")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d.*)""", re.DOTALL)
_MONTH = r"(?!pp?\b|pages?\b|to\b)[^\W\d]{3,10}\.?"
_DATE = re.compile(
    rf"\d+([-/.]) ?\d+\1 ?\d+.*|\d\d?/\d+|\d\d?[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d.*|\d+[年月월].*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ProductRow:
    where: str
    """How an error message names the row: "Row 4"."""
    name: str
    aliases: list[str] = field(default_factory=list)
    id: str = ""
    pages: list[PageRange] = field(default_factory=list)
    printed_pages: str = ""

    def problem(self, what: str) -> InvalidRequestError:
        return InvalidRequestError(f"{self.where} ({self.name}): {what}")


class PlacedProduct(NamedTuple):
    id: str
    name: str
    aliases: list[str]
    pages: list[PageRange]
    has_stood: bool = False
    """Its name is on its pages, or was in an earlier version."""
    needs_review: bool = False

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


@lru_cache(maxsize=256)
def column_for(heading: str) -> str | None:
    return _COLUMN_BY_HEADING.get(name_key(heading).replace(" ", ""))


def check_rows(entries: Iterable[tuple[str, object]], max_products: int) -> list[ProductRow]:
    """Each entry is a place in the list, such as "Row 4", and the fields found there."""
    rows: list[ProductRow] = []
    for where, fields in entries:
        if len(rows) == max_products:
            raise TooLargeError(f"The list has more than {max_products:,} products.")
        if not isinstance(fields, Mapping):
            raise InvalidRequestError(f"{where} is not an object with a name and pages.")
        rows.append(_check_row(where, {column_for(str(key)): value for key, value in fields.items()}))
    return rows


def _check_row(where: str, fields: Mapping[str | None, object]) -> ProductRow:
    name = _name(where, "name", fields.get("name"))
    if not name_key(name):
        raise InvalidRequestError(f"{where} has no name.")
    named = f"{where} ({name})"
    pages, printed = (", ".join(_texts(named, key, fields.get(key))) for key in ("pages", "printed_pages"))
    return ProductRow(
        where,
        name,
        aliases=_aliases(named, fields.get("aliases")),
        id=_name(named, "id", fields.get("id")),
        pages=_pages(named, pages) if pages else [],
        printed_pages="" if pages else printed,
    )


def date_problem(text: str) -> str | None:
    if not _DATE.fullmatch(text):
        return None
    return (
        f'"{text[:40]}" looks like a range that a spreadsheet turned into a date: '
        "format the column as text and type the pages again."
    )


def _pages(where: str, text: str) -> list[PageRange]:
    try:
        return parse_page_ranges(text)
    except InvalidRequestError as error:
        raise InvalidRequestError(f"{where}: {date_problem(text) or error}") from error


def _aliases(where: str, value: object) -> list[str]:
    texts = _ALIAS_SEPARATORS.split(value) if isinstance(value, str) else _texts(where, "aliases", value)
    aliases = [alias for text in dict.fromkeys(texts) if name_key(alias := _name(where, "alias", text))]
    if len(aliases) > MAX_ALIASES:
        raise InvalidRequestError(f"{where} has more than {MAX_ALIASES} aliases.")
    return aliases


def _name(where: str, column: str, value: object) -> str:
    name = " ".join(_text(where, column, value).split())
    if len(name) > MAX_NAME_CHARACTERS:
        raise InvalidRequestError(f"{where}: the {column} is longer than {MAX_NAME_CHARACTERS} characters.")
    return name


def _texts(where: str, column: str, value: object) -> list[str]:
    values = value if isinstance(value, list | tuple | range) else [value]
    return [text for one in values if (text := _text(where, column, one))]


def _text(where: str, column: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidRequestError(f"{where}: {column} must be text or a number.")
    text = _CONTROLS.sub("", str(value)).strip()
    protected = _KEPT_AS_TEXT.fullmatch(text)
    return (protected[1] or protected[2] or "") if protected else text

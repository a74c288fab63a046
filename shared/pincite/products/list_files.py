"""Reading a product list from CSV, as a spreadsheet saves it, or from JSON."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from pincite.errors import InvalidRequestError
from pincite.products.rows import ProductRow, check_rows, column_for

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"]|$))')
_CODE_FENCE = re.compile(r"^```\w*\r?$", re.MULTILINE)
_STRAY_PAGES = re.compile(r" \d+(?:[-–]\d+)?")


def parse_list(text: str, max_products: int) -> list[ProductRow]:
    text = _CODE_FENCE.sub("", text)
    if not text.strip():
        raise InvalidRequestError("The product list is empty.")
    if _JSON_START.match(text):
        return parse_entries(_json_entries(text), max_products)
    return check_rows(_csv_entries(text), max_products)


def parse_entries(entries: Iterable[object], max_products: int) -> list[ProductRow]:
    return check_rows(((f"Row {number}", entry) for number, entry in enumerate(entries, 1)), max_products)


def _json_entries(text: str) -> list[object]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidRequestError(
            f"The product list is not valid JSON (line {error.lineno}: {error.msg})."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InvalidRequestError("The product list is nested too deeply or has a huge number.") from error
    if isinstance(value, dict):
        value = value.get("products", value.get("items"))
    if not isinstance(value, list):
        raise InvalidRequestError(
            'A JSON product list is an array like [{"name": "MAISON", "pages": "24-29"}].'
        )
    return value


def _csv_entries(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    delimiter, header_number, header = _find_header(text)
    columns = [column_for(cell) for cell in header]
    if repeated := next((column for column in columns if column and columns.count(column) > 1), None):
        raise InvalidRequestError(f'Row {header_number} has two columns for "{repeated}".')
    for number, cells in islice(_records(text, delimiter, strict=True), header_number, None):
        if not any(cell.strip() for cell in cells) or cells == header:
            continue
        if _spills_over(cells, columns):
            raise InvalidRequestError(f'Row {number} has a "{delimiter}" inside a cell: quote that cell.')
        yield f"Row {number}", {column: cell for column, cell in zip(columns, cells, strict=False) if column}


def _spills_over(cells: list[str], columns: list[str | None]) -> bool:
    """True for `MAISON,24-29, 31`, whose last page would be lost or taken for an alias."""
    if any(cell.strip() for cell in cells[len(columns) :]):
        return True
    return any(
        column == "pages" and not cell.startswith(" ") and _STRAY_PAGES.fullmatch(following)
        for column, cell, following in zip(columns, cells, cells[1:], strict=False)
    )


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, and the number and cells of the first row that names the most columns."""
    best, most = None, 0
    for delimiter in _DELIMITERS:
        for number, cells in islice(_records(text[:100_000], delimiter, strict=False), _ROWS_ABOVE_HEADER):
            columns = {column_for(cell) for cell in cells} - {None}
            if "name" in columns and len(columns) > most:
                best, most = (delimiter, number, cells), len(columns)
    if best is None:
        raise InvalidRequestError(
            'The product list has no header row: it needs "name", and "pages" or "printed_pages".'
        )
    return best


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """The file's rows, numbered as a spreadsheet shows them."""
    # Hand-typed files put a space on either side of a quoted cell, which `csv` takes for text.
    tidy = re.sub(rf'(?<=[{delimiter}]) {{1,80}}(?=")|(?<=") {{1,80}}(?=[{delimiter}\r\n]|$)', "", text)
    number = 0
    try:
        reader = csv.reader(io.StringIO(tidy, newline=""), delimiter=delimiter, strict=strict)
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise InvalidRequestError(
            f"Row {number + 1} cannot be read as CSV ({error}): check its quotation marks."
        ) from error

"""Writing users' text into a spreadsheet, so that it stays text."""

import csv
import re
from collections.abc import Iterable
from io import StringIO
from typing import Any

_RUNS_AS_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]\d[\d.,]*%?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_CELL = 32_767


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    content = StringIO()
    csv.writer(content).writerows(map(_never_a_formula, row) for row in rows)
    return content.getvalue().encode("utf-8-sig", "replace")  # Excel takes it for UTF-8 only with the mark


def write_text(cell: Any, text: str) -> None:
    """Writes text into an openpyxl cell."""
    cell.value = _NOT_IN_XML.sub("", text)[:_LONGEST_CELL] or None
    if text:
        cell.data_type, cell.quotePrefix = "s", bool(_RUNS_AS_FORMULA.match(text))


def _never_a_formula(text: str) -> str:
    return f"'{text}" if _RUNS_AS_FORMULA.match(text) and not _NUMBER.fullmatch(text) else text

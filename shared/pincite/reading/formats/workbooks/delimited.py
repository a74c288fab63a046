"""CSV and TSV files, which are cited by row, numbered as a spreadsheet shows them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import dropwhile

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.reading.characters import clean_typed
from pincite.reading.formats.cells import (
    FileCell,
    FileRow,
)
from pincite.reading.formats.workbooks.sheet_tables import check_cells, sheet_blocks
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.text_files import decoded
from pincite.settings.limits import Limits
from pincite.text.cell_values import is_amount

_DELIMITERS = "\t;,|"
"""If two fit equally well the earlier wins. The comma comes late, since figures have commas too."""
_NO_DELIMITER = "\x1f"
_CLEAN_HEADER = 1.5
"""What a header that splits cleanly is worth, in rows."""
_IN_A_FIGURE = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,])|^\W*\d+,\d\d?\W*$")
_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'^="(.*)"$')
_SAMPLE_CHARACTERS = 200_000
_Dialect = tuple[str, bool]
"""The delimiter, and whether quotation marks enclose cells. In many TSV files they are only text."""


def read_delimited(data: bytes, name: str, limits: Limits) -> DocumentText:
    text, warnings = decoded(data, name, limits.max_document_characters)
    csv.field_size_limit(limits.max_page_characters)
    dialects = [(each, True) for each in _DELIMITERS] + [("\t", False)]
    if declared := _DECLARED.match(text):
        dialects, text = [(declared[1], True)], text[declared.end() :]
    elif _has_one_column(text[:_SAMPLE_CHARACTERS]):
        dialects = [(_NO_DELIMITER, True)]
    dialect = max(dialects, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))
    rows, count = [], 0
    for row in _rows(text, dialect, name):
        check_cells(name, count := count + len(row), limits.max_cells)
        rows.append(row)
    writer = DocumentWriter(name, limits.max_document_characters)
    writer.write(Division(list(sheet_blocks(rows, is_export=True)), has_cells=True))
    return writer.finish("csv", "", warnings)


def _records(text: str, dialect: _Dialect) -> Iterator[list[str]]:
    delimiter, has_quotes = dialect
    return csv.reader(
        StringIO(text), delimiter=delimiter, quotechar='"' if has_quotes else None, skipinitialspace=True
    )


def _has_one_column(sample: str) -> bool:
    """True if the first line has no delimiter, and the others have them only in figures or rare sentences."""
    first, *others = [line for line in _QUOTED.sub("x", sample).split("\n") if line.strip()] or [""]
    marks = [re.findall(f"[{_DELIMITERS}].?", _IN_A_FIGURE.sub("", line)) for line in others]
    is_prose = all(mark in (", ", "; ") for each in marks for mark in each) and 2 * sum(
        map(bool, marks)
    ) <= len(marks)
    return is_prose and not re.search(f"[{_DELIMITERS}]", first)


def _fit(sample: str, dialect: _Dialect) -> float:
    """Scores a dialect by the rows that it cuts into at most the usual number of cells.

    csv.Sniffer is not used, since a title line misleads it.
    """
    records = [record for record in _records(sample, dialect) if len(record) > 1]
    if not records:
        return 0
    widths = Counter(map(len, records))
    usual = max(widths, key=lambda width: (widths[width], width))
    from_header = list(dropwhile(lambda record: len(record) != usual, records))
    is_clean = not any(is_amount(cell) or set(cell) & set(_DELIMITERS) for cell in from_header[0])
    return sum(len(record) <= usual for record in from_header) + _CLEAN_HEADER * is_clean


def _rows(text: str, dialect: _Dialect, name: str) -> Iterator[FileRow]:
    # An empty line is added. It ends up in a cell only if a quotation mark is never closed.
    records, number, last = _records(text + "\n", dialect), 0, list[str]()
    try:
        for number, last in enumerate(records, start=1):
            texts = (_KEPT_AS_TEXT.sub(r"\1", clean_typed(each)) for each in last)
            if row := [FileCell(number, column, each) for column, each in enumerate(texts, start=1) if each]:
                yield row
    except csv.Error as error:
        raise DocumentError(
            f"Row {number + 1} of {name} has too long a cell: check its quotation marks."
        ) from error
    if last:
        raise DocumentError(f"Row {number} of {name} opens a quotation mark that is never closed.")

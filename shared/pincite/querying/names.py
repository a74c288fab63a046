"""What SQL calls a table: after its document, so that a name means the same whoever asks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from pincite.models.tables import DataTable

_NEEDS_PREFIX = re.compile(r"\d|sqlite_")


def quoted(name: str) -> str:
    """Uses backticks, since SQLite would take a misspelt name in double quotes for text."""
    return "`" + name.replace("`", "``").replace("\0", " ") + "`"


@lru_cache(maxsize=100_000)
def stem_of(document: str) -> str:
    """The prefix of a document's table names. It ends in the file's type, so it is never an SQL keyword."""
    stem = _words(document)
    return f"t_{stem}" if _NEEDS_PREFIX.match(stem) else stem


def table_names(document: str, tables: Sequence[DataTable]) -> list[str]:
    """A document's only table is named like orders_csv. Several are like report_pdf_3 or book_xlsx_prices."""
    if len(tables) == 1:
        return [stem_of(document)]
    sheets = [_words(each.sheet or "") for each in tables]
    totals, counts, names = Counter(sheets), Counter[str](), dict[str, None]()
    for sheet in sheets:
        name = f"{stem_of(document)}_{sheet}".rstrip("_")
        own = name if sheet and totals[sheet] == 1 else ""
        while not own or own in names:
            counts[sheet] += 1
            own = f"{name}_{counts[sheet]}"
        names[own] = None
    return list(names)


def _words(text: str) -> str:
    letters = unicodedata.normalize("NFC", text).lower()
    return "_".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())

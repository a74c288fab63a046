"""Saving an answer, a tabulation, a comparison or tables in the format that the file's name asks for."""

from collections.abc import Callable, Collection
from pathlib import Path

from pincite.errors import InvalidRequestError
from pincite.models.answers import Answer
from pincite.models.comparisons import Comparison
from pincite.models.tabulations import Tabulation
from pincite.reports.answers import answer_markdown
from pincite.reports.comparisons import WRITERS as COMPARISON_WRITERS
from pincite.reports.markdown import as_html, as_plain_text
from pincite.reports.tables import WRITERS as TABLE_WRITERS
from pincite.reports.tables import Listed
from pincite.reports.tabulations import WRITERS

_PAGE = '<!doctype html>\n<meta charset="utf-8">\n<title>Pincite</title>\n'
_FROM_MARKDOWN: dict[str, Callable[[str], str]] = {
    ".md": str,
    ".txt": as_plain_text,
    ".html": lambda markdown: _PAGE + as_html(markdown),
}
ANSWER_SUFFIXES, TABULATION_SUFFIXES = tuple(_FROM_MARKDOWN), tuple(WRITERS)
TABLE_SUFFIXES, COMPARISON_SUFFIXES = tuple(TABLE_WRITERS), tuple(COMPARISON_WRITERS)


def checked_target(path: str | Path, suffixes: Collection[str]) -> Path:
    """Call this first, so that a bad path fails before any model is paid for."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InvalidRequestError(f"{path} must end in one of {', '.join(suffixes)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidRequestError(f"{path} cannot be written: it is a folder, or its folder does not exist.")
    return path


def save_answer(
    answer: Answer, path: str | Path, question: str | None = None, page_url: str | None = None
) -> None:
    """As .md, .txt or .html. Without a `question`, it is the result of a check."""
    path = checked_target(path, ANSWER_SUFFIXES)
    text = _FROM_MARKDOWN[path.suffix.lower()](answer_markdown(answer, question, page_url))
    path.write_bytes(text.encode(errors="replace"))


def save_tabulation(tabulation: Tabulation, path: str | Path, page_url: str | None = None) -> None:
    """As .xlsx, .csv or .md."""
    path = checked_target(path, TABULATION_SUFFIXES)
    path.write_bytes(WRITERS[path.suffix.lower()](tabulation, page_url))


def save_comparison(comparison: Comparison, path: str | Path, page_url: str | None = None) -> None:
    """As .html, .md or .xlsx."""
    path = checked_target(path, COMPARISON_SUFFIXES)
    path.write_bytes(COMPARISON_WRITERS[path.suffix.lower()](comparison, page_url))


def save_tables(tables: Listed, path: str | Path) -> None:
    """As .xlsx or .csv. Each is a table with its `table_rows`."""
    path = checked_target(path, TABLE_SUFFIXES)
    if not tables:
        raise InvalidRequestError(f"There is no table to write to {path}.")
    path.write_bytes(TABLE_WRITERS[path.suffix.lower()](tables))

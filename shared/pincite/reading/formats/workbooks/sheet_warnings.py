"""What a workbook's warnings say of the sheets, rows and columns that were left out."""

from collections.abc import Iterable

from pincite.locations.cells import column_letters
from pincite.reading.warnings import STRUCK, about_places, listed

_HIDDEN = "What is hidden in {} was left out."


def about_hidden_sheets(titles: Iterable[str]) -> list[str]:
    quoted = [f'"{title}"' for title in titles]
    return [f"Hidden sheets were left out: {listed(quoted)}."] if quoted else []


def about_rows(message: str, rows: Iterable[int], title: str) -> list[str]:
    return about_places(message, "row", rows, f' of sheet "{title}"')


def about_sheet(
    title: str, hidden_rows: Iterable[int], struck_rows: Iterable[int], hidden_columns: Iterable[int]
) -> list[str]:
    warnings = about_rows(_HIDDEN, hidden_rows, title) + about_rows(STRUCK, struck_rows, title)
    if columns := [column_letters(column) for column in sorted(hidden_columns)]:
        noun = "columns" if len(columns) > 1 else "column"
        warnings.append(_HIDDEN.format(f'{noun} {listed(columns)} of sheet "{title}"'))
    return warnings

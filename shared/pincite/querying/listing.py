"""A table's rows for a reader or a file: each cell as it is printed and as its value, and the row's place."""

from datetime import date
from decimal import Decimal

from pincite.locations.locate import place_in_words
from pincite.models.queries import ListedRow
from pincite.models.tables import Cell, Column
from pincite.querying.stored_tables import StoredTable

_TYPES = {"number": Decimal, "date": date, "boolean": bool}


def listed_row(stored: StoredTable, rowid: int) -> ListedRow:
    row = stored.row(rowid)
    location = stored.locate(row.start, row.end)
    return ListedRow(
        kind=row.kind,
        page_number=None if location.attachment else location.page_number,
        place=place_in_words(location),
        texts=[cell.text for cell in row.cells],
        values=[_value(*each) for each in zip(row.cells, stored.table.columns, strict=True)],
    )


def _value(cell: Cell, column: Column) -> str | None:
    """None if the bare value would lose something, such as a unit that differs from the column's."""
    is_typed = isinstance(cell.value, _TYPES.get(column.type, ()))
    is_as_headed = cell.unit in ("", column.unit) and cell.scale == column.scale
    if not is_typed or (column.type == "number" and not is_as_headed):
        return None
    return f"{cell.value:f}" if isinstance(cell.value, Decimal) else str(cell.value).lower()

"""A table as SQLite sees it. A cell that is not of its column's type is NULL, and counts as nothing."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from pincite.errors import TooLargeError
from pincite.models.tables import AMBIGUOUS_NUMBER, BOOLEAN, DATE, NUMBER, Column, ColumnType
from pincite.querying.names import quoted
from pincite.querying.sandbox import Sandbox
from pincite.querying.statement import SqlStatement
from pincite.querying.stored_tables import StoredTable

HOLDS: dict[ColumnType, str] = {"number": NUMBER + AMBIGUOUS_NUMBER, "date": DATE, "boolean": BOOLEAN}
"""The kinds of cell that count as values in each type of column."""
_MOST_COLUMNS = 1990
"""SQLite's 2,000, less those that trace a result's rows."""


class LoadedTable:
    """A table in the sandbox, with only the columns that the statement may read."""

    def __init__(self, sandbox: Sandbox, stored: StoredTable, statement: SqlStatement) -> None:
        self._sandbox, self.stored, self.name = sandbox, stored, stored.table.name
        columns = stored.table.columns
        self.columns = {
            each.name.lower(): at
            for at, each in enumerate(columns)
            if statement.reads_all_columns or each.name.lower() in statement.words
        } or {columns[0].name.lower(): 0}
        if len(self.columns) > _MOST_COLUMNS:
            raise TooLargeError(
                f"A query can read {_MOST_COLUMNS:,} columns of {self.name}: name those that you need."
            )
        own = [columns[at] for at in self.columns.values()]
        self._names = ", ".join(["rowid", *(quoted(each.name) for each in own)])
        self._declared = ", ".join(f"{quoted(each.name)} {_sql_type(each, statement)}" for each in own)
        sandbox.change(f"CREATE TABLE {quoted(self.name)} ({self._declared})")

    def fill(self) -> None:
        rowids, marks = list(range(1, self.stored.table.row_count + 1)), ", ?" * len(self.columns)
        sql = f"INSERT INTO {quoted(self.name)} ({self._names}) VALUES (?{marks})"
        self._sandbox.change(sql, [rowids, *map(self._values, self.columns.values())])

    def copy_without(self, rowids: Collection[int], number: int) -> str:
        """Returns the copy's name."""
        name = f"{self.name} {number}"
        self._sandbox.change(f"CREATE TABLE {quoted(name)} ({self._declared})")
        self._sandbox.change(
            f"INSERT INTO {quoted(name)} ({self._names}) SELECT {self._names} FROM {quoted(self.name)} "
            f"WHERE rowid NOT IN ({', '.join(map(str, rowids))})"
        )
        return name

    def _values(self, at: int) -> list[str | None]:
        """The column's values as text. SQLite converts them by the column's type."""
        cells = [part.columns[at] for part in self.stored.parts]
        if not (holds := HOLDS.get(self.stored.table.columns[at].type)):
            return [text or None for each in cells for text in each.texts]
        return [
            v if h in holds else None for each in cells for v, h in zip(each.values, each.holds, strict=True)
        ]


def _sql_type(column: Column, statement: SqlStatement) -> str:
    """REAL only for a column that is divided: integers would lose the remainder, and 2019.0 looks wrong."""
    if column.type == "number":
        return "REAL" if column.name.lower() in statement.divided else "NUMERIC"
    return "INTEGER" if column.type == "boolean" else "TEXT"


def _labels(table: StoredTable) -> Iterator[str]:
    for part in table.parts:
        yield from (
            " › ".join([*part.headings.get(at, ()), part.label(at)]) for at in range(len(part.starts))
        )


def _pages(table: StoredTable) -> Iterator[int | None]:
    ends = table.files.map().page_ends
    for part in table.parts:
        yield from (bisect_right(ends, at) + 1 if table.table.pages else None for at in part.starts)


def _printed(loaded: LoadedTable) -> dict[tuple[str, ...], list[Any]]:
    parts = loaded.stored.parts
    return {
        (name,): [t for part in parts for t in part.columns[at].texts] for name, at in loaded.columns.items()
    }


def _figures(loaded: LoadedTable) -> dict[tuple[str, ...], list[Any]]:
    return {
        (name,): [
            float(value) if holds in HOLDS["number"] else None
            for part in loaded.stored.parts
            for value, holds in zip(part.columns[at].values, part.columns[at].holds, strict=True)
        ]
        for name, at in loaded.columns.items()
    }


FUNCTIONS: dict[str, Callable[[LoadedTable], dict[tuple[str, ...], list[Any]]]] = {
    "kind": lambda loaded: {(): loaded.stored.kinds},
    "label": lambda loaded: {(): list(_labels(loaded.stored))},
    "page": lambda loaded: {(): list(_pages(loaded.stored))},
    "printed": _printed,
    "figure": _figures,
}
"""Our SQL functions. Each gives one value for each row, keyed by the arguments after the rowid."""


def define_functions(sandbox: Sandbox, tables: Sequence[LoadedTable], statement: SqlStatement) -> None:
    """If the query has several tables, a function's last argument names the table."""
    for name in FUNCTIONS.keys() & statement.functions:
        own = {table.name: FUNCTIONS[name](table) for table in tables}
        named = {(*key, table): values for table, lists in own.items() for key, values in lists.items()}
        sandbox.define(name, named | (own[tables[0].name] if len(tables) == 1 else {}))

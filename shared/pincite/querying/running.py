"""Running a query, and following which rows of which tables its result came from."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from math import isfinite
from operator import attrgetter
from typing import Any

from pincite.errors import InvalidRequestError, NotFoundError, TooLargeError
from pincite.models.queries import QueryResult, ResultValue
from pincite.querying.citing import citations_for
from pincite.querying.loading import LoadedTable, define_functions
from pincite.querying.reading_log import TableRead
from pincite.querying.sandbox import ONLY_READS, Sandbox, Selected, SqlError, open_sandbox
from pincite.querying.statement import Edit, SqlStatement, Use
from pincite.querying.stored_tables import StoredTable, stems_in, tables_named, tables_of
from pincite.querying.warnings import warnings_for
from pincite.search.scope import Scope
from pincite.text.listing import first_few

_SURE_DIGITS = 15
_MOST_TEXTS = 5
_MISSING = re.compile(r"no such (table|column): (.*)", re.DOTALL)
_MOST_SUGGESTED, _MOST_OPENED = 30, 3


def run_query(scope: Scope, sql: str) -> QueryResult:
    limits = scope.services.settings
    if len(sql) > limits.max_question_characters:
        raise TooLargeError(f"A query may have {limits.max_question_characters:,} characters.")
    statement = SqlStatement(sql)
    named = tables_named(scope, statement.words)
    with open_sandbox(limits) as sandbox:
        try:
            return _Run(sandbox, statement, named).result()
        except SqlError as error:
            raise _explained(str(error), scope, named) from error


class _Run:
    def __init__(self, sandbox: Sandbox, statement: SqlStatement, named: Mapping[str, StoredTable]) -> None:
        self._sandbox, self._statement = sandbox, statement
        self._chooses_kinds = "kind" in statement.functions
        self._tables = {name: LoadedTable(sandbox, stored, statement) for name, stored in named.items()}
        define_functions(sandbox, list(self._tables.values()), statement)
        if not statement.may_have_empty_frames:
            sandbox.sum_in_decimals()
        self._reads: dict[str, TableRead] = {}
        reads = sandbox.start(f"EXPLAIN {statement.strict}").reads
        joined = statement.joined_by({name: table.columns for name, table in self._tables.items()})
        reads |= {(use.table, column) for use in statement.uses(self._tables) for column in ("", *joined)}
        for name, column in sorted(reads):
            if table := self._tables.get(name.lower()):
                read = self._reads.setdefault(table.name, TableRead(table.stored))
                read.columns.update(at for at in [table.columns.get(column.lower())] if at is not None)

    def result(self) -> QueryResult:
        for table in self._tables.values():
            table.fill()
        uses = self._statement.uses(self._reads)
        traced, tracing = self._statement.tracing(uses)
        # Rows that are only listed cover no more than those that are shown.
        probed = sorted(
            (use for use in uses if use not in traced or use.compares_rows), key=attrgetter("turn")
        )
        edits = [edit for number, use in enumerate(probed) for edit in self._cover(use, number)]
        for use in uses:
            columns = self._tables[use.table].columns
            self._reads[use.table].conditions.update(
                columns[name] for name in use.conditions & columns.keys()
            )
            self._reads[use.table].used_as_figures.update(
                columns[name] for name in self._statement.used_as_figures & columns.keys()
            )
        for name in self._reads.keys() - {use.table for use in uses}:
            self._reads[name].cover_blindly()
        found = self._sandbox.select(self._statement.edited([*edits, *tracing]), uncounted=len(traced))
        width = len(found.columns) - len(traced)
        rows = [list(map(_plain, row[:width])) for row in found.rows]
        for at, use in enumerate(traced, start=width):
            read = self._reads[use.table]
            read.shown += [rowid for row in found.rows for rowid in _rowids(row[at])]
            read.covered.update(read.shown)
            if use.conditions and not (use.compares_rows or use.picks_rows or self._chooses_kinds):
                read.note_totals(set(read.shown), use.texts)
        if len(traced) == 1:
            self._show_texts(traced[0], found, rows)
        reads = list(self._reads.values())
        warnings = [each for read in reads for each in warnings_for(read, is_named=len(reads) > 1)]
        if found.passed_over:
            texts = first_few([f'"{each}"' for each in sorted(found.passed_over)], _MOST_TEXTS)
            warnings.append(f"A sum or an average passed over text: {texts}.")
        origins = [
            [
                (self._reads[use.table], n)
                for use, own in zip(traced, row[width:], strict=True)
                for n in _rowids(own)
            ]
            for row in found.rows
        ]
        citations, own = citations_for(reads, self._statement.sql, origins)
        # SQLite names a column after its SQL text, so our edits are taken out of the names.
        names = found.columns[:width]
        for start, end, text in edits:
            names = [name.replace(text, self._statement.sql[start:end]) for name in names]
        return QueryResult(
            columns=names, rows=rows, citations=citations, row_citations=own, warnings=warnings
        )

    def _cover(self, use: Use, number: int) -> list[Edit]:
        """Notes the rows that pass the use's conditions.

        If they are summed, totals among them are left out.
        """
        table, read = self._tables[use.table], self._reads[use.table]
        rows = set(range(1, table.stored.table.row_count + 1))
        # A correlated subquery cannot run alone, so it counts as reading every row.
        with suppress(SqlError):
            rows = set(_rowids(self._sandbox.select(use.probe(), uncounted=1).rows[0][0]))
        if not use.compares_rows:
            read.covered |= rows
            return []
        left_out = read.compare(rows, use.texts, chooses_kinds=self._chooses_kinds, picks_rows=use.picks_rows)
        return [use.instead(table.copy_without(left_out, number))] if left_out else []

    def _show_texts(self, use: Use, found: Selected, rows: list[list[ResultValue]]) -> None:
        """Text in a column of figures is NULL in calculations, but is shown as printed."""
        table, read = self._tables[use.table], self._reads[use.table]
        names = [
            n for name in self._statement.shown_columns for n in (table.columns if name == "*" else [name])
        ]
        columns = {at: table.columns[name] for at, name in enumerate(names) if name in table.columns}
        for row, (*_, rowid) in zip(rows, found.rows, strict=True):
            for at in (at for at in columns if row[at] is None and rowid):
                part, own = table.stored.find(rowid)
                row[at] = read.text_of(part, own, columns[at])
        worked = self._statement.worked_columns
        read.only_shown = {
            table.columns[name] for name in names if name in table.columns and name not in worked
        }


def _rowids(value: Any) -> list[int]:
    return list(map(int, str(value).split(","))) if value else []


def _plain(value: Any) -> ResultValue:
    """Rounds away the noise of binary fractions."""
    if not isinstance(value, float):
        return value.hex() if isinstance(value, bytes) else value
    rounded = float(f"{value:.{_SURE_DIGITS}g}")
    if not isfinite(rounded):
        return None
    return int(rounded) if rounded.is_integer() and abs(rounded) < 10**_SURE_DIGITS else rounded


def _explained(problem: str, scope: Scope, named: Mapping[str, StoredTable]) -> Exception:
    missing = _MISSING.match(problem)
    if missing and missing[1] == "table":
        names = _tables_like(missing[2].lower(), scope)
        hint = (
            f"The nearest: {first_few(names, _MOST_SUGGESTED)}."
            if names
            else "A document's outline, or `pincite tables DOC`, lists its own."
        )
        return NotFoundError(f"There is no table called {missing[2]}. {hint}")
    if missing:
        columns = [f'"{column.name}"' for each in named.values() for column in each.table.columns]
        hint = f" The columns are {first_few(columns, _MOST_SUGGESTED)}." if columns else ""
        return InvalidRequestError(f"There is no column called {missing[2]}.{hint} Text takes single quotes.")
    if problem.startswith("not authorized"):
        return InvalidRequestError(ONLY_READS)
    if "user-defined function" in problem:
        problem = "write kind(rowid) or printed(rowid, 'Column'), and last the 'table' if there are several"
    return InvalidRequestError(f"The query is wrong: {problem.rstrip('.')}.")


def _tables_like(name: str, scope: Scope) -> Sequence[str]:
    stems = stems_in(scope)
    own = {stem for stem in stems.values() if name in stem or len(stems) == 1} or set(stems.values())
    near = get_close_matches(name, own, n=_MOST_OPENED, cutoff=0 if len(own) <= _MOST_OPENED else 0.6)
    tables = tables_of(scope, [id for id, stem in stems.items() if stem in near])
    return [each.table.name for each in islice(tables, 1000)]

"""`query` and `calculate`: figures that code works out."""

from itertools import accumulate

from pincite.citations.evidence.exhibits import Result
from pincite.citations.support import sums
from pincite.models.queries import QueryResult, ResultValue
from pincite.search.scope import Scope
from pincite.text.listing import first_few
from pincite.text.tokens import estimated_tokens
from pincite.toolbox.arguments import Calculate, Query
from pincite.toolbox.desk import Desk, Output, Room

_MOST_ROWS, _LONGEST_CELL = 200, 2_000
_VERBS = {"sum": "Summing", "total": "Summing", "avg": "Averaging", "count": "Counting"}
_LONGEST_SUMMARY = 120
_MOST_NAMED = 3


def query(desk: Desk, asked: Query, room: Room) -> Output:
    result, verb = run(desk.narrowed(asked.documents), asked.sql, room.tokens)
    tables = [each for each in result.table.citations if each.query]
    rows = sum(each.query.total if result.is_whole else each.query.covered for each in tables if each.query)
    names = first_few(list(dict.fromkeys(each.filename for each in tables)), _MOST_NAMED)
    return Output(f"{verb} {rows:,} rows of {names}" if tables else "Running a query", items=[result])


def run(scope: Scope, sql: str, tokens: int) -> tuple[Result, str]:
    """As many of its rows as fit, and what it does in a word."""
    from pincite.querying.running import run_query  # sqlglot is slow to load
    from pincite.querying.statement import Statement

    found, statement = run_query(scope, sql), Statement(sql)
    found.rows = [list(map(_clipped, row)) for row in found.rows]
    sizes = accumulate(estimated_tokens(str(row)) for row in found.rows[:_MOST_ROWS])
    table = first_rows(found, sum(size <= tokens for size in sizes))
    is_whole = len(table.rows) == len(found.rows) and not statement.is_sample
    verb = next((verb for name, verb in _VERBS.items() if name in statement.functions), "Querying")
    return Result(sql, table, is_whole), verb


def first_rows(result: QueryResult, count: int) -> QueryResult:
    if count >= len(result.rows):
        return result
    warnings = [*result.warnings, f"These are the first {count:,} of its {len(result.rows):,} rows."]
    own = result.row_citations[:count]
    # Rows are cited in their order, so those that are left out have the last numbers.
    last = max(
        (c.number for c in result.citations if c.query or any(c.number in each for each in own)), default=0
    )
    kept = {"rows": result.rows[:count], "row_citations": own, "citations": result.citations[:last]}
    return result.model_copy(update=kept | {"warnings": warnings})


def _clipped(value: ResultValue) -> ResultValue:
    return f"{value[:_LONGEST_CELL]}…" if isinstance(value, str) and len(value) > _LONGEST_CELL else value


def calculate(desk: Desk, asked: Calculate, room: Room) -> Output:
    worked = sums.calculate(asked.expression, desk.evidence)
    shown = worked.expression[:_LONGEST_SUMMARY] + "…" * (len(worked.expression) > _LONGEST_SUMMARY)
    return Output(f"Calculating {shown}", items=[worked])

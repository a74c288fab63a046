"""`query` and `calculate`: figures that code works out."""

from itertools import accumulate

from pincite.citations.evidence.non_text import Result
from pincite.citations.support import sums
from pincite.models.queries import QueryResult, ResultValue
from pincite.search.scope import Scope
from pincite.text.listing import first_few
from pincite.text.tokens import estimated_tokens
from pincite.toolbox.arguments import CalculateArguments, QueryArguments
from pincite.toolbox.workspace import Output, ToolBudget, Workspace

_MOST_ROWS, _LONGEST_CELL = 200, 2_000
_VERBS = {"sum": "Summing", "total": "Summing", "avg": "Averaging", "count": "Counting"}
_LONGEST_SUMMARY = 120
_MOST_NAMED = 3


def query(workspace: Workspace, asked: QueryArguments, budget: ToolBudget) -> Output:
    result, verb = run(workspace.narrowed(asked.documents), asked.sql, budget.tokens)
    tables = result.table.table_citations
    rows = sum(each.query.total if result.is_whole else each.query.covered for each in tables if each.query)
    names = first_few(list(dict.fromkeys(each.filename for each in tables)), _MOST_NAMED)
    return Output(f"{verb} {rows:,} rows of {names}" if tables else "Running a query", items=[result])


def run(scope: Scope, sql: str, tokens: int) -> tuple[Result, str]:
    """Returns as many rows as fit, and a verb for the progress line, such as "Summing"."""
    from pincite.querying.running import run_query  # sqlglot is slow to load
    from pincite.querying.statement import SqlStatement

    found, statement = run_query(scope, sql), SqlStatement(sql)
    found.rows = [list(map(_clipped, row)) for row in found.rows]
    sizes = accumulate(estimated_tokens(str(row)) for row in found.rows[:_MOST_ROWS])
    count = sum(size <= tokens for size in sizes)
    is_cut = count < len(found.rows)
    table = first_rows(found, count) if is_cut else found
    verb = next((verb for name, verb in _VERBS.items() if name in statement.functions), "Querying")
    return Result(sql, table, not (is_cut or statement.is_sample), is_cut), verb


def first_rows(result: QueryResult, count: int) -> QueryResult:
    """The first rows, with only their citations and those of the tables."""
    own, warnings = result.row_citations[:count], list(result.warnings)
    if count < len(result.rows):
        warnings.append(f"These are the first {count:,} of its {len(result.rows):,} rows.")
    numbers = {each.number for each in result.table_citations}.union(*own)
    citations = [each for each in result.citations if each.number in numbers]
    return QueryResult(
        columns=result.columns,
        rows=result.rows[:count],
        citations=citations,
        row_citations=own,
        warnings=warnings,
    )


def _clipped(value: ResultValue) -> ResultValue:
    return f"{value[:_LONGEST_CELL]}…" if isinstance(value, str) and len(value) > _LONGEST_CELL else value


def calculate(workspace: Workspace, asked: CalculateArguments, budget: ToolBudget) -> Output:
    worked = sums.calculate(asked.expression, workspace.evidence)
    shown = worked.expression[:_LONGEST_SUMMARY] + "…" * (len(worked.expression) > _LONGEST_SUMMARY)
    return Output(f"Calculating {shown}", items=[worked])

"""A result's citations: one for each table, with the rows that it covered, and then the cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from pincite.locations.boxes import boxes_for, picture_boxes_for
from pincite.locations.locate import format_reference, text_between
from pincite.models.citations import Citation, QueryCoverage
from pincite.querying.reading_log import TableRead
from pincite.querying.stored_tables import StoredTable

MOST_ROWS_CITED = 100
_MOST_RUNS, _MOST_RUNS_OF_A_GROUP = 1000, 100
_FEW_ROWS = 3
"""A result's row that comes from more rows than this is cited as a group."""


def citations_for(
    reads: Sequence[TableRead], sql: str, origins: Sequence[Sequence[tuple[TableRead, int]]]
) -> tuple[list[Citation], list[list[int]]]:
    """Returns the citations, and the numbers of each result row's own.

    `origins` gives, for each row of the result, the tables' rows that it came from.
    """
    citations, numbers = [_of_query(read, sql, read.covered, _MOST_RUNS) for read in reads], {}
    for read in reads:
        # A ranking covers many rows, but only the few that it shows are cited as cells.
        for rowid in islice(dict.fromkeys(read.shown) or sorted(read.covered), MOST_ROWS_CITED // len(reads)):
            citations.append(_of_cells(read, rowid))
            numbers[id(read), rowid] = len(citations)
    of_rows = []
    for at, origin in enumerate(origins):
        own = [numbers.get((id(read), rowid), 0) for read, rowid in origin]
        if len(own) > _FEW_ROWS or not all(own):
            groups = [(read, [rowid for each, rowid in origin if each is read]) for read in reads]
            is_cited = len(origins) > 1 and at < MOST_ROWS_CITED
            added = [
                _of_query(read, sql, rows, _MOST_RUNS_OF_A_GROUP)
                for read, rows in groups
                if rows and is_cited
            ]
            own = list(range(len(citations) + 1, len(citations) + len(added) + 1))
            citations += added
        of_rows.append(own)
    return [
        each.model_copy(update={"number": number}) for number, each in enumerate(citations, start=1)
    ], of_rows


def _of_query(read: TableRead, sql: str, covered: Iterable[int], most_runs: int) -> Citation:
    stored, table, rowids = read.stored, read.stored.table, sorted(covered)
    start = stored.row(rowids[0]).start if rowids else table.start_position
    end = stored.row(rowids[-1]).end if rowids else table.end_position
    header = "\t".join(table.columns[at].heading for at in sorted(read.columns))
    runs = list(islice(_runs(rowids), most_runs))
    coverage = QueryCoverage(sql=sql, table=table.name, covered=len(rowids), total=table.row_count, rows=runs)
    return _citation(stored, start, end, [table.title, header], kind="query", quote="", query=coverage)


def _of_cells(read: TableRead, rowid: int) -> Citation:
    """Cites one row, from the first cell that the query read to the last."""
    stored, row = read.stored, read.stored.row(rowid)
    own = [at for at, cell in enumerate(row.cells) if row.start <= cell.start < cell.end <= row.end]
    used = [at for at in own if at in read.columns] or own
    start = min((row.cells[at].start for at in used), default=row.start)
    end = max((row.cells[at].end for at in used), default=row.end)
    header = "\t".join(each.title for each in stored.table.columns[used[0] : used[-1] + 1]) if used else ""
    context = [stored.table.title, *row.headings, row.label if used and used[0] else "", header]
    pages = stored.files.pages_between(start, max(end, start + 1))
    quote = text_between(start, end, pages)
    boxes, pictured = boxes_for(start, end, pages), picture_boxes_for(start, end, pages)
    return _citation(stored, start, end, context, quote=quote, boxes=boxes, picture_boxes=pictured)


def _citation(stored: StoredTable, start: int, end: int, context: Sequence[str], **own: Any) -> Citation:
    location = stored.locate(start, end)
    return Citation(
        **dict(location),
        **own,
        number=0,
        document_id=stored.files.document_id,
        version=stored.files.version,
        filename=stored.filename,
        reference=format_reference(stored.filename, location),
        context="\n".join(filter(None, context)),
        relevance=0,
    )


def _runs(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0]):
        own = [number for _, number in run]
        yield own[0], own[-1]

"""A stored table, with its name and its rows' places, and finding those that a query names."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from pincite.errors import InvalidRequestError
from pincite.locations.locate import format_reference, locate
from pincite.models.chunks import Location
from pincite.models.pages import StoredPage
from pincite.models.tables import DataTable, Row, RowKind, TablePart
from pincite.models.versions import Version
from pincite.querying.names import stem_of, table_names
from pincite.records.documents import get_records
from pincite.records.summaries import read_summaries
from pincite.records.version_files import VersionFiles
from pincite.records.version_tables import list_tables, parts_of
from pincite.search.scope import Scope


@dataclass(frozen=True, eq=False)
class StoredTable:
    """Rows count from 1, as `rowid` does."""

    filename: str
    files: VersionFiles
    number: int
    table: DataTable

    @cached_property
    def parts(self) -> list[TablePart]:
        return parts_of(self.files, self.number)

    @cached_property
    def kinds(self) -> list[RowKind]:
        return [kind for part in self.parts for kind in part.kinds]

    @cached_property
    def _firsts(self) -> list[int]:
        return list(accumulate((len(part.starts) for part in self.parts), initial=1))

    def row(self, rowid: int) -> Row:
        part, at = self.find(rowid)
        return part.row(at, self.table)

    def find(self, rowid: int) -> tuple[TablePart, int]:
        index = bisect_right(self._firsts, rowid) - 1
        return self.parts[index], rowid - self._firsts[index]

    def numbered_parts(self) -> Iterator[tuple[int, TablePart]]:
        """Yields each part with the number of its first row."""
        return zip(self._firsts, self.parts, strict=False)

    def pages_at(self, start: int, end: int) -> list[StoredPage]:
        """The pages at the span's two ends, which are enough to locate it."""
        ends = (self.files.pages_between(at, at + 1)[0] for at in (start, end - 1))
        return list({page.start_position: page for page in ends}.values())

    def locate(self, start: int, end: int) -> Location:
        end = max(end, start + 1)
        return locate(start, end, self.files.map(), self.pages_at(start, end))


def stored_tables(filename: str, files: VersionFiles, version: Version | None) -> list[StoredTable]:
    tables = list_tables(files)
    described = (
        table.model_copy(
            update={
                "name": name,
                "reference": format_reference(filename, table),
                "warnings": [*table.warnings, *(_left_out(table, version) if version else ())],
            }
        )
        for name, table in zip(table_names(filename, tables), tables, strict=True)
    )
    return [StoredTable(filename, files, number, table) for number, table in enumerate(described)]


def tables_named(scope: Scope, words: Collection[str]) -> dict[str, StoredTable]:
    """The tables in scope whose names are among the words. Only their documents are opened."""
    stems = {word.rsplit("_", cut)[0] for word in words for cut in range(word.count("_") + 1)}
    found: dict[str, StoredTable] = {}
    for each in tables_of(scope, [id for id, stem in stems_in(scope).items() if stem in stems]):
        name = each.table.name
        if name in words and (other := found.setdefault(name, each)) is not each:
            raise InvalidRequestError(
                f"{name} is a table of both {other.filename} and {each.filename}: name the document."
            )
    return found


def stems_in(scope: Scope) -> dict[str, str]:
    """The prefix of each document's table names, by document id."""
    ids = None if scope.ids is None else set(scope.ids)
    return {e.id: stem_of(e.name) for e in read_summaries(scope.services) if ids is None or e.id in ids}


def tables_of(scope: Scope, ids: Collection[str]) -> Iterator[StoredTable]:
    """The documents' tables, except any that runs beyond the pages in scope."""
    for record in sorted(get_records(scope.services.catalog, ids).values(), key=lambda each: each.name):
        if record.live and not record.deleted:
            files = VersionFiles(
                scope.services.files, record.id, scope.version_of(record) or record.live.number
            )
            tables = stored_tables(record.name, files, record.live)
            yield from (each for each in tables if all(map(scope.has_page, each.table.pages or [None])))


def _left_out(table: DataTable, version: Version) -> list[str]:
    """Warnings about the table's worksheet, and about unread pages that may hold more of its rows."""
    near = range(table.pages[0] - 1, table.pages[-1] + 2) if table.pages else ()
    before = table.pages[0] - table.file_pages[0] if table.pages else 0
    unread = [each.page_number - before for each in version.unread if each.page_number in near]
    return [
        *(each for each in version.warnings if table.sheet and f' of sheet "{table.sheet}"' in each),
        *(f"Page {number} could not be read, and may hold more of its rows." for number in unread if number),
    ]

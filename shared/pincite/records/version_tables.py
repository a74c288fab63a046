"""A version's typed tables: a list of them all, and their rows in one file for each block of pages."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from pydantic import TypeAdapter

from pincite.models.pages import DocumentMap, StoredPage
from pincite.models.tables import DataTable, TablePart, Tables
from pincite.records.version_files import PAGES_PER_BLOCK, VersionFiles, in_parallel

FOLDER = "tables"
_TABLES = TypeAdapter(list[DataTable])
_PARTS = TypeAdapter(list[TablePart])


def save_tables(files: VersionFiles, document_map: DocumentMap, built: Tables) -> int:
    """Returns how many files it wrote."""
    if not built.tables:
        return 0
    by_block = groupby(built.parts, lambda part: _block_at(part.starts[0], document_map))
    # A table's header or last row may stand on a page that has none of its rows' starts.
    blocks: dict[int, list[TablePart]] = {n: [] for t in built.tables for n in _blocks_of(t, document_map)}
    blocks |= {n: list(own) for n, own in by_block}
    in_parallel(lambda n: files.save(f"{FOLDER}/{n}", _PARTS, blocks[n]), list(blocks))
    files.save(f"{FOLDER}/list", _TABLES, built.tables)
    return len(blocks) + 1


def list_tables(files: VersionFiles) -> list[DataTable]:
    """Like all that this module returns, the list is cached and shared: do not change it."""
    count = files.map().table_count
    return _built_whole(files).tables if count is None else _cached_list(files) if count else []


def parts_of(files: VersionFiles, number: int) -> list[TablePart]:
    """All the rows of one table, a part for each page."""
    if files.map().table_count is None:
        parts = _built_whole(files).parts
    else:
        blocks = _blocks_of(list_tables(files)[number], files.map())
        parts = [part for own in in_parallel(lambda n: _cached_block(files, n), blocks) for part in own]
    return [part for part in parts if part.table == number]


def tables_on(files: VersionFiles, pages: Sequence[StoredPage]) -> Tables:
    """The version's tables, with at least the parts that lie on those pages."""
    document_map = files.map()
    if document_map.table_count is None:
        # In plain text a row's header may be many pages back, so all are read. A region has its own.
        return _built_whole(files) if pages[0].is_plain else _built(document_map, pages)
    tables, start, end = list_tables(files), pages[0].start_position, pages[-1].end_position
    touched = [each for each in tables if each.start_position < end and start < each.end_position]
    own = range(_block_at(start, document_map), _block_at(end - 1, document_map) + 1)
    blocks = [n for n in own if any(n in _blocks_of(each, document_map) for each in touched)]
    return Tables(tables, [part for n in blocks for part in _cached_block(files, n)])


def _block_at(position: int, document_map: DocumentMap) -> int:
    return bisect_right(document_map.page_ends, position) // PAGES_PER_BLOCK


def _blocks_of(table: DataTable, document_map: DocumentMap) -> range:
    return range(
        _block_at(table.start_position, document_map), _block_at(table.end_position - 1, document_map) + 1
    )


def _built(document_map: DocumentMap, pages: Sequence[StoredPage]) -> Tables:
    """Builds the tables from the text, since formats 1 and 2 stored a table only as lines."""
    from pincite.tables.building import build_tables

    return build_tables(document_map, pages)


@lru_cache(maxsize=8)
def _built_whole(files: VersionFiles) -> Tables:
    return _built(files.map(), files.pages())


@lru_cache(maxsize=64)
def _cached_list(files: VersionFiles) -> list[DataTable]:
    return files.load(f"{FOLDER}/list", _TABLES)


@lru_cache(maxsize=64)
def _cached_block(files: VersionFiles, block: int) -> list[TablePart]:
    return files.load(f"{FOLDER}/{block}", _PARTS)

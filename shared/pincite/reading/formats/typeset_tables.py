"""Tables in Word and HTML, where cells are also used to align signs and to lay out the page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from pincite.reading.formats.blocks import Block, on_one_line, pictures_among, without_pictures
from pincite.reading.formats.cells import (
    FileCell,
    FileRow,
    form_starts,
    split_at_columns,
)
from pincite.reading.formats.grids import make_grid

_BEFORE_FIGURE = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥])\(?|\(")
_AFTER_FIGURE = re.compile(r"%?\)%?|%")
_LONGEST_CELL = 2_000
_LONGEST_MARK = 5
"""The longest bullet, tick box or clause number that has a column to itself."""
_MARK = re.compile(r"\W{1,2}|o|\(\w{1,3}\)|\w{1,2}[.)]|\d+(?:\.\d+)+\.")


def table_blocks(contents: Sequence[tuple[FileCell, list[Block]]], marked_header_rows: int) -> list[Block]:
    """A table, followed by the tables and pictures inside it. One that only lays out text gives that text."""
    whole = contents
    contents = [(cell, worded) for cell, own in whole if (worded := without_pictures(own))]
    cells = [cell._replace(text=on_one_line([b for b in own if not b.grid])) for cell, own in contents]
    rows = [
        _with_signs_joined(list(row)) for _, row in groupby((c for c in cells if c.text), attrgetter("row"))
    ]
    has_columns = any(len(row) > 1 and not _is_list_item(row) for row in rows)
    length = sum(len(on_one_line(own)) for _, own in contents)
    # A page that is laid out by a table has whole sections, or the real tables, in its cells.
    holds_page = not marked_header_rows and any(_holds_page_layout(own, length) for _, own in contents)
    if len(rows) < 2 or not has_columns or holds_page:
        by_row = groupby(whole, lambda each: each[0].row)
        return [block for _, row in by_row for block in _row_as_text([own for _, own in row])]
    marked = sum(row[0].row < marked_header_rows for row in rows)
    fewest = _in_fewest_columns(rows)
    sides = (
        split_at_columns(fewest, starts)
        if not marked and len(starts := form_starts(fewest)) > 1
        else [fewest]
    )
    outer = [Block("TABLE", grid=make_grid(side, marked)) for side in sides]
    return [*outer, *_inner_tables(contents, rows), *pictures_among(b for _, own in whole for b in own)]


def _inner_tables(
    contents: Sequence[tuple[FileCell, list[Block]]], rows: Sequence[FileRow]
) -> Iterator[Block]:
    """The tables inside cells, each titled with its cell's row label and column header."""
    for cell, own in contents:
        for block in (each for each in own if each.grid):
            labels = [row[0] for row in rows if row[0].row <= cell.row < row[0].row + row[0].rows][-1:]
            heads = [
                each
                for each in rows[0]
                if each.column == cell.column and each.row < cell.row and len(rows[0]) > 1
            ]
            title = " › ".join(filter(None, (*(each.text for each in (*labels, *heads)), block.text)))
            yield replace(block, text=title)


def _holds_page_layout(cell: list[Block], table_length: int) -> bool:
    has_section = len(cell) > 1 and any(block.type == "TITLE" for block in cell)
    length = len(on_one_line(cell))
    return has_section or length > _LONGEST_CELL or (any(b.grid for b in cell) and 2 * length > table_length)


def _row_as_text(row: Sequence[list[Block]]) -> list[Block]:
    """A row of a layout table as text. Cells of one paragraph each become one line: "☒ Annual report"."""
    blocks = [block for cell in row for block in cell]
    worded = without_pictures(blocks)
    cell_count = sum(bool(without_pictures(cell)) for cell in row)
    if 1 < cell_count == len(worded) and all(block.type == "TEXT" for block in worded):
        line = Block("TEXT", on_one_line(worded), is_bold=all(block.is_bold for block in worded))
        return [line, *pictures_among(blocks)]
    return blocks


def _is_list_item(row: FileRow) -> bool:
    return len(row) == 2 and len(row[0].text) <= _LONGEST_MARK and bool(_MARK.fullmatch(row[0].text))


def _with_signs_joined(row: FileRow) -> FileRow:
    """Joins cells such as "$", "(12" and ")" into one figure."""
    joined: FileRow = []
    for cell in row:
        before = joined[-1] if joined else None
        if before and (
            (_BEFORE_FIGURE.fullmatch(before.text) and not cell.text[0].isalpha() and not _is_sign(cell))
            or (_AFTER_FIGURE.fullmatch(cell.text) and before.text[-1].isdecimal() and len(joined) > 1)
        ):
            joined[-1] = before._replace(
                text=before.text + cell.text, columns=cell.last_column - before.column + 1
            )
        else:
            joined.append(cell)
    return joined


def _is_sign(cell: FileCell) -> bool:
    return bool(_BEFORE_FIGURE.fullmatch(cell.text) or _AFTER_FIGURE.fullmatch(cell.text))


def _in_fewest_columns(rows: Sequence[FileRow]) -> list[FileRow]:
    """Merges neighbouring columns if a cell spans both, and no row has text in both."""
    starting: dict[int, set[int]] = defaultdict(set)
    reach: dict[int, int] = defaultdict(int)
    for cell in (cell for row in rows for cell in row):
        starting[cell.column].add(cell.row)
        reach[cell.column] = max(reach[cell.column], cell.last_column)
    groups: list[list[int]] = []
    taken: set[int] = set()
    for column in sorted(starting, reverse=True):
        if not groups or reach[column] < groups[-1][-1] or not taken.isdisjoint(starting[column]):
            groups.append([])
            taken = set()
        groups[-1].append(column)
        taken |= starting[column]
    first = {column: group[-1] for group in groups for column in group}
    return [
        [c._replace(column=first[c.column], columns=c.last_column - first[c.column] + 1) for c in row]
        for row in rows
    ]

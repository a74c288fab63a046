"""Tables that run on after a page break or a heading."""

from collections.abc import Sequence

from pincite.reading.layout.pieces import Extent, Field, PrintedBlock, PrintedGrid
from pincite.reading.layout.wording import CONTINUED


def link_tables(before: Sequence[PrintedBlock], after: Sequence[PrintedBlock]) -> None:
    """If a table ends one page and its rows open the next, give them its columns."""
    earlier, later = _closing_table(before), _opening_table(after)
    if earlier and earlier.grid and later and later.grid:
        _carry_over(earlier.grid, later.grid)


def link_sections(blocks: Sequence[PrintedBlock]) -> None:
    """A heading or a wide gap may cut a table in two, and leave its second part without a header."""
    earlier: PrintedGrid | None = None
    for block in blocks:
        if block.grid:
            if earlier and not block.grid.header_rows and len(block.grid.extents) == len(earlier.extents) > 2:
                _carry_over(earlier, block.grid)
            earlier = block.grid
        elif block.type == "CAPTION" or block.line_count > 1 or block.text.endswith("."):
            earlier = None


def _carry_over(old: PrintedGrid, new: PrintedGrid) -> None:
    if new.header_rows and _names(new) == _names(old):
        new.carried = old
        return
    if not any(old.headers) or (new.header_rows and not new.header_is_guess):
        return
    places = _places(new.extents, old.extents)
    if places is None:
        return
    new.rows = [_moved(row, places, len(old.extents)) for row in new.rows]
    for cell in new.merged:
        cell.column, cell.last_column = places[cell.column], places[cell.last_column]
    new.extents, new.headers, new.header_rows, new.carried = old.extents, old.headers, 0, old


def _closing_table(blocks: Sequence[PrintedBlock]) -> PrintedBlock | None:
    for block in reversed(blocks):
        if block.type == "TABLE":
            return block
        if block.type == "TITLE" or block.line_count > 2:
            break
    return None


def _opening_table(blocks: Sequence[PrintedBlock]) -> PrintedBlock | None:
    """A label or two may stand above the first full row."""
    for block in blocks[:4]:
        if block.type == "TABLE":
            return block
        is_label = block.line_count == 1 and block.type == "TEXT" and len(block.text) < 60
        if block.spans and not is_label and not CONTINUED.search(block.text):
            break
    return None


def _names(grid: PrintedGrid) -> list[str]:
    return ["".join(span.text for span in header) for header in grid.headers]


def _places(columns: Sequence[Extent], among: Sequence[Extent]) -> list[int] | None:
    """The earlier column that each one lies under, or None if they are not the same table's."""
    for shift in (0, among[0][0] - columns[0][0]):  # facing pages have different margins
        places = []
        for left, right in columns:
            gaps = [max(left + shift - other[1], other[0] - right - shift) for other in among]
            if min(gaps) < 12:
                places.append(gaps.index(min(gaps)))
        if len(set(places)) == len(columns) and 2 * len(columns) > len(among):
            return places
    return None


def _moved(row: list[Field], places: list[int], count: int) -> list[Field]:
    fields: list[Field] = [[] for _ in range(count)]
    for place, field in zip(places, row, strict=True):
        fields[place] = field
    return fields

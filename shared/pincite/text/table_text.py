"""A table as it is found in a text, whatever marks it out."""

from typing import NamedTuple


class TextRow(NamedTuple):
    start: int
    end: int
    cells: list[str]
    is_ragged: bool = False
    """It lacks some cells, so the columns of the others are not known."""
    merged: tuple[str, ...] = ()
    """The cells that are written in a row above it, and reach down."""


class TextTable(NamedTuple):
    header: TextRow
    rows: list[TextRow]
    caption: str = ""

    @property
    def end(self) -> int:
        return (self.rows or [self.header])[-1].end

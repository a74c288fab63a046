"""What one query has read of one table."""

from collections.abc import Collection
from dataclasses import dataclass, field

from pincite.models.tables import NOTHING, TablePart
from pincite.querying.stored_tables import StoredTable


@dataclass
class TableRead:
    """Columns count from 0, and rows from 1."""

    stored: StoredTable
    columns: set[int] = field(default_factory=set)
    conditions: set[int] = field(default_factory=set)
    """The columns by which rows were chosen."""
    only_shown: set[int] = field(default_factory=set)
    used_as_figures: set[int] = field(default_factory=set)
    covered: set[int] = field(default_factory=set)
    shown: list[int] = field(default_factory=list)
    """The rows behind the result's own, in its order."""
    compared: set[int] = field(default_factory=set)
    """The rows that were summed, counted or ranked."""
    left_out: set[int] = field(default_factory=set)
    counted_totals: set[int] = field(default_factory=set)
    """Totals that were compared with the rows that they may add up."""
    unasked_totals: set[int] = field(default_factory=set)
    """Totals that a condition let through, and that it does not name."""

    def note_totals(self, rows: set[int], texts: Collection[str]) -> None:
        """Notes the totals among rows that a condition chose and that are all kept."""
        totals = (rowid for rowid in rows if self.stored.kinds[rowid - 1] == "total")
        self.unasked_totals |= {rowid for rowid in totals if not self._is_named(rowid, texts)}

    def compare(
        self, rows: set[int], texts: Collection[str], *, chooses_kinds: bool, picks_rows: bool
    ) -> set[int]:
        """Records rows that are summed or ranked, and returns the headings and totals to leave out.

        They are kept if the query names them, or if it chose no other rows.
        """
        kinds = self.stored.kinds
        others = {rowid for rowid in rows if kinds[rowid - 1] != "body"}
        if others == rows and (chooses_kinds or picks_rows or "body" not in kinds):
            kept = others
            self.note_totals(set() if chooses_kinds else rows, texts)
        else:
            kept = {rowid for rowid in others if chooses_kinds or self._is_named(rowid, texts)}
            self.counted_totals |= {rowid for rowid in kept if kinds[rowid - 1] == "total"}
        self.left_out |= others - kept
        self.compared |= rows - (others - kept)
        self.covered |= self.compared
        return others - kept

    def cover_blindly(self) -> None:
        """For a query whose use of the table could not be followed."""
        self.covered = self.compared = set(range(1, len(self.stored.kinds) + 1))
        self.counted_totals = {rowid for rowid, kind in enumerate(self.stored.kinds, 1) if kind == "total"}

    @staticmethod
    def text_of(part: TablePart, at: int, column: int) -> str | None:
        cells = part.columns[column]
        return None if cells.holds[at] == NOTHING else cells.texts[at]

    def _is_named(self, rowid: int, texts: Collection[str]) -> bool:
        part, at = self.stored.find(rowid)
        return bool(label := part.label(at).lower()) and label in texts

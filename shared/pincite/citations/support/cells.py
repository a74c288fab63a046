"""Whether a claim gives a table's figure with the right row, column and unit."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tables import TableRow
from pincite.text.figures import Figure
from pincite.text.units import scales_in, units_in
from pincite.text.values import digit_runs, same_value
from pincite.text.vocabulary import MEASURES
from pincite.text.words import stem

_MEASURES = [{stem(word) for word in (noun, *others)} for noun, others in MEASURES.items()]


class CellFigure(NamedTuple):
    row: TableRow
    column: int
    figure: Figure

    @property
    def header(self) -> Statement:
        return self.row.grid.column(self.column)


class Objection(NamedTuple):
    note: str
    contradicts: bool = True
    """Otherwise the evidence only leaves it open."""


def scales_for(row: TableRow, column: int, page_text: str) -> frozenset[int]:
    """The scale that is declared nearest to a cell."""
    grid = row.grid
    nearest = (grid.column(column), row.label, row.group, grid.context)
    return next(filter(None, (scales_in(each.text) for each in nearest)), None) or scales_in(page_text)


def cells_holding(claimed: Figure, row: TableRow, page_text: str) -> list[CellFigure]:
    cells, runs = [], digit_runs(claimed)
    may_be_scaled = claimed.scale or claimed.values[0] >= 1000
    for column in row.value_columns:
        if any(run in row.cells[column].digits for run in runs):
            scales = scales_for(row, column, page_text) if may_be_scaled else frozenset()
            cells += [
                CellFigure(row, column, f)
                for f in row.cells[column].figures
                if same_value(claimed, f, scales)
            ]
    return cells


def objection_to(
    claim: Statement,
    claimed: Figure,
    cell: CellFigure,
    others: Sequence[tuple[Figure, CellFigure]],
    quoted: Sequence[TableRow],
) -> Objection | None:
    """`others` are the claim's other figures, each with a cell that holds it; `quoted` all of its rows."""
    used = [cell.row, *(other.row for _, other in others)]
    if rival := next(
        (row for row in quoted if row not in used and _is_better_named(row, cell.row, claim)), None
    ):
        return Objection(f'{claimed.text} is not in the row "{rival.cells[0].text}".')
    return (
        _wrong_unit(claimed, cell)
        or _wrong_column(claim, claimed, cell, [other for _, other in others])
        or _wrong_row(claim, claimed, cell, [other.row for _, other in others])
        or next(filter(None, (_swapped(claim, claimed, cell, *other) for other in others)), None)
    )


def _wrong_unit(claimed: Figure, cell: CellFigure) -> Objection | None:
    if claimed.sign == "-" and not cell.figure.sign:
        return Objection(f"The table has {cell.figure.text}, not {claimed.text}.")
    if not claimed.unit or cell.figure.unit:
        return None
    row = cell.row
    declared = units_in(cell.header.text) | units_in(row.label.text)
    around = units_in(f"{row.group.text} {row.grid.table.caption} {row.grid.column(0).text}")
    above = {f.unit for other in row.grid.rows for c in other.cells[cell.column :][:1] for f in c.figures}
    beside = units_in(" ".join(each.text for each in row.cells))
    units = declared or around | beside | above - {""}
    if units and claimed.unit not in units | (
        around if claimed.unit in "$€£¥" and "%" not in declared else set()
    ):
        return Objection(f"The table does not give {cell.figure.text} in that unit.", bool(declared))
    return None


def _wrong_column(
    claim: Statement, claimed: Figure, cell: CellFigure, others: list[CellFigure]
) -> Objection | None:
    row, own = cell.row, _header_terms(cell.header)
    rivals = [
        at for at in row.value_columns if not any(same_value(cell.figure, f) for f in row.cells[at].figures)
    ]
    has_rivals = not set(rivals) <= {other.column for other in others if other.row is row}
    if not own and has_rivals:
        return Objection(f"The column that holds {claimed.text} has no header.", contradicts=False)
    taken = {term for other in others for term in other.header.term_set} - own
    said = Counter(claim.stems) | Counter(claim.terms)
    asked = set(said - (Counter(row.label.stems) | Counter(row.label.terms))) - taken
    asked = asked.union(*(measure for measure in _MEASURES if measure & asked))
    if claimed.unit == "%" and "%" in cell.header.text:  # "3.5% in 2018" under "% change"
        asked = {term for term in asked if not term.isdigit() or any(map(str.isdigit, own))}
    for at in range(1, len(row.grid.columns)):
        if at != cell.column and _fit(row.grid.column(at), asked) > _fit(cell.header, asked):
            return Objection(f'{claimed.text} is in the column "{cell.header.text}".')
    # A claim may leave out the period, but not what is measured, unless its unit says that.
    is_told = own & (asked | said.keys()) or cell.header.digits or claimed.unit or cell.figure.unit
    if has_rivals and not is_told:
        return Objection(f'{claimed.text} is in the column "{cell.header.text}".', contradicts=False)
    return None


def _wrong_row(
    claim: Statement, claimed: Figure, cell: CellFigure, others: list[TableRow]
) -> Objection | None:
    row, asked = cell.row, claim.term_set
    own = (row.label.term_set | row.group.term_set) & asked
    is_named = bool(row.label.term_set) and row.label.term_set <= asked
    note = f'{claimed.text} is in the row "{" ".join(row.label.text.split())}"'
    taken = {term for other in others if other is not row for term in other.label.term_set} - own
    asked -= taken | (cell.header.term_set - own)
    for rival in row.grid.rows:
        terms = rival.cells[0].term_set
        if rival is row or rival in others or not terms & asked or cell.column not in rival.value_columns:
            continue
        if any(same_value(cell.figure, figure) for figure in rival.cells[cell.column].figures):
            continue
        named, whole = (rival.label.term_set | rival.group.term_set) & asked, terms <= asked
        if (
            (whole and named > own)
            if is_named
            else (len(named), whole) > (len(own), row.cells[0].term_set <= asked)
        ):
            return Objection(
                f'{note} under "{row.group.text}".' if terms == row.label.term_set else f"{note}."
            )
    is_total = "total" in row.label.term_set  # of what the header or caption names
    return (
        Objection(f"{note}.", contradicts=False) if row.label.term_set and not own and not is_total else None
    )


def _swapped(
    claim: Statement, claimed: Figure, cell: CellFigure, other: Figure, other_cell: CellFigure
) -> Objection | None:
    """Two figures must come in the order in which the claim names their columns, or their rows."""
    if cell.row is other_cell.row:
        mine, theirs, kind = cell.header, other_cell.header, "column"
    elif cell.column == other_cell.column and cell.row.grid is other_cell.row.grid:
        mine, theirs, kind = cell.row.label, other_cell.row.label, "row"
    else:
        return None
    own = [at for at, term in enumerate(claim.terms) if term in mine.term_set - theirs.term_set]
    rival = [at for at, term in enumerate(claim.terms) if term in theirs.term_set - mine.term_set]
    if claimed.start > other.start or not rival:
        return None
    before = Statement(claim.text[: claimed.start])
    if own:
        is_swapped = min(own) > max(rival)
    else:  # "In 2018 it rose from 1,373 to 1,577" names only the later column, and rightly.
        is_swapped = max(rival) < len(before.terms) and "from" not in before.words[-3:]
    return Objection(f'{claimed.text} is in the {kind} "{mine.text}".') if is_swapped else None


def _is_better_named(row: TableRow, holder: TableRow, claim: Statement) -> bool:
    """Whether a row of another table has more of the claim's words than the one that has its figure."""

    def named(each: TableRow) -> int:
        return len(claim.term_set & (each.label.term_set | each.group.term_set | each.grid.context.term_set))

    return bool(row.value_columns) and named(row) > named(holder)


def _header_terms(header: Statement) -> frozenset[str]:
    """With the small words of one that has no others: "For", "Against"."""
    return header.term_set or frozenset(header.stems)


def _fit(header: Statement, asked: Set[str]) -> tuple[int, bool]:
    terms = _header_terms(header)
    return len(terms & asked), bool(terms) and terms <= asked

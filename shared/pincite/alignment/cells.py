"""The edits between two matched table rows, column by column."""

from datetime import date
from decimal import Decimal

from pincite.alignment.edits import Edit, are_prefixes_numbering, token_edits, word_edits
from pincite.alignment.numbering import Renumbering
from pincite.alignment.row_runs import TablePair
from pincite.alignment.sentences import ComparedSentence
from pincite.alignment.tokens import WordAt, tokens_of
from pincite.models.tables import Cell
from pincite.text.sentences import Span
from pincite.text.values import MONEY


def cell_edits(
    old: ComparedSentence, new: ComparedSentence, pair: TablePair, renumbering: Renumbering
) -> list[Edit]:
    if not (old.row and new.row and pair.columns) or old.is_contents or new.is_contents:
        return word_edits([old], [new], renumbering)
    workbooks = old.row.is_of_workbook + new.row.is_of_workbook
    is_in_order = all(a == b for a, b in pair.columns)
    if is_in_order and old.text == new.text and (workbooks < 2 or old.row.values == new.row.values):
        return []
    # A reader may divide the same table into columns differently in the two files. That is no change.
    if sorted(pair.old.titles) != sorted(pair.new.titles) and not word_edits([old], [new], renumbering):
        return []
    olds, news, counts = old.row.typed().cells, new.row.typed().cells, are_prefixes_numbering([old, new])
    edits = []
    for a, b in pair.columns:
        one, other = None if a is None else olds[a], None if b is None else news[b]
        found = list(token_edits(_tokens(old, one, counts), _tokens(new, other, counts), renumbering))
        if found and one and other and all(isinstance(each.value, Decimal | date) for each in (one, other)):
            found = [Edit(_span(one), _span(other), True)]  # the whole cell, with its sign or brackets
        if one and other and workbooks:
            found = _by_value(one, other, found, are_exact=workbooks == 2)
        titles = (
            "" if a is None else pair.old.table.columns[a].title,
            "" if b is None else pair.new.table.columns[b].title,
        )
        edits += [each._replace(columns=titles) for each in found]
    return edits


def _span(cell: Cell) -> Span:
    return cell.start, cell.end


def _tokens(row: ComparedSentence, cell: Cell | None, without_prefix: bool) -> list[WordAt]:
    if cell is None:
        return []
    if cell.start < row.start:  # a merged cell, whose text is in a row above
        return tokens_of(cell.text, cell.start)
    tokens = row.body if without_prefix else row.tokens
    return [each for each in tokens if cell.start <= each.start < cell.end]


def _by_value(one: Cell, other: Cell, shown: list[Edit], *, are_exact: bool) -> list[Edit]:
    """Corrects the edits by the cells' values.

    A workbook may show 1250 as $1,250.00, which is no change, and both 1.231 and 1.234 as 1.23.
    """
    if isinstance(one.value, str) or one.value is None or one.is_ambiguous or other.is_ambiguous:
        return shown
    if one.value == other.value:
        units = {one.unit, other.unit}
        return [] if len(units) == 1 or ("" in units and units & MONEY) else shown
    if shown or not (are_exact and isinstance(one.value, Decimal)):
        return shown
    return [Edit(_span(one), _span(other), True, values=(f"{one.value}", f"{other.value}"))]

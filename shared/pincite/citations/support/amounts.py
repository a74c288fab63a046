"""Whether the quoted sentences and rows give a claim's figures, and give them for the same thing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.cells import CellFigure, Objection, cells_holding, objection_to, scales_for
from pincite.citations.support.reversals import in_its_place, is_bound_reversed, other_year
from pincite.citations.support.verdicts import Operand, Verdict
from pincite.text.figures import Figure
from pincite.text.units import scales_in
from pincite.text.values import derivation, same_value
from pincite.text.vocabulary import OPPOSITES, ORDINALS

_MOST_CALCULATED = 6


def holds_figure(quotable: Quotable, claimed: Figure) -> bool:
    if quotable.row and cells_holding(claimed, quotable.row, quotable.snippet.text):
        return True
    return (
        _found_in(quotable.row.label if quotable.row else quotable.statement, claimed, quotable) is not None
    )


def check_figures(claim: Statement, verdict: Verdict, verbatim: bool, earlier: Sequence[Operand]) -> None:
    """Adds to the verdict. Words that were copied as they stand cannot have been paired wrongly."""
    quotables = verdict.quotables
    rows = {quotable.row: quotable for quotable in quotables if quotable.row}
    in_cells: dict[Figure, list[CellFigure]] = {}
    unfound: list[Figure] = []
    for claimed in claim.figures:
        cells = [
            cell
            for row, quotable in rows.items()
            for cell in cells_holding(claimed, row, quotable.snippet.text)
        ]
        in_text = list(_in_text(claimed, quotables, with_context=not cells or claimed.is_year))
        objections = [
            None if verbatim else _objection(claim, claimed, quotable, quotables) for quotable, _ in in_text
        ]
        if cells and all(objections):
            in_cells[claimed] = cells
        elif in_text:
            _uphold(objections, verdict)
            quotable, found = in_text[0]
            verdict.operands += [] if claimed.is_year else [Operand(found, found.scale, quotable)]
        elif not _is_given_elsewhere(claimed, quotables):
            unfound.append(claimed)
    for claimed, cells in in_cells.items():
        others = [(figure, held[0]) for figure, held in in_cells.items() if figure is not claimed]
        if not verbatim:
            _uphold([objection_to(claim, claimed, cell, others, list(rows)) for cell in cells], verdict)
        verdict.operands.append(_operand(cells[0], rows[cells[0].row]))
    for claimed in unfound:
        if len(unfound) > _MOST_CALCULATED or not _is_calculated(claimed, verdict, earlier):
            verdict.missing.append(claimed.text)
    has_amount = verdict.operands or verdict.calculated_from
    verdict.lacks_every_amount = not has_amount and any(not figure.is_year for figure in unfound)


def _uphold(objections: list[Objection | None], verdict: Verdict) -> None:
    """One place that gives the figure without objection is enough."""
    if all(objections):
        verdict.objections += filter(None, objections[:1])


def _is_calculated(claimed: Figure, verdict: Verdict, earlier: Sequence[Operand]) -> bool:
    for operands in ([*verdict.operands, *earlier], _amounts(verdict.quotables)):
        if found := derivation(claimed, [(each.figure, each.scale) for each in operands]):
            how, used = found
            verdict.objections.append(
                Objection(f"{claimed.text} is not stated: it is {how}.", contradicts=False)
            )
            quotables = [each.quotable for each in operands if each.figure in used]
            verdict.calculated_from = list(dict.fromkeys(verdict.calculated_from + quotables))
            return True
    return False


def _found_in(statement: Statement, claimed: Figure, quotable: Quotable) -> Figure | None:
    scales = scales_in(quotable.snippet.text) if claimed.scale and statement.figures else frozenset()
    for found in statement.figures:
        lost_its_sign = claimed.sign == "-" and not found.sign and not OPPOSITES[0][1] & statement.term_set
        if same_value(claimed, found, scales) and not (lost_its_sign and claimed.text not in statement.text):
            return found
    return None


def _in_text(
    claimed: Figure, quotables: list[Quotable], *, with_context: bool
) -> Iterator[tuple[Quotable, Figure]]:
    for quotable in quotables:
        own = quotable.row.label if quotable.row else quotable.statement
        for statement in (own, *(quotable.context if with_context else ())):
            if found := _found_in(statement, claimed, quotable):
                yield quotable, found


def _is_given_elsewhere(claimed: Figure, quotables: list[Quotable]) -> bool:
    """As separate numbers, as "third" or "one", or as a year that the quote leaves to its passage or file."""
    found = [
        figure
        for quotable in quotables
        for each in (quotable.statement, *quotable.context)
        for figure in each.figures
    ]
    values = {value for figure in found for value in figure.values + figure.parts}
    if claimed.parts and values.issuperset(claimed.parts):
        return True
    if not claimed.is_year:
        value, said = claimed.values[0], {word for quotable in quotables for word in quotable.statement.words}
        is_small = value in range(1, 11) and not claimed.unit and not claimed.scale
        return is_small and (ORDINALS[int(value) - 1] in said or (value == 1 and "one" in said))
    around = [
        each for quotable in quotables for each in (quotable.snippet.document, quotable.snippet.passage)
    ]
    return not any(figure.is_year for figure in found) and any(
        same_value(claimed, figure) for statement in around for figure in statement.figures
    )


def _objection(
    claim: Statement, claimed: Figure, holder: Quotable, quotables: list[Quotable]
) -> Objection | None:
    """Why a figure that stands in the quoted words may still not be the one that is claimed."""
    rival = None if quotables[0].row else in_its_place(claim, claimed, quotables[0].statement)
    if rival := rival or (None if holder.row else _rival(claim, claimed, holder, quotables)):
        return Objection(f"The sentence that says this has {rival.text}, not {claimed.text}.")
    if is_bound_reversed(claim, claimed, holder.statement):
        return Objection("The quoted words say the opposite.")
    if holder.row or claimed.is_year:
        return None
    if year := other_year(claim, claimed, holder.statement):
        return Objection(f"{claimed.text} is given for {year.text}.")
    if _stands_in_columns(claimed, holder.statement, claim):
        return Objection(f"The column that holds {claimed.text} has no header.", contradicts=False)
    return None


def _rival(claim: Statement, claimed: Figure, holder: Quotable, quotables: list[Quotable]) -> Figure | None:
    """A like figure in a sentence that has all of the claim's words that `holder` has, and more."""
    said = claim.wording & holder.statement.term_set
    for quotable in quotables:
        if said < claim.wording & quotable.statement.term_set and not holds_figure(quotable, claimed):
            for rival in quotable.statement.figures:
                is_alike = (rival.unit, rival.is_year) == (claimed.unit, claimed.is_year)
                if is_alike and not any(same_value(own, rival) for own in claim.figures):
                    return rival
    return None


def _stands_in_columns(claimed: Figure, sentence: Statement, claim: Statement) -> bool:
    """Whether it is one of several figures side by side, as in a table that was read as text."""
    for pair in pairwise(figure for figure in sentence.figures if not figure.is_year):
        is_row = re.fullmatch(r"[\s$]+", sentence.text[pair[0].end : pair[1].start])
        if is_row and any(same_value(claimed, each, {claimed.scale}) for each in pair):
            return not all(any(same_value(own, each, {own.scale}) for own in claim.figures) for each in pair)
    return False


def _operand(cell: CellFigure, quotable: Quotable) -> Operand:
    scales = (
        frozenset() if cell.figure.unit == "%" else scales_for(cell.row, cell.column, quotable.snippet.text)
    )
    return Operand(cell.figure, cell.figure.scale or max(scales, default=0), quotable)


def _amounts(quotables: list[Quotable]) -> list[Operand]:
    amounts: list[Operand] = []
    for quotable in quotables:
        if row := quotable.row:
            cells = [
                CellFigure(row, at, figure) for at in row.value_columns for figure in row.cells[at].figures
            ]
            amounts += [_operand(cell, quotable) for cell in cells]
        else:
            amounts += [
                Operand(each, each.scale, quotable) for each in quotable.statement.figures if not each.is_year
            ]
    return amounts

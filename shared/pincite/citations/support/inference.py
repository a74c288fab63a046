"""The formula that a claim implies without stating it: "rose 3.5%, from 31,657 to 32,765"."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, combinations, islice, permutations
from typing import NamedTuple

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.cells import years_in
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.directions import comparisons
from pincite.citations.support.quantities import Quantity, quantities_in, step
from pincite.citations.support.verdicts import Verdict
from pincite.text.values import digit_count
from pincite.text.vocabulary import DIRECTIONS, WHOLE_TERMS

_CUES = {
    "sum": r"total|together|combined|\bsums?\b|\badd(?:s|ed|ing)?\b|in all|makes|aggregate|overall|insgesamt",
    "mean": r"average|\bmean\b|durchschnitt",
    "change": rf"change|differen|\b(?:{'|'.join(DIRECTIONS)}|more|less|fewer|higher|lower|better|worse|gap)\b"
    r"|exceed|\bpoints?\b|\bnet (?:change|of)\b|remain|leav",
    "remainder": r"subtract|deduct|\bafter\b|excluding",
    "ratio": r"ratio|\btimes\b|\dx\b|\bper\b|turnover|multiple|coverage",
}
_MOST_CHANCE = 0.12
_MOST_CHANCE_IN_EVIDENCE = 0.04
"""The odds that one of the formulas tried fits by accident, above which a fit shows nothing."""
_USUAL_PERCENTAGE = 10
_SMALL = 100
_NEAR = 1.5
"""A sum within this factor of a claimed total is taken to be what was meant."""
_MOST_OPERANDS = 12
_MOST_SUMMED = 6
_MOST_NAMED_ROWS = 4
_NAMED_SHARE = 0.6
"""Of a row's label, that a claim must have for the row to be an operand."""


class Inferred(NamedTuple):
    quantity: Quantity
    is_right: bool
    """Otherwise it is plainly what the claim meant, and comes to something else."""


class _Formulas(NamedTuple):
    """By kind, the likeliest first. Each kind is weighed against chance alone."""

    of_all: list[Quantity]
    """The sum or the mean of every like figure."""
    changes: list[Quantity]
    ratios: list[Quantity]
    of_some: list[Quantity]


def infer(
    claim: ParsedClaim,
    amount: Amount,
    own: Mapping[Amount, Quantity],
    others: Sequence[Quantity],
    verdict: Verdict,
) -> Inferred | None:
    """From the claim's own figures; else from the answer's; else from the rows that the claim names."""
    cues = {name for name, cue in _CUES.items() if re.search(cue, claim.statement.text, re.IGNORECASE)}
    mine = {each: quantity for each, quantity in own.items() if each.clause == amount.clause}
    pairs = [(mine[old], mine[new]) for old, new in comparisons(claim.amounts) if old in mine and new in mine]
    stated = [_change(amount, old, new) for old, new in pairs if amount.is_change]
    kinds = _formulas(amount, cues, list(mine.values()))
    tries = [(each, math.inf if len(each) <= 2 else _MOST_CHANCE) for each in (stated, *kinds)]
    figure = amount.figure
    if figure.unit or figure.scale or figure.values[0] >= _SMALL or step(figure.values[0]) < 1:
        everyone = {each.readings[0]: each for each in reversed([*own.values(), *others])}
        held = {holding for each in mine.values() for holding in each.operands}
        for kind in _formulas(amount, cues, list(everyone.values())[::-1]):
            tries.append(([q for q in kind if not held or held.intersection(q.operands)], _MOST_CHANCE))
        groups = [_formulas(amount, cues, group) for group in _named(claim, amount, verdict)]
        in_evidence = (
            zip(*groups, strict=True) if digit_count(figure) > 2 else [[each.changes for each in groups]]
        )
        tries += [(list(chain(*kind)), _MOST_CHANCE_IN_EVIDENCE) for kind in in_evidence]
    for formulas, most_chance in tries:
        if found := _fitting(amount, formulas, most_chance):
            return found
    near = [each for each in kinds.of_all if 1 / _NEAR < each.share_of(figure) < _NEAR]
    meant = stated or near
    return Inferred(meant[0], is_right=False) if len(meant) == 1 and meant[0].is_finite else None


def _fitting(amount: Amount, formulas: Sequence[Quantity], most_chance: float) -> Inferred | None:
    """A lone formula needs no luck."""
    figure = amount.figure
    said = -1 if figure.sign == "-" else amount.direction if amount.is_change else 0
    possible = [
        each for each in formulas if each.is_finite and any(said * value >= 0 for value in each.readings)
    ]
    size = max(figure.values[0], _USUAL_PERCENTAGE if figure.unit == "%" else step(figure.values[0]))
    distinct = len({round(each.readings[0], 9) for each in possible})
    is_lone = distinct == 1 and digit_count(figure) > 1
    if not is_lone and distinct * float(step(figure.values[0]) / size) > most_chance:
        return None
    for formula in possible:
        value = formula.as_given(figure)
        if value is not None and said * value >= 0:
            return Inferred(formula, is_right=True)
    return None


def _formulas(amount: Amount, cues: set[str], operands: Sequence[Quantity]) -> _Formulas:
    """Only those that the claim's words and the units allow."""
    figure, operands, found = amount.figure, operands[:_MOST_OPERANDS], _Formulas([], [], [], [])
    is_percent, in_points = figure.unit == "%", figure.unit in ("", "bps")
    alike = [each for each in operands if in_points or each.unit in (figure.unit, "%" if is_percent else "")]
    for one, other in permutations(operands, 2):
        units = {one.unit, other.unit}
        are_alike = len(units) == 1 or ("" in units and "%" not in units)
        is_dated = bool(one.year and other.year)
        if "change" in cues and are_alike and (not is_dated or (one.year or 0) <= (other.year or 0)):
            if is_percent:
                found.changes.append(_change(amount, one, other))
            if one in alike and other in alike:
                found.changes.append(other.combine("−", one))
        is_share = is_percent and are_alike and not amount.is_change and one.unit != "%"
        if (is_share or ("ratio" in cues and not is_percent)) and (one.year == other.year or not is_dated):
            found.ratios.append(one.combine("÷", other))
    sizes = range(2, len(alike) + 1) if len(alike) <= _MOST_SUMMED else (2, len(alike))
    for chosen in (each for size in sizes for each in combinations(alike, size)):
        total = reduce(lambda sum, each: sum.combine("+", each), chosen)
        kind = found.of_all if len(chosen) == len(alike) else found.of_some
        if "sum" in cues:
            kind.append(total)
        if "mean" in cues:
            kind.append(total.combine("÷", Quantity.number(len(chosen))))
        for first in chosen if "remainder" in cues else ():
            rest = (each for each in chosen if each is not first)
            found.of_some.append(reduce(lambda left, each: left.combine("−", each), rest, first))
    return found


def _change(amount: Amount, old: Quantity, new: Quantity) -> Quantity:
    difference = new.combine("−", old)
    return difference.combine("÷", old) if amount.figure.unit == "%" else difference


def _named(claim: ParsedClaim, amount: Amount, verdict: Verdict) -> Iterator[list[Quantity]]:
    """The cells of each row that the claim names; of those rows in each column; each quoted sentence's."""
    said, years = claim.statement.term_set | claim.subject.term_set, years_in(claim.statement)

    def fit(quotable: Quotable) -> tuple[int, float]:
        if not (row := quotable.row):
            return 0, 0
        label = Statement(row.title.text.partition("(")[0]).wording - WHOLE_TERMS
        label = label or row.group.wording or row.grid.caption.wording
        if not label or len(label & said) < _NAMED_SHARE * len(label):
            return 0, 0
        return len((label | row.group.wording) & said), len(label & said) / len(label)

    distinct = {
        each.key: each for each in verdict.scope if each.row and each.row.may_be_named_by(said)
    }.values()
    named = islice(
        (each for each in sorted(distinct, key=fit, reverse=True) if fit(each)[0]), _MOST_NAMED_ROWS
    )
    columns: dict[object, list[Quantity]] = {}
    periods: dict[object, list[Quantity]] = {}
    for quotable in named:
        for cell in quantities_in(quotable):
            column = cell.operands[0].column
            if (
                not quotable.row
                or column is None
                or (len(years) > 1 and cell.year and cell.year not in years)
            ):
                continue
            header = quotable.row.header(column)
            # One row's periods may stand in two tables.
            row = (quotable.row.name, header.wording) if cell.year else quotable
            periods.setdefault(row, []).append(cell)
            if not cell.year or not amount.years or cell.year in amount.years:
                columns.setdefault(cell.year or header.text, []).append(cell)
    yield from periods.values()
    yield from columns.values()
    yield [each for quotable in verdict.quotables if not quotable.row for each in quantities_in(quotable)]

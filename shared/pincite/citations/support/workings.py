"""Recomputing a formula that a model has written over cells and words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pincite.citations.evidence.non_text import ShownImage
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.arithmetic import CheckedSum, Term, as_result, work_out, written
from pincite.citations.support.comparing import could_be, units_differ
from pincite.citations.support.places import REFERENCE, Place
from pincite.citations.support.verdicts import Working
from pincite.models.answers import Support
from pincite.text.figures import Figure
from pincite.text.formulas import OPERAND
from pincite.text.units import conversion

CONSTANTS = frozenset(
    [*range(13), Decimal("0.5"), 24, 30, 52, 60, 90, 360, 365, 366, 3600, *(10**n for n in range(10))]
)
"""Numbers that a formula may use without a source: small counts, days in a year, changes of scale."""
TERM = re.compile(rf"{REFERENCE.pattern}|(?P<constant>\d+(?:,\d{{3}})*(?:\.\d+)?%?)")
_SIZE = re.compile(r"abs\(#(\d+)\)")
_TIME = re.compile(r"(\d\d?):(\d\d)")


class Binding(NamedTuple):
    support: Support
    """`partial` if code cannot follow the binding, and `unsupported` if it gives another value."""
    note: str = ""
    places: Sequence[Place] = ()
    working: Working | None = None
    is_near: bool = False
    is_count: bool = False


UNBOUND = Binding("partial")


def converted(found: Figure, unit: str) -> Figure:
    """Converts the figure into that unit, if code knows how."""
    factor = conversion(found.unit, unit) if unit and unit != found.unit else None
    return (
        replace(found, values=tuple(each * factor for each in found.values), unit=unit) if factor else found
    )


def calculated(
    figure: Figure, binding: str, places: Sequence[Place], question: Statement, bound: str = ""
) -> Binding:
    """With a `bound`, the claim says that the formula's value is "over" or "under" the figure."""
    waiting, numbers = iter(places), iter(range(len(binding)))
    parts = [(found[0], None if found["constant"] else next(waiting)) for found in TERM.finditer(binding)]
    terms = [
        term_at(place, figure.unit) if place else _constant(text, figure, places, question)
        for text, place in parts
    ]
    formula, known = TERM.sub(lambda _: f"#{next(numbers)}", binding), [each for each in terms if each]
    outcome = work_out(formula, known, figure) if all(terms) else None
    # The difference of two dates was first tried in years. Now try it in days.
    if outcome and not outcome.is_right and all(each.day for each in places):
        days = [
            Term(_number(p.day.toordinal())) if p and p.day else t
            for t, (_, p) in zip(known, parts, strict=True)
        ]
        outcome = work_out(formula, days, figure)
    if not outcome:
        return UNBOUND
    texts = [place.operand.text if place else text for text, place in parts]
    unsigned = {int(at) for at in _SIZE.findall(formula)}
    shown = [
        text if outcome.is_signed and at not in unsigned else text.strip("()-−")
        for at, text in enumerate(texts)
    ]
    formula = _SIZE.sub(r"#\1", formula)
    expression = written(formula, shown)
    result, operands = (
        as_result(outcome.value, figure),
        list({(id(p.line), p.operand.start, p.operand.text): p.operand for p in places}.values()),
    )
    working = (
        None if OPERAND.fullmatch(formula) else Working(expression, float(outcome.value), result, operands)
    )
    if bound:
        note = "" if _lies_beyond(outcome, figure, bound) else f"It is {result}."
        return Binding("unsupported" if note else "supported", note, places, working)
    signs = {
        term.figure.is_negative
        for term, (_, place) in zip(known, parts, strict=True)
        if place and term.figure.values[0] and not place.may_be_aside
    }
    if outcome.is_right and not outcome.is_signed and len(signs) > 1:
        return Binding(
            "partial",
            f"{figure.text} follows only if a negative figure is taken as positive.",
            places,
            working,
        )
    if outcome.is_right:
        return Binding("supported", "", places, working)
    is_near = outcome.is_near and outcome.value != outcome.value.to_integral_value()
    return Binding(
        "partial" if is_near else "unsupported",
        f"{expression} is {result}, not {figure.text}.",
        places,
        working,
        is_near,
    )


def term_at(place: Place, unit: str = "") -> Term | None:
    """The place's figure, converted to `unit` if one is given. A dash or a blank is zero."""
    text = place.operand.text
    if (time := _TIME.fullmatch(text)) and unit:
        return Term(converted(_number(int(time[1]) * 60 + int(time[2]), "minute"), unit))
    if not any(map(str.isalnum, text)):
        return None if isinstance(place.line, ShownImage) else Term(_number(0))
    figures = place.figures[:1] if place.is_single else Statement(text).figures
    return Term(converted(figures[0], unit), figures[0].scale or place.scale) if len(figures) == 1 else None


def _constant(text: str, result: Figure, places: Sequence[Place], question: Statement) -> Term | None:
    """A constant must be a usual one or come from the question, unless the formula converts a unit."""
    figure = Statement(text).figures[0]
    is_plain = figure.values[0] in CONSTANTS | {len(places)} or any(
        could_be(figure, each) for each in question.figures
    )
    converts = result.unit != "%" and any(
        units_differ(result, converted(f, result.unit)) for p in places for f in p.figures[:1]
    )
    return Term(figure) if is_plain or converts else None


def _lies_beyond(outcome: CheckedSum, figure: Figure, bound: str) -> bool:
    value = outcome.value if figure.is_negative else abs(outcome.value)
    return value >= figure.signed if bound == "over" else value <= figure.signed


def _number(value: int, unit: str = "") -> Figure:
    return Figure(str(value), 0, 0, (Decimal(value),), unit=unit)

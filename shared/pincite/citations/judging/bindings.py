"""Checking where the judge says that a figure comes from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pincite.citations.evidence.statements import Statement
from pincite.citations.judging.lines import REFERENCE, Line, Place, place_named
from pincite.citations.support.arithmetic import Term, as_result, work_out, written
from pincite.citations.support.comparing import could_be, signs_differ
from pincite.citations.support.verdicts import Working
from pincite.models.answers import Support
from pincite.text.figures import Figure
from pincite.text.formulas import OPERAND

_CONSTANTS = frozenset([*range(13), 24, 30, 32, 52, 60, 90, 100, 360, 365, 366, 10**3, 10**4, 10**6, 10**9])
"""What arithmetic itself brings: how many were averaged, the days of a year, a change of scale."""
_TERM = re.compile(rf"{REFERENCE.pattern}|(?P<constant>\d+(?:,\d{{3}})*(?:\.\d+)?%?)")
_LONGEST_BINDING = 4_000
_LONGEST_PLACE = 60
_MOST_DIGITS_OF_A_NAME = 3


class Binding(NamedTuple):
    support: Support
    """`partial` if the figure has none that code can follow, and `unsupported` if it fails."""
    note: str = ""
    places: Sequence[Place] = ()
    working: Working | None = None
    is_near: bool = False


_UNBOUND = Binding("partial")


def check_binding(figure: Figure, binding: str, lines: Sequence[Line], question: Statement) -> Binding:
    binding = binding.strip()
    places = [place_named(each, lines) for each in REFERENCE.finditer(binding[:_LONGEST_BINDING])]
    known = [each for each in places if each]
    if binding.lower() == "none":
        return Binding("supported") if _may_be_no_quantity(figure, question) else _UNBOUND
    if not known or len(known) < len(places) or len(binding) > _LONGEST_BINDING:
        return _UNBOUND
    if re.fullmatch(r"count\([#, ]+\)", REFERENCE.sub("#", binding)):
        count = len({(id(each.line), each.operand.text, each.operand.start) for each in known})
        note = "" if count in figure.values else f"There are {count}, not {figure.text}."
        return Binding("unsupported" if note else "supported", note, known)
    if REFERENCE.fullmatch(binding.lstrip("-−")):
        return _at_its_place(figure, known[0])
    return _calculated(figure, binding, known, question)


def _may_be_no_quantity(figure: Figure, question: Statement) -> bool:
    """A long figure is a fact of its own, unless the question gave it."""
    is_short = (
        len(figure.values[0].normalize().as_tuple().digits) <= _MOST_DIGITS_OF_A_NAME and not figure.scale
    )
    return is_short or figure.is_year or any(could_be(figure, each) for each in question.figures)


def _at_its_place(figure: Figure, place: Place) -> Binding:
    """Its sign is a matter of wording, as in "fell 16%" for −16%, unless it is a temperature's."""
    text = place.operand.text
    is_printed = re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(figure.text)}(?![.,]?\d| [mb]illion)", text)
    is_nil = not figure.values[0] and not any(map(str.isalnum, text))
    same = [each for each in place.figures if could_be(figure, each, place.scales)]
    if same and all(each.unit.startswith("°") and signs_differ(figure, each) for each in same):
        return Binding("unsupported", f"The document has {same[0].text}, not {figure.text}.", [place])
    if is_printed or is_nil or same:
        return Binding("supported", places=[place])
    if not place.figures:  # it may be there in words that code cannot read: "a dozen"
        return Binding("partial", places=[place])
    has = f"has {text}, not" if len(text) <= _LONGEST_PLACE else "does not have"
    return Binding("unsupported", f"The document {has} {figure.text}.", [place])


def _calculated(figure: Figure, binding: str, places: Sequence[Place], question: Statement) -> Binding:
    bound, waiting = binding[0] if binding[0] in "<>" else "", iter(places)
    terms: list[Term] = []
    texts: list[str] = []
    for found in _TERM.finditer(binding):
        place = None if found["constant"] else next(waiting)
        text = place.operand.text if place else found[0]
        # A dash or a blank is nought.
        figures = (
            place.figures
            if place and place.is_single
            else Statement(text if any(map(str.isalnum, text)) else "0").figures
        )
        if not figures or (place and not place.is_single and len(figures) > 1):
            return _UNBOUND
        if (
            not place
            and figures[0].values[0] not in _CONSTANTS | {len(places)}
            and not any(could_be(figures[0], f) for f in question.figures)
        ):
            return _UNBOUND
        terms.append(Term(figures[0], figures[0].scale or (place.scale if place else 0)))
        texts.append(text)
    numbers = iter(range(len(terms)))
    formula = _TERM.sub(lambda _: f"#{next(numbers)}", binding.lstrip("<>= "))
    outcome = work_out(formula, terms, figure)
    # Between two dates lie years, or else days.
    if all(each.day for each in places) and not (outcome and outcome.is_right):
        days = (
            replace(figure, values=(Decimal(p.day.toordinal()),), sign="", unit="", scale=0)
            for p in places
            if p.day
        )
        terms = [
            term if found["constant"] else Term(next(days))
            for term, found in zip(terms, _TERM.finditer(binding), strict=True)
        ]
        outcome = work_out(formula, terms, figure)
    if not outcome:
        return _UNBOUND
    expression = written(formula, [t if outcome.is_signed else t.strip("()-−") for t in texts])
    result = as_result(outcome.value, figure)
    operands = list(dict.fromkeys((each.operand.start, each.operand.text) for each in places))
    own = {(each.operand.start, each.operand.text): each.operand for each in places}
    working = Working(expression, float(outcome.value), result, [own[key] for key in operands])
    shown = None if OPERAND.fullmatch(formula) else working
    if bound:
        holds = (
            (figure.values[0] <= abs(outcome.value))
            if bound == "<"
            else (figure.values[0] >= abs(outcome.value))
        )
        return Binding(
            "supported" if holds else "unsupported", "" if holds else f"It is {result}.", places, shown
        )
    if outcome.is_right:
        return Binding("supported", "", places, shown)
    note = f"{expression} is {result}, not {figure.text}."
    is_rounding = outcome.is_near and bool(outcome.value % 1)
    return Binding("partial" if is_rounding else "unsupported", note, places, shown, is_rounding)

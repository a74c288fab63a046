"""Checks a binding: the place or formula that the judge gives as the source of a figure."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pincite.citations.evidence.non_text import ResultRow, ShownImage
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.comparing import could_be, may_be_rounded, signs_differ, units_differ
from pincite.citations.support.places import REFERENCE, Line, Place, place_named
from pincite.citations.support.workings import CONSTANTS, UNBOUND, Binding, calculated, converted
from pincite.text.figures import Figure
from pincite.text.values import MONEY, digit_count

_LONGEST_BINDING = 4_000
_LONGEST_PLACE = 60
_MOST_DIGITS_OF_A_NAME = 3
_SHORTEST_CODE = 3
"""A shorter code, such as Q2, may stand for words ("second quarter")."""
_SOURCES: dict[type, str] = {ResultRow: "query's result", ShownImage: "picture"}
_CALL = re.compile(r"(count|over|under)\((.*)\)", re.IGNORECASE | re.DOTALL)


def check_binding(figure: Figure, binding: str, lines: Sequence[Line], question: Statement) -> Binding:
    binding = binding.partition(" = ")[0].strip()
    if binding.lower() == "none":
        is_printed = any(
            _is_printed(figure, each.statement.text) for each in lines if isinstance(each, SourceSentence)
        )
        is_a_name = is_printed and figure.text.isdecimal()  # such as section 1302
        return Binding("supported") if is_a_name or _may_be_no_quantity(figure, question) else UNBOUND
    if not (places := _places(binding, lines)):
        return UNBOUND
    call = _CALL.fullmatch(binding)
    if call and call[1].lower() == "count":
        count = len({(id(each.line), each.operand.text, each.operand.start) for each in places})
        note = "" if count in figure.values else f"There are {count}, not {figure.text}."
        return Binding("unsupported" if note else "supported", note, places, is_count=True)
    if call:
        return calculated(figure, call[2], places, question, bound=call[1].lower())
    if REFERENCE.fullmatch(binding.lstrip("-−")):
        return _at_its_place(figure, places[0])
    # The judge's formula may only convert the unit, which code can check directly.
    is_converted = len(places) == 1 and any(units_differ(figure, each) for each in places[0].figures)
    direct = _at_its_place(figure, places[0]) if is_converted else UNBOUND
    return direct if direct.support == "supported" else calculated(figure, binding, places, question)


def check_name(name: Statement, binding: str, lines: Sequence[Line]) -> Binding:
    """Checks a year, date or code that no line has. The line may word it otherwise, but not give another."""
    if not (places := _places(binding, lines)):
        return Binding("supported") if binding.strip().lower() == "none" else UNBOUND
    given = Statement(" ".join(each.operand.text for each in places))
    if name.compact.strip() in given.compact:
        return Binding("supported", places=places)
    # A fiscal year may end in the next.
    is_another_year = (
        name.years and given.years and all(abs(a - b) > 1 for a in name.years for b in given.years)
    )
    is_another_code = name.codes and given.codes and len(name.text) >= _SHORTEST_CODE
    if is_another_year or is_another_code or (name.days and given.days):
        return Binding("unsupported", f"The document does not have {name.text}.", places)
    return Binding("supported", places=places)


def _places(binding: str, lines: Sequence[Line]) -> list[Place]:
    """The places that the binding names. Empty if any of them does not exist."""
    found = (
        [place_named(each, lines) for each in REFERENCE.finditer(binding)]
        if len(binding) <= _LONGEST_BINDING
        else []
    )
    return [each for each in found if each] if all(found) else []


def _may_be_no_quantity(figure: Figure, question: Statement) -> bool:
    """Only a short figure, a constant or a figure from the question may go without a source."""
    is_short = digit_count(figure) <= _MOST_DIGITS_OF_A_NAME or figure.values[0] in CONSTANTS
    return (is_short and not figure.scale) or any(could_be(figure, each) for each in question.figures)


def _is_printed(figure: Figure, text: str) -> bool:
    return bool(re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(figure.text)}(?![.,]?\d| [mb]illion)", text))


def _at_its_place(figure: Figure, place: Place) -> Binding:
    """Compares a figure with its place. Signs may differ ("fell 16%" for −16%), except for temperatures."""
    text = place.operand.text
    if isinstance(place.line, ShownImage) and not text:
        return Binding("supported", places=[place])
    found = [converted(each, figure.unit) for each in place.figures if not (each.is_year and figure.scale)]
    if figure.unit in MONEY and place.currency:
        found = [replace(each, unit=each.unit or place.currency) for each in found]
    same = [each for each in found if could_be(figure, each, place.scales)]
    if same and all(each.unit.startswith("°") and signs_differ(figure, each) for each in same):
        return Binding("unsupported", f"The document has {same[0].text}, not {figure.text}.", [place])
    is_nil = not figure.values[0] and not any(map(str.isalnum, text))
    if _is_printed(figure, text) or is_nil or same:
        return Binding("supported", places=[place])
    # Undecided if the place uses words ("a dozen"), may be rounded, or has a unit that code cannot convert.
    is_undecided = not found or any(
        may_be_rounded(figure, each, place.scales) != units_differ(figure, each) for each in found
    )
    source = _SOURCES.get(type(place.line), "document")
    has = f"has {text}, not" if len(text) <= _LONGEST_PLACE else "does not have"
    return Binding(
        "partial" if is_undecided else "unsupported", f"The {source} {has} {figure.text}.", [place]
    )

"""An equation on one line, with the brackets that its layout stood for: "(d/h)^2", "2 1/2"."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

_SINGLE_OPERAND = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]|[^\W\d_]{4,}|\W")
_PLAIN_FRACTION = re.compile(r"\d+/\d+")
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_BEFORE_AN_OPERAND, _AFTER_AN_OPERAND = "=≈≠<>≤≥+-−±([{,;", "=≈≠<>≤≥+-−±)]},;."


class EquationTerm(NamedTuple):
    text: str
    shape: Literal["plain", "closed", "fraction", "scripted", "several"] = "plain"
    """A "closed" term has its own brackets."""


def row(terms: Iterable[EquationTerm]) -> EquationTerm:
    """Writes the terms side by side."""
    found = [each for each in terms if each.text]
    if len(found) == 1:
        return found[0]
    text = ""
    for at, term in enumerate(found):
        before = text.rstrip()[-1:]
        after = "".join(each.text for each in found[at + 1 : at + 3]).lstrip()[:1]
        if term.shape == "fraction" and before.isdecimal() and _PLAIN_FRACTION.fullmatch(term.text):
            is_mixed = found[at - 1].shape == "plain"
            text = f"{text.rstrip()} {term.text}" if is_mixed else f"{text}({term.text})"
        elif term.shape == "fraction" and (
            before not in _BEFORE_AN_OPERAND or after not in _AFTER_AN_OPERAND
        ):
            text += f"({term.text})"
        else:
            would_join = at and "scripted" in (found[at - 1].shape, term.shape) and text[-1].isalnum()
            is_factor = at and found[at - 1].shape == "plain" and not term.text[0].isdecimal()
            text += f" {term.text}" if would_join and term.text[0].isalnum() and not is_factor else term.text
    return EquationTerm(text, "plain" if all(each.shape == "plain" for each in found) else "several")


def fraction(above: EquationTerm, below: EquationTerm) -> EquationTerm:
    parts = (each.text if each.shape == "scripted" else _as_operand(each) for each in (above, below))
    return EquationTerm("/".join(parts), "fraction")


def root(base: EquationTerm, degree: EquationTerm) -> EquationTerm:
    if sign := _ROOTS.get(degree.text.strip()):
        return EquationTerm(f"{sign}({base.text})", "scripted")
    return EquationTerm(f"{_as_operand(base)}^(1/{_as_operand(degree)})", "scripted")


def scripted(base: EquationTerm, below: EquationTerm, above: EquationTerm) -> EquationTerm:
    is_name = base.shape == "plain" and base.text.isalpha()
    text = base.text if is_name else _as_operand(base)
    if below.text:
        text += f"_{below.text if below.text.isalnum() else _as_operand(below)}"
    return EquationTerm(text + (f"^{_as_operand(above)}" if above.text else ""), "scripted")


def bracketed(opening: str, terms: Sequence[EquationTerm], closing: str, between: str = ", ") -> EquationTerm:
    text = opening + between.join(each.text for each in terms) + closing
    return EquationTerm(text, "closed" if opening and closing else "several")


def _as_operand(term: EquationTerm) -> str:
    text = term.text.strip()
    return text if not text or term.shape == "closed" or _SINGLE_OPERAND.fullmatch(text) else f"({text})"

"""Arithmetic that the answering model asks for, over figures that it names by their evidence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import count

from pincite.citations.evidence.exhibits import Result, View
from pincite.citations.evidence.snippets import Snippet
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.arithmetic import written
from pincite.citations.support.places import REFERENCE, Line, Place, places_of
from pincite.citations.support.workings import TERM, term_at
from pincite.errors import InvalidRequestError
from pincite.models.tables import measure_in_words
from pincite.text.formulas import evaluate
from pincite.text.listing import first_few

_MOST_OPERANDS = 200
_SHOWN_DIGITS = 20
_MOST_NAMED, _LONGEST_NAME = 4, 100
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True, eq=False)
class Sum:
    formula: str
    """With a reference in the place of each of `places`."""
    places: Sequence[Place]
    names: Sequence[str]
    """Where each stands, in words."""
    expression: str
    value: Decimal

    def lines(self) -> list[str]:
        """The working, and then where each operand stands, so that a wrong one can be noticed."""
        value = Context(_SHOWN_DIGITS).normalize(self.value)
        operands = (
            f"{place.operand.text}: {' '.join(name.split())}, {measure_in_words('', place.scale)}".rstrip(
                ", "
            )
            for place, name in zip(self.places, self.names, strict=True)
        )
        return [f"{self.expression} = {value:f}", *dict.fromkeys(operands)]


Exhibit = View | Result | Sum
Item = Snippet | Exhibit
"""One numbered piece of a question's evidence."""


def calculate(expression: str, evidence: Mapping[int, Item | None]) -> Sum:
    """Figures count as they are printed, whatever their scale."""
    named: list[tuple[Place, str]] = []

    def resolve(reference: re.Match[str]) -> str:
        if (item := evidence.get(int(reference["line"]))) is None:
            raise InvalidRequestError(f"There is no evidence [{reference['line']}].")
        named.extend(
            zip(item.places, item.names, strict=True) if isinstance(item, Sum) else [_named(reference, item)]
        )
        if len(named) > _MOST_OPERANDS:
            raise InvalidRequestError(f"A calculation may have {_MOST_OPERANDS} figures: use query.")
        return f"({item.formula})" if isinstance(item, Sum) else "[1]"

    formula = REFERENCE.sub(resolve, expression)
    waiting, numbers = (place for place, _ in named), count()
    terms = [_term(found, None if found["constant"] else next(waiting)) for found in TERM.finditer(formula)]
    numbered = TERM.sub(lambda _: f"#{next(numbers)}", formula)
    if (value := evaluate(numbered, [value for _, value in terms])) is None or "#" in expression:
        raise InvalidRequestError(
            "It has no value. Use only references, numbers, + - * / ^, brackets, abs() and sum(), "
            "and do not divide by nought."
        )
    shown = written(numbered, [text for text, _ in terms])
    return Sum(formula, [place for place, _ in named], [name for _, name in named], shown, value)


def _term(found: re.Match[str], place: Place | None) -> tuple[str, Decimal]:
    if place is None:
        return found[0], Decimal(_THOUSANDS.sub("", found[0]).rstrip("%")).scaleb(-2 * found[0].count("%"))
    if (term := term_at(place)) is None:
        raise InvalidRequestError(f'"{place.operand.text}" is not one figure.')
    return place.operand.text, term.figure.signed


def _named(reference: re.Match[str], item: Snippet | View | Result) -> tuple[Place, str]:
    """Of the places that have the figure, the one that the words after it describe best."""
    figure, _, labels = (each.strip() for each in (reference["words"] or "").partition("|"))
    if not figure:
        raise InvalidRequestError(f"{reference[0]} names no figure: write [{reference['line']}: 1,234].")
    lines: Sequence[Line] = (
        item.quotables if isinstance(item, Snippet) else item.rows if isinstance(item, Result) else [item]
    )
    bare = figure.strip("$€£¥()%-− ") or figure
    figure = (
        _THOUSANDS.sub("", bare) if isinstance(item, Result) else figure if isinstance(item, View) else bare
    )
    found: dict[str, Place] = {}
    for place, name in (each for line in lines for each in places_of(figure, line)):
        found.setdefault(name, place)
    if not found:
        raise InvalidRequestError(f"[{reference['line']}] does not have {figure}: copy it as it is printed.")
    words = set(Statement(labels).words)

    def fit(name: str) -> tuple[int, int]:
        own = set(Statement(name).words)
        return len(own & words), -len(own - words) if own & words else 0

    best = [name for name in found if fit(name) == max(map(fit, found))]
    if len(best) > 1:
        places = first_few([f'"{each[:_LONGEST_NAME]}"' for each in best], _MOST_NAMED)
        raise InvalidRequestError(
            f"{reference[0]} could be {places}: add its row and column, or words of its sentence, after a |."
        )
    return found[best[0]], best[0][:_LONGEST_NAME]

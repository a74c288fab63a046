"""Arithmetic that the answering model asks for, over figures that it names by their evidence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import count

from pincite.citations.evidence.non_text import Result, ResultRow, ShownImage
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.arithmetic import Term, written
from pincite.citations.support.places import REFERENCE, Place, figure_places, seen_in
from pincite.citations.support.workings import TERM, term_at
from pincite.errors import InvalidRequestError
from pincite.models.tables import measure_in_words
from pincite.text.figures import Figure
from pincite.text.formulas import evaluate
from pincite.text.listing import first_few

_MOST_OPERANDS = 200
_SHOWN_DIGITS = 20
_SCALES = (10**3, 10**6, 10**9)
_MOST_NAMED, _LONGEST_NAME = 4, 100
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True, eq=False)
class Sum:
    formula: str
    """The formula, with a reference standing for each of `places`."""
    places: Sequence[Place]
    names: Sequence[str]
    """A description of each place."""
    expression: str
    value: Decimal
    is_in_units: bool
    """The operands have different scales, so each was converted to plain units."""

    def lines(self) -> list[str]:
        """The working, and then where each operand stands, so that a wrong one can be noticed."""
        value = Context(_SHOWN_DIGITS).normalize(self.value)
        scale = ", with each figure multiplied out by its scale" if self.is_in_units else ""
        operands = (
            f"{place.operand.text}: {' '.join(name.split())}, {measure_in_words('', place.scale)}".rstrip(
                ", "
            )
            for place, name in zip(self.places, self.names, strict=True)
        )
        return [f"{self.expression} = {value:f}{scale}", *dict.fromkeys(operands)]


NonText = ShownImage | Result | Sum
EvidenceItem = LoadedPassage | NonText
"""One numbered piece of a question's evidence."""


def calculate(expression: str, evidence: Mapping[int, EvidenceItem | None]) -> Sum:
    """Figures count as they are printed, so 12% is 12. Scales count only if they differ."""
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
    if "sum(" in formula and _THOUSANDS.search(formula):
        raise InvalidRequestError(
            "With sum(), write plain numbers without commas, and a space after each comma."
        )
    waiting, numbers = (place for place, _ in named), count()
    parts = [(found[0], None if found["constant"] else next(waiting)) for found in TERM.finditer(formula)]
    terms = [_term(text, place) for text, place in parts]
    rescales = any(
        not place and each.figure.values[0] in _SCALES for each, (_, place) in zip(terms, parts, strict=True)
    )
    is_mixed = len({each.scale for each in terms} - {0}) > 1 and not rescales
    numbered = TERM.sub(lambda _: f"#{next(numbers)}", formula)
    value = evaluate(numbered, [each.figure.signed.scaleb(each.scale * is_mixed) for each in terms])
    if value is None or "#" in formula:
        raise InvalidRequestError(
            "It has no value. Use only references, numbers, + - * / ^, brackets, abs() and sum(), "
            "and do not divide by nought."
        )
    shown = written(numbered, [place.operand.text if place else text for text, place in parts])
    return Sum(formula, [place for place, _ in named], [name for _, name in named], shown, value, is_mixed)


def _term(text: str, place: Place | None) -> Term:
    if place is None:
        return Term(Figure(text, 0, 0, (Decimal(text.replace(",", "").rstrip("%")),)))
    if (term := term_at(place)) is None:
        raise InvalidRequestError(f'"{place.operand.text}" is not one figure.')
    return term


def _named(reference: re.Match[str], item: LoadedPassage | ShownImage | Result) -> tuple[Place, str]:
    """Among the places that have the figure, the one that the labels after "|" describe best."""
    printed, _, labels = (each.strip() for each in (reference["words"] or "").partition("|"))
    if len(figures := Statement(printed).figures) != 1:
        raise InvalidRequestError(f"{reference[0]} names no figure: write [{reference['line']}: 1,234].")
    if isinstance(item, ShownImage):
        return seen_in(item, printed), "read from the picture"
    lines: Sequence[SourceSentence | ResultRow] = (
        item.sentences if isinstance(item, LoadedPassage) else item.rows
    )
    places = [each for line in lines for each in figure_places(line)]
    (wanted,), words = figures, set(Statement(labels).words)
    found = [
        (place, name) for place, name in places if any({*wanted.values} & {*f.values} for f in place.figures)
    ]
    if not found:
        raise InvalidRequestError(f"[{reference['line']}] does not have {printed}: copy it as it is printed.")

    def fit(each: tuple[Place, str]) -> tuple[int, bool, bool, int]:
        figure, own = each[0].figures[0], set(Statement(each[1]).words)
        is_same_sign, is_same_unit = figure.is_negative == wanted.is_negative, figure.unit == wanted.unit
        return len(own & words), is_same_sign, is_same_unit, -len(own - words) if own & words else 0

    most = max(map(fit, found))
    best = {name[:_LONGEST_NAME]: place for place, name in found if fit((place, name)) == most}
    if len(best) > 1:
        names = first_few([f'"{each}"' for each in best], _MOST_NAMED)
        raise InvalidRequestError(
            f"{reference[0]} could be {names}: add its row and column, or the words beside it, after a |."
        )
    ((name, place),) = best.items()
    if " › " in name and any(
        fit(each)[0] > most[0] for each in places if " › " in each[1] and each[0].figures
    ):
        raise InvalidRequestError(f'{reference[0]} names another cell: {printed} is "{name}".')
    return place.as_aside() if place.may_be_aside and not wanted.is_negative else place, name

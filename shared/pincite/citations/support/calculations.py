"""Recomputing an answer's arithmetic, from figures that any of its claims cites."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.inference import Inferred, infer
from pincite.citations.support.mentions import check_mentions
from pincite.citations.support.misnaming import working_objections
from pincite.citations.support.quantities import Quantity, quantities_in
from pincite.citations.support.verdicts import Objection, Verdict
from pincite.text.figures import Figure
from pincite.text.formulas import Expression, Formula, figures_of, find_formulas
from pincite.text.values import digit_count, same_value
from pincite.text.vocabulary import NEGATIVE_TERMS

_CONSTANTS = frozenset([*range(1, 13), 24, 30, 52, 60, 90, 100, 360, 365, 366, 1000, 10**6, 10**9])
"""What arithmetic itself brings: how many were averaged, the days of a year, a change of scale."""
_REACH = 12
"""How many claims before and after its own an amount's operands may stand in."""
_MOST_BORROWED = 10
_MOST_ROUNDS = 6


class Checked(NamedTuple):
    claim: ParsedClaim
    verdict: Verdict


class Calculator:
    """One answer's figures. A result may be used before it is worked out, so it goes round until done."""

    def __init__(self, checked: Sequence[Checked]) -> None:
        self._checked = checked
        self._known: list[dict[Amount, Quantity]] = [
            {
                amount: Quantity.cited(amount.figure, holding, min(amount.years, default=None))
                for amount, holding in verdict.found.items()
                if (not holding.objection or holding.objection.kind in ("open", "unproven"))
                and not (amount.figure.text.isalpha() or claim.statement.is_a_label(amount.figure))
            }
            for claim, verdict in checked
        ]
        self._steps: list[list[Quantity]] = [[] for _ in checked]
        self._offered: list[Quantity] = []
        self._meant: dict[tuple[int, Amount], Quantity] = {}
        """What a wrong result should have been. It is said at the last, when no more operands can turn up."""
        self._settled: set[tuple[int, Formula]] = set()

    def settle(self) -> None:
        """Stated formulas go as far as they can before any is inferred."""
        places = range(len(self._checked))
        for _ in range(_MOST_ROUNDS):
            stated = [self._stated(at, each) for at in places for each in self._checked[at].claim.formulas]
            progress = stated if any(stated) else [self._unstated(at) for at in places]
            if not any(progress):
                break
        for (at, amount), quantity in self._meant.items():
            if amount in self._checked[at].verdict.unfound:
                self._refuse(at, amount, quantity)

    def try_workings(self, workings: Mapping[str, str], lines: Sequence[Quotable]) -> None:
        """Formulas that a model offers for the first claim's figures, over the figures of those lines."""
        self._offered = [cell for line in lines for cell in quantities_in(line)]
        for result, text in workings.items():
            given = Statement(result).figures[:1]
            amount = next(
                (a for a in self._checked[0].verdict.unfound for g in given if a.figure.values == g.values),
                None,
            )
            equation = Statement(f"{text.partition('=')[0]} = 0")
            formulas = list(find_formulas(equation.text, equation.figures))
            if amount and len(formulas) == 1 and formulas[0].is_equation:
                quantity = self._evaluate(0, formulas[0].expression)
                if quantity and quantity.operands:
                    self._follow(0, formulas[0]._replace(result=amount.figure), quantity)

    def _follow(self, at: int, formula: Formula, quantity: Quantity) -> None:
        """Takes a formula's value for its result, or objects."""
        claim, verdict = self._checked[at]
        amount = next((each for each in claim.amounts if each.figure is formula.result), None)
        if amount is None or not quantity.is_finite:
            return
        value = quantity.as_given(amount.figure, loosely=True)
        if value is not None and _has_its_sign(amount, value):
            self._accept(at, amount, quantity)
        elif formula.is_equation or amount in verdict.unfound:
            self._refuse(at, amount, quantity)

    def _stated(self, at: int, formula: Formula) -> bool:
        if (at, formula) in self._settled or not (quantity := self._evaluate(at, formula.expression)):
            return False
        self._settled.add((at, formula))
        verdict, operands = self._checked[at].verdict, figures_of(formula.expression)
        if quantity.operands:
            verdict.unfound = [each for each in verdict.unfound if each.figure not in operands]
            verdict.found = {a: h for a, h in verdict.found.items() if not self._is_spare(at, a, operands)}
            self._follow(at, formula, quantity)
        return True

    def _is_spare(self, at: int, amount: Amount, operands: list[Figure]) -> bool:
        """A constant, or a figure vouched for elsewhere, that some unrelated cell happens to hold."""
        figure, is_doubted = amount.figure, self._checked[at].verdict.found[amount].objection
        is_worked_out = bool(is_doubted and self._restated(at, figure))
        return figure in operands and (amount not in self._known[at] or _is_constant(figure) or is_worked_out)

    def _evaluate(self, at: int, expression: Expression) -> Quantity | None:
        if isinstance(expression, Figure):
            return self._operand(at, expression)
        left, right = self._evaluate(at, expression.left), self._evaluate(at, expression.right)
        if not (left and right):
            return None
        self._steps[at].append(quantity := left.combine(expression.sign, right))
        return quantity

    def _operand(self, at: int, figure: Figure) -> Quantity | None:
        claim, verdict = self._checked[at]
        if _is_constant(figure) and figure is not claim.amounts[0].figure:
            return Quantity.constant(figure)
        held = next((holding for amount, holding in verdict.found.items() if amount.figure is figure), None)
        doubt, earlier = held and held.objection, self._restated(at, figure)
        if doubt and (earlier or doubt.kind == "fact"):
            return earlier.written_as(figure) if earlier else None
        for place in self._around(at):
            for amount, quantity in self._known[place].items():
                if same_value(figure, amount.figure, quantity.scales) or same_value(
                    amount.figure, figure, {amount.figure.scale}
                ):
                    is_cited = quantity.operands[1:] == () and quantity.expression == amount.figure.text
                    return (
                        Quantity.cited(figure, quantity.operands[0])
                        if is_cited
                        else quantity.written_as(figure)
                    )
        for offered in self._offered:
            if same_value(figure, offered.operands[0].figure, offered.scales):
                return Quantity.cited(figure, offered.operands[0])
        percentages = (q for place in self._around(at) for q in self._known[place].values() if q.unit == "%")
        for factor in (Quantity.number(1).combine(sign, each) for each in percentages for sign in "+−"):
            if not figure.unit and math.isclose(factor.readings[1], figure.values[0]):  # 1.04 for 4%
                return factor
        if earlier:
            return earlier.written_as(figure)
        is_given = _is_constant(figure) or any(same_value(figure, each) for each in claim.question.figures)
        return Quantity.constant(figure) if is_given else None

    def _unstated(self, at: int) -> bool:
        claim, verdict = self._checked[at]
        results = {formula.result for formula in claim.formulas}
        # A short figure may stand in some other row by chance, and still be calculated.
        doubted = [
            amount for amount, holding in verdict.found.items() if holding.objection and not amount.is_operand
        ]
        is_changed = False
        for amount in [each for each in (*verdict.unfound, *doubted) if each.figure not in results]:
            own = {each: quantity for each, quantity in self._known[at].items() if each is not amount}
            # A headline's working follows it. A short figure among others leans only on what came before.
            looks_ahead = not own or digit_count(amount.figure) > 2
            places = [place for place in self._around(at)[1:] if place < at or looks_ahead]
            nearest = [(place, each) for place in places for each in self._known[place].values()]
            others = [each for _, each in sorted(nearest[:_MOST_BORROWED], key=lambda pair: pair[0])]
            if quantity := self._restated(at, amount.figure):
                inferred: Inferred | None = Inferred(quantity, is_right=True)
            else:
                inferred = infer(claim, amount, own, others, verdict)
            if inferred and inferred.is_right:
                self._accept(at, amount, inferred.quantity)
                is_changed = True
            elif inferred:
                self._meant[at, amount] = inferred.quantity
        return is_changed

    def _restated(self, at: int, figure: Figure) -> Quantity | None:
        """What the answer has worked out elsewhere. A short figure would fit too much by chance."""
        is_telling = digit_count(figure) > 1
        for place in self._around(at) if is_telling else [at]:
            for quantity in reversed(self._steps[place]):
                if quantity.operands and quantity.as_given(figure) is not None:
                    return quantity
        return None

    def _around(self, at: int) -> list[int]:
        places = range(max(at - _REACH, 0), min(at + _REACH + 1, len(self._checked)))
        return sorted(places, key=lambda place: abs(place - at))

    def _accept(self, at: int, amount: Amount, quantity: Quantity) -> None:
        self._known[at][amount] = quantity.written_as(amount.figure, min(amount.years, default=None))
        self._steps[at].append(quantity)
        verdict = self._show(at, amount, quantity)
        doubts = [holding.objection for holding in quantity.operands]
        doubts += working_objections(self._checked[at].claim, amount, quantity, verdict)
        verdict.objections += [doubt for doubt in doubts if doubt and doubt not in verdict.objections]

    def _refuse(self, at: int, amount: Amount, quantity: Quantity) -> None:
        working = quantity.working(amount.figure)
        note = f"{working.expression} is {working.result}, not {amount.figure.text}."
        self._show(at, amount, quantity).objections.append(Objection(note))

    def _show(self, at: int, amount: Amount, quantity: Quantity) -> Verdict:
        claim, verdict = self._checked[at]
        verdict.unfound = [each for each in verdict.unfound if each is not amount]
        if (stray := verdict.found.pop(amount, None)) and stray.objection:
            verdict.discard(stray.quotable)
        if all(each.expression != quantity.expression for each in verdict.workings):
            verdict.workings.append(quantity.working(amount.figure))
        verdict.quotables = list(
            dict.fromkeys([*verdict.quotables, *(h.quotable for h in quantity.operands)])
        )
        check_mentions(claim, verdict)
        return verdict


def _is_constant(figure: Figure) -> bool:
    is_plain = figure.unit in ("", "hour", "day", "week", "month") or figure.text == "100%"
    return is_plain and not figure.scale and _CONSTANTS.issuperset(figure.parts or figure.values[:1])


def _has_its_sign(amount: Amount, value: float) -> bool:
    if amount.figure.sign == "-":
        return value <= 0
    return value >= 0 or amount.figure.sign == "(" or bool((amount.words | amount.inherited) & NEGATIVE_TERMS)

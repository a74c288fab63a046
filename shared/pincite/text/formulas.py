"""Arithmetic over numbered operands: "(#0 − #1) ÷ #1". It is parsed, and never executed."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from pincite.text.figures import Figure

_OPERATIONS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_LARGEST = Decimal(10**18)
_AS_PYTHON = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "x": "*", "÷": "/", "^": "**", "[": "(", "]": ")", "#": "_"}
)
OPERAND = re.compile(r"#(\d+)")
_SIGN = r"[-−–+×*÷/^]|\bx\b"
_SIDE = rf"[(\[ ]*#\d+[)\] ]*(?:(?:{_SIGN})[(\[ ]*#\d+[)\] ]*)+"
_EQUATION = re.compile(rf"(?P<side>{_SIDE})[=≈] *#(?P<result>\d+)(?! *(?:{_SIGN}|\d))")
_OPEN_SUM = re.compile(r"(?:(?<= )-|[−+×*÷/^√])[^=≈:;]*$|#\d+ of *$")
_LATEX = {
    r"\{,\}": ",",
    r"\\(?:text|mathrm|mathbf|boxed)\{([^{}]*)\}": r"\1",
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"[[ \1 ] ÷ [ \2 ]]",
    r"\\(?:times|cdot)\b": " × ",
    r"\\div\b": " ÷ ",
    r"\\approx\b": " ≈ ",
    r"\\([%$])": r"\1",
    r"\$\$|\\[()\[\],;!]|\\(?:left|right)\b": " ",
}


class Equation(NamedTuple):
    formula: str
    result: Figure


def evaluate(formula: str, operands: Sequence[Decimal]) -> Decimal | None:
    """None if the formula is invalid, or its value is too large for a document to mean."""

    def value(node: ast.expr) -> Decimal:
        match node:
            case ast.Name(name):
                return operands[int(name[1:])]
            case ast.Call(ast.Name("abs"), [operand], []):
                return abs(value(operand))
            case ast.Call(ast.Name("sum"), terms, []):
                return sum(map(value, terms), Decimal())
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, sign, right):
                return _OPERATIONS[type(sign)](value(left), value(right))
        raise ValueError

    try:
        result = value(ast.parse(formula.translate(_AS_PYTHON).strip(), mode="eval").body)
    except (SyntaxError, ValueError, LookupError, ArithmeticError, RecursionError):
        return None
    return result if abs(result) < _LARGEST else None


def equations_in(text: str, figures: Sequence[Figure]) -> Iterator[Equation]:
    """The equations written in figures and symbols alone.

    Operands are numbered by their place in `figures`.
    """
    text = text.replace("#", " ")
    for at, figure in reversed(list(enumerate(figures))):
        text = text if figure.is_year else f"{text[: figure.start]}#{at}{text[figure.end :]}"
    text = text.replace("**", "")
    for found in _EQUATION.finditer(text):
        # Skip the tail of a longer formula that has words in it, since the tail alone gives another result.
        if not _OPEN_SUM.search(text, 0, found.start()):
            side = found["side"].strip()
            yield Equation(side[max(side.count("(") - side.count(")"), 0) :], figures[int(found["result"])])


def without_latex(text: str) -> str:
    """Rewrites LaTeX as plain text. The rules run twice, for a fraction within a fraction."""
    for pattern, plain in [*_LATEX.items()] * 2 if "\\" in text or "$$" in text else ():
        text = re.sub(pattern, plain, text)
    return text

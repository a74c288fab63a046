"""What checking one claim comes to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.support.cells import Objection
from pincite.models.answers import Support
from pincite.text.figures import Figure

_SUPPORTED = 0.6
_SUPPORTED_WITH_FIGURES = 0.55
PARTIAL = 0.3
"""The shares of a claim's weight that its evidence must cover."""


class Operand(NamedTuple):
    """A figure of the evidence, from which another may be calculated."""

    figure: Figure
    scale: int
    quotable: Quotable


@dataclass
class Verdict:
    quotables: list[Quotable]
    coverage: float
    missing: list[str] = field(default_factory=list)
    objections: list[Objection] = field(default_factory=list)
    operands: list[Operand] = field(default_factory=list)
    """The evidence's figures that the claim repeats."""
    calculated_from: list[Quotable] = field(default_factory=list)
    lacks_every_amount: bool = False

    @property
    def is_contradicted(self) -> bool:
        return self.lacks_every_amount or any(objection.contradicts for objection in self.objections)

    @property
    def support(self) -> Support:
        if self.is_contradicted:
            return "unsupported"
        needed = _SUPPORTED_WITH_FIGURES if self.operands else _SUPPORTED
        if self.coverage >= needed and not self.missing and not self.objections:
            return "supported"
        has_figures = not self.missing and bool(self.operands or self.calculated_from)
        return "partial" if self.coverage >= PARTIAL or has_figures else "unsupported"

    @property
    def score(self) -> float:
        doubts = len(self.missing) + len(self.objections)
        return self.coverage * 0.8**doubts * (0.6 if self.is_contradicted else 1)

    @property
    def note(self) -> str:
        return " ".join(dict.fromkeys(objection.note for objection in self.objections))

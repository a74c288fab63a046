"""The result of checking one claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.citations.evidence.passages import SourceSentence
from pincite.models.answers import Support
from pincite.models.citations import Citation
from pincite.text.figures import Figure

_MISSING_FACTOR, _UNSUPPORTED_FACTOR = 0.8, 0.6
_JUDGED_SCORES: dict[Support, float] = {"supported": 1, "partial": 0.5, "unsupported": 0}
_JUDGES_SHARE = 2 / 3


class ExactMatch(NamedTuple):
    """Text or a cell that says exactly what a claim says, or that differs from it only in a value."""

    sentences: list[SourceSentence]
    note: str = ""
    """Tells the reader which value differs. Empty if none does."""
    wrong: Figure | None = None
    """The claim's figure that differs."""
    is_arithmetic: bool = False
    """The claim contradicts its own written-out sum."""
    is_shortened: bool = False
    """The claim omits the sentence's last phrase. That is safe only if no similar sentence differs."""

    @property
    def agrees(self) -> bool:
        return not self.note


class FoundOperand(NamedTuple):
    text: str
    source: SourceSentence | Citation
    """A picture or a result has no sentence, so its citation stands in."""
    start: int
    end: int


class Working(NamedTuple):
    expression: str
    value: float
    result: str
    operands: Sequence[FoundOperand]


@dataclass
class Verdict:
    sentences: list[SourceSentence]
    coverage: float
    """The share of the claim's words that the sentences have, with rare words weighing more."""
    support: Support
    scope: Sequence[SourceSentence] = ()
    """The sentences that these were chosen from."""
    missing: list[str] = field(default_factory=list)
    note: str = ""
    contradiction: ExactMatch | None = None
    workings: list[Working] = field(default_factory=list)
    is_judged: bool = False

    @property
    def score(self) -> float:
        share = self.coverage * _MISSING_FACTOR ** len(self.missing)
        if self.is_judged:
            return share * (1 - _JUDGES_SHARE) + _JUDGES_SHARE * _JUDGED_SCORES[self.support]
        return share * (_UNSUPPORTED_FACTOR if self.support == "unsupported" else 1)

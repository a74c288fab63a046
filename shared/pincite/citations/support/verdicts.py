"""What checking one claim comes to."""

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
    """A place that says just what a claim does or, with a `note`, the same with another value."""

    sentences: list[SourceSentence]
    note: str = ""
    wrong: Figure | None = None
    is_arithmetic: bool = False
    is_shortened: bool = False
    """The claim leaves off its closing phrase, so no like sentence may have another value."""


class FoundOperand(NamedTuple):
    text: str
    source: SourceSentence | Citation
    """A picture or a result is no part of any document's text, and comes with its own citation."""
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
    """The share of the claim's words that they have, with rare ones weighing more."""
    support: Support
    scope: Sequence[SourceSentence] = ()
    """All that the sentences were chosen from."""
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

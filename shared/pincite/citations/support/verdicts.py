"""What checking one claim comes to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.support.claims import Amount
from pincite.models.answers import Support
from pincite.text.figures import Figure

_SUPPORTED = 0.55
_SUPPORTED_WITH_FIGURES = 0.5
PARTIAL = 0.3
"""The shares of a claim's weight that its evidence must cover."""
_DOUBT_FACTOR, _CONTRADICTION_FACTOR = 0.8, 0.6
_JUDGED_SCORES: dict[Support, float] = {"supported": 1, "partial": 0.5, "unsupported": 0}


Kind = Literal["open", "unproven", "wording", "fact"]
"""The words leave it open; so do the figures; the words seem to say otherwise; the figures do."""


class Objection(NamedTuple):
    note: str
    kind: Kind = "fact"
    about: Quotable | None = None
    """The quote that it rests on alone, if any."""
    missing: str = ""
    """The figure, if the evidence does not have it as it is claimed."""


def gravity(objection: Objection | None) -> int:
    return get_args(Kind).index(objection.kind) + 1 if objection else 0


def gravest(objections: Iterable[Objection | None]) -> Objection | None:
    return max(objections, key=gravity, default=None)


class Holding(NamedTuple):
    """A figure of the evidence that is one of a claim's, or that one is calculated from."""

    quotable: Quotable
    figure: Figure
    scale: int
    """Its own, or the one that its table declares."""
    column: int | None = None
    objection: Objection | None = None
    """Why it may still not be what the claim says it is."""


class Working(NamedTuple):
    expression: str
    value: float
    result: str
    operands: tuple[Holding, ...]


class Ruling(NamedTuple):
    """A model's judgement of a claim's meaning."""

    support: Support
    reason: str


@dataclass
class Verdict:
    quotables: list[Quotable]
    coverage: float
    scope: Sequence[Quotable] = ()
    """All that the quotables were chosen from."""
    found: dict[Amount, Holding] = field(default_factory=dict)
    unfound: list[Amount] = field(default_factory=list)
    """Neither found nor calculated."""
    missing_facts: list[str] = field(default_factory=list)
    """Codes, and the dates that no passage has."""
    missing_words: list[str] = field(default_factory=list)
    """Names and the like, which the evidence may give in other words."""
    counts: list[str] = field(default_factory=list)
    """As in "three segments": the writer may have counted them, and code cannot."""
    objections: list[Objection] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    ruling: Ruling | None = None

    def discard(self, quotable: Quotable) -> None:
        """Drops a quote that was chosen for a figure which it turns out not to be the source of."""
        if all(holding.quotable is not quotable for holding in self.found.values()):
            self.quotables = [each for each in self.quotables if each is not quotable]
            self.objections = [each for each in self.objections if each.about is not quotable]

    @property
    def missing(self) -> list[str]:
        figures = [each.figure.text for each in self.unfound] + [each.missing for each in self._standing]
        words = [] if self.ruling else self.missing_words + ([] if self.workings else self.counts)
        return list(dict.fromkeys(filter(None, figures + self.missing_facts + words)))

    @property
    def is_contradicted(self) -> bool:
        has_no_amount = bool(self.unfound) and not self.found and not self.workings
        return has_no_amount or any(objection.kind in ("wording", "fact") for objection in self._standing)

    @property
    def support(self) -> Support:
        if self.is_contradicted:
            return "unsupported"
        if self.ruling:
            is_held_back = (self.missing or self._standing) and self.ruling.support == "supported"
            return "partial" if is_held_back else self.ruling.support
        needed = 0 if self.workings else _SUPPORTED_WITH_FIGURES if self.found else _SUPPORTED
        if self.coverage >= needed and not self.missing and not self._standing:
            return "supported"
        has_figures = bool(self.found or self.workings) and not self.unfound
        return "partial" if self.coverage >= PARTIAL or has_figures else "unsupported"

    @property
    def score(self) -> float:
        share = max(self.coverage, _SUPPORTED) if self.workings else self.coverage
        if self.ruling:
            share = (share + 2 * _JUDGED_SCORES[self.ruling.support]) / 3
        doubts = len(self.missing) + len(self._standing)
        return share * _DOUBT_FACTOR**doubts * (_CONTRADICTION_FACTOR if self.is_contradicted else 1)

    @property
    def note(self) -> str:
        notes = [objection.note for objection in self._standing]
        if self.ruling and self.ruling.support != "supported":
            notes.append(self.ruling.reason)
        return " ".join(dict.fromkeys(filter(None, notes)))

    @property
    def _standing(self) -> list[Objection]:
        """A model's ruling replaces what the words suggested, and never what the figures show."""
        held = [holding.objection for holding in self.found.values() if holding.objection]
        return [
            each for each in (*held, *self.objections) if each.kind in ("unproven", "fact") or not self.ruling
        ]

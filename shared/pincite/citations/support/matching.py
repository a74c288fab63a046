"""Finding the sentences and rows that come closest to saying what a claim says."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.statements import Statement, squashed
from pincite.citations.support.amounts import holds_figure
from pincite.citations.support.check import holds_day, judge
from pincite.citations.support.reversals import in_its_place
from pincite.citations.support.verdicts import Operand, Verdict
from pincite.text.figures import Day, Figure
from pincite.text.values import digit_runs, same_value

Feature = str | Figure | Day
Credits = dict[Feature, float]

_MOST_QUOTABLES = 5
_STARTS = 3
"""How many first choices are tried: two tables may hold the same figure under different headers."""
_WORTH_QUOTING = 0.08
"""The share of a claim that one more sentence must add."""
_NEIGHBOUR_FACTOR = 2.0
_NEW_PAGE_FACTOR = 0.45
"""A neighbour only lengthens a quote; another page must add much to be listed."""
_FIGURE_WEIGHT = 1.3
_HEADING_CREDIT = 0.7
_PASSAGE_CREDIT = 0.4
_PAIR_BONUS = 0.15
_FOCUS_BONUS = 0.01


class Rarity:
    """Weighs a term by how few of the retrieved sentences have it."""

    def __init__(self, snippets: Iterable[Snippet]) -> None:
        distinct = {quotable.key: quotable for snippet in snippets for quotable in snippet.quotables}.values()
        self._counts = Counter(term for quotable in distinct for term in quotable.statement.term_set)
        self._total = len(distinct) + 10

    def __call__(self, term: str) -> float:
        return math.log(1 + self._total / max(self._counts[term], 1))


class Matcher:
    """One claim, to be tried against different sets of quotables."""

    def __init__(self, claim: Statement, rarity: Rarity, earlier: Sequence[Operand] = ()) -> None:
        self.claim, self._earlier = claim, earlier
        self._codes = {squashed(code) for code in claim.codes}
        self._weights: Credits = {term: rarity(term) for term in sorted(claim.wording | self._codes)}
        for figure in claim.figures:
            self._weights[figure] = rarity(figure.text) * (1 if figure.is_year else _FIGURE_WEIGHT)
        self._weights |= {day: rarity(day.text) for day in claim.days}
        self._total = sum(self._weights.values()) or 1
        self._credits: dict[Quotable, Credits] = {}
        self._context_credits: dict[tuple[Statement, ...], Credits] = {}
        self._closeness: dict[Quotable, float] = {}

    def best(self, quotables: Sequence[Quotable]) -> Verdict:
        """The verdict on the fewest of these quotables that cover the claim."""
        if not quotables:
            return judge(self.claim, [], 0, verbatim=False, earlier=self._earlier)
        if copied := self._copied_from(quotables):
            return judge(self.claim, copied, 1, verbatim=True, earlier=self._earlier)
        ranked = sorted(quotables, key=self.closeness, reverse=True)
        first = self._grown(ranked[0], ranked)
        if first.missing or first.objections:
            for start in ranked[1:_STARTS]:
                if self.closeness(start) >= 0.8 * self.closeness(ranked[0]):
                    other = self._grown(start, ranked)
                    if (
                        other.support == "supported"
                        and self._wording_in(start) >= self._wording_in(ranked[0]) - 0.05
                    ):
                        return other
        return first

    def closeness(self, quotable: Quotable) -> float:
        if quotable not in self._closeness:
            statement = quotable.statement
            pairs = len(self.claim.pairs & statement.pairs) / (len(self.claim.pairs) or 1)
            focus = len(self.claim.term_set & statement.term_set) / (len(statement.term_set) or 1)
            bonus = _PAIR_BONUS * pairs + _FOCUS_BONUS * focus - 0.05 * quotable.is_heading
            self._closeness[quotable] = self._gain(quotable, {}) + bonus
        return self._closeness[quotable]

    def reach(self, quotables: Sequence[Quotable]) -> float:
        """The most of the claim that these quotables could cover between them, found without parsing them."""
        statements = {
            statement for quotable in quotables for statement in (quotable.statement, *quotable.context)
        }
        found: set[Feature] = {*self._codes, *self.claim.days}
        for statement in statements:
            found.update(self.claim.wording & statement.term_set, self._figures_maybe_in(statement))
        return sum(self._weights[feature] for feature in found) / self._total

    def _grown(self, start: Quotable, ranked: Sequence[Quotable]) -> Verdict:
        chosen, covered = [start], dict(self._credit(start))
        refuted = self._refuted_by(start)
        ranked = [u for u in ranked if self._gain(u, covered) and refuted.isdisjoint(self._credit(u))]
        while ranked and len(chosen) < _MOST_QUOTABLES:
            worth, quotable = max(
                ((self._worth(u, chosen, covered), u) for u in ranked), key=lambda pair: pair[0]
            )
            if worth < _WORTH_QUOTING:
                break
            chosen.append(quotable)
            covered |= {
                key: value for key, value in self._credit(quotable).items() if value > covered.get(key, 0)
            }
        for snippet in {quotable.snippet for quotable in chosen}:
            for terms, credit in (
                (snippet.passage.term_set, _PASSAGE_CREDIT),
                (snippet.document.spellings, 1),
            ):
                covered |= {
                    term: credit for term in terms & self._weights.keys() if covered.get(term, 0) < credit
                }
        coverage = sum(self._weights[feature] * credit for feature, credit in covered.items()) / self._total
        return judge(self.claim, chosen, min(coverage, 1), verbatim=False, earlier=self._earlier)

    def _refuted_by(self, quotable: Quotable) -> set[Feature]:
        """The figures and dates that the quotable gives differently. No other is fetched to supply them."""
        claim, statement = self.claim, quotable.statement
        values: list[Feature] = [*claim.figures, *claim.days]
        lacking = {each for each in values if each not in self._credit(quotable)}
        if lacking and len(claim.wording) > 3 and claim.wording <= statement.term_set and not quotable.row:
            has_others = any(not any(same_value(own, f) for own in claim.figures) for f in statement.figures)
            if has_others or any(not holds_day(claim, day) for day in statement.days):
                return lacking
        return {each for each in lacking if isinstance(each, Figure) and in_its_place(claim, each, statement)}

    def _wording_in(self, quotable: Quotable) -> float:
        return self._gain(quotable, dict.fromkeys((f for f in self.claim.figures if not f.is_year), 1))

    def _worth(self, quotable: Quotable, chosen: list[Quotable], covered: Credits) -> float:
        gain = self._gain(quotable, covered)
        if not gain:
            return 0
        credits, adjoins = self._credit(quotable), any(quotable.adjoins(other) for other in chosen)
        brings_a_figure = any(not isinstance(key, str) and key not in covered for key in credits)
        is_related = adjoins or sum(isinstance(key, str) for key in credits) > 0
        if brings_a_figure:
            return gain + _WORTH_QUOTING if is_related else 0
        if quotable.row and any(other.row for other in chosen) and self.claim.figures:
            return 0  # its words belong to its own figures
        if all(quotable.location.pages != other.location.pages for other in chosen):
            return gain * _NEW_PAGE_FACTOR
        return gain * (_NEIGHBOUR_FACTOR if adjoins else 1)

    def _gain(self, quotable: Quotable, covered: Credits) -> float:
        credits = self._credit(quotable).items()
        return (
            sum(self._weights[key] * max(value - covered.get(key, 0), 0) for key, value in credits)
            / self._total
        )

    def _credit(self, quotable: Quotable) -> Credits:
        """How far the quotable, read with its context, covers each feature of the claim."""
        if quotable not in self._credits:
            found = self._features_in(quotable.statement)
            found += [f for f in self._figures_maybe_in(quotable.statement) if holds_figure(quotable, f)]
            self._credits[quotable] = self._context_credit(quotable) | dict.fromkeys(found, 1)
        return self._credits[quotable]

    def _context_credit(self, quotable: Quotable) -> Credits:
        if quotable.context not in self._context_credits:
            credits: Credits = {}
            for statement in quotable.context:
                found = self._features_in(statement)
                maybe = self._figures_maybe_in(statement)
                found += [f for f in maybe if any(same_value(f, own) for own in statement.figures)]
                credits = (
                    dict.fromkeys(found, _HEADING_CREDIT if statement is quotable.heading else 1) | credits
                )
            self._context_credits[quotable.context] = credits
        return self._context_credits[quotable.context]

    def _figures_maybe_in(self, statement: Statement) -> list[Figure]:
        return [
            each for each in self.claim.figures if any(run in statement.digits for run in digit_runs(each))
        ]

    def _features_in(self, statement: Statement) -> list[Feature]:
        found: list[Feature] = [*sorted(self.claim.wording & statement.term_set)]
        found += [code for code in self._codes if code in statement.spellings]
        return found + [day for day in self.claim.days if holds_day(statement, day)]

    def _copied_from(self, quotables: Sequence[Quotable]) -> list[Quotable]:
        """The quotables in which the claim stands word for word."""
        if len(self.claim.words) < 4:
            return []
        needle, found = f" {' '.join(self.claim.words)} ", []
        for _, group in groupby(quotables, key=lambda quotable: quotable.snippet):
            run = list(group)
            texts = [" " + " ".join(quotable.statement.words) for quotable in run]
            at = ("".join(texts) + " ").find(needle)
            if at >= 0:
                ends = list(accumulate(map(len, texts)))
                found.append(run[bisect_right(ends, at) : bisect_right(ends, at + len(needle) - 2) + 1])
        return min(found, key=lambda run: sum(len(quotable.statement.words) for quotable in run), default=[])

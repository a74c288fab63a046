"""Finding the sentences and rows that come closest to saying what a claim says."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, islice

from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.amounts import found_in, holding_in
from pincite.citations.support.check import check_amounts, check_the_rest
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.mentions import holds_day
from pincite.citations.support.reversals import in_its_place
from pincite.citations.support.stitching import Feature, stitching_objections
from pincite.citations.support.verdicts import Holding, Verdict
from pincite.text.figures import Figure, code_key
from pincite.text.values import digit_count, digit_runs, same_value
from pincite.text.vocabulary import FRAMING_TERMS

Credits = dict[Feature, float]

_MOST_QUOTABLES = 5
_MOST_READ, _MOST_HOLDERS = 16, 4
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
_HEADING_PENALTY = 0.05
_DOUBTED_CREDIT = 0.7
"""For a figure that stands in the wrong row or column, so that a right one is preferred."""
_NEARLY_AS_CLOSE, _WORDING_SLACK = 0.8, 0.05
_TELLING_FIGURE, _TELLING_OPERAND = 5, 3
"""A figure of this many digits is not met by chance. An operand must also give its formula's result."""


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

    def __init__(self, parsed: ParsedClaim, rarity: Rarity) -> None:
        self.parsed, self.claim = parsed, parsed.statement
        claim = self.claim
        self._codes = {code_key(code) for code in claim.codes}
        self._weights: Credits = {term: rarity(term) for term in sorted(claim.wording | self._codes)}
        for figure in claim.figures:
            self._weights[figure] = rarity(figure.text) * (1 if figure.is_year else _FIGURE_WEIGHT)
        self._weights |= {day: rarity(day.text) for day in claim.days}
        self._total = sum(self._weights.values()) or 1
        self._optional = claim.wording & FRAMING_TERMS if parsed.amounts else frozenset()
        self._telling = {
            each.figure
            for each in parsed.amounts
            if digit_count(each.figure) >= (_TELLING_OPERAND if each.is_operand else _TELLING_FIGURE)
        }
        self._credits: dict[Quotable, Credits] = {}
        self._holdings: dict[Quotable, dict[Amount, Holding]] = {}
        self._context_credits: dict[tuple[Statement, ...], Credits] = {}
        self._terms = claim.wording | self._codes
        self._signs: list[tuple[Feature, str]] = [
            (code_key(each), Statement(each).compact) for each in claim.codes
        ]
        self._signs += [(each, sign) for each in claim.figures for sign in _signs_of(each)]
        self._glimpses: dict[Quotable, set[Feature]] = {}
        self._closeness: dict[Quotable, float] = {}

    def best(self, quotables: Sequence[Quotable]) -> Verdict:
        """The verdict on the fewest of these quotables that cover the claim."""
        if not quotables:
            return self._checked(Verdict([], 0))
        if copied := self._copied_from(quotables):
            return self._checked(Verdict(copied, 1, quotables), verbatim=True)
        ranked = sorted(self.likeliest(quotables), key=self.closeness, reverse=True)
        first = self._grown(ranked[0], ranked)
        if first.missing or first.note:
            for start in ranked[1:_STARTS]:
                if self.closeness(start) >= _NEARLY_AS_CLOSE * self.closeness(ranked[0]):
                    other = self._grown(start, ranked)
                    says_as_much = self._wording_in(start) >= self._wording_in(ranked[0]) - _WORDING_SLACK
                    if other.support == "supported" and says_as_much:
                        return replace(other, scope=quotables)
        return replace(first, scope=quotables)

    def likeliest(self, quotables: Sequence[Quotable]) -> list[Quotable]:
        """Those that are worth parsing, in their order: the best by words, and the best for each feature."""
        if len(quotables) <= _MOST_READ:
            return list(quotables)
        ranked = sorted(quotables, key=self.promise, reverse=True)
        kept = set(ranked[:_MOST_READ])
        for feature in self._weights:
            holders = (each for each in ranked if feature in self._glimpsed(each))
            kept.update(islice(holders, 1 if isinstance(feature, str) else _MOST_HOLDERS))
        return [each for each in quotables if each in kept]

    def promise(self, quotable: Quotable) -> float:
        """The most of the claim's weight that it can have."""
        return sum(map(self._weights.__getitem__, self._glimpsed(quotable)))

    def _glimpsed(self, quotable: Quotable) -> set[Feature]:
        """What of the claim it may have, found without parsing it."""
        if quotable not in self._glimpses:
            text = quotable.statement.compact
            found: set[Feature] = {*(self._terms & quotable.terms)}
            found.update(each for each, sign in self._signs if sign in text)
            self._glimpses[quotable] = found
        return self._glimpses[quotable]

    def look_again(self, verdict: Verdict) -> None:
        """Looks for the amounts that were not found in the quotables that it has gained since."""
        unfound, verdict.unfound = verdict.unfound, []
        check_amounts(self.parsed, verdict, self._holdings_of(unfound, verdict))

    def closeness(self, quotable: Quotable) -> float:
        if quotable not in self._closeness:
            statement = quotable.statement
            pairs = len(self.claim.pairs & statement.pairs) / (len(self.claim.pairs) or 1)
            focus = len(self.claim.term_set & statement.term_set) / (len(statement.term_set) or 1)
            bonus = _PAIR_BONUS * pairs + _FOCUS_BONUS * focus - _HEADING_PENALTY * quotable.is_heading
            self._closeness[quotable] = self._gain(quotable, {}) + bonus
        return self._closeness[quotable]

    def reach(self, quotables: Sequence[Quotable]) -> float:
        """The most of the claim that these quotables could cover between them, found without parsing them."""
        found: set[Feature] = {*self._codes, *self.claim.days}
        found.update(*map(self._glimpsed, quotables))
        found.update(each for each in self.claim.figures if each.is_year)
        return sum(self._weights[feature] for feature in found) / self._total

    def _grown(self, start: Quotable, scope: Sequence[Quotable]) -> Verdict:
        # What names the document needs no quote.
        named = start.snippet.document.spellings & self._weights.keys()
        chosen, covered = [start], self._credit(start) | dict.fromkeys(named, 1)
        refuted = self._refuted_by(start)
        ranked = [u for u in scope if self._gain(u, covered) and refuted.isdisjoint(self._credit(u))]
        while ranked and len(chosen) < _MOST_QUOTABLES + len(self.parsed.amounts):
            worth, quotable = max(
                ((self._worth(u, chosen, covered), u) for u in ranked), key=lambda pair: pair[0]
            )
            if worth < _WORTH_QUOTING:
                break
            chosen.append(quotable)
            covered |= {
                key: value for key, value in self._credit(quotable).items() if value > covered.get(key, 0)
            }
        verdict = Verdict(chosen, self._coverage(self._weights.keys(), chosen))
        verdict.objections += stitching_objections(self.parsed, chosen, self._coverage, self._weights.keys())
        return self._checked(verdict)

    def _checked(self, verdict: Verdict, *, verbatim: bool = False) -> Verdict:
        check_amounts(
            self.parsed, verdict, self._holdings_of(self.parsed.amounts, verdict), verbatim=verbatim
        )
        check_the_rest(self.parsed, verdict, verbatim=verbatim)
        return verdict

    def _holdings_of(self, amounts: Sequence[Amount], verdict: Verdict) -> dict[Amount, list[Holding]]:
        held = [self._held_by(quotable) for quotable in verdict.quotables]
        return {amount: [own[amount] for own in held if amount in own] for amount in amounts}

    def _coverage(self, features: Iterable[Feature], quotables: Sequence[Quotable]) -> float:
        """The share of those features' weight that the quotables have, or less surely their passages."""
        credits, snippets = [self._credit(each) for each in quotables], {each.snippet for each in quotables}
        covered = total = 0.0
        for feature in features:
            credit = max((each.get(feature, 0) for each in credits), default=0)
            if any(feature in snippet.document.spellings for snippet in snippets):
                credit = 1
            elif any(feature in snippet.passage.term_set for snippet in snippets):
                credit = max(credit, _PASSAGE_CREDIT)
            if credit == 1 or feature not in self._optional:
                covered, total = covered + self._weights[feature] * credit, total + self._weights[feature]
        return min(covered / total, 1) if total else 0

    def _held_by(self, quotable: Quotable) -> dict[Amount, Holding]:
        if quotable not in self._holdings:
            found = ((each, holding_in(quotable, self.parsed, each)) for each in self.parsed.amounts)
            self._holdings[quotable] = {amount: holding for amount, holding in found if holding}
        return self._holdings[quotable]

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
        brings_a_figure = any(
            not isinstance(key, str) and credit > covered.get(key, 0) and (credit == 1 or key not in covered)
            for key, credit in credits.items()
        )
        is_related = adjoins or any(isinstance(key, str) or key in self._telling for key in credits)
        if brings_a_figure:
            return gain + _WORTH_QUOTING if is_related else 0
        if (
            quotable.row
            and self.claim.figures
            and (self.parsed.amounts or any(other.row for other in chosen))
        ):
            return 0  # its words belong to its own figures
        is_linked = any(key in covered for key in credits) or any(quotable.is_near(each) for each in chosen)
        if not is_linked and len(self.parsed.clauses) == 1:
            return 0  # some of the claim's words, in a place about something else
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
            years = (each for each in self._figures_maybe_in(quotable.statement) if each.is_year)
            found += [each for each in years if found_in(quotable.statement, each, quotable)]
            held: Credits = {
                amount.figure: _DOUBTED_CREDIT if holding.objection else 1
                for amount, holding in self._held_by(quotable).items()
            }
            self._credits[quotable] = self._context_credit(quotable) | dict.fromkeys(found, 1) | held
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
            if not self.claim.wording <= frozenset().union(*(each.terms for each in run)):
                continue
            texts = [" " + " ".join(quotable.statement.words) for quotable in run]
            at = ("".join(texts) + " ").find(needle)
            if at >= 0:
                ends = list(accumulate(map(len, texts)))
                found.append(run[bisect_right(ends, at) : bisect_right(ends, at + len(needle) - 2) + 1])
        return min(found, key=lambda run: sum(len(quotable.statement.words) for quotable in run), default=[])


def _signs_of(figure: Figure) -> set[str]:
    """One of these is in the `compact` form of nearly any text that gives the figure."""
    runs = (str(figure.values[0]),) if figure.is_year else digit_runs(figure)
    number = (
        Statement(figure.text).compact.split()[0]
        if figure.text[0].isalpha()
        else "".join(filter(str.isdecimal, figure.text))
    )
    return {f" {run or number}" for run in runs}

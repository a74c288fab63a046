"""Finding the sentences and rows that come closest to saying what a claim says."""

from collections.abc import Sequence
from itertools import islice

from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.rarity import Rarity
from pincite.citations.support.verdicts import Verdict
from pincite.citations.support.word_check import WordCheck, has_figure
from pincite.text.figures import Day, Figure, code_key
from pincite.text.values import digit_count, digit_runs, same_value
from pincite.text.vocabulary import LIGHT_WORDS
from pincite.text.words import stem

Feature = str | Figure | Day
Credits = dict[Feature, float]

_LIGHT_TERMS = frozenset(map(stem, LIGHT_WORDS))
_MOST_SENTENCES = 5
_MOST_READ, _MOST_HOLDERS = 16, 4
_WORTH_QUOTING = 0.08
"""The share of a claim that one more sentence must add."""
_NEIGHBOUR_FACTOR = 2.0
_NEW_PAGE_FACTOR = 0.45
"""An adjoining sentence only lengthens a quote, so it counts more. One on another page counts less."""
_FIGURE_WEIGHT = 1.3
_HEADING_CREDIT = 0.7
_PASSAGE_CREDIT = 0.4
_PAIR_BONUS = 0.15
_BACKGROUND_BONUS = 0.1
_HEADING_PENALTY = 0.05
_DISTINCTIVE_DIGITS = 3
"""A figure with this many digits seldom matches by chance."""


class Matcher:
    """One claim, to be tried against different sets of sentences."""

    def __init__(self, word_check: WordCheck, rarity: Rarity) -> None:
        self.word_check, self.claim = word_check, word_check.claim
        claim = self.claim
        self._codes = {code_key(code) for code in claim.codes}
        self._terms = (claim.wording - _LIGHT_TERMS or claim.wording) | self._codes
        self._weights: Credits = {term: rarity(term) for term in sorted(self._terms)}
        for figure in claim.figures:
            self._weights[figure] = rarity(figure.text) * (1 if figure.is_year else _FIGURE_WEIGHT)
        self._weights |= {day: rarity(day.text) for day in claim.days}
        self._total = sum(self._weights.values()) or 1
        self._distinctive = {each for each in claim.amounts if digit_count(each) >= _DISTINCTIVE_DIGITS}
        self._credits: dict[SourceSentence, Credits] = {}
        self._context_credits: dict[tuple[Statement, ...], Credits] = {}
        self._substrings: list[tuple[Feature, str]] = [
            (code_key(each), Statement(each).compact) for each in claim.codes
        ]
        self._substrings += [
            (each, substring) for each in claim.figures for substring in _substrings_of(each)
        ]
        self._possible: dict[SourceSentence, set[Feature]] = {}
        self._closeness: dict[SourceSentence, float] = {}

    def best(self, sentences: Sequence[SourceSentence]) -> Verdict:
        """The verdict on the fewest of these sentences that cover the claim."""
        likely = self.likeliest(sentences)
        exact = self.word_check.find_exact(likely, sentences)
        chosen = (
            exact.sentences
            if exact
            else self._choose_quotes(sorted(likely, key=self.closeness, reverse=True))
        )
        verdict = self.word_check.verdict(chosen, self._coverage(chosen), exact)
        verdict.scope = sentences
        return verdict

    def likeliest(self, sentences: Sequence[SourceSentence]) -> list[SourceSentence]:
        """The sentences worth parsing, in order: the best by words, and the best for each feature."""
        if len(sentences) <= _MOST_READ:
            return list(sentences)
        known = self.word_check.background
        ranked = sorted(
            sentences, key=lambda q: (self.promise(q), len(known & q.statement.term_set)), reverse=True
        )
        kept = set(ranked[:_MOST_READ])
        for feature in self._weights:
            holders = (each for each in ranked if feature in self._possible_features(each))
            kept.update(islice(holders, 1 if isinstance(feature, str) else _MOST_HOLDERS))
        return [each for each in sentences if each in kept]

    def promise(self, sentence: SourceSentence) -> float:
        """An upper bound on the weight of the claim that the sentence covers."""
        return sum(map(self._weights.__getitem__, self._possible_features(sentence)))

    def _possible_features(self, sentence: SourceSentence) -> set[Feature]:
        """The claim's features that the sentence may have, found without parsing it."""
        if sentence not in self._possible:
            text = sentence.statement.compact
            found: set[Feature] = {*(self._terms & sentence.terms)}
            found.update(each for each, substring in self._substrings if substring in text)
            self._possible[sentence] = found
        return self._possible[sentence]

    def closeness(self, sentence: SourceSentence) -> float:
        if sentence not in self._closeness:
            statement = sentence.statement
            pairs = len(self.claim.pairs & statement.pairs) / (len(self.claim.pairs) or 1)
            bonus = _PAIR_BONUS * pairs - _HEADING_PENALTY * sentence.is_heading
            known = self.word_check.background
            bonus += _BACKGROUND_BONUS * len(known & statement.term_set) / (len(known) or 1)
            self._closeness[sentence] = self._gain(sentence, {}) + bonus
        return self._closeness[sentence]

    def reach(self, sentences: Sequence[SourceSentence]) -> float:
        """An upper bound on the share of the claim that the sentences cover together."""
        found: set[Feature] = {*self._codes, *self.claim.days}
        found.update(*map(self._possible_features, sentences))
        found.update(each for each in self.claim.figures if each.is_year)
        return sum(self._weights[feature] for feature in found) / self._total

    def _choose_quotes(self, ranked: Sequence[SourceSentence]) -> list[SourceSentence]:
        """Starts with the closest sentence, and adds the most useful one for as long as it adds enough."""
        if not ranked:
            return []
        # Words of the document's name or title need no quote.
        named = ranked[0].passage.document.spellings & self._weights.keys()
        chosen, covered = [ranked[0]], self._credit(ranked[0]) | dict.fromkeys(named, 1)
        while len(chosen) < _MOST_SENTENCES + len(self.claim.amounts):
            worth, sentence = max(
                ((self._worth(u, chosen, covered), u) for u in ranked), key=lambda pair: pair[0]
            )
            if worth < _WORTH_QUOTING:
                break
            chosen.append(sentence)
            covered |= {
                key: value for key, value in self._credit(sentence).items() if value > covered.get(key, 0)
            }
        return chosen

    def _coverage(self, sentences: Sequence[SourceSentence]) -> float:
        """The share of the claim's weight that the sentences cover.

        Words elsewhere in a passage count less.
        """
        credits, passages = [self._credit(each) for each in sentences], {each.passage for each in sentences}
        covered = 0.0
        for feature, weight in self._weights.items():
            credit = max((each.get(feature, 0) for each in credits), default=0)
            if any(feature in passage.document.spellings for passage in passages):
                credit = 1
            elif any(feature in passage.statement.term_set for passage in passages):
                credit = max(credit, _PASSAGE_CREDIT)
            covered += weight * credit
        return min(covered / self._total, 1)

    def _worth(self, sentence: SourceSentence, chosen: list[SourceSentence], covered: Credits) -> float:
        gain = self._gain(sentence, covered)
        if not gain:
            return 0
        credits, adjoins = self._credit(sentence), any(sentence.adjoins(other) for other in chosen)
        brings_a_figure = any(
            not isinstance(key, str) and credit > covered.get(key, 0) and (credit == 1 or key not in covered)
            for key, credit in credits.items()
        )
        is_related = adjoins or any(isinstance(key, str) or key in self._distinctive for key in credits)
        if brings_a_figure:
            return gain + _WORTH_QUOTING if is_related else 0
        if sentence.row and self.claim.figures and (self.claim.amounts or any(other.row for other in chosen)):
            return 0  # a row's label is about that row's figures, not the claim's
        is_linked = any(key in covered for key in credits) or any(sentence.is_near(each) for each in chosen)
        if not is_linked:
            return 0  # it shares some words, but is about something else
        if all(sentence.location.pages != other.location.pages for other in chosen):
            return gain * _NEW_PAGE_FACTOR
        return gain * (_NEIGHBOUR_FACTOR if adjoins else 1)

    def _gain(self, sentence: SourceSentence, covered: Credits) -> float:
        credits = self._credit(sentence).items()
        return (
            sum(self._weights[key] * max(value - covered.get(key, 0), 0) for key, value in credits)
            / self._total
        )

    def _credit(self, sentence: SourceSentence) -> Credits:
        """How far the sentence, read with its context, covers each feature of the claim."""
        if sentence not in self._credits:
            found = self._features_in(sentence.statement)
            found += [each for each in self.claim.figures if has_figure(sentence, each)]
            self._credits[sentence] = self._context_credit(sentence) | dict.fromkeys(found, 1)
        return self._credits[sentence]

    def _context_credit(self, sentence: SourceSentence) -> Credits:
        if sentence.context not in self._context_credits:
            credits: Credits = {}
            for statement in sentence.context:
                found = self._features_in(statement)
                maybe = self._figures_maybe_in(statement)
                found += [f for f in maybe if any(same_value(f, own) for own in statement.figures)]
                credits = (
                    dict.fromkeys(found, _HEADING_CREDIT if statement is sentence.heading else 1) | credits
                )
            self._context_credits[sentence.context] = credits
        return self._context_credits[sentence.context]

    def _figures_maybe_in(self, statement: Statement) -> list[Figure]:
        return [
            each for each in self.claim.figures if any(run in statement.digits for run in digit_runs(each))
        ]

    def _features_in(self, statement: Statement) -> list[Feature]:
        found: list[Feature] = [*sorted(self._terms & self.claim.wording & statement.term_set)]
        found += [code for code in self._codes if code in statement.spellings]
        return found + [day for day in self.claim.days if statement.has_day(day)]


def _substrings_of(figure: Figure) -> set[str]:
    """Nearly any text that gives the figure has one of these substrings in its `compact` form."""
    runs = (str(figure.values[0]),) if figure.is_year else digit_runs(figure)
    number = (
        Statement(figure.text).compact.split()[0]
        if figure.text[0].isalpha()
        else "".join(filter(str.isdecimal, figure.text))
    )
    return {f" {run or number}" for run in runs}

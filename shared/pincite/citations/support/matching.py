"""Finding the sentences and rows that come closest to saying what a claim says."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.evidence.statements import Statement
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
"""A neighbour only lengthens a quote; another page must add much to be listed."""
_FIGURE_WEIGHT = 1.3
_HEADING_CREDIT = 0.7
_PASSAGE_CREDIT = 0.4
_PAIR_BONUS = 0.15
_FOCUS_BONUS = 0.01
_BACKGROUND_BONUS = 0.1
_HEADING_PENALTY = 0.05
_TELLING_FIGURE = 3
"""A figure of this many digits is seldom met by chance."""


class Rarity:
    """Weighs a term by how few of the retrieved sentences have it."""

    def __init__(self, passages: Iterable[LoadedPassage]) -> None:
        distinct = {sentence.key: sentence for passage in passages for sentence in passage.sentences}.values()
        self._counts = Counter(term for sentence in distinct for term in sentence.statement.term_set)
        self._total = len(distinct) + 10

    def __call__(self, term: str) -> float:
        return math.log(1 + self._total / max(self._counts[term], 1))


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
        self._telling = {each for each in claim.amounts if digit_count(each) >= _TELLING_FIGURE}
        self._credits: dict[SourceSentence, Credits] = {}
        self._context_credits: dict[tuple[Statement, ...], Credits] = {}
        self._signs: list[tuple[Feature, str]] = [
            (code_key(each), Statement(each).compact) for each in claim.codes
        ]
        self._signs += [(each, sign) for each in claim.figures for sign in _signs_of(each)]
        self._glimpses: dict[SourceSentence, set[Feature]] = {}
        self._closeness: dict[SourceSentence, float] = {}

    def best(self, sentences: Sequence[SourceSentence]) -> Verdict:
        """The verdict on the fewest of these sentences that cover the claim."""
        likely = self.likeliest(sentences)
        exact = self.word_check.exact(likely, sentences)
        chosen = exact.sentences if exact else self._grown(sorted(likely, key=self.closeness, reverse=True))
        verdict = self.word_check.verdict(chosen, self._coverage(chosen), exact)
        verdict.scope = sentences
        return verdict

    def likeliest(self, sentences: Sequence[SourceSentence]) -> list[SourceSentence]:
        """Those that are worth parsing, in their order: the best by words, and the best for each feature."""
        if len(sentences) <= _MOST_READ:
            return list(sentences)
        known = self.word_check.background
        ranked = sorted(
            sentences, key=lambda q: (self.promise(q), len(known & q.statement.term_set)), reverse=True
        )
        kept = set(ranked[:_MOST_READ])
        for feature in self._weights:
            holders = (each for each in ranked if feature in self._glimpsed(each))
            kept.update(islice(holders, 1 if isinstance(feature, str) else _MOST_HOLDERS))
        return [each for each in sentences if each in kept]

    def promise(self, sentence: SourceSentence) -> float:
        """The most of the claim's weight that it can have."""
        return sum(map(self._weights.__getitem__, self._glimpsed(sentence)))

    def _glimpsed(self, sentence: SourceSentence) -> set[Feature]:
        """What of the claim it may have, found without parsing it."""
        if sentence not in self._glimpses:
            text = sentence.statement.compact
            found: set[Feature] = {*(self._terms & sentence.terms)}
            found.update(each for each, sign in self._signs if sign in text)
            self._glimpses[sentence] = found
        return self._glimpses[sentence]

    def closeness(self, sentence: SourceSentence) -> float:
        if sentence not in self._closeness:
            statement = sentence.statement
            pairs = len(self.claim.pairs & statement.pairs) / (len(self.claim.pairs) or 1)
            focus = len(self.claim.term_set & statement.term_set) / (len(statement.term_set) or 1)
            bonus = _PAIR_BONUS * pairs + _FOCUS_BONUS * focus - _HEADING_PENALTY * sentence.is_heading
            known = self.word_check.background
            bonus += _BACKGROUND_BONUS * len(known & statement.term_set) / (len(known) or 1)
            self._closeness[sentence] = self._gain(sentence, {}) + bonus
        return self._closeness[sentence]

    def reach(self, sentences: Sequence[SourceSentence]) -> float:
        """The most of the claim that these sentences could cover between them, found without parsing them."""
        found: set[Feature] = {*self._codes, *self.claim.days}
        found.update(*map(self._glimpsed, sentences))
        found.update(each for each in self.claim.figures if each.is_year)
        return sum(self._weights[feature] for feature in found) / self._total

    def _grown(self, ranked: Sequence[SourceSentence]) -> list[SourceSentence]:
        """The closest, and then whichever adds most, while that is worth quoting."""
        if not ranked:
            return []
        # What names the document needs no quote.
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
        """The share of the claim's weight that the sentences have, or less surely their passages."""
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
        is_related = adjoins or any(isinstance(key, str) or key in self._telling for key in credits)
        if brings_a_figure:
            return gain + _WORTH_QUOTING if is_related else 0
        if sentence.row and self.claim.figures and (self.claim.amounts or any(other.row for other in chosen)):
            return 0  # its words belong to its own figures
        is_linked = any(key in covered for key in credits) or any(sentence.is_near(each) for each in chosen)
        if not is_linked:
            return 0  # some of the claim's words, in a place about something else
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


def _signs_of(figure: Figure) -> set[str]:
    """One of these is in the `compact` form of nearly any text that gives the figure."""
    runs = (str(figure.values[0]),) if figure.is_year else digit_runs(figure)
    number = (
        Statement(figure.text).compact.split()[0]
        if figure.text[0].isalpha()
        else "".join(filter(str.isdecimal, figure.text))
    )
    return {f" {run or number}" for run in runs}

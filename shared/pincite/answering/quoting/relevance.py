"""How well a sentence or table row answers a question, judged by its words alone."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.statements import Name, Statement
from pincite.citations.support.matching import Rarity
from pincite.citations.support.reversals import are_opposed
from pincite.text.figures import code_key
from pincite.text.units import scales_in, units_in
from pincite.text.vocabulary import ASKING_WORDS, CURRENCIES, MEASURES
from pincite.text.words import stem

_ASKING = frozenset(map(stem, ASKING_WORDS))
_WANTS_FIGURE = re.compile(
    r"\b(?:how (?:much|many|long|old|big|large|heavy|often|far|fast|high|wide)"
    r"|when (?:is|was|do|does|did|will)"
    r"|what (?:time|year|percent\w*|was|were)|amount|number of|total|price|cost|rate|ratio|size|weight|range"
    r"|maximum|minimum)\b",
    re.IGNORECASE,
)
_WANTS_STEPS = re.compile(r"\bhow (?:do|can|should) (?:I|you|we|one)\b|\bhow to\b|\bsteps\b", re.IGNORECASE)
_COUNTED = re.compile(r"\b(?:how many|number of) (\w+)", re.IGNORECASE)
_CONTENTS_LINE = re.compile(r"(?:\. ?){5}|…{2}")
_PLACES = frozenset(("page", "pages", "figure", "table", "section", "chapter", "appendix"))
_DURATIONS = {"ms", "second", "minute", "hour", "day", "week", "month", "year"}
_LENGTHS = {"mm", "cm", "m", "km", "inch", "ft", "mile"}
_UNITS_WANTED = {
    r"how (?:long|often|soon|old)": _DURATIONS,
    r"how (?:long|wide|tall|deep|far|high)|length|width|height|depth": _LENGTHS,
    r"how heavy|weigh": {"mg", "g", "kg", "lb", "oz", "tonne"},
    r"price|cost|fee\b": set(CURRENCIES.values()),
    r"percent": {"%"},
    r"temperature|how (?:hot|cold)": {"°c", "°f"},
}
_LINKS = ("of", "to", "for", "on", "in")
_ENDINGS = (".", "。", ":", "?", "!")

_CONTEXT_CREDIT = 0.85
_REWORDED_CREDIT = 0.9
_PASSAGE_CREDIT = 0.1
"""What a word of the question counts for in a heading, in other words, and elsewhere in the passage."""
_ENOUGH = 0.46
"""The least confidence, on the scale of a passage's `relevance`, at which anything is quoted."""


class Question:
    """A question, weighed against the passages that were retrieved for it."""

    def __init__(
        self, question: str, snippets: Sequence[Snippet], glossary: Mapping[str, Sequence[str]]
    ) -> None:
        self._question, self._snippets = Statement(question), snippets
        self._core = Statement(question.partition("?")[0] or question)
        self.wants_steps = bool(_WANTS_STEPS.search(question))
        kinds = [units for asks, units in _UNITS_WANTED.items() if re.search(asks, question, re.IGNORECASE)]
        self._units_wanted = {unit for units in kinds for unit in units}
        self._wants_figure = bool(kinds or _WANTS_FIGURE.search(question))
        self._counted = {term for word in _COUNTED.findall(question) for term in Statement(word).terms}
        self._weights = self._weigh(Rarity(snippets))
        self.terms = self._weights.keys()
        self._total = sum(self._weights.values()) or 1
        subject = [term for term in self._weights if term not in _ASKING and not self._names_document(term)]
        self._subject = subject or list(self._weights)
        self.is_short = len(self._weights) <= 5
        self._pairs = {pair for pair in self._question.pairs if not any(map(self._names_document, pair))}
        self._synonyms = [
            (asked, other)
            for term, meanings in (*MEASURES.items(), *glossary.items())
            for asked, other in permutations((Statement(each).term_set for each in (term, *meanings)), 2)
            if asked and other and asked <= self._question.term_set
        ]
        self._credits: dict[Quotable, dict[str, float]] = {}
        self._scores: dict[Quotable, float] = {}

    def score(self, quotable: Quotable) -> float:
        if quotable not in self._scores:
            self._scores[quotable] = (
                self._fit(quotable) * self._form(quotable) * self._prior(quotable.snippet)
            )
            if self.is_short and quotable.heading.term_set and quotable.heading.term_set <= self.terms:
                self._scores[quotable] *= 1.3  # its whole section is about what was asked
        return self._scores[quotable]

    def coverage(self, quotables: Iterable[Quotable]) -> float:
        """The share of the question's weight that they cover between them."""
        credits = [self._credit(quotable) for quotable in quotables]
        covered = (
            weight * max(each.get(term, 0) for each in credits) for term, weight in self._weights.items()
        )
        return sum(covered) / self._total

    def is_answered_by(self, ranked: Sequence[Quotable]) -> bool:
        """Search's own judgement, with the signs that the question is about this document at all."""
        if not any(map(self.is_touched_by, ranked[:3])):
            return False
        relevance = max(snippet.source.relevance for snippet in self._snippets)
        phrases = max(len(self._pairs & quotable.statement.pairs) for quotable in ranked)
        title_words = sum(map(self._names_document, self._core.wording - _ASKING))
        confidence = (
            relevance + 0.2 * min(phrases, 2) + 0.3 * min(title_words, 2) + 0.17 * self._names_found()
        )
        return confidence >= _ENOUGH or self.coverage(ranked[:1]) >= 0.75 or self._is_labelled(ranked[0])

    def is_touched_by(self, quotable: Quotable) -> bool:
        """Whether it has any of the words that say what is asked, rather than where."""
        return bool(self._subject_in(quotable))

    def is_settled_by(self, quotable: Quotable) -> bool:
        """One word met in a sentence settles nothing; a row's label may leave a word out."""
        if self._subject and self._subject[0] not in self._subject_in(quotable):
            return False  # "the age of the pier" is not answered by the pier
        if quotable.row:
            return self.coverage([quotable]) >= 0.85 or (self.is_short and self.coverage([quotable]) >= 0.7)
        if self._counted and not self._counts(quotable.statement):
            return False
        return self.coverage([quotable]) >= 0.85 and len(self._subject) > 1

    def is_outdone(self, quotable: Quotable, best: Quotable) -> bool:
        """Whether it only has some of the words that `best` has. That says little of a long question."""
        if not self.is_short:
            return False
        if best.row and self._subject_in(best, _CONTEXT_CREDIT) == self._subject_in(best):
            # A caption or a scatter of words does not stand up to a row whose label has them.
            has_phrases = len(self._pairs & quotable.statement.pairs) >= len(
                self._pairs & best.statement.pairs
            )
            return not has_phrases or not self._subject_in(quotable, _CONTEXT_CREDIT) >= self._subject_in(
                best
            )
        return self._subject_in(quotable) < self._subject_in(best)

    def _weigh(self, rarity: Rarity) -> dict[str, float]:
        """Little for words of asking, for those that only name the document, and for afterthoughts."""
        question, weights = self._question, {}
        for term in (*question.terms, *map(code_key, question.codes)):
            is_afterthought = term in question.term_set and term not in self._core.term_set
            weights[term] = math.sqrt(rarity(term)) * (0.5 if is_afterthought else 1)
            if term in _ASKING or self._names_document(term):
                weights[term] *= 0.3
        return weights

    def _subject_in(self, quotable: Quotable, above: float = _PASSAGE_CREDIT) -> set[str]:
        return {term for term in self._subject if self._credit(quotable).get(term, 0) > above}

    def _names_found(self) -> float:
        """From -1, if the passages have none of the question's names and codes, to 1."""
        shown = [each for snippet in self._snippets for each in (snippet.passage, snippet.document)]
        names = [name for name in self._core.names if not name.opens and name.terms[0] not in _PLACES]
        found = [name.is_in(shown) for name in (*names, *map(Name.of_code, self._core.codes))]
        return 2 * sum(found) / len(found) - 1 if found and not self._core.text.isupper() else 0

    def _names_document(self, term: str) -> bool:
        return any(term in snippet.document.spellings for snippet in self._snippets[:3])

    def _fit(self, quotable: Quotable) -> float:
        own = quotable.row.label if quotable.row else quotable.statement
        pairs = len(self._pairs & own.pairs) / (len(self._pairs) or 1)
        matched = len(own.term_set & self._weights.keys()) + bool(quotable.row and self._reworded_in(own))
        focus = matched / (len(own.term_set) + 1)
        # A long sentence meets more of the question's words by chance.
        focus *= 2.5 if quotable.row else 1
        length = max(len(own.terms) / max(len(self._weights) * 2, 10), 1)
        return (self.coverage([quotable]) + 0.25 * pairs + 0.15 * focus) / (1 + 0.12 * math.log(length))

    def _form(self, quotable: Quotable) -> float:
        """Whether it has the shape of an answer."""
        statement = quotable.statement
        if _CONTENTS_LINE.search(statement.text) or self._only_echoes(quotable):
            return 0.5
        if quotable.row and self.is_short and are_opposed(self._question, quotable.row.label):
            return 0.5
        if not self._wants_figure:
            return 1
        amounts = [f for f in statement.figures if not f.is_year and f.text not in self._question.text]
        if quotable.row:
            header = quotable.row.grid.context
            says_when_and_what = any(f.is_year for f in header.figures) + bool(scales_in(header.text))
            has_kind = bool(
                self._units_wanted and self._units_wanted & units_in(f"{header.text} {statement.text}")
            )
            return 1 + (0.35 + 0.05 * says_when_and_what + 0.45 * has_kind) * bool(quotable.row.value_columns)
        counts = self._counts(statement)
        is_of_the_kind = any(figure.unit in self._units_wanted for figure in amounts)
        return 1 + 0.3 * (bool(amounts or statement.days) + counts + 1.5 * is_of_the_kind)

    def _is_labelled(self, quotable: Quotable) -> bool:
        """As "Phone: 555 0101" is for "What is the phone number?"."""
        label, colon, value = quotable.statement.text.partition(":")
        terms = Statement(label).term_set
        return (
            bool(colon and value)
            and len(self.terms) <= 3
            and self._subject[0] in terms
            and terms <= self.terms
        )

    def _counts(self, statement: Statement) -> bool:
        """Whether it says how many there are of what "how many" asks about. "3) claims" is a list."""
        after = (statement.text[each.end :][:40] for each in statement.figures if not each.is_year)
        return any(self._counted.intersection(Statement(text).terms[:3]) for text in after if text[:1] == " ")

    def _prior(self, snippet: Snippet) -> float:
        best = max(each.source.relevance for each in self._snippets) or 1
        is_anothers = not snippet.product and any(each.product for each in self._snippets)
        # The words of a long question say less about a sentence than search does about its passage.
        place = math.pow(1 + self._snippets.index(snippet), -0.06 if self.is_short else -0.25)
        return snippet.source.relevance / best * place * (0.7 if is_anothers else 1)

    def _only_echoes(self, quotable: Quotable) -> bool:
        """Whether it is a mere label, with nothing after it to go on with."""
        if quotable.is_heading:
            return quotable is quotable.snippet.quotables[-1]
        return (
            quotable.statement.term_set <= self._weights.keys()
            and quotable is quotable.snippet.quotables[-1]
            and not quotable.statement.text.endswith(_ENDINGS)
        )

    def _credit(self, quotable: Quotable) -> dict[str, float]:
        if quotable not in self._credits:
            places = [
                (quotable.snippet.passage, _PASSAGE_CREDIT),
                *((each, _CONTEXT_CREDIT) for each in quotable.context),
            ]
            places += (
                [(each, 1) for each in quotable.row.grid.columns if len(each.words) < 12]
                if quotable.row
                else []
            )
            credits = {
                term: credit
                for statement, credit in (*places, (quotable.snippet.document, 1), (quotable.statement, 1))
                for term in self._terms_in(statement)
            }
            for term in self._reworded_in(quotable.statement) if quotable.row else ():
                credits[term] = max(credits.get(term, 0), _REWORDED_CREDIT)
            self._credits[quotable] = credits
        return self._credits[quotable]

    def _terms_in(self, statement: Statement) -> list[str]:
        found = [term for term in self._weights if term in statement.term_set or term in statement.spellings]
        return found + [
            term for asked, other in self._synonyms if other <= statement.term_set for term in asked
        ]

    def _reworded_in(self, label: Statement) -> list[str]:
        """For "fees for late returns", a row "Charges on late returns" has another word for "fees"."""
        asked, given = self._question.stems, label.stems
        if len(given) < 3 or given[1] not in _LINKS or len(label.term_set & self._weights.keys()) < 2:
            return []
        if are_opposed(self._question, label):
            return []
        heads = zip(asked, asked[1:], asked[2:], strict=False)
        return [
            head
            for head, link, subject in heads
            if link in _LINKS and subject == given[2] and head in self._weights
        ]

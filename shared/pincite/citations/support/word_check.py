"""The word check: what code can say of a claim without a judge. Unless it is certain, it says `unjudged`."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.arithmetic import stated_sums
from pincite.citations.support.cell_names import keys_of
from pincite.citations.support.cells import cell_match
from pincite.citations.support.restating import restatements
from pincite.citations.support.verdicts import ExactMatch, Verdict
from pincite.text.figures import Figure, code_key
from pincite.text.values import digit_runs, same_value
from pincite.text.vocabulary import ASKING_WORDS, LIGHT_WORDS, SMALL_WORDS
from pincite.text.words import stem

ON_THE_SUBJECT = 0.15
"""The share of a claim's words that evidence must have to be about it at all."""
_ASKING = frozenset(map(stem, ASKING_WORDS | LIGHT_WORDS | SMALL_WORDS))
_MOST_FOUND = 4


class WordCheck:
    def __init__(self, claim: Statement, subject: str = "", question: str = "") -> None:
        """`subject` is the earlier text that the claim depends on, such as what "it" refers to."""
        self.claim, self._subject, self._question = claim, Statement(subject), Statement(question)

    @cached_property
    def background(self) -> frozenset[str]:
        """The terms known from the subject or the question. A year in the claim replaces theirs."""
        known = self._subject if self._subject.text else self._question
        kept = [
            each
            for each in known.tokens
            if isinstance(each.key, str)
            or (isinstance(each.key, Figure) and each.key.is_year and not self.claim.years)
        ]
        return keys_of(kept) - _ASKING

    @cached_property
    def sums(self) -> list[tuple[Figure, str]]:
        return list(stated_sums(self.claim))

    def find_exact(
        self, likely: Sequence[SourceSentence], scope: Sequence[SourceSentence]
    ) -> ExactMatch | None:
        """Searches the `likely` sentences and their tables. A figure found elsewhere is not contradicted."""
        tables = {each.row.grid: each for each in likely if each.row}
        matches = [*restatements(self.claim, self.background, likely)]
        matches += filter(None, [cell_match(self.claim, self.background, list(tables.values()))])
        if not all(each.agrees for each in matches) and any(each.is_shortened for each in matches):
            matches = [each for each in matches if each.agrees and not each.is_shortened]
        if agreeing := [each for each in matches if each.agrees]:
            return agreeing[0]
        return next((each for each in matches if not self._is_elsewhere(each, scope)), None)

    def verdict(self, sentences: list[SourceSentence], coverage: float, exact: ExactMatch | None) -> Verdict:
        verdict = Verdict(sentences, coverage, "unjudged")
        if wrong := next(((result, note) for result, note in self.sums if note), None):
            exact = ExactMatch(sentences, wrong[1], wrong[0], is_arithmetic=True)
        elif exact and exact.agrees:
            return Verdict(sentences, 1, "supported")
        places = {each: place_of(each, sentences) for each in self.claim.amounts}
        worked_out = {result for result, _ in self.sums}
        lacking = [each.text for each, place in places.items() if not place and each not in worked_out]
        verdict.missing = list(dict.fromkeys([*lacking, *lacking_names(self.claim, sentences)]))
        if exact:
            verdict.support, verdict.note, verdict.contradiction = "unsupported", exact.note, exact
        elif coverage < ON_THE_SUBJECT and not self._subject.text and not self._shares_words(sentences):
            verdict.support, verdict.note = "unsupported", "Nothing on its subject was found."
        else:
            found = list(dict.fromkeys(filter(None, places.values())))
            notes = [f"Found: {'; '.join(found[:_MOST_FOUND])}."] * bool(found)
            verdict.note = " ".join(notes + ["Its arithmetic holds."] * bool(self.sums))
        return verdict

    def _shares_words(self, sentences: Sequence[SourceSentence]) -> bool:
        """Compares words alone, so that missing figures do not make the sentences seem off the subject."""
        words = self.claim.wording - _ASKING
        return any(len(words & each.terms) > ON_THE_SUBJECT * len(words) for each in sentences) or not words

    def _is_elsewhere(self, contradiction: ExactMatch, scope: Sequence[SourceSentence]) -> bool:
        """Whether other text or another table has the claim's figure, and so may be what the claim means."""
        wrong, own = contradiction.wrong, contradiction.sentences[0]
        if wrong is None:
            return False
        table = own.row and own.row.grid.table.start_position
        others = (
            q for q in scope if q.key != own.key and not (q.row and q.row.grid.table.start_position == table)
        )
        words = self.claim.wording or self.background
        return any(
            has_figure(each, wrong, self.claim.years) and 2 * len(words & each.terms) >= len(words)
            for each in others
        )


def has_figure(sentence: SourceSentence, claimed: Figure, years: frozenset[int] = frozenset()) -> bool:
    """With `years`, a figure in another year's column does not count."""
    return any(_places(claimed, sentence, years))


def place_of(claimed: Figure, sentences: Sequence[SourceSentence]) -> str:
    """Describes where the quotes have the figure. Empty if they do not."""
    own = (place for each in sentences for place in _places(claimed, each))
    above = (f for each in sentences for statement in each.context for f in statement.figures)
    return next(own, next((f"{each.text} in a heading" for each in above if same_value(claimed, each)), ""))


def lacking_names(claim: Statement, sentences: Sequence[SourceSentence]) -> Iterator[str]:
    """The claim's years, dates and codes that are neither in the quotes nor around them."""
    passages = dict.fromkeys(each.passage for each in sentences)
    around = [s for each in sentences for s in (each.statement, *each.context)]
    around += [statement for each in passages for statement in (each.document, each.statement)]
    yield from (
        f.text for f in claim.figures if f.is_year and not any(f.values[0] in s.years for s in around)
    )
    yield from (day.text for day in claim.days if not any(each.has_day(day) for each in around))
    yield from (code for code in claim.codes if not any(code_key(code) in each.spellings for each in around))


def _places(claimed: Figure, sentence: SourceSentence, years: frozenset[int] = frozenset()) -> Iterator[str]:
    if not any(run in sentence.statement.digits for run in digit_runs(claimed)):
        return
    if not (row := sentence.row):
        yield from (
            f"{each.text} in the quote" for each in sentence.statement.figures if same_value(claimed, each)
        )
        return
    for at in range(len(row.cells)):
        if years and row.header(at).years and years.isdisjoint(row.header(at).years):
            continue
        scales = {row.scale(at) or claimed.scale}
        header = row.header(at).text
        place = f'under "{header}"' if header else "in the row"
        yield from (f"{each.text} {place}" for each in row.figures(at) if same_value(claimed, each, scales))

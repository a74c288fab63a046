"""A candidate: a sentence or table row that may answer the question."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache

from pincite.answering.quoting.columns import asked_columns, is_in_period
from pincite.answering.quoting.question import Question
from pincite.answering.quoting.subjects import Subjects
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.text.figures import Figure
from pincite.text.vocabulary import WHOLE_TERMS

_ASIDE = re.compile(r"\([^()]*\)")
_PAGE_AFTER_DOTS = re.compile(r"(?:(?:\. ?){5}|…{2})\s*\d+$")
_LONGEST_FOR_THE_MODEL = 400


@dataclass(eq=False)
class Candidate:
    sentence: SourceSentence
    question: Question
    subjects: Subjects = field(default_factory=Subjects)

    @cached_property
    def is_off_topic(self) -> bool:
        """True for a line of a table of contents, or for text about another product."""
        sentence = self.sentence
        is_listed = sentence.row and sentence.heading.words[-1:] == ["contents"]
        is_dotted = _PAGE_AFTER_DOTS.search(sentence.statement.text)
        return bool(is_listed or is_dotted or self.subjects.excludes(sentence))

    @cached_property
    def columns(self) -> list[int]:
        """The columns that the question asks for, if the candidate is a row."""
        return asked_columns(self.question, self.sentence.row) if self.sentence.row else []

    @cached_property
    def values(self) -> list[Figure]:
        """The figures that could be the answer."""
        statement = self.sentence.statement
        if row := self.sentence.row:
            return [f for at in self.columns if at in row.value_columns for f in row.cells[at].figures[:1]]
        amounts = (each for each in statement.amounts if not statement.is_a_label(each))
        return [each for each in amounts if each.text not in self.question.text]

    @property
    def amount(self) -> Decimal:
        return self.values[0].values[0]

    @cached_property
    def label(self) -> Statement:
        """A row's name, or the words before a colon. A row called only "Total" takes its heading's name."""
        if not (row := self.sentence.row):
            label, colon, _ = self.sentence.statement.text.partition(":")
            return _without_asides(label if colon else "")
        is_bare = row.title.term_set <= WHOLE_TERMS
        name = (row.group if row.group.words else self.sentence.heading) if is_bare else row.title
        return _without_asides(name.text)

    @cached_property
    def names(self) -> list[Statement]:
        """A cell may be asked for by its row's name or by its column's."""
        row = self.sentence.row
        return [self.label, *(_without_asides(row.header(at).text) for at in self.columns[:1] if row)]

    @cached_property
    def own(self) -> list[Statement]:
        """The candidate's own words. A row's include its group and the headers of the asked columns."""
        row = self.sentence.row
        return [
            self.sentence.statement,
            *self.named_place,
            *((*map(row.header, self.columns), row.group, self.label) if row else ()),
        ]

    @cached_property
    def around(self) -> list[Statement]:
        """Its own words, its heading, and its table's caption or the sentence before it."""
        sentence = self.sentence
        before = sentence.row.grid.caption if sentence.row else sentence.with_neighbours(1)[0].statement
        return [*self.own, sentence.heading, before]

    @cached_property
    def named_place(self) -> list[Statement]:
        """Its place, such as "slide 5" or "clause 4.2", if the question speaks of slides or clauses."""
        place = self.sentence.location
        slide = f"slide {place.attachment_page or place.page_number}" if place.is_slide else ""
        names = (Statement(each) for each in (slide, place.detail) if each)
        return [each for each in names if each.wording & self.question.terms]

    @property
    def is_the_asked_place(self) -> bool:
        """True if the question names the candidate's place and nothing else: "What does slide 5 say?"."""
        question = self.question
        return bool(question.exact_terms) and question.found_in(*self.named_place) == question.terms

    @property
    def is_in_period(self) -> bool | None:
        """Whether it is about the year that was asked for. None if either names no year."""
        if self.sentence.row and self.columns:
            return is_in_period(self.question, self.sentence.row, self.columns[0])
        asked = self.question.years
        return bool(given & asked) if asked and (given := self.sentence.statement.years) else None

    @property
    def is_ruled_out(self) -> bool:
        """True if it lacks the product, year, code or figure that was asked for."""
        question = self.question
        return (
            self.is_off_topic
            or self.is_in_period is False
            or (question.needs_figure and not self.values)
            or not question.exact_terms <= question.found_in(*self.around, self.sentence.passage.statement)
        )

    @cached_property
    def as_sentence(self) -> str:
        """The text that the cross-encoder scores: a row's asked cells, or a sentence with its heading."""
        sentence, text = self.sentence, self.sentence.statement.text
        if row := sentence.row:
            cells = (f"{row.header(at).text} {row.cells[at].text}" for at in self.columns)
            parts = [row.name, "; ".join(cells)]
        elif sentence.is_heading:
            parts = [text, sentence.with_neighbours(1)[-1].statement.text]
        else:
            parts = [sentence.heading.text, text]
        return ": ".join(filter(None, parts))[:_LONGEST_FOR_THE_MODEL]

    def agrees_with(self, other: "Candidate") -> bool:
        """True if both give the same figure, however rounded, or have the same words."""
        if self.question.kind == "figure" and self.values and other.values:
            return any(_may_be_equal(self.values[0], each) for each in other.values)
        return self.sentence.statement.words == other.sentence.statement.words


@lru_cache(maxsize=256)  # the rows of a table share its headers
def _without_asides(text: str) -> Statement:
    return Statement(_ASIDE.sub(" ", text))


def _may_be_equal(one: Figure, other: Figure) -> bool:
    """A row's 46,298 and a sentence's $46.3 billion may be the same figure."""
    rounded, exact = sorted((one.values[0], other.values[0]))
    half_a_digit = Decimal("0.5").scaleb(int(rounded.as_tuple().exponent))
    powers = (3, 6, 9) if one.scale != other.scale else ()
    return rounded == exact or any(abs(exact.scaleb(-n) - rounded) <= half_a_digit for n in powers)

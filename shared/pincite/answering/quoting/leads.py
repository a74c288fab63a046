"""A sentence or table row as a possible answer to a question."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from pincite.answering.quoting.columns import asked_columns, is_in_period
from pincite.answering.quoting.question import Question
from pincite.answering.quoting.subjects import Subjects
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import Statement
from pincite.text.figures import Figure
from pincite.text.vocabulary import WHOLE_TERMS

_ASIDE = re.compile(r"\([^()]*\)")
_PAGE_AFTER_DOTS = re.compile(r"(?:(?:\. ?){5}|…{2})\s*\d+$")
_LONGEST_READ = 400


@dataclass(eq=False)
class Lead:
    sentence: SourceSentence
    question: Question
    subjects: Subjects = field(default_factory=Subjects)

    @cached_property
    def is_elsewhere(self) -> bool:
        """It is a line of contents, or is not about the product that was asked about."""
        sentence = self.sentence
        is_listed = sentence.row and sentence.heading.words[-1:] == ["contents"]
        is_dotted = _PAGE_AFTER_DOTS.search(sentence.statement.text)
        return bool(is_listed or is_dotted or self.subjects.leave_out(sentence))

    @cached_property
    def columns(self) -> list[int]:
        """Of a row, those asked for."""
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
        """A row's name, or what stands before a colon. A bare "Total" is that of its heading."""
        if not (row := self.sentence.row):
            label, colon, _ = self.sentence.statement.text.partition(":")
            return Statement(_ASIDE.sub(" ", label) if colon else "")
        is_bare = row.title.term_set <= WHOLE_TERMS
        name = (row.group if row.group.words else self.sentence.heading) if is_bare else row.title
        return Statement(_ASIDE.sub(" ", name.text))

    @cached_property
    def names(self) -> list[Statement]:
        """A cell may be asked for by its row's name or by its column's."""
        row = self.sentence.row
        return [
            self.label,
            *(Statement(_ASIDE.sub(" ", row.header(at).text)) for at in self.columns[:1] if row),
        ]

    @cached_property
    def own(self) -> list[Statement]:
        row = self.sentence.row
        return [
            self.sentence.statement,
            *self._named_place,
            *((*map(row.header, self.columns), row.group, self.label) if row else ()),
        ]

    @cached_property
    def around(self) -> list[Statement]:
        """With its heading, and its table's caption or the sentence before."""
        sentence = self.sentence
        before = sentence.row.grid.caption if sentence.row else sentence.with_neighbours(1)[0].statement
        return [*self.own, sentence.heading, before]

    @cached_property
    def _named_place(self) -> list[Statement]:
        """ "slide 5" or "clause 4.2", if the question speaks of slides or clauses."""
        place = self.sentence.location
        names = map(
            Statement,
            filter(
                None, (f"slide {place.attachment_page or place.page_number}" * place.is_slide, place.detail)
            ),
        )
        return [each for each in names if each.wording & self.question.terms]

    @property
    def is_the_place_asked(self) -> bool:
        """The question asks no more than what stands there."""
        question = self.question
        return bool(question.exacts) and question.found_in(*self._named_place) == question.terms

    @property
    def is_in_period(self) -> bool | None:
        """None if it or the question names no year."""
        if self.sentence.row and self.columns:
            return is_in_period(self.question, self.sentence.row, self.columns[0])
        given, asked = self.sentence.statement.years, self.question.years
        return bool(given & asked) if given and asked else None

    @property
    def is_amiss(self) -> bool:
        """Code can prove that it is not what was asked for: it lacks the subject, year, code or figure."""
        question = self.question
        return (
            self.is_elsewhere
            or self.is_in_period is False
            or (question.needs_figure and not self.values)
            or not question.exacts <= question.found_in(*self.around, self.sentence.passage.statement)
        )

    @cached_property
    def as_sentence(self) -> str:
        """For the cross-encoder: a row's asked cells under their headers, or prose under its heading."""
        sentence, text = self.sentence, self.sentence.statement.text
        if row := sentence.row:
            cells = (f"{row.header(at).text} {row.cells[at].text}" for at in self.columns)
            parts = [row.name, "; ".join(cells)]
        elif sentence.is_heading:
            parts = [text, sentence.with_neighbours(1)[-1].statement.text]
        else:
            parts = [sentence.heading.text, text]
        return ": ".join(filter(None, parts))[:_LONGEST_READ]

    def agrees_with(self, other: "Lead") -> bool:
        """It has the same figure, however that is rounded, or the same words."""
        if self.question.kind == "figure" and self.values and other.values:
            return any(_may_be_one(self.values[0], each) for each in other.values)
        return self.sentence.statement.words == other.sentence.statement.words


def _may_be_one(one: Figure, other: Figure) -> bool:
    """As a row's 46,298 and a sentence's $46.3 billion are."""
    rounded, exact = sorted((one.values[0], other.values[0]))
    half_a_digit = Decimal("0.5").scaleb(int(rounded.as_tuple().exponent))
    powers = (3, 6, 9) if one.scale != other.scale else ()
    return rounded == exact or any(abs(exact.scaleb(-n) - rounded) <= half_a_digit for n in powers)

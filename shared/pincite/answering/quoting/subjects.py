"""Keeps quotes to the documents and products that were asked about, and names a quote's product."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pincite.answering.naming import is_vague, without
from pincite.answering.quoting.parts import QuestionPart
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.models.chunks import Source
from pincite.ports.stores import Catalog
from pincite.search.candidates import version_of
from pincite.search.owners import owners_of
from pincite.search.product_focus import ProductFocus
from pincite.text.words import name_tokens

Names = Sequence[str]
"""A product's name, and then its aliases."""


@dataclass(frozen=True)
class Subjects:
    asked: Sequence[Names] = ()
    """The products that were chosen, or that the question names."""
    owners: Mapping[str, Sequence[Names]] = field(default_factory=dict)
    """Maps a passage's id to the products on its page."""

    def of(self, part: QuestionPart) -> "Subjects":
        """Keeps the products that this part of a comparison is about."""
        return replace(
            self, asked=[each for each in self.asked if not part.thing or _has_any(part.thing, each)]
        )

    def passages_for(self, part: QuestionPart, passages: Sequence[LoadedPassage]) -> list[LoadedPassage]:
        """Keeps the part's passages. One on another product's page must name the asked product."""
        return [
            each
            for each in passages
            if not part.versions or version_of(each.source) in part.versions
            if not (self.asked and (owners := self.owners.get(each.source.id)))
            or any(names in owners or _has_any(each.statement.text, names) for names in self.asked)
        ]

    def without_names(self, question: str) -> str:
        """Takes out products' names. They choose where to look, and the other words choose the row."""
        spellings = (r"\W*".join(map(re.escape, name_tokens(name))) for names in self.asked for name in names)
        found = (re.finditer(rf"\b(?:the )?{each}(?:['’]s)?\b", question, re.I) for each in spellings if each)
        rest = without(question, [match.span() for each in found for match in each])
        return question if is_vague(rest) else rest

    def excludes(self, sentence: SourceSentence) -> bool:
        """On a page that several products share, a sentence must name the asked product."""
        owners = self.owners.get(sentence.passage.source.id, ())
        if not self.asked or (owners and all(each in self.asked for each in owners)):
            return False
        text = " ".join(each.text for each in (sentence.statement, *sentence.context))
        return not any(_has_any(text, names) for names in self.asked)

    def owner_of(self, passage: LoadedPassage) -> str:
        return ", ".join(names[0] for names in self.owners.get(passage.source.id, ()))


def subjects_of(catalog: Catalog, products: Sequence[ProductFocus], sources: Sequence[Source]) -> Subjects:
    return Subjects([each.names for each in products], owners_of(catalog, sources))


def _has_any(text: str, names: Names) -> bool:
    return any(f" {' '.join(name_tokens(name))} " in f" {' '.join(name_tokens(text))} " for name in names)

"""Keeping a quote to the document and the product that were asked about, and saying whose it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pincite.answering.quoting.parts import Part
from pincite.citations.evidence.snippets import Snippet
from pincite.search.candidates import version_of
from pincite.text.words import name_tokens

Names = Sequence[str]
"""A product's name, and then its aliases."""


@dataclass(frozen=True)
class Subjects:
    asked: Sequence[Names] = ()
    """The products that were chosen, or that the question names."""
    owners: Mapping[str, Sequence[Names]] = field(default_factory=dict)
    """By a passage's id, the products that have its page."""
    need_review: bool = False
    """The pages of one that was asked about may now be another product's."""

    def about(self, part: Part, snippets: Sequence[Snippet]) -> list[Snippet]:
        """Another product's page is kept only if it names this one.

        A page that several products share is no one's, so there the name has to choose the row.
        """
        inside = [each for each in snippets if not part.versions or version_of(each.source) in part.versions]
        wanted = [names for names in self.asked if not part.thing or _has_any(part.thing, names)]
        return [
            replace(each, product="") if len(owners) > 1 else each
            for each, owners in ((each, self.owners.get(each.source.id, ())) for each in inside)
            if not (wanted and owners)
            or any(names in owners or _has_any(each.passage.text, names) for names in wanted)
        ]

    def has_page(self, snippet: Snippet) -> bool:
        """Whether it is on a page of a product that was asked about."""
        return any(names in self.asked for names in self.owners.get(snippet.source.id, ()))

    def owner_of(self, snippet: Snippet) -> str:
        return ", ".join(names[0] for names in self.owners.get(snippet.source.id, ()))


def _has_any(text: str, names: Names) -> bool:
    return any(f" {' '.join(name_tokens(name))} " in f" {' '.join(name_tokens(text))} " for name in names)

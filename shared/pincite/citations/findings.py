"""What is known of one sentence of a reply: its evidence, and its verdict."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from pincite.citations.evidence.non_text import ResultRow, ShownImage
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.replies.sentence import ReplySentence
from pincite.citations.support.verdicts import Verdict
from pincite.models.answers import CitationMethod
from pincite.models.citations import Citation
from pincite.text.figures import Figure

if TYPE_CHECKING:  # a quoted answer loads this file, and never calculates
    from pincite.citations.support.places import Line
    from pincite.citations.support.sums import NonText
    from pincite.citations.support.workings import Binding


class Quoted(NamedTuple):
    sentence: SourceSentence
    method: CitationMethod
    marker: int | None = None


@dataclass
class Finding:
    sentence: ReplySentence
    verdict: Verdict | None = None
    """None for a sentence that claims nothing."""
    quoted: list[Quoted] = field(default_factory=list)
    """The quotes, best first."""
    non_text: list[NonText] = field(default_factory=list)
    """The pictures, results and calculations that the sentence points at."""
    unquoted: list[Citation] = field(default_factory=list)
    """The citations of the pictures and results that the verdict depends on."""
    worked: dict[Figure, Binding] = field(default_factory=dict)
    """The sentence's figures that a calculation gave."""

    @property
    def wrong_pages(self) -> list[range]:
        """The pages that the sentence names, but that its quotes are not on and do not mention."""
        sentences = [each.sentence for each in self.quoted]
        places = [*(each.location for each in sentences), *self.unquoted]
        own = {str(page) for each in places for page in each.file_pages}
        own |= {label for each in places for label in (each.page_label, each.page_label_end) if label}
        own |= {word for each in sentences for word in each.statement.words if word.isdecimal()}
        numbers = [int(each) for each in own if each.isdecimal()]
        ranges = (pages for mention in self.sentence.mentions for pages in mention.ranges)
        return [pages for pages in ranges if pages and not any(each in pages for each in numbers)]

    def quote(self, sentences: Sequence[SourceSentence], *, alone: bool = False) -> None:
        """Adds these sentences to the quotes or, if `alone`, replaces the quotes with them."""
        method = self.quoted[0].method if self.quoted else "markers" if self.non_text else "matched"
        if alone:
            kept = {sentence.key for sentence in sentences}
            self.quoted = [each for each in self.quoted if each.sentence.key in kept]
        known = {each.sentence.key for each in self.quoted}
        fresh = {sentence.key: sentence for sentence in sentences if sentence.key not in known}
        self.quoted += [Quoted(sentence, method) for sentence in fresh.values()]

    def rest_on(self, lines: Iterable[Line], *, alone: bool = False) -> None:
        """Like `quote`, but also for pictures and for the rows of results."""
        lines = list(lines)
        self.quote([each for each in lines if isinstance(each, SourceSentence)], alone=alone)
        own = [c for each in lines if isinstance(each, ResultRow) for c in each.citations]
        own += [each.citation for each in lines if isinstance(each, ShownImage)]
        self.unquoted = own if alone else self.unquoted + own

"""What is known of one sentence of a reply: its evidence, and its verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.citations.evidence.non_text import ResultRow, ShownImage
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.replies.reply import ReplySentence
from pincite.citations.support.places import Line
from pincite.citations.support.sums import NonText
from pincite.citations.support.verdicts import Verdict
from pincite.citations.support.workings import Binding
from pincite.models.answers import CitationMethod
from pincite.models.citations import Citation
from pincite.text.figures import Figure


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
    """Best first."""
    non_text: list[NonText] = field(default_factory=list)
    """Those that it points at."""
    unquoted: list[Citation] = field(default_factory=list)
    """Of the pictures and results that its verdict rests on."""
    worked: dict[Figure, Binding] = field(default_factory=dict)
    """Those of its figures that a calculation gave."""

    @property
    def wrong_pages(self) -> list[range]:
        """Those that its own words name, and that its quotes neither stand on nor speak of."""
        sentences = [each.sentence for each in self.quoted]
        places = [*(each.location for each in sentences), *self.unquoted]
        own = {str(page) for each in places for page in each.file_pages}
        own |= {label for each in places for label in (each.page_label, each.page_label_end) if label}
        own |= {word for each in sentences for word in each.statement.words if word.isdecimal()}
        numbers = [int(each) for each in own if each.isdecimal()]
        ranges = (pages for mention in self.sentence.mentions for pages in mention.ranges)
        return [pages for pages in ranges if pages and not any(each in pages for each in numbers)]

    def quote(self, sentences: Sequence[SourceSentence], *, alone: bool = False) -> None:
        """Cites them too or, if `alone`, in place of the others."""
        method = self.quoted[0].method if self.quoted else "markers" if self.non_text else "matched"
        if alone:
            kept = {sentence.key for sentence in sentences}
            self.quoted = [each for each in self.quoted if each.sentence.key in kept]
        known = {each.sentence.key for each in self.quoted}
        fresh = {sentence.key: sentence for sentence in sentences if sentence.key not in known}
        self.quoted += [Quoted(sentence, method) for sentence in fresh.values()]

    def rest_on(self, lines: Iterable[Line], *, alone: bool = False) -> None:
        """The same for lines of any kind."""
        lines = list(lines)
        self.quote([each for each in lines if isinstance(each, SourceSentence)], alone=alone)
        own = [c for each in lines if isinstance(each, ResultRow) for c in each.citations]
        own += [each.citation for each in lines if isinstance(each, ShownImage)]
        self.unquoted = own if alone else self.unquoted + own

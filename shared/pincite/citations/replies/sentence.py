"""One sentence of an answer. A quoted answer has them too, so this does not import the reply parsers."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pincite.citations.evidence.statements import Statement

if TYPE_CHECKING:
    from pincite.citations.replies.markers import FoundMarker
    from pincite.locations.mentions import Mention


@dataclass
class ReplySentence:
    start: int
    end: int
    claim: Statement
    """The sentence's words, without markers, page numbers and file names."""
    is_claim: bool
    markers: list["FoundMarker"] = field(default_factory=list)
    """Neighbouring markers, such as "[1][2]", count as one."""
    mentions: list["Mention"] = field(default_factory=list)
    named: list[int] = field(default_factory=list)
    """The passages that the sentence names in words: "Source 2 says"."""
    subject: str = ""
    """Earlier text that the sentence depends on: the claim that "it" refers to, or a list's introduction."""
    is_gap: bool = False
    """The sentence only says what the passages lack, or declines to answer."""
    with_names: str = ""
    """The full sentence, set when `claim` lost a file name or a page: that may be the fact it states."""

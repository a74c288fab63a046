"""A page as discovery looks at it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pincite.models.pages import StoredPage
from pincite.products.names import name_key
from pincite.products.placing import all_text
from pincite.text.words import terms, words

_UNITS = (
    "mm|cm|m|µm|m²|m2|in|inch|inches|ft|kg|g|mg|lbs?|oz|ml|cl|l|gal|bar|psi|[km]pa|rpm|[km]?hz|k?w|k?va?|vdc|vac"
    "|m?ah?|nm|kn|hp|db|lm|gpm|lpm|cfm|awg|pcs|°[cf]|мм|см|кг|вт"
)
_MEASURE = re.compile(
    rf"\d ?(?:{_UNITS})(?![^\W\d]|(?<=in) \w)|\((?:{_UNITS})\)|\d ?[x×] ?\d|[ø⌀] ?\d|\d[\"″]"
    r"|[€£$¥] ?\d[\d,]{0,6}[.,]\d\d(?![\d,]| [mb]illion)|\d[.,]\d\d ?[€£]",
    re.IGNORECASE,
)
_PART_NUMBER = re.compile(r"\b(?=[A-Z\d-]{0,20}\d{2})[A-Z]{1,6}-?\d[A-Z\d-]{2,20}\b")
_WORDS_ON_A_PAGE_OF_PICTURES = 60
_LINES_ON_A_PAGE_OF_PICTURES = 30
_WORDS_PER_MEASURE = 60
_LOOK_BACK = 20


class TextLine(NamedTuple):
    """Words that stand together on one printed line. Places are fractions of the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    in_title: bool

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def stacked(lines: Iterable[TextLine]) -> Iterator[tuple[TextLine, TextLine]]:
    """Each line with the one that stands just above it, from the top of the page down."""
    ordered = sorted(lines, key=lambda line: line.top)
    for place, line in enumerate(ordered):
        for above in reversed(ordered[max(place - _LOOK_BACK, 0) : place]):
            if line.left < above.right and above.left < line.right and above.middle < line.top:
                if line.top - above.bottom < 2 * line.size:
                    yield above, line
                break


@dataclass(frozen=True)
class PageView:
    number: int
    stored: StoredPage

    @cached_property
    def lines(self) -> list[TextLine]:
        """The horizontal lines, in reading order."""
        text, offset = self.stored.text, self.stored.start_position
        titles = (region for region in self.stored.regions if region.type == "TITLE")
        in_titles = {at for title in titles for at in range(title.start_position, title.end_position)}
        return [
            TextLine(printed, run.left, run.top, run.right, run.bottom, run.start in in_titles)
            for run in self.stored.runs
            if run.direction in ("right", "left")
            and (printed := text[run.start - offset : run.end - offset].strip())
        ]

    @cached_property
    def text(self) -> str:
        return all_text(self.stored)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def labels(self) -> Counter[str]:
        """Its short lines, such as "Dimensions", which the pages of other products tend to repeat."""
        keys = (name_key(line.text.partition(":")[0]) for line in self.lines)
        return Counter(key for key in keys if 3 < len(key) < 30 and key.replace(" ", "").isalpha())

    @cached_property
    def word_count(self) -> int:
        return sum(word.isalpha() for word in words(self.stored.text))

    @cached_property
    def is_pictures(self) -> bool:
        """Whether it has few words, and either a picture or no measures."""
        pictured = any(region.type == "IMAGE" for region in self.stored.regions)
        few = (
            self.word_count <= _WORDS_ON_A_PAGE_OF_PICTURES
            and len(self.lines) <= _LINES_ON_A_PAGE_OF_PICTURES
        )
        return few and (pictured or not self.has_measures)

    @cached_property
    def has_measures(self) -> bool:
        """Whether it has more sizes, ratings, prices or part numbers than ordinary prose has."""
        count = len(_MEASURE.findall(self.stored.text)) + len(set(_PART_NUMBER.findall(self.stored.text)))
        return count >= max(self.word_count / _WORDS_PER_MEASURE, 1)

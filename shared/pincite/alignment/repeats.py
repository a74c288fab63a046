"""Text that is printed again only because a new page begins."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import groupby, islice, takewhile

from pincite.alignment.margins import MarginKey
from pincite.alignment.sentences import ComparedSentence
from pincite.alignment.tokens import words_of
from pincite.text.cell_values import is_amount
from pincite.text.words import YEAR

_MOST_HEADER_LINES = 8


def mark_repeats(
    sides: Sequence[Sequence[ComparedSentence]], page_ends: Sequence[Sequence[int]], running: Set[MarginKey]
) -> None:
    """Sets `is_running` on running headers, and on a table's header that opens a page again.

    A reader may take such a header for rows. Both documents must have it, so only how often it is printed
    goes unreported.
    """
    counts = [Counter(each.words for each in side) for side in sides]
    repeated = {
        each.words
        for side, ends, own in zip(sides, page_ends, counts, strict=True)
        for each in _openings(side, ends)
        if own[each.words] > 1 and all(each.words in other for other in counts)
    }
    for each in (sentence for side in sides for sentence in side):
        if each.row or each.header_of:
            each.is_running |= each.words in repeated
        elif each.start == each.paragraph and (*words_of(each.prefix), *each.words) in running:
            each.is_running |= not each.is_heading or any(own[each.words] > 1 for own in counts)


def _openings(side: Sequence[ComparedSentence], page_ends: Sequence[int]) -> Iterator[ComparedSentence]:
    """The sentences above the first figures of each page."""
    for _, on_page in groupby(side, lambda each: bisect_right(page_ends, each.start)):
        yield from islice(takewhile(_may_head_columns, on_page), _MOST_HEADER_LINES)


def _may_head_columns(sentence: ComparedSentence) -> bool:
    cells = sentence.text.split("\t") if sentence.row else ()
    return not any(is_amount(cell) and not re.fullmatch(YEAR, cell) for cell in cells)

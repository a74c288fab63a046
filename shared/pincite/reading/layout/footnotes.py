"""Footnotes that would stand in the middle of a sentence that runs over the page."""

import re
from collections.abc import Sequence

from pincite.reading.layout.pieces import Block
from pincite.reading.layout.wording import SENTENCE_END

_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}|[*†‡]|\d{1,3}\.? ")
_SMALLER = 0.93
"""The most that a footnote's type measures, as a share of its paragraph's."""


def lift_footnotes(page: list[Block], following: Sequence[Block]) -> None:
    """Moves a page's footnotes above its last paragraph, if that goes on at the top of the next page."""
    opening = next((block for block in following if block.spans), None)
    if opening is None or opening.type != "TEXT":
        return
    first = len(page)
    while first and page[first - 1].type == "TEXT" and page[first - 1].size < _SMALLER * opening.size:
        first -= 1
    if not 0 < first < len(page) or not _MARK.match(page[first].text):
        return
    paragraph = page[first - 1]
    is_running_text = paragraph.type == "TEXT" and (paragraph.line_count > 1 or opening.text[0].islower())
    if is_running_text and not SENTENCE_END.search(paragraph.text[-6:]):
        page.append(page.pop(first - 1))

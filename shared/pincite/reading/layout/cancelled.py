"""Struck and blacked-out words keep their place during layout, so that paragraphs and tables hold."""

import re

from pincite.models.printed import BLACKED_OUT, STRUCK, PrintedSpan
from pincite.reading.layout.pieces import Field, PrintedBlock, PrintedGrid
from pincite.reading.span_words import Word, span_of, words_of

_BAR = re.compile(f"{BLACKED_OUT}+")


def without_cancelled(blocks: list[PrintedBlock]) -> list[PrintedBlock]:
    for block in blocks:
        block.spans = standing(block.spans)
        if block.grid:
            _clear(block.grid)
    return [block for block in blocks if block.spans or block.type == "IMAGE"]


def standing(spans: Field) -> Field:
    """The spans without their struck words, and with one sign for each black bar."""
    return [
        kept
        for span in spans
        for kept in (_rest(span) if STRUCK in span.text or BLACKED_OUT in span.text else [span])
    ]


def _clear(grid: PrintedGrid) -> None:
    grid.headers = list(map(standing, grid.headers))
    rows = [list(map(standing, row)) for row in grid.rows]
    # Merged cells count on each row's number.
    grid.rows = [row for at, row in enumerate(rows) if any(row) or at < grid.header_rows or grid.merged]


def _rest(span: PrintedSpan) -> Field:
    words: list[Word] = []
    for word in words_of(span):
        text = _BAR.sub(BLACKED_OUT, word.text.replace(STRUCK, ""))
        if words and words[-1].text[-1] == text[:1] == BLACKED_OUT:
            words[-1] = Word(words[-1].text + text[1:], words[-1].left, word.right)
        elif words and word.text[0] == STRUCK and text and not text.strip(".,;:!?)"):
            words[-1] = words[-1]._replace(text=words[-1].text + text)
        elif text:
            words.append(word._replace(text=text))
    return [span_of(words, span)] if words else []

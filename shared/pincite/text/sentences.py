"""Sentence boundaries, shared by chunking and citations so that both cut in the same places."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

Span = tuple[int, int]

# The splitter treats a quotation as one sentence, so a stray quotation mark or bracket can swallow a
# whole page; it also slows down on very long input. Windows bound both.
_WINDOW = 20_000
_SURROGATES = re.compile("[\ud800-\udfff]")
_NOTE_MARKS = re.compile(r"(?<=\S)(?:[⁰¹²³⁴-⁹⁽⁾ⁱᵃᵇᶜᵈᵉ]+|[*_]+(?=\s|$))")
"""A footnote's mark, or the end of emphasis, after a full stop."""
_MEASURE = re.compile(r"\d-[a-z]{2,3}\. $")
"""The stop in "19-in. wheels" does not end a sentence."""


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of `text[start:end]`, trimmed, as positions in `text`. A blank line always ends one."""
    end = len(text) if end is None else end
    spans: list[Span] = []
    while start < end:
        window = _SURROGATES.sub("\ufffd", text[start : min(start + _WINDOW, end)])
        cuts = [start + found["start_index"] for found in get_sentence_boundaries("en", window)][1:]
        cuts = [cut for cut in cuts if not _MEASURE.search(text, max(cut - 8, 0), cut)]
        cuts = [marks.end() if (marks := _NOTE_MARKS.match(text, cut, end)) else cut for cut in cuts]
        if start + _WINDOW >= end or not cuts:
            cuts.append(start + len(window))
        for cut in cuts:
            if span := trimmed(text, start, cut):
                spans.append(span)
            start = cut
    return spans


def trimmed(text: str, start: int, end: int) -> Span | None:
    """The span without white space at its ends, or None if nothing is left."""
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return (start, end) if start < end else None


def lines_of(text: str, offset: int) -> Iterator[tuple[Span, str]]:
    """Each line, with its trimmed span in the document. A blank line has an empty one."""
    for line in text.split("\n"):
        start, end = trimmed(line, 0, len(line)) or (0, 0)
        yield (offset + start, offset + end), line
        offset += len(line) + 1

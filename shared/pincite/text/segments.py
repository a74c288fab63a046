"""Sentences as they are claimed and quoted: whole, but never longer than a limit."""

import re
from collections.abc import Iterator

from pincite.text.sentences import Span, sentence_spans, trimmed

_NUMBERED = re.compile(r"(?:^|\b(?:am|vom|zum|im|der|den|Item|Note|Table|Figure) )\w?\d\w?\.$")
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:(?:fig|tab|eq|ref|no|vol|sec|ch|chap|art|para|pt)s?|approx|ca|vs)\.$", re.I
)


def segments(text: str, start: int, end: int, longest: int) -> list[Span]:
    spans: list[Span] = []
    for first, last in sentence_spans(text, start, end):
        if spans and _goes_on(text, spans[-1], first):
            first = spans.pop()[0]
        spans.append((first, last))
    return [piece for span in spans for piece in _shortened(text, *span, longest)]


def _goes_on(text: str, before: Span, start: int) -> bool:
    """Whether the splitter stopped too soon, as at "1.", "am 3. Mai", "Figs. 3" or "approx. five"."""
    ending = text[max(before[0], before[1] - 14) : before[1]]
    if "\n" in text[before[1] : start] or not ending.endswith("."):
        return False
    if text[start].isdecimal() and _BEFORE_A_NUMBER.search(ending):
        return True
    return bool(_NUMBERED.search(ending)) or (text[start].islower() and len(ending.rpartition(" ")[2]) < 8)


def _shortened(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    while end - start > longest:
        window = start + longest // 4, start + longest * 3 // 4
        cuts = (text.rfind(mark, *window) for mark in (". ", "; ", ", ", "，", " "))
        cut = next((cut + 1 for cut in cuts if cut > 0), window[1])
        if span := trimmed(text, start, cut):
            yield span
        start = cut
    if span := trimmed(text, start, end):
        yield span

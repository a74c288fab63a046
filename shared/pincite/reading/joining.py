"""How two spans are joined: by a space, by nothing, or by mending a word that a line's end has broken."""

import re
from collections.abc import Iterable

from pincite.models.printed import PrintedSpan
from pincite.reading.characters import as_raised
from pincite.reading.layout.wording import CLOSER, CURRENCY

_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_HYPHENATED_PREFIXES = frozenset(["self", "non", "well", "half", "cross", "high", "low", "long", "short"])
_BEFORE_FIGURES = frozenset(["about", "above", "at", "below", "between", "from", "is", "of", "to", "was"])
"""After one of these, a dash that ends a line is a minus sign."""
_CONJUNCTIONS = frozenset(["and", "or", "to", "und", "oder", "bzw", "en", "och", "og"])


def as_mark_of(before: PrintedSpan, span: PrintedSpan) -> str:
    """A smaller span's text, in superscripts if it is a raised mark that was drawn apart from its word."""
    rise = (before.bottom - 0.2 * before.size) - (span.bottom - 0.2 * span.size)
    is_mark = (
        span.size < 0.9 * before.size
        and 0.15 * before.size < rise < 0.8 * before.size
        and abs(span.left - before.right) < before.size / 2
    )
    return as_raised(span.text, before.text[-1].isdigit()) if is_mark else span.text


class SpanJoiner:
    """Whether a hyphen belongs to its word is judged by how the document spells the word elsewhere."""

    def __init__(self, spans: Iterable[PrintedSpan]) -> None:
        self._words = _whole_words(spans)

    def joint(self, before: PrintedSpan, after: PrintedSpan) -> tuple[int, str]:
        """How many characters to drop from the end of `before`, and what to put between the two."""
        if before.text in CURRENCY or (len(after.text) <= 3 and CLOSER.fullmatch(after.text)):
            return 0, ""
        level = before.top - before.size < after.top < before.bottom - 0.5 * min(before.size, after.size)
        if level and after.left >= before.left:
            return 0, "" if -before.size < after.left - before.right < 0.12 * before.size else " "
        last, first = before.text[-1], after.text[0]
        if last in "-‐" and before.text[-2:-1].isalnum():
            head, tail = before.text.rpartition(" ")[2][:-1], after.text.partition(" ")[0]
            return self._at_hyphen(head, tail, among_capitals=" " in before.text and before.text.isupper())
        if (
            last in "-−"
            and first.isdecimal()
            and before.text[:-1].rstrip().rpartition(" ")[2] in _BEFORE_FIGURES
        ):
            return 0, ""
        if last > "\u0e00" and _UNSPACED.match(last) and _UNSPACED.match(first):
            return 0, ""
        return 0, "" if last == "/" and before.text[-2:-1].isalnum() else " "

    def _at_hyphen(self, head: str, tail: str, among_capitals: bool) -> tuple[int, str]:
        if not (head[-1].isalpha() and tail[0].isalpha()) or (tail[0].isupper() and not head.isupper()):
            return 0, ""
        # A code keeps its hyphen. Among other capitals, a word in capitals may be an ordinary one.
        is_code = any(map(str.isdecimal, head)) or (head.isupper() and not among_capitals)
        head, tail = head.lower().strip(_PUNCTUATION), tail.lower().strip(_PUNCTUATION)
        if head + tail in self._words:
            return 1, ""
        if (is_code and tail not in _CONJUNCTIONS) or f"{head}-{tail}" in self._words:
            return 0, ""
        if tail in _CONJUNCTIONS and len(tail) > 2:
            return 0, " "  # "short- and long-term"
        if head in _HYPHENATED_PREFIXES and len(tail) > 4:
            return 0, ""
        both_are_words = all(
            len(part) > 2 and part in self._words for part in (head.rpartition("-")[2], tail)
        )
        return int(not both_are_words), ""


def _whole_words(spans: Iterable[PrintedSpan]) -> set[str]:
    """The document's words, leaving out both halves of each word that a line's end breaks."""
    words: set[str] = set()
    broken = False
    for span in spans:
        words.update(span.text.split(" ")[broken:])
        broken = span.text[-1] in "-‐"
    return {word.lower().strip(_PUNCTUATION) for word in words}

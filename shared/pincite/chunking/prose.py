"""The strategies that need only text: `fixed`, `semantic` and `hybrid`."""

import re
from collections.abc import Iterator

from pincite.chunking.packing import Break, Piece, pack
from pincite.text.sentences import Span, sentence_spans, trimmed

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_CLAUSE_END = re.compile(r"\n|[;:,]\s|[；：，、]")
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_WORD_START = re.compile(r"(?<=\s)\S")


def fixed_spans(text: str, start: int, end: int, size: int, overlap: int) -> Iterator[Span]:
    """Cuts by size, at a space unless one word is longer than a chunk."""
    covered = start
    while rest := trimmed(text, covered, end):
        end = rest[1]
        if start == covered or rest[0] - start >= size:
            start = rest[0]
        if end - start <= size:
            yield start, end
            return
        last_space = _LAST_SPACE.match(text, rest[0], start + size + 1)
        if last_space is None and start < rest[0] and _LAST_SPACE.match(text, rest[0], rest[0] + size + 1):
            # The next word fits whole, but not after the overlap.
            start = covered
            continue
        span = trimmed(text, start, last_space.end() if last_space else start + size) or rest
        yield span
        covered = span[1]
        earliest = max(covered - overlap, start + 1)
        word = _WORD_START.search(text, earliest, covered)
        start = word.start() if word else covered if last_space else earliest


def semantic_spans(text: str, start: int, end: int, size: int, overlap: int) -> Iterator[Span]:
    """Cuts at paragraphs and sentences. A sentence too long for a chunk is cut at its lines and clauses."""
    return pack(list(prose_pieces(text, start, end, size)), size, overlap)


def hybrid_spans(text: str, start: int, end: int, size: int, overlap: int) -> Iterator[Span]:
    """Cuts at paragraphs and sentences. A sentence too long for a chunk is cut by size."""
    for span in pack(list(_sentences(text, start, end)), size, overlap):
        yield from fixed_spans(text, *span, size, overlap)


def prose_pieces(text: str, start: int, end: int, size: int) -> Iterator[Piece]:
    for sentence in _sentences(text, start, end):
        if sentence.end - sentence.start <= size:
            yield sentence
            continue
        before = sentence.before
        for clause in _split(text, sentence.start, sentence.end, _CLAUSE_END):
            for span in fixed_spans(text, *clause, size, 0):
                yield Piece(*span, before)
                before = Break.WITHIN_SENTENCE


def _sentences(text: str, start: int, end: int) -> Iterator[Piece]:
    for paragraph in _split(text, start, end, _PARAGRAPH_BREAK):
        for number, span in enumerate(sentence_spans(text, *paragraph)):
            yield Piece(*span, Break.SENTENCE if number else Break.PARAGRAPH)


def _split(text: str, start: int, end: int, after: re.Pattern[str]) -> Iterator[Span]:
    for cut in [*(found.end() for found in after.finditer(text, start, end)), end]:
        if span := trimmed(text, start, cut):
            yield span
        start = cut

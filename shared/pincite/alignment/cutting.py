"""Cutting a document into the sentences that are compared. Running and repeated headers are left out."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from operator import attrgetter

from pincite.alignment.margins import MarginKey, Margins
from pincite.alignment.numbering import DIVISIONS, mark_contents, mark_numbering, prefix_of, rank_of
from pincite.alignment.sentences import ComparedSentence, RowAt, Side
from pincite.alignment.tokens import BULLETS, words_of
from pincite.models.tables import DataTable
from pincite.text.segments import segments
from pincite.text.sentences import Span, lines_of, trimmed

_LONGEST_SENTENCE = 1_500
_LONGEST_HEADING, _LONGEST_UNMARKED_HEADING = 200, 60
_LINE_WIDTHS = range(25, 81)
"""A paragraph counts as wrapped only if the length of its longest line is in this range."""
_FULL = 0.75
_WIDEST_WRAPPED = 125
"""A longer line that ends a sentence is a whole paragraph, even if the next starts in lower case."""
_BLOCK = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")
_BULLET = re.compile(rf"(?:(?:[-*+–—]|#{{1,6}}|o(?= +[A-Z]))[ \t]+(?![\d.]+\s*$)|[{BULLETS}·\ufffd]\s*)+")
_INNER_BULLET = re.compile(rf"(?<=\s)[{BULLETS}]")
_BROKEN_WORD = re.compile(r"[^\W\d]-[^\W\d]")
_CLAUSE = re.compile(r"[1-9]\d*(?:\.\d+)+ +[A-Z]")
_STOP = re.compile(r"[.!?:;][\"'”’)]?(?:\s|$)|[。！？]")
_ENDS_AN_ITEM = re.compile(r"(?:[.!?:;。！？：；][\"'”’)]?|[;,] (?:and|or))\s*$")
_COUNTING_COLUMN = re.compile(r"(?:#|no|nr|clause|section|item|step|pos)?\.?", re.IGNORECASE)
_SPACES = str.maketrans("\n\r\f", "   ")


def cut(side: Side, text: str, margins: Margins, running: Set[MarginKey]) -> list[ComparedSentence]:
    """The document's sentences in order. `running` holds the headers and footers of both documents."""
    left_out, doubtful = margins.spans(running)
    tabled = list(_tables(side, text))
    regions = [each for page in side.pages for each in page.regions]
    titles = {each.start_position for each in regions if each.type == "TITLE"}
    typed = {each.start_position for each in side.map.sections if each.name} - titles
    headings = titles | typed
    notes = {each.start_position for each in regions if each.type == "COMMENT"}
    # A section's heading may be the running header of its pages too.
    doubtful += [each for each in left_out if each[0] in headings]
    skipped = sorted([*(each for each in left_out if each[0] not in headings), *(s for s, _ in tabled)])
    sentences = [sentence for _, own in tabled for sentence in own]
    files = {after.start_position for before, after in pairwise(side.pages) if before.detail != after.detail}
    cuts = sorted({*headings, *notes, *files, *(edge for span in doubtful for edge in span)})
    for start, end in _between(skipped, cuts, len(text)):
        for paragraph in _paragraphs(text, start, end, start in typed):
            is_heading = paragraph[0] in headings and paragraph[1] - paragraph[0] <= _LONGEST_SENTENCE
            sentences += _sentences(text, *paragraph, is_heading, paragraph[0] in notes)
    sentences = sorted((each for each in sentences if each.words or each.row), key=attrgetter("start"))
    maybe_running = {start for start, _ in doubtful}
    for each in sentences:
        each.is_running = each.paragraph in maybe_running
    mark_numbering(sentences)
    mark_contents(sentences, side.pages)
    _mark_numbered_headings(sentences, text, has_headings=bool(headings))
    return sentences


def _tables(side: Side, text: str) -> Iterator[tuple[Span, list[ComparedSentence]]]:
    """Yields the span and the rows of each table part. A header that repeats the previous one is skipped."""
    last: DataTable | None = None
    last_end, ends = 0, side.map.page_ends
    for part in side.tables.parts:
        table, sentences = side.tables.tables[part.table], []
        is_repeated = last is not None and last.header == table.header
        is_repeated &= last is table or not text[last_end : part.start].strip()
        for (start, end), _ in () if is_repeated else lines_of(text[part.start : part.starts[0]], part.start):
            sentences.append(ComparedSentence(start, text[start:end], start, header_of=table))
        page = side.pages[bisect_right(ends, part.starts[0])]
        may_count = bool(_COUNTING_COLUMN.fullmatch(table.columns[0].title))
        for at, (start, end) in enumerate(zip(part.starts, part.ends, strict=True)):
            line = text[start:end]
            prefix = prefix_of(line) if may_count else ""
            sentences.append(
                ComparedSentence(start, line, start, prefix, row=RowAt(table, part, at, bool(page.sheet)))
            )
        # Text between two rows is compared too, though it is usually only a line of dashes.
        for before, after in pairwise(list(sentences)):
            if after.start - before.end > 1 and (span := trimmed(text, before.end, after.start)):
                sentences.append(ComparedSentence(span[0], text[slice(*span)], span[0]))
        last, last_end = table, part.ends[-1]
        yield (part.start, part.ends[-1]), sentences


def _between(skipped: Sequence[Span], cuts: Sequence[int], length: int) -> Iterator[Span]:
    """All of the text that is not skipped, divided at the cuts."""
    at = 0
    for start, end in (*skipped, (length, length)):
        if at < start:
            yield from pairwise([at, *cuts[bisect_right(cuts, at) : bisect_right(cuts, start - 1)], start])
        at = max(at, end)


def _paragraphs(text: str, start: int, end: int, opens_with_heading: bool) -> Iterator[Span]:
    """A paragraph ends at a blank line, at a bullet, and at a line break that is not mere wrapping."""
    for block in _BLOCK.finditer(text, start, end):
        lines, at, cuts = block[0].split("\n"), block.start(), []
        width = min(max(map(len, lines)), _LINE_WIDTHS[-1])
        is_prose = bool(_STOP.search(block[0]))
        for line, following in pairwise(lines):
            is_heading = opens_with_heading and at == start
            at += len(line) + 1
            is_broken = _BROKEN_WORD.search(line.rstrip()[-2:] + following.lstrip()[:1])
            if is_heading or not (
                is_broken or (is_prose and _is_wrapped(line.rstrip(), following.strip(), width))
            ):
                cuts.append(at)
        cuts += (found.start() for found in _INNER_BULLET.finditer(text, *block.span()))
        for first, last in pairwise([block.start(), *sorted(set(cuts)), block.end()]):
            if span := trimmed(text, first, last):
                yield span


def _is_wrapped(line: str, following: str, width: int) -> bool:
    is_full = width in _LINE_WIDTHS and len(line) + len(following.partition(" ")[0]) >= _FULL * width
    has_ended = bool(_ENDS_AN_ITEM.search(line[-8:]))
    if _BULLET.match(following) or prefix_of(following):
        # The next line of a wrapped sentence may happen to start with a dash or a figure.
        is_item = _bullet_shape(line.lstrip()) == _bullet_shape(following)
        last = line.rpartition(" ")[2]
        is_clause = _CLAUSE.match(following) and not (last.islower() or DIVISIONS.fullmatch(last))
        return is_full and not (has_ended or is_item or is_clause or following[0] == "#")
    if has_ended and len(line) > _WIDEST_WRAPPED:
        return False
    return is_full or following[:1].islower() or line.endswith(",")


def _bullet_shape(line: str) -> str:
    """The shape of the line's bullet or number, which is equal for two items of one list: "(x)"."""
    return re.sub(r"\w+", "x", bullet[0] if (bullet := _BULLET.match(line)) else prefix_of(line)).strip()


def _sentences(
    text: str, start: int, end: int, is_heading: bool, is_note: bool
) -> Iterator[ComparedSentence]:
    bullet = _BULLET.match(text, start, end)
    first = bullet.end() if bullet else start
    line = text[first:end].translate(_SPACES)
    prefix = prefix_of(line)
    spans = [(0, len(line))] if is_heading else segments(line, len(prefix), len(line), _LONGEST_SENTENCE)
    for at, (opening, closing) in enumerate(spans):
        opening = first + opening * bool(at)
        own = text[opening : first + closing]
        yield ComparedSentence(
            opening, own, start, "" if at else prefix, is_heading=is_heading, is_note=is_note
        )


def _mark_numbered_headings(sentences: Sequence[ComparedSentence], text: str, *, has_headings: bool) -> None:
    """Marks a paragraph like "Item 7. Results." as a heading, whatever the reader made of it.

    In a document without marked headings, "7. Results" is one too.
    """
    for at, each in enumerate(sentences):
        is_alone = all(other.paragraph != each.paragraph for other in sentences[at + 1 : at + 2])
        if each.row or each.header_of or each.is_note or each.is_contents or each.start != each.paragraph:
            continue
        is_named = each.is_numbered and rank_of(each.prefix)[0] not in (
            "",
            "other",
            "step",
            "table",
            "figure",
        )
        is_short = len(each.text) <= _LONGEST_UNMARKED_HEADING and each.text[-1].isalnum()
        stands_apart = not text[max(each.start - 2, 0) : each.start].strip()
        is_typed = (
            not has_headings and is_short and stands_apart and (each.is_numbered or each.text.isupper())
        )
        if is_alone and (is_typed or (is_named and len(each.text) <= _LONGEST_HEADING)):
            each.is_heading = bool(words_of(each.text))

"""Footnotes and comments, placed so that they break no sentence that runs on to the next column or page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pincite.models.printed import Comment, PrintedSpan
from pincite.reading.comments import comment_prefix, with_prefix
from pincite.reading.geometry import around
from pincite.reading.layout.pieces import PrintedBlock
from pincite.reading.layout.wording import SENTENCE_END
from pincite.reading.span_words import span_of, words_of
from pincite.text.sentences import sentence_spans

_RAISED_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁽*†‡]")
_MARK = re.compile(
    rf"{_RAISED_MARK.pattern}|[§¶]|[(\[]?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)\]]? |\d{{1,3}}[A-Z]"
)
_SMALLER = 0.93
"""The most that a footnote's type measures, as a share of its paragraph's."""


def comment_blocks(comments: Sequence[Comment]) -> Iterator[PrintedBlock]:
    for text, author, box in comments:
        for part in with_prefix(comment_prefix(author), text):
            yield PrintedBlock("COMMENT", box, [PrintedSpan(part, *box, size=0)], settled=True)


def lift_notes(page: list[PrintedBlock], following: Sequence[PrintedBlock]) -> None:
    """Moves notes above the paragraph before them, if that goes on after them."""
    opening = [block for block in following if block.spans][:1]
    at = 0
    while at < len(page) - 1:
        paragraph, end = page[at], at + 1
        while paragraph.type == "TEXT" and end < len(page) and _is_note(page[end], paragraph):
            end += 1
        notes, sequel = page[at + 1 : end], page[end : end + 1] or opening
        if notes and sequel and _runs_past(paragraph, notes, sequel[0], is_last=end == len(page)):
            # The page's first paragraph may itself finish a sentence of the page before.
            head, tail = _at_last_sentence(paragraph) if at == 0 else ([], paragraph)
            page[at:end] = [*head, *notes, tail]
            end += len(head)
        at = end


def _is_note(block: PrintedBlock, paragraph: PrintedBlock) -> bool:
    if block.type == "COMMENT":
        return True
    return (
        (block.type == "TEXT" or (block.type == "TABLE" and bool(_MARK.match(block.text))))
        and block.box.top > paragraph.box.top
        and (
            min(block.size, block.spans[0].size) < _SMALLER * paragraph.size
            or bool(_RAISED_MARK.match(block.spans[0].text))
        )
    )


def _runs_past(
    paragraph: PrintedBlock, notes: Sequence[PrintedBlock], sequel: PrintedBlock, is_last: bool
) -> bool:
    if sequel.type != "TEXT" or SENTENCE_END.search(paragraph.text[-6:].rstrip("⁾")):
        return False
    if not (is_last or sequel.box.left > paragraph.box.right) or sequel.size < _SMALLER * paragraph.size:
        return False
    goes_on = sequel.text[0].islower()
    # A footnote that began on the page before has no mark.
    is_marked = any(note.type == "COMMENT" or _MARK.match(note.text) for note in notes)
    is_running_text = paragraph.line_count > 1 or paragraph.text.count(" ") > 7
    return (is_marked or is_running_text) if goes_on else (is_marked and is_running_text)


def _at_last_sentence(paragraph: PrintedBlock) -> tuple[list[PrintedBlock], PrintedBlock]:
    """What comes before its last sentence, if anything does, and that sentence."""
    offset = sentence_spans(paragraph.text)[-1][0]
    head: list[PrintedSpan] = []
    tail = list(paragraph.spans)
    while offset > len(tail[0].text):
        offset -= len(tail[0].text) + 1
        head.append(tail.pop(0))
    if count := tail[0].text.count(" ", 0, offset):
        words = words_of(tail[0])
        head.append(span_of(words[:count], tail[0]))
        tail[0] = span_of(words[count:], tail[0])
    if not head:
        return [], paragraph
    return [replace(paragraph, spans=head, box=around(head))], replace(
        paragraph, spans=tail, box=around(tail)
    )

"""Which paragraphs are titles, captions and formulas, judged against the document's usual type."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pincite.models.printed import BOLD, ITALIC, PrintedSpan
from pincite.reading.geometry import holds
from pincite.reading.layout.pieces import PrintedBlock
from pincite.reading.layout.wording import BULLET, CAPTION, SCALE_NOTE, is_formula
from pincite.text.words import fold

_LONGEST_TITLE = 200
_LOWEST_LEVEL = 6
_NUMBERED = re.compile(r"\d{1,2}((?:\.\d{1,2}){1,4})\.? ")
_WORD = re.compile(r"[^\W\d_]{2}|[A-Z]-?\d")
_CAPITALISED = re.compile(
    r"[A-Z][a-z]{3,}(?: (?:[A-Z][a-z-]+|[a-z]{1,4}|&)){0,6}(?: [A-Z][a-z-]+)|[A-Z][a-z]{4,}"
)
_NOT_A_NAME = re.compile(r"[\W\d_]+")


class BodyType(NamedTuple):
    """How most of a document's text is set."""

    size: float
    style: int


def body_type(spans: Iterable[PrintedSpan]) -> BodyType:
    """Long lines count most, so that the small type of many tables does not pass for the text's."""
    weights: Counter[tuple[float, int]] = Counter()
    for span in spans:
        weights[span.size, span.style] += min(len(span.text), 80) ** 2
    return BodyType(*max(weights, key=weights.__getitem__, default=(10, 0)))


def name_kinds(blocks: Sequence[PrintedBlock], body: BodyType, bookmarks: Iterable[str]) -> None:
    """`bookmarks` are the titles of those that lead to this page."""
    marked = {_bare(title) for title in bookmarks} - {""}
    pictures = [block.box for block in blocks if block.type == "IMAGE"]
    prose = [
        span for block in blocks if block.type == "TEXT" and block.line_count > 2 for span in block.spans
    ]
    if len(prose) >= 6:
        body = max(body, body_type(prose))
    for at, block in enumerate(blocks):
        if block.type != "TEXT" or block.settled or block.line_count > 12:
            continue
        text = block.text
        if CAPTION.match(text):
            block.type = "CAPTION"
        elif is_formula(text):
            block.type = "FORMULA"
        elif len(text) <= _LONGEST_TITLE and _WORD.search(text):
            following = blocks[at + 1] if at + 1 < len(blocks) else None
            in_picture = block.size < 1.3 * body.size and any(holds(box, block.box) for box in pictures)
            if (marked and _bare(text) in marked) or (
                not in_picture and _is_title(block, text, body, following)
            ):
                block.type = "TITLE"
            elif following and following.type == "TABLE" and SCALE_NOTE.search(text) and _is_aside(text):
                block.type = "CAPTION"


def title_levels(titles: Sequence[PrintedBlock]) -> list[int]:
    """Larger, bolder and capital titles rank higher. A rare look shares the rank of the next common one."""
    looks = [_look(title) for title in titles]
    counts = Counter(looks)
    levels, level = {}, 1
    for look in sorted(counts, reverse=True):
        levels[look] = min(level, _LOWEST_LEVEL)
        level += counts[look] >= 0.02 * len(looks)
    return [levels[look] for look in looks]


def _look(title: PrintedBlock) -> tuple[int, int, int, bool, bool]:
    text = title.text
    numbered = _NUMBERED.match(text)
    depth = numbered[1].count(".") if numbered else 0
    return round(title.size), title.style & BOLD, -depth, text.isupper(), not title.style & ITALIC


def _is_title(block: PrintedBlock, text: str, body: BodyType, following: PrintedBlock | None) -> bool:
    scale = block.size / body.size
    if block.line_count > 3 or _is_aside(text) or BULLET.fullmatch(text[0]) or text[-1] in ",;，；":
        return False
    is_sentence = text[-1] in ".。" and text.count(" ") > 7
    if scale >= 1.15:
        return not (is_sentence and scale < 1.6) and not (text[0].islower() and text.count(" ") > 5)
    if scale < 0.85 or is_sentence or text[0].islower():
        return False
    if block.style & BOLD and not body.style & BOLD:
        return True
    if block.line_count > 1 or len(text) > 80 or text[-1] in ".:。：" or following is None:
        return False
    # Capitals, italics or a number mark a heading only if some text follows.
    stands_out = (text.isupper() and len(text) > 5) or block.style & ~body.style or _NUMBERED.match(text)
    if _CAPITALISED.fullmatch(text):
        return bool(stands_out and len(following.text) > 60) or (
            following.type == "TEXT" and following.line_count > 1
        )
    return bool(stands_out) and (following.line_count > 1 or len(following.text) > 60)


def _is_aside(text: str) -> bool:
    return (text[0] in "(（" and text[-1] in ")）") or bool(len(text) < 60 and SCALE_NOTE.search(text[:30]))


def _bare(title: str) -> str:
    return _NOT_A_NAME.sub("", fold(title))

"""From a span of the document's text to its place on the page, without opening the PDF."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from pincite.models.pages import Box, Run, StoredPage
from pincite.models.pictures import PictureBox
from pincite.models.word_edges import unpack_edges

_WORD = re.compile(r"\S+")


def boxes_for(start: int, end: int, pages: Sequence[StoredPage]) -> list[Box]:
    """One box for each printed line of the span, in reading order. A file without page images has none."""
    return [
        Box(page_number=page.page_number, left=run.left, top=run.top, right=run.right, bottom=run.bottom)
        for page in pages
        if page.page_number and not page.is_slide
        for run in _lines(start, end, page)
    ]


def picture_boxes_for(start: int, end: int, pages: Sequence[StoredPage]) -> list[PictureBox]:
    """Like `boxes_for`, for words that were read in the pictures within a file."""
    return [
        PictureBox(picture=region.picture.id, left=run.left, top=run.top, right=run.right, bottom=run.bottom)
        for page in pages
        for region in page.regions
        if region.picture
        for run in _lines(max(start, region.start_position), min(end, region.end_position), page)
    ]


def _lines(start: int, end: int, page: StoredPage) -> list[Run]:
    lines: list[Run] = []
    for run in page.runs[bisect_right(page.runs, start, key=attrgetter("end")) :] if start < end else ():
        if run.start >= end:
            break
        text = page.text[run.start - page.start_position : run.end - page.start_position]
        if part := _narrow(run, text, start - run.start, end - run.start):
            _add_to_line(lines, part)
    return lines


def _narrow(run: Run, text: str, start: int, end: int) -> Run | None:
    """The run with only the box of `text[start:end]`."""
    if start <= 0 < len(text) <= end and text == text.strip():  # most runs of a long quote
        return run
    words = [word.span() for word in _WORD.finditer(text)]
    if len(run.edges) == 2 * len(words):
        edges = unpack_edges(run.edges)
    else:
        edges = [at / len(text) for word in words for at in word]
    reach: list[float] = []
    for (first, last), begins, ends in zip(words, edges[::2], edges[1::2], strict=True):
        if first < end and start < last:
            step = (ends - begins) / (last - first)
            reach += (begins + step * max(start - first, 0), ends - step * max(last - end, 0))
    if not reach:
        return None
    low, high = min(reach), max(reach)
    if run.direction in ("left", "up"):
        low, high = 1 - high, 1 - low
    if run.direction in ("right", "left"):
        return run._replace(
            left=_between(run.left, run.right, low), right=_between(run.left, run.right, high)
        )
    return run._replace(top=_between(run.top, run.bottom, low), bottom=_between(run.top, run.bottom, high))


def _between(first: float, last: float, share: float) -> float:
    return round(first + (last - first) * share, 4)


def _add_to_line(lines: list[Run], run: Run) -> None:
    # Several lines are tried, since a table's row returns to an earlier line after each cell that wraps.
    for index in range(len(lines) - 1, max(len(lines) - 8, -1), -1):
        line = lines[index]
        if _on_one_line(line, run):
            lines[index] = line._replace(
                left=min(line.left, run.left),
                top=min(line.top, run.top),
                right=max(line.right, run.right),
                bottom=max(line.bottom, run.bottom),
            )
            return
    lines.append(run)


def _on_one_line(one: Run, other: Run) -> bool:
    across = one.direction in ("right", "left")
    if across != (other.direction in ("right", "left")):
        return False
    (low, high), (other_low, other_high) = (
        (run.top, run.bottom) if across else (run.left, run.right) for run in (one, other)
    )
    return min(high, other_high) - max(low, other_low) > 0.5 * min(high - low, other_high - other_low)

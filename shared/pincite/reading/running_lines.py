"""Running headers, footers and page numbers: what repeats at the edges of pages, apart from their text."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from pincite.models.printed import BOLD, Print, PrintedSpan, Rect
from pincite.reading.geometry import around, shared_width, to_display
from pincite.reading.labels import PrintedNumber
from pincite.reading.layout.wording import BULLET, CURRENCY, ENUMERATOR, SCALE_NOTE, is_amount, is_figure
from pincite.reading.margins import Edge, EdgeLine

_NEARBY_PAGES = 6
_LEAST_CLEARANCE = 0.55
_DEEPEST_FOOTER = 0.15
_MANY_PAGES = 12
_MOST_PARTS = 4
_SIDE_MARGIN = 0.085
_NUMBER = re.compile(r"\d{1,9}")

_Key = tuple[str, int, int]


def find_running_lines(
    pages: Sequence[Sequence[Edge]],
    page_numbers: Sequence[Sequence[PrintedNumber]],
    span_counts: Sequence[int],
    body_size: float,
) -> list[list[PrintedSpan]]:
    repeats = _Repeats(pages, body_size)
    running = [
        dict.fromkeys(
            span for edge in edges for span in _running_spans(edge, page, page_numbers[page], repeats)
        )
        for page, edges in enumerate(pages)
    ]
    emptied = [0 < count == len(spans) for spans, count in zip(running, span_counts, strict=True)]
    # Where most pages would be left with nothing, what repeats is their text.
    repeats_are_text = sum(emptied) > len(pages) / 2
    return [
        list(
            ({} if empty and repeats_are_text else spans)
            | dict.fromkeys(number.span for number in numbers if number.is_whole_span)
        )
        for spans, empty, numbers in zip(running, emptied, page_numbers, strict=True)
    ]


def find_side_tabs(pages: Sequence[Print]) -> list[list[PrintedSpan]]:
    """Thumb indexes and the like: words that keep their place in a side margin, outside all other text."""
    places = [_in_side_margins(printed) for printed in pages]
    counts = Counter(place for page in places for place in set(page.values()))
    found = []
    for printed, page in zip(pages, places, strict=True):
        tabs = [span for span, place in page.items() if counts[place] >= 3]
        if tabs:
            rest = [
                to_display(span, span.turn, *printed[:2])
                for span in printed.spans
                if span not in page and len(span.text) > 20
            ]
            text = around(rest) if rest else Rect(printed.width / 2, 0, printed.width / 2, printed.height)
            tabs = [
                span
                for span in tabs
                if shared_width(to_display(span, span.turn, *printed[:2]), text) < span.size
            ]
        # The labels of a form or table that comes on every page stand level with their values.
        level = {round(span.bottom) for span in printed.spans if span not in page} if tabs else set()
        found.append([] if all(round(span.bottom) in level for span in tabs) else tabs)
    return found


def _in_side_margins(printed: Print) -> dict[PrintedSpan, tuple[str, int]]:
    low, high = _SIDE_MARGIN * printed.width, (1 - _SIDE_MARGIN) * printed.width
    places = {}
    for span in printed.spans:
        box = to_display(span, span.turn, printed.width, printed.height) if span.turn else span
        if (box.right < low or box.left > high) and not (
            is_figure(span.text)
            or ENUMERATOR.fullmatch(span.text)
            or BULLET.fullmatch(span.text)
            or span.text in CURRENCY
        ):
            places[span] = span.text, round(box.top / 8)
    return places


class _Repeats:
    """On which pages, and how far from their edge, each span of the edges comes again."""

    def __init__(self, pages: Sequence[Sequence[Edge]], body_size: float) -> None:
        self.body_size = body_size
        self._page_count = len(pages)
        self._seen: dict[_Key, list[tuple[int, float]]] = defaultdict(list)
        for page, edges in enumerate(pages):
            lines = [line for edge in edges for line in edge if len(line.spans) <= 2 * _MOST_PARTS]
            insets = {
                key: line.inset for line in lines for span in line.spans for key in self._keys(span, page)
            }
            for key, inset in insets.items():
                self._seen[key].append((page, inset))

    def is_running(self, span: PrintedSpan, line: EdgeLine, page: int) -> bool:
        for key in self._keys(span, page):
            seen = self._seen.get(key, [])
            if span.size > 1.15 * self.body_size:
                # A heading, unless it is on most pages; even then it is one where it first appears.
                if len(seen) >= max(4, self._page_count / 2) and page != seen[0][0]:
                    return True
                continue
            nearby = seen[
                bisect_left(seen, (page - _NEARBY_PAGES,)) : bisect_left(seen, (page + _NEARBY_PAGES + 1,))
            ]
            if len(seen) >= _MANY_PAGES and len(nearby) > _NEARBY_PAGES:
                return True
            in_place = sum(abs(inset - line.inset) < 0.012 for _, inset in nearby)
            # A few pages in a row may also open with the same table or the same heading.
            persists = len(seen) >= min(self._page_count / 3, _MANY_PAGES) or (
                line.clearance > 1.2 and not span.style & BOLD
            )
            if line.in_margin and persists and in_place >= min(3, max(self._page_count, 2)):
                return True
        return False

    def _keys(self, span: PrintedSpan, page: int) -> list[_Key]:
        """The text itself, and the text with any one number that might count the pages."""
        text, size = span.text, round(span.size)
        keys = [(text, size, 0)]
        if len(text) < 160 and not span.style and span.size <= 1.15 * self.body_size:
            numbers = _NUMBER.findall(text)[-3:]
            keys += [(_NUMBER.sub("#", text), size, int(number) - page) for number in numbers]
        return keys


def _heads_columns(line: EdgeLine, inner: list[EdgeLine]) -> bool:
    """A table's header may be repeated at the top of every page."""
    if len(line.spans) < 2 or not inner or line.clearance > 2 or inner[0].spans[0].top < line.spans[0].top:
        return False
    row = inner[0].spans
    over = all(any(shared_width(span, cell) > 0 for cell in row) for span in line.spans)
    return (
        over
        and len(row) >= len(line.spans)
        and any(is_amount(cell.text) for cell in row[1:])
        and not any(is_amount(span.text) for span in line.spans)
    )


def _running_spans(
    edge: Edge, page: int, page_numbers: Sequence[PrintedNumber], repeats: _Repeats
) -> list[PrintedSpan]:
    """The spans of the outer lines that repeat or hold the page's number, up to the last gap among them."""
    found: list[PrintedSpan] = []
    pending: list[PrintedSpan] = []
    for depth, line in enumerate(edge):
        numbers = [number.span for number in page_numbers if number.line is line]
        if not numbers and not _may_run(line, edge[depth + 1 : depth + 2], beside_running=bool(found)):
            break
        spans = [
            span
            for span in line.spans
            if span in numbers or (not is_amount(span.text) and repeats.is_running(span, line, page))
        ]
        if numbers:  # the name of a short section is on too few pages to be seen to repeat
            spans = [
                span
                for span in line.spans
                if span in spans or not (span.style & BOLD or span.size > 1.15 * repeats.body_size)
            ]
        elif sum(len(span.text) for span in spans) < 0.5 * sum(len(span.text) for span in line.spans):
            break
        pending += spans
        if line.clearance >= _LEAST_CLEARANCE or spans == numbers:
            found, pending = found + pending, []
    return found


def _may_run(line: EdgeLine, inner: list[EdgeLine], beside_running: bool) -> bool:
    if not (line.inset < _DEEPEST_FOOTER or beside_running) or len(line.spans) > _MOST_PARTS:
        return False
    if any(span.line for span in line.spans):  # a margin's numbers count the text's own lines
        return False
    return not SCALE_NOTE.search(line.text) and not _heads_columns(line, inner)

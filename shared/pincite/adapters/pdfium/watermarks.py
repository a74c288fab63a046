"""Words that are stamped across a page, and belong to none of its lines."""

from collections.abc import Sequence

from pincite.adapters.pdfium.text import ReadSpan
from pincite.adapters.pdfium.text_page import TextPage
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import Rect
from pincite.reading.geometry import holds, shared_height, shared_width, to_display

# In points.
_SMALLEST_SLANTED = 24
_SMALLEST_LEVEL = 16
_LARGER = 1.6
"""A level watermark is this many times as large as the text that it crosses."""
_MOST_INK = 0.45
"""How dark a faint watermark is, where black on white paper is 1."""
_WHITE_INK = 0.02
_SHORTEST = 3


def find_watermarks(
    page: TextPage, spans: Sequence[ReadSpan], rules: Sequence[Rect], view: VisibleArea
) -> list[ReadSpan]:
    return [
        each
        for each in spans
        if (each.setting.slanted or each.span.size >= _SMALLEST_LEVEL)
        and _is_watermark(each, page, spans, rules, view)
    ]


def _is_watermark(
    mark: ReadSpan, page: TextPage, spans: Sequence[ReadSpan], rules: Sequence[Rect], view: VisibleArea
) -> bool:
    span = mark.span
    is_faint = _WHITE_INK < page.ink(mark.ranges[0][0]) < _MOST_INK
    if mark.setting.slanted:
        return span.size >= _SMALLEST_SLANTED or is_faint
    if len(span.text) < _SHORTEST:
        return False
    # From the baseline to the top of small letters, where no neighbouring line reaches.
    core = Rect(span.left, span.top + 0.25 * span.size, span.right, span.bottom - 0.2 * span.size)
    core = to_display(core, span.turn, view.width, view.height)
    smaller = (
        to_display(each.span, each.span.turn, view.width, view.height)
        for each in spans
        if each.span.size * _LARGER < span.size and len(each.span.text.strip("®™©*")) > 0
    )
    crossed = sum(
        holds(core._replace(left=box.left, right=box.right), box) and shared_width(core, box) > 0
        for box in smaller
    )
    if not is_faint:
        return crossed >= 2
    return (
        crossed > 0
        or sum(min(shared_width(core, rule), shared_height(core, rule)) >= 0 for rule in rules) > 1
    )

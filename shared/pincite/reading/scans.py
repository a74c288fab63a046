"""Pages whose words are in a picture: telling them from others, and turning OCR's lines into spans."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pincite.models.printed import Print, PrintedSpan, Rect
from pincite.models.word_edges import pack_edges
from pincite.ports.vision import RecognizedLine
from pincite.reading.characters import clean_line, reads_backwards
from pincite.reading.geometry import area, to_display, to_frame

if TYPE_CHECKING:
    from PIL.Image import Image

OCR_DPI = 200
_LONGEST_STAMP = 300
_MOST_STAMP_LINES = 5
_MARGIN = 0.1
_LEAST_CONFIDENCE = 0.5


def may_be_scan(printed: Print) -> bool:
    """Whether a page has pictures, and no more text than a stamp or a watermark."""
    if not printed.spans or not printed.pictures:
        return bool(printed.pictures)
    covered = sum(map(area, printed.pictures)) / (printed.width * printed.height)
    length = sum(len(span.text) for span in printed.spans)
    return (
        length <= _LONGEST_STAMP
        and len(_inside_margins(printed)) <= _MOST_STAMP_LINES
        and covered > (0.3 if has_only_stamp(printed) else 0.7)
    )


def has_only_stamp(printed: Print) -> bool:
    """Whether a page has only a word or two, or text only in its margins."""
    inside = _inside_margins(printed)
    return len(" ".join(inside).split()) <= 2 and sum(map(len, inside)) <= 24


def _inside_margins(printed: Print) -> list[str]:
    places = [to_display(span, span.turn, printed.width, printed.height) for span in printed.spans]
    return [
        span.text
        for span, place in zip(printed.spans, places, strict=True)
        if place.bottom > _MARGIN * printed.height and place.top < (1 - _MARGIN) * printed.height
    ]


def ink_share(image: "Image", printed: Print) -> tuple[float, bool]:
    """How much of the page, outside its text, differs from its ground, and whether that ground is paper."""
    grey = image.convert("L")
    counts = grey.histogram()
    ground = max(range(256), key=counts.__getitem__)
    scale = grey.width / printed.width
    for span in printed.spans:
        left, top, right, bottom = (side * scale for side in to_display(span, span.turn, *printed[:2]))
        pad = 2 + 0.15 * span.size * scale
        grey.paste(ground, (int(left - pad), int(top - pad), int(right + pad), int(bottom + pad)))
    ink = sum(count for shade, count in enumerate(grey.histogram()) if abs(shade - ground) > 40)
    share = ink / (grey.width * grey.height)
    return share, ground > 170 and share < 0.3


def recognized_spans(lines: Sequence[RecognizedLine], width: float, height: float) -> list[PrintedSpan]:
    """OCR's lines as spans, from the top down. The slight tilt of a scan is left out of their heights."""
    spans = [
        span
        for line in lines
        if line.confidence >= _LEAST_CONFIDENCE and (span := _span(line, width, height))
    ]
    if not spans:
        return []
    # A line's height varies with its letters, so sizes near the usual one are taken to be it.
    sizes = sorted(span.size for span in spans for _ in range(1 + len(span.text) // 10))
    usual = sizes[len(sizes) // 2]
    spans = [span._replace(size=usual) if 0.7 < span.size / usual < 1.35 else span for span in spans]
    return sorted(spans, key=lambda span: (span.turn, span.top + span.bottom))


def _span(line: RecognizedLine, width: float, height: float) -> PrintedSpan | None:
    text = clean_line(line.text)
    corners = [(x * width, y * height) for x, y in line.corners]
    (x0, y0), (x1, y1) = corners[:2]
    turn = round(math.atan2(y1 - y0, x1 - x0) / (math.pi / 2)) % 4
    size = round(math.dist(corners[0], corners[3]), 1)
    if not text or size < 1:
        return None
    xs, ys = zip(*corners, strict=True)
    box = to_frame(Rect(min(xs), min(ys), max(xs), max(ys)), turn, width, height)
    middle = (box.top + box.bottom) / 2
    left, top, right, bottom = (
        round(side, 1) for side in (box.left, middle - size / 2, box.right, middle + size / 2)
    )
    places = [min(max(share, 0), 1) for word in line.words for share in word]
    edges = pack_edges(places, 0, 1) if len(line.words) == text.count(" ") + 1 else ""
    return PrintedSpan(
        text, left, top, right, bottom, size, turn=turn, edges=edges, backwards=reads_backwards(text)
    )

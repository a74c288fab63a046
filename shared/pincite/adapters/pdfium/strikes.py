"""Characters with a line drawn through them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from pincite.adapters.pdfium.text import ReadSpan
from pincite.adapters.pdfium.text_page import TextPage, Typesetting
from pincite.adapters.pdfium.view import VisibleArea
from pincite.adapters.pdfium.visibility import Painter
from pincite.models.printed import Rect
from pincite.reading.geometry import around, holds, to_display, to_frame

# In ems.
_LOWEST, _HIGHEST = 0.13, 0.5
"""A strike's height above the baseline."""
_OVERSHOOT = 1.2
"""How far a strike may pass the end of its words."""
_LEAST_FILLED = 0.2
"""A line that strikes a whole row has words under at least this share of it."""
_FAINTEST_LINE = 40
"""In shades, of 255."""
_TOUCH = 2.0


def struck_by_annotations(page: TextPage, marked: Sequence[Rect]) -> Iterator[int]:
    """`marked` are the boxes of the words, as a reviewer selected them."""
    for index in range(len(page.text) if marked else 0):
        if not page.text[index].isspace():
            box = page.line_box(index)
            yield from [index] if any(holds(each, box) for each in marked) else []


def struck_by_rules(
    page: TextPage, spans: Sequence[ReadSpan], rules: Sequence[Rect], view: VisibleArea, paint: Painter
) -> Iterator[int]:
    for turn in {each.span.turn for each in spans} if rules else ():
        placed = [to_frame(rule, turn, view.width, view.height) for rule in rules] if turn else rules
        upright = [rule for rule in placed if rule.top != rule.bottom]
        for rule, crossed in _crossings(placed, [each for each in spans if each.span.turn == turn]).items():
            indexes, words = _under(rule, crossed, page)
            if words and _fits(rule, words, crossed[0].span.size, upright) and _are_words(indexes, page.text):
                size = crossed[0].span.size
                yield from indexes if _is_drawn(rule, words, size, turn, view, paint) else ()


def _crossings(rules: Sequence[Rect], spans: Sequence[ReadSpan]) -> dict[Rect, list[ReadSpan]]:
    level = sorted((rule for rule in rules if rule.top == rule.bottom), key=attrgetter("top"))
    heights = [rule.top for rule in level] + [float("inf")]
    crossed: dict[Rect, list[ReadSpan]] = defaultdict(list)
    for each in spans:
        span = each.span
        first = bisect_left(heights, each.setting.baseline - _HIGHEST * span.size)
        if heights[first] <= (lowest := each.setting.baseline - _LOWEST * span.size):
            for rule in level[first : bisect_right(heights, lowest)]:
                if rule.left < span.right and span.left < rule.right:
                    crossed[rule].append(each)
    return crossed


def _under(rule: Rect, spans: Sequence[ReadSpan], page: TextPage) -> tuple[list[int], list[Rect]]:
    """The characters whose middle the rule passes through, and its part over those of each span."""
    indexes, parts = [], []
    for each in spans:
        frame = page.frame(each.setting.turn)
        found = [
            index
            for index in each.indexes()
            if rule.left < (frame.starts[index] + frame.ends[index]) / 2 < rule.right
            and not page.text[index].isspace()
            and _passes_through(rule, page.setting(index))
        ]
        if found:
            indexes += found
            left, right = min(frame.starts[at] for at in found), max(frame.ends[at] for at in found)
            parts.append(rule._replace(left=max(left, rule.left), right=min(right, rule.right)))
    return indexes, parts


def _passes_through(rule: Rect, setting: Typesetting) -> bool:
    """A character may stand off its span's line, as in a fraction or a footnote's mark."""
    return _LOWEST <= (setting.baseline - rule.top) / setting.size <= _HIGHEST


def _fits(rule: Rect, words: Sequence[Rect], size: float, upright: Sequence[Rect]) -> bool:
    """A strike starts and ends with its words. A table's or a chart's rule runs on to meet others."""
    text, reach = around(words), _OVERSHOOT * size
    before, after = text.left - rule.left, rule.right - text.right
    if max(before, after) <= reach / 2:
        return True
    is_row = len(words) > 1 and sum(word.right - word.left for word in words) > _LEAST_FILLED * (
        rule.right - rule.left
    )
    if is_row and before <= reach:
        return True
    return max(before, after) <= reach and not any(
        min(abs(other.left - rule.left), abs(other.left - rule.right)) < _TOUCH
        and other.top - _TOUCH < rule.top < other.bottom + _TOUCH
        for other in upright
    )


def _are_words(indexes: Sequence[int], text: str) -> bool:
    """Whether those characters are words, and not dashes on a rule or a symbol made of a letter and a bar."""
    count = sum(text[index].isalnum() for index in indexes)
    return count > 1 or any(text[index].isdigit() or text[index] in "aAI" for index in indexes)


def _is_drawn(
    rule: Rect, words: Sequence[Rect], size: float, turn: int, view: VisibleArea, paint: Painter
) -> bool:
    """Whether the rule is visible. It may have the page's colour, or pass behind a label's background."""
    widest = max(words, key=lambda word: word.right - word.left)
    middle, reach = (widest.left + widest.right) / 2, max(0.2 * size, _TOUCH)
    places = [
        to_display(Rect(middle - 1, top, middle + 1, bottom), turn, view.width, view.height)
        for top, bottom in ((rule.top - reach, rule.top + reach), (rule.top - reach - 0.5, rule.top - reach))
    ]
    pixels = paint(places)
    (darkest, lightest), (above, _) = map(pixels.shades, places)
    return max(above - darkest, lightest - above) >= _FAINTEST_LINE

"""Tables of figures whose empty cells were dropped, as converters of web pages leave them."""

import re
from collections import Counter
from collections.abc import Sequence

from pincite.tables.found import FoundRow, FoundTable
from pincite.text.cell_values import is_amount, is_nothing
from pincite.text.sentences import Span
from pincite.text.units import scales_in

_OPENER = re.compile(r"[($€£¥ ]+")
_CLOSER = re.compile(r"[)% ]+")


def squared(rows: Sequence[FoundRow]) -> FoundTable | None:
    """With one cell a column in every row. None if they have that already, or are no table of figures."""
    if len({len(row.texts) for row in rows}) < 2:
        return None
    rows = [_rejoined(row) for row in rows]
    first = next((at for at, row in enumerate(rows) if any(map(_is_value, row.texts))), None)
    if first is None:
        return None
    body = [_with_label(row) for row in rows[first:]]
    widths = Counter(len(row.texts) for row in body if len(row.texts) > 1)
    width = max(widths, key=lambda each: (widths[each], each))
    # Lone cells between the last line of headers and the first figures head rows, not columns.
    count = max((at + 1 for at in range(first) if len(rows[at].texts) > 1), default=min(first, 1))
    while count < first and scales_in(rows[count].texts[0]):
        count += 1
    layers = [_spread(row.texts, width) for row in rows[:count]] or [[""] * width]
    columns = [" ".join(filter(None, names)) for names in zip(*layers, strict=True)]
    body = [row._replace(is_ragged=len(row.texts) not in (1, width)) for row in rows[count:first] + body]
    return FoundTable(rows[0].start, columns, layers, body)


def _with_label(row: FoundRow) -> FoundRow:
    if not _is_value(row.texts[0]):
        return row
    return row._replace(texts=["", *row.texts], spans=[(row.start, row.start), *row.spans])


def _rejoined(row: FoundRow) -> FoundRow:
    """A currency sign, a bracket or a per cent sign goes back to its figure."""
    texts: list[str] = []
    spans: list[Span] = []
    for text, span in zip(row.texts, row.spans, strict=True):
        follows_figure = bool(texts) and _is_value(texts[-1]) and _CLOSER.fullmatch(text)
        if follows_figure or (texts and _OPENER.fullmatch(texts[-1]) and _is_value(text)):
            texts[-1], spans[-1] = texts[-1] + text, (spans[-1][0], span[1])
        elif text:
            texts.append(text)
            spans.append(span)
    return row._replace(texts=texts or [""], spans=spans or [(row.start, row.start)])


def _is_value(text: str) -> bool:
    """Its brackets may have cells of their own."""
    return is_nothing(text) or is_amount(text.replace("(", "").replace(")", "").strip())


def _spread(names: list[str], width: int) -> list[str]:
    """A line of headers over the columns: each over an equal share of them, where that comes out even."""
    values = width - 1
    has_label = len(names) == width or bool(scales_in(names[0])) or values % len(names) != 0
    label, names = (names[0], names[1:]) if has_label else ("", names)
    if not names or values % len(names):
        return [label] + [""] * values
    return [label] + [name for name in names for _ in range(values // len(names))]

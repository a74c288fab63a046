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


def lined_up_table(rows: Sequence[FoundRow]) -> FoundTable | None:
    """Lines up uneven rows in columns. None if the rows are even already, or hold no figures."""
    if len({len(row.texts) for row in rows}) < 2:
        return None
    rows = [_rejoined(row) for row in rows]
    first = next((at for at, row in enumerate(rows) if any(map(_is_value, row.texts))), None)
    if first is None:
        return None
    body = [_with_label(row) for row in rows[first:]]
    widths = Counter(len(row.texts) for row in body if len(row.texts) > 1)
    width = max(widths, key=lambda each: (widths[each], each))
    # A row of one cell between the header and the first figures is a heading, not part of the header.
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
    """Joins a currency sign, a bracket or a per cent sign that has its own cell to its figure."""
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
    """Brackets are ignored, since one of the pair may be in another cell."""
    return is_nothing(text) or is_amount(text.replace("(", "").replace(")", "").strip())


def _spread(names: list[str], width: int) -> list[str]:
    """Spreads a header line over the columns, if each of its names can have equally many."""
    values = width - 1
    has_label = len(names) == width or bool(scales_in(names[0])) or values % len(names) != 0
    label, names = (names[0], names[1:]) if has_label else ("", names)
    if not names or values % len(names):
        return [label] + [""] * values
    return [label] + [name for name in names for _ in range(values // len(names))]

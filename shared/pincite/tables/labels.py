"""The headings that each row of a table stands under, and a label for a row that prints none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from pincite.tables.found import FoundRow
from pincite.tables.totals import SAYS_TOTAL, Figures, Totals
from pincite.text.cell_values import is_amount
from pincite.text.units import scales_in

_TOTAL = "Total"
_INDENT = 0.004
"""The smallest indent that counts, as a share of the page's width."""
_DEEPEST = 3
_LONGEST_HEADING = 110


@dataclass
class _Heading:
    text: str
    row: int
    indent: float
    indents_rows: bool | None = None
    """Whether the rows under it are indented. None until one has been seen."""

    def is_left_at(self, indent: float) -> bool:
        return bool(self.indents_rows) and indent < self.indent + _INDENT


def heading_rows(rows: Sequence[FoundRow], totals: Totals, *, is_spreadsheet: bool) -> list[bool]:
    """Which rows are headings. In a plain list of records, a row with only a first cell is a record."""
    are_lone = [
        0 < len(row.texts[0]) <= _LONGEST_HEADING and len(row.texts) > 1 and not any(row.texts[1:])
        for row in rows
    ]
    # Totals at the very end of a list do not show that it has sections.
    has_sections = totals.rows and (are_lone[0] or min(totals.rows) < len(rows) - len(totals.rows))
    is_list = is_spreadsheet and not has_sections
    return [
        is_lone and (not is_list or row.is_bold or row.texts[0].endswith(":"))
        for is_lone, row in zip(are_lone, rows, strict=True)
    ]


def row_labels(rows: Sequence[FoundRow], heads: Sequence[bool], totals: Totals) -> list[str]:
    """Each row's label. An unlabelled row is a total, or else may continue the row above it."""
    labels = [row.texts[0] for row in rows]
    for at in (at for at, label in enumerate(labels) if at and not label):
        # An invoice names its totals right beside them, under a column of figures.
        texts = rows[at].texts
        first = next((column for column, text in enumerate(texts) if text), 0)
        is_name = first > 1 and texts[first][0].isalpha() and any(map(is_amount, texts[first + 1 :]))
        if is_name and not any(map(str.isalpha, rows[at - 1].texts[first])):
            labels[at] = texts[first]
        elif at in totals.rows:
            labels[at] = _TOTAL
    blank = [at for at, label in enumerate(labels) if at and not label]
    for at in blank:
        has_words = any(map(str.isalpha, "".join(rows[at].texts[1:2])))
        if (len(blank) > 1 or has_words) and labels[at - 1] != _TOTAL and not heads[at - 1]:
            labels[at] = labels[at - 1]
    return labels


def row_headings(
    rows: Sequence[FoundRow],
    labels: Sequence[str],
    heads: Sequence[bool],
    figures: Sequence[Figures],
    totals: Totals,
) -> Iterator[tuple[str, ...]]:
    """The headings that each row stands under, outermost first."""
    headings: list[_Heading] = []
    group: tuple[str, ...] = ()
    for at, (row, label) in enumerate(zip(rows, labels, strict=True)):
        if headings and headings[-1].indents_rows is None and row.texts[0]:
            headings[-1].indents_rows = row.indent > headings[-1].indent + _INDENT
        is_total = at in totals.rows and bool(SAYS_TOTAL.match(label))
        if heads[at] and not (at and heads[at - 1]):
            _drop_ended(headings, row.indent, len(list(takewhile(bool, heads[at : at + _DEEPEST]))))
        while headings and row.texts[0] and not is_total and headings[-1].is_left_at(row.indent):
            headings.pop()
        while is_total and headings and _adds_up_more(at, headings[-1], figures[at], totals):
            headings.pop()
        group = () if row.sums_those_below else group
        yield (*(each.text for each in headings[-_DEEPEST:]), *group)
        if row.sums_those_below:
            group = (label,)
        elif heads[at]:
            headings.append(_Heading(label.rstrip(": "), at, row.indent))
        elif is_total and headings and _closes_section(headings[-1], label, rows[at + 1 : at + 2]):
            headings.pop()


def _adds_up_more(at: int, heading: _Heading, figures: Figures, totals: Totals) -> bool:
    """Whether the total adds up more than the rows of the heading above it, as a grand total does."""
    starts = totals.starts_above(at)
    own = [heading.row, *(start for start in starts if start >= heading.row)]
    return not totals.sums.add_up_to(figures, at, own, least=1) and totals.sums.add_up_to(figures, at, starts)


def _drop_ended(headings: list[_Heading], indent: float, count: int) -> None:
    """Drops the headings that `count` new ones end. Without indents, it drops `count` of them."""
    depth = len(headings)
    while headings and headings[-1].is_left_at(indent):
        headings.pop()
    while headings and depth - len(headings) < count and not headings[-1].indents_rows:
        headings.pop()


def _closes_section(heading: _Heading, label: str, following: Sequence[FoundRow]) -> bool:
    """Whether a total closes the heading's section. "Total revenue" of a segment is only one line in it."""
    if heading.indents_rows:
        return all(heading.is_left_at(row.indent) for row in following)
    rest = set(re.findall(r"\w{4,}", SAYS_TOTAL.sub("", label).lower()))
    return not rest or bool(scales_in(heading.text)) or any(word[:5] in heading.text.lower() for word in rest)

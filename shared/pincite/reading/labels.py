"""Printed page numbers, found as numbers at the edges of pages that count up with them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pincite.models.printed import PrintedSpan
from pincite.reading.layout.wording import is_figure
from pincite.reading.margins import Edge, EdgeLine

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_NUMBER = (
    r"(?P<label>(?P<prefix>[A-Z]{1,4}[-–.]?|[A-Z]{1,3} [-–] |\d{1,2}[-–.])??(?P<digits>\d{1,6})"
    r"|(?P<roman>(?=[ivxlc])c?(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
    r"|(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})))"
)
_PAGE = (
    r"(?i:\b(?:page|seite|página|pagina|pág\.|pg\.?|p\.|side"
    r"|sida|strona|стр\.)|p a g e|第(?= ?\d+ ?[页頁])|صفحة)"
)
_TOTAL = r"(?: ?(?:/|of|von|de|sur|di|van) ?\d{1,5})"
_ALONE = re.compile(rf"[-–—|•·\[(~ ]{{0,3}}{_NUMBER}{_TOTAL}?[-–—|•·\])~. ]{{0,3}}")
_NAMED = re.compile(rf"{_PAGE}[ :|]{{0,3}}{_NUMBER}(?![A-Za-z\d-]|\.\d)")
_NAMED_ALONE = re.compile(rf"{_PAGE}[ :|]{{0,3}}{_NUMBER}{_TOTAL}?(?: ?[页頁])?")
_LEADING = re.compile(rf"{_NUMBER}(?= )")
_TRAILING = re.compile(rf"(?<=[ |/]){_NUMBER}{_TOTAL}?$")
_COUNTS_SOMETHING_ELSE = re.compile(
    r"\b(?:fig(?:ure|\.)?|table|chart|chapter|section|part|step|note|item|exhibit"
    r"|appendix|no\.|question|lesson|unit|day|week) $",
    re.IGNORECASE,
)
_LONGEST_GAP = 6
_ALONE_RANK, _NAMED_RANK, _AMONG_WORDS_RANK = 3, 2, 1


class PrintedNumber(NamedTuple):
    """Something that may be a page's number."""

    label: str
    series: str
    value: int
    rank: int
    span: PrintedSpan
    line: EdgeLine

    @property
    def is_whole_span(self) -> bool:
        return self.rank == _ALONE_RANK or _NAMED_ALONE.fullmatch(self.span.text) is not None


def find_page_numbers(pages: Sequence[Sequence[Edge]], body_size: float) -> list[list[PrintedNumber]]:
    """Each page's printed number, or both of a spread, or none."""
    candidates = [list(_candidates(edges, body_size)) for edges in pages]
    series: dict[tuple[str, int, int], dict[int, PrintedNumber]] = defaultdict(dict)
    for page, page_numbers in enumerate(candidates):
        for number in sorted(page_numbers, key=lambda number: number.rank):
            series[number.series, 1, number.value - page][page] = number
            if _facing(number, page_numbers):
                series[number.series, 2, number.value - 2 * page][page] = number
    best: dict[int, tuple[tuple[int, ...], list[PrintedNumber]]] = {}
    for (_, step, offset), members in series.items():
        for chain in _chains(sorted(members)):
            page_numbers = [members[page] for page in chain]
            if _is_convincing(page_numbers, chain, step, offset, len(pages)):
                rank = sorted(number.rank for number in page_numbers)[len(page_numbers) // 2]
                score = (min(len(chain), 5) * step, rank, len(chain))
                for page, number in zip(chain, page_numbers, strict=True):
                    if page not in best or score > best[page][0]:
                        best[page] = (
                            score,
                            [number, *(_facing(number, candidates[page]) if step == 2 else ())],
                        )
    return [best[page][1] if page in best else [] for page in range(len(pages))]


def choose_labels(
    declared: Sequence[str | None], page_numbers: Sequence[Sequence[PrintedNumber]]
) -> list[str | None]:
    """Declared labels win, unless most of the pages that print a number print another."""
    printed = ["-".join(number.label for number in page) or None for page in page_numbers]
    if not declared:
        return printed
    agree = [
        bool(page) and label_value(label or "") == (page[0].series, page[0].value)
        for page, label in zip(page_numbers, declared, strict=True)
    ]
    numbered = sum(map(bool, page_numbers))
    if numbered >= 3 and sum(agree) < numbered / 2:
        return printed
    return [own if same else label for own, label, same in zip(printed, declared, agree, strict=True)]


def label_value(label: str) -> tuple[str, int] | None:
    """The series that a label belongs to, and its place there."""
    found = _ALONE.fullmatch(label)
    return _value(found) if found else None


def _candidates(edges: Sequence[Edge], body_size: float) -> Iterator[PrintedNumber]:
    for edge in edges:
        for depth, line in enumerate(edge):
            # A page that ends early may have its number right under its text.
            if (
                not (line.in_margin or (depth <= 1 and edge[0].clearance + line.clearance > 1))
                or len(line.spans) > 6
            ):
                continue
            if sum(is_figure(span.text) for span in line.spans) > (2 if line.clearance > 1 else 1):
                continue  # a table's row
            for span in line.spans:
                for found, rank in _numbers_in(span.text):
                    is_heading = span.size > 1.15 * body_size and (
                        rank == _AMONG_WORDS_RANK or _opens_words(span, line)
                    )
                    if not is_heading and (rank > _AMONG_WORDS_RANK or line.clearance > 0.6 or depth == 0):
                        label = found["label"].replace(" ", "").replace("–", "-")
                        yield PrintedNumber(label, *_value(found), rank, span, line)


def _opens_words(number: PrintedSpan, line: EdgeLine) -> bool:
    """Whether words in the same type follow it closely, as they do a section's number."""
    return any(
        0 < other.left - number.right < 1.6 * number.size
        and (other.size, other.style) == (number.size, number.style)
        for other in line.spans
    )


def _numbers_in(text: str) -> Iterator[tuple[re.Match[str], int]]:
    if len(text) < 20 and (found := _ALONE.fullmatch(text)):
        yield found, _ALONE_RANK
    elif len(text) < 160:
        if found := _NAMED.search(text):
            yield found, _NAMED_RANK
        if found := _LEADING.match(text):
            yield found, _AMONG_WORDS_RANK
        found = _TRAILING.search(text, max(len(text) - 20, 0))
        if found and not _COUNTS_SOMETHING_ELSE.search(text, max(found.start() - 12, 0), found.start()):
            yield found, _AMONG_WORDS_RANK


def _value(found: re.Match[str]) -> tuple[str, int]:
    if found["digits"]:
        return found["prefix"] or "", int(found["digits"])
    values = [_ROMAN[letter] for letter in found["roman"].lower()]
    return "roman", sum(
        -value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)
    )


def _facing(number: PrintedNumber, page_numbers: Sequence[PrintedNumber]) -> list[PrintedNumber]:
    """The right-hand number of a spread whose left-hand one this is."""
    return [
        other
        for other in page_numbers
        if other.line is number.line
        and (other.series, other.value) == (number.series, number.value + 1)
        and other.span.left - number.span.right > 20 * number.span.size
    ][:1]


def _chains(pages: list[int]) -> Iterator[list[int]]:
    start = 0
    for at in range(1, len(pages) + 1):
        if at == len(pages) or pages[at] - pages[at - 1] > _LONGEST_GAP:
            yield pages[start:at]
            start = at


def _is_convincing(
    page_numbers: list[PrintedNumber], chain: list[int], step: int, offset: int, page_count: int
) -> bool:
    """The fewer pages count up, the more each must look like a page number."""
    plain = [
        number for number in page_numbers if number.rank > _AMONG_WORDS_RANK and number.line.clearance > 0.6
    ]
    apart = [number for number in page_numbers if number.line.in_margin and number.line.clearance > 0.6]
    if len(chain) >= 3:
        return (
            len(plain) >= 2
            or len(apart) >= 3
            or (len(chain) >= 5 and chain[-1] - chain[0] < 1.5 * len(chain))
        )
    if len(chain) == 2:
        return chain[1] - chain[0] <= 2 and (len(plain) == 2 or (len(apart) == 2 and page_count <= 4))
    number = page_numbers[0]
    if not plain or not apart or (number.series == "" and 1900 < number.value < 2100):
        return False
    if number.rank == _NAMED_RANK:
        return page_count <= 2 or _NAMED.match(number.span.text) is not None
    alone = len(number.line.spans) == 1
    is_beside_a_title = (
        len(number.line.spans) == 2 and number.line.clearance > 2
    )  # unlike a list's first item
    return (page_count == 1 and (alone or step == 2 or is_beside_a_title)) or (
        alone and (offset == 1 or number.span.text.islower())
    )

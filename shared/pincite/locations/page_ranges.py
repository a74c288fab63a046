"""Pages as people write them: "24-29, 31"."""

import re
import unicodedata
from collections.abc import Iterable

from pincite.errors import InvalidRequestError

PageRange = tuple[int, int]
"""The first page and the last."""

_DASHES = re.compile(r"[\u2010-\u2015\u2212~\u301c]|\.\.|\bto\b")
_SEPARATORS = re.compile(r"[,;\n\u3001]")
_RANGE = re.compile(r"(?:(?:pages?|pp?\.?) ?)?(\d{1,9})(?:\.0+)?(?: ?- ?(\d{1,9}))?")
_SHOWN = 40


def parse_page_ranges(text: str) -> list[PageRange]:
    """Returns the ranges in order, with neighbours and overlaps merged."""
    ranges = [_parse_range(piece) for piece in range_pieces(text)]
    if not ranges:
        raise InvalidRequestError('No pages were given: write them like "24-29, 31".')
    return merge_ranges(ranges)


def range_pieces(text: str) -> list[str]:
    """Each range of a list, in lower case and with a plain hyphen for any dash."""
    plain = _DASHES.sub("-", unicodedata.normalize("NFKC", text).casefold())
    return [" ".join(piece.split()) for piece in _SEPARATORS.split(plain) if piece.strip()]


def merge_ranges(ranges: Iterable[PageRange]) -> list[PageRange]:
    merged: list[PageRange] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(merged[-1][1], last))
        else:
            merged.append((first, last))
    return merged


def pages_in(ranges: Iterable[PageRange]) -> list[int]:
    return [page for first, last in ranges for page in range(first, last + 1)]


def format_page_ranges(pages: Iterable[int]) -> str:
    ranges = merge_ranges((page, page) for page in pages)
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)


def _parse_range(piece: str) -> PageRange:
    found = _RANGE.fullmatch(piece)
    if not found:
        raise InvalidRequestError(f'"{piece[:_SHOWN]}" is not a page or a range like "24-29".')
    first, last = int(found[1]), int(found[2] or found[1])
    if first == 0:
        raise InvalidRequestError("There is no page 0: pages count from 1.")
    if last < first:
        raise InvalidRequestError(f"The range {first}-{last} ends before it starts.")
    return first, last

"""From the page numbers printed in a document ("FC5-FC6") to physical pages."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pincite.errors import InvalidRequestError
from pincite.locations.page_ranges import PageRange, merge_ranges, range_pieces

_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")
_MAX_RANGE_CHARACTERS = 80


class PrintedPages:
    def __init__(self, labels: Sequence[str | None]) -> None:
        self._pages: dict[str, list[int]] = defaultdict(list)
        for page, label in enumerate(labels, 1):
            for key in _keys(label or ""):
                self._pages[key].append(page)

    def ranges(self, text: str) -> list[PageRange]:
        return merge_ranges(self._range(piece) for piece in range_pieces(text))

    def candidates(self, piece: str) -> list[PageRange]:
        """Every reading of one page or range. Numbering that starts again gives several."""
        key = _key(piece[:_MAX_RANGE_CHARACTERS])
        if key in self._pages:
            return [(page, page) for page in self._pages[key]]
        # A label may hold a hyphen itself ("A-1-A-3"), so each one is tried as the range's dash.
        for dash in re.finditer("-", key):
            start, end = key[: dash.start()], key[dash.end() :]
            prefix = start.rstrip("0123456789") if end.isdigit() else ""  # "FC5-6"
            lasts = self._pages.get(prefix + end) or self._pages.get(end, [])
            found = [
                (first, following[0])
                for first in self._pages.get(start, [])[:10]
                if (following := [last for last in lasts if last >= first])
            ]
            if found:
                return list({last: (first, last) for first, last in found}.values())
        return []

    def _range(self, piece: str) -> PageRange:
        found, shown = self.candidates(piece), piece[:_MAX_RANGE_CHARACTERS].upper()
        if not found:
            raise InvalidRequestError(f'No pages are printed as "{shown}": correct it, or use "pages".')
        if len(found) > 1:
            raise InvalidRequestError(
                f'"{shown}" is printed at page {found[0][0]} and again at page {found[1][0]}: use "pages".'
            )
        return found[0]


def _key(label: str) -> str:
    return _LEADING_ZEROS.sub("", "".join(range_pieces(label)).replace(" ", ""))


def _keys(label: str) -> list[str]:
    """A spread that is printed "152-153" can be named by either number."""
    key = _key(label)
    spread = re.fullmatch(r"(\d{1,6})[-/](\d{1,6})", key)
    if spread and int(spread[2]) == int(spread[1]) + 1:
        return [key, spread[1], spread[2]]
    return [key] if key else []

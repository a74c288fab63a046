"""The order in which a person reads the shapes of a slide, whatever order they were drawn in."""

from collections.abc import Sequence
from typing import TypeVar

from pincite.models.printed import Rect
from pincite.reading.layout.pictures import place_among

T = TypeVar("T")
_MARGIN = 0.1
"""The share of a frame, on each side, that may overlap a neighbour's: text seldom fills it."""


def with_pictures_in_order(worded: Sequence[tuple[Rect, T]], pictures: Sequence[tuple[Rect, T]]) -> list[T]:
    """Orders the text first and then inserts the pictures, since a picture may lie behind anything."""
    placed = in_reading_order([(each[0], each) for each in worded])
    for picture in in_reading_order([(each[0], each) for each in pictures]):
        placed.insert(place_among([box for box, _ in placed], picture[0]), picture)
    return [item for _, item in placed]


def in_reading_order(placed: Sequence[tuple[Rect, T]]) -> list[T]:
    if len(placed) < 2:
        return [item for _, item in placed]
    bands, columns = _split_at_gaps(placed, down=True), _split_at_gaps(placed, down=False)
    # Headings over their texts are read down each column; a list of names beside values, along each row.
    is_list = len(bands) > len(columns) and all(len(band) > 1 for band in bands)
    if len(columns) > 1 and not is_list:
        groups = columns
    elif len(bands) > 1:
        groups = bands if is_list else _with_columns_joined(bands)
    else:
        return [item for _, item in sorted(placed, key=lambda each: (each[0].top, each[0].left))]
    return [item for group in groups for item in in_reading_order(group)]


def _split_at_gaps(placed: Sequence[tuple[Rect, T]], *, down: bool) -> list[list[tuple[Rect, T]]]:
    def extent(each: tuple[Rect, T]) -> tuple[float, float]:
        low, high = (each[0].top, each[0].bottom) if down else (each[0].left, each[0].right)
        return low + _MARGIN * (high - low), high - _MARGIN * (high - low)

    groups: list[list[tuple[Rect, T]]] = []
    reach = float("-inf")
    for each in sorted(placed, key=extent):
        if extent(each)[0] > reach:
            groups.append([])
        groups[-1].append(each)
        reach = max(reach, extent(each)[1])
    return groups


def _with_columns_joined(bands: list[list[tuple[Rect, T]]]) -> list[list[tuple[Rect, T]]]:
    """Joins consecutive bands that have the same columns, so that each column is read from top to bottom."""
    groups = bands[:1]
    for band in bands[1:]:
        if len(groups[-1]) > 1 and len(_split_at_gaps(groups[-1] + band, down=False)) > 1:
            groups[-1] = groups[-1] + band
        else:
            groups.append(band)
    return groups

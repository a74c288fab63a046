"""What a chunk scores for a product. Links store their reasons, so a new weight needs no relinking."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter

from pincite.locations.page_ranges import PageRange
from pincite.settings.products import ProductSettings

FAR = 3
"""The distance of any chunk more than two pages away, and of one without a page."""


def page_distance(first: int, last: int, ranges: Sequence[PageRange]) -> int:
    """The distance from pages `first` to `last` to the nearest of the merged `ranges`, up to FAR."""
    following = bisect_left(ranges, first, key=itemgetter(1))
    ahead = max(ranges[following][0] - last, 0) if following < len(ranges) else FAR
    behind = first - ranges[following - 1][1] if following else FAR
    return min(ahead, behind, FAR)


def proximity(distance: int, settings: ProductSettings) -> float:
    return (settings.link_same_page, settings.link_adjacent_page, settings.link_two_pages_away, 0.0)[distance]


def link_score(distance: int, mentioned: bool, settings: ProductSettings) -> float:
    # Unrounded, 0.1 + 0.7 falls short of a threshold of 0.8.
    return round(
        settings.link_baseline + proximity(distance, settings) + mentioned * settings.link_mention, 9
    )


def is_linked(distance: int, mentioned: bool, settings: ProductSettings) -> bool:
    return link_score(distance, mentioned, settings) >= settings.link_threshold

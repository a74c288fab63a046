from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from pydantic import BaseModel, Field

from pincite.models.chunks import Passage

TOP_PAGES = 5
_Z = NormalDist().inv_cdf(0.975)


class PageOf(NamedTuple):
    document: str
    page: int


class Estimate(BaseModel):
    """A mean, with its 95% confidence interval."""

    value: float
    low: float
    high: float
    count: int = Field(description="The questions that it rests on.")


def estimate(values: Iterable[float]) -> Estimate | None:
    """Wilson's interval. It is somewhat too wide if values lie between 0 and 1, and not only at them."""
    sample = list(values)
    if not sample:
        return None
    mean, slack = fmean(sample), _Z**2 / len(sample)
    centre = (mean + slack / 2) / (1 + slack)
    reach = sqrt(slack * mean * (1 - mean) + slack**2 / 4) / (1 + slack)
    return Estimate(value=mean, low=max(centre - reach, 0), high=min(centre + reach, 1), count=len(sample))


def top_pages(results: Sequence[Passage]) -> list[PageOf]:
    """The first five distinct pages. A result that spans pages gives each, in order."""
    pages = dict.fromkeys(PageOf(result.filename, page) for result in results for page in result.pages)
    return list(pages)[:TOP_PAGES]


def share_in(pages: Iterable[PageOf], others: Iterable[PageOf]) -> float:
    """The share of `pages` that is among `others`. `pages` must not be empty."""
    distinct = set(pages)
    return len(distinct.intersection(others)) / len(distinct)

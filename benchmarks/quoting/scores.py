"""What came of each question, and of them all."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from benchmarks.citations.bench import Results, share
from benchmarks.quoting.questions import Asked


class Outcome(NamedTuple):
    asked: Asked
    first: bool
    """The first quote holds the answer."""
    any: bool
    is_high: bool
    is_declined: bool


def summary(name: str, found: Sequence[Outcome]) -> Results:
    answerable = [each for each in found if each.asked.expect]
    if answerable:
        first, anywhere = fmean(each.first for each in answerable), fmean(each.any for each in answerable)
        yield f"{name}: first quote; any", f"{first:.2f}; {anywhere:.2f} of {len(answerable)}"
        yield f"{name}: `high`, of those with an answer", share([each.is_high for each in answerable])
    sure = [each.first for each in found if each.is_high]
    yield f"{name}: `high` is right", share(sure) if sure else "never `high`"
    for label, group in (("with", answerable), ("without", [e for e in found if not e.asked.expect])):
        if group:
            yield f"{name}: declined, of those {label} an answer", share([e.is_declined for e in group])

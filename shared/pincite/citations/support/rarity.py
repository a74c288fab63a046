import math
from collections import Counter
from collections.abc import Iterable

from pincite.citations.evidence.passages import LoadedPassage


class Rarity:
    """Weighs a term by how few of the retrieved sentences have it."""

    def __init__(self, passages: Iterable[LoadedPassage]) -> None:
        distinct = {sentence.key: sentence for passage in passages for sentence in passage.sentences}.values()
        self._counts = Counter(term for sentence in distinct for term in sentence.statement.term_set)
        self._total = len(distinct) + 10

    def __call__(self, term: str) -> float:
        return math.log(1 + self._total / max(self._counts[term], 1))

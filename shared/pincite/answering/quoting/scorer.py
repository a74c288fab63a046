"""Asks the cross-encoder how well texts answer a question."""

import math
from collections.abc import Sequence

from pincite.errors import UnavailableError
from pincite.ports.models import Reranker
from pincite.text.vocabulary import language_of

_LEAST_CHANCE = 1e-6
"""Keeps log odds finite."""


class Scorer:
    """Serves one answer. If the cross-encoder fails, `warnings` says so, and it is not asked again."""

    def __init__(self, cross_encoder: Reranker | None) -> None:
        self._cross_encoder = cross_encoder
        self.warnings: list[str] = []

    def log_odds(self, question: str, texts: Sequence[str]) -> list[float] | None:
        """Returns each text's log odds of answering, or None if there is no cross-encoder to ask."""
        if not self._cross_encoder or self.warnings:
            return None
        try:
            chances = self._cross_encoder.rerank(question, texts)
        except UnavailableError as error:
            self.warnings.append(f"The quotes were chosen by their words alone. {error}")
            return None
        return [math.log(max(each, _LEAST_CHANCE) / max(1 - each, _LEAST_CHANCE)) for each in chances]


def is_english(text: str) -> bool:
    """Text whose language cannot be told, such as a table, counts if most of its letters are ASCII."""
    letters = [each for each in text if each.isalpha()]
    return language_of(text) in ("en", "") and 2 * sum(map(str.isascii, letters)) > len(letters)

"""Two kinds of logistic regression, by Newton's method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_PENALTY = 0.3
"""On the square of each weight."""
_STEPS, _LONGEST_STEP = 30, 1.5


class Choice(NamedTuple):
    options: NDArray[np.float64]
    """A row of features for each."""
    are_right: NDArray[np.bool_]
    importance: float


def fit_choices(choices: Sequence[Choice]) -> list[float]:
    """The weights under which a softmax over each choice's options is likeliest to pick a right one."""
    choices = [each for each in choices if each.are_right.any()]
    features = np.vstack([each.options for each in choices])
    are_right = np.concatenate([each.are_right for each in choices])
    sizes, importances = [len(each.options) for each in choices], np.array([c.importance for c in choices])
    starts, counts = np.cumsum([0, *sizes[:-1]]), np.repeat(importances, sizes)

    def shares(odds: NDArray[np.float64]) -> NDArray[np.float64]:
        return odds / np.repeat(np.add.reduceat(odds, starts), sizes)

    weights = np.zeros(features.shape[1])
    for _ in range(_STEPS):
        odds = np.exp(features @ weights)
        picked, wanted = shares(odds), shares(odds * are_right)
        slope = features.T @ ((wanted - picked) * counts) - _PENALTY * weights
        means = np.add.reduceat(features * picked[:, None], starts)
        curve = features.T @ (features * (picked * counts)[:, None]) - means.T @ (
            means * importances[:, None]
        )
        step = np.linalg.solve(curve + _PENALTY * np.eye(len(weights)), slope)
        weights += step / max(1, np.abs(step).max() / _LONGEST_STEP)
    return [round(float(each), 3) + 0.0 for each in weights]


def yes_or_no(features: Sequence[float], is_yes: bool, importance: float) -> Choice:
    """As a choice between the features and nothing."""
    return Choice(np.array([features, np.zeros(len(features))]), np.array([is_yes, not is_yes]), importance)

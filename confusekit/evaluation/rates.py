"""Measured rates with their intervals."""

import math
from collections.abc import Iterable
from typing import NamedTuple

_Z = 1.96


class Rate(NamedTuple):
    """A share with its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, trials: float) -> Rate:
    if not trials:
        return Rate(0.0, 0.0, 1.0)
    share, pull = min(share, 1.0), _Z**2 / trials
    middle, half = share + pull / 2, math.sqrt(pull * (share * (1 - share) + pull / 4))
    low = (middle - half) / (1 + pull) if share else 0.0
    return Rate(share, low, min((middle + half) / (1 + pull), 1.0))


def effective_trials(weights: Iterable[tuple[float, int]]) -> float:
    """Kish's number of equal trials that tell as much as these: each weight, and how often."""
    pairs = list(weights)
    return sum(w * n for w, n in pairs) ** 2 / (sum(w * w * n for w, n in pairs) or 1)

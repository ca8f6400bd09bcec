"""Measured rates with their intervals."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from confusekit.observations import Rate

_Z = 1.96


class Tally(NamedTuple):
    """Trials that count with different weights."""

    trials: int = 0
    weight: float = 0
    squares: float = 0

    @classmethod
    def of(cls, counts_and_weights: Iterable[tuple[int, float]]) -> "Tally":
        return cls(
            *map(sum, zip(*((n, n * w, n * w * w) for n, w in counts_and_weights), strict=True))
        )

    @property
    def effective(self) -> float:
        """Kish's number of equal trials that tell as much."""
        return self.weight**2 / self.squares if self.squares else 0

    def share_of(self, whole: "Tally") -> Rate:
        """With Wilson's interval, narrower for a part that was tried more than it is said."""
        share = min(self.weight / whole.weight, 1.0)
        pull = _Z**2 / (self.effective / share if share else whole.effective)
        middle, half = share + pull / 2, math.sqrt(pull * (share * (1 - share) + pull / 4))
        low = (middle - half) / (1 + pull) if share else 0.0
        return Rate(share, low, min((middle + half) / (1 + pull), 1.0))

"""Kim and Un's threshold, and the power that they compare it with."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.errors import InputError

MAX_THRESHOLD = 1e6
MAX_POWER = 8
# Sums of costs this large still fit in single precision.
_MAX_COST = 1e30


class CostTransform(NamedTuple):
    """Turns a local cost x into max(x - threshold, 0) ** power."""

    threshold: float = 0.0
    power: float = 1.0

    @classmethod
    def checked(cls, threshold: float | None, power: float | None) -> "CostTransform":
        transform = cls(float(threshold or 0), 1.0 if power is None else float(power))
        if not 0 <= transform.threshold <= MAX_THRESHOLD:
            raise InputError(
                f"the DTW threshold must be from 0 to {MAX_THRESHOLD:g}, not {threshold}"
            )
        if not 0 < transform.power <= MAX_POWER:
            raise InputError(f"the DTW power must be above 0 and at most {MAX_POWER}, not {power}")
        return transform

    def apply(self, costs: NDArray[np.float32]) -> NDArray[np.float32]:
        if self == CostTransform():
            return costs
        with np.errstate(over="ignore"):
            shaped: NDArray[np.float32] = np.maximum(costs - self.threshold, 0) ** self.power
        return shaped.clip(max=_MAX_COST)

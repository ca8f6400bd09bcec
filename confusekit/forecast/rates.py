"""P(heard | said): a rival's odds against the right answer fall with its distance."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from confusekit.compiled_grammar import Compilation
from confusekit.measures.calibration_file import default_calibration


class RateCurve(NamedTuple):
    """The odds are `exp(-(distance / scale) ** shape)`, so equal sounds are a toss-up.

    Noise is more often taken for a word than a word for noise, which the two factors on the
    distance allow for. `benchmarks/fit_rates.py` fits all four.
    """

    scale: float = 0.2
    shape: float = 0.6
    added: float = 0.8
    dropped: float = 1.3

    def odds(
        self, distance: ArrayLike, said_words: ArrayLike, heard_words: ArrayLike
    ) -> NDArray[Any]:
        """The counts are of the words that differ."""
        factor = np.where(
            np.equal(said_words, 0), self.added, np.where(np.equal(heard_words, 0), self.dropped, 1)
        )
        return np.asarray(np.exp(-((np.multiply(distance, factor) / self.scale) ** self.shape)))


class Rates(NamedTuple):
    curve: RateCurve
    condition: str


def rates_of(compiled: Compilation) -> Rates:
    """A calibration moves the distance at which confusions become rare, and the curve with it."""
    curve, own = RateCurve(), compiled.scorer.additive.measure.thresholds
    usual = default_calibration().measures["fused"].thresholds
    if own == usual or not own.medium:
        return Rates(curve, "a noisy room")
    scale = curve.scale * own.medium / usual.medium
    return Rates(curve._replace(scale=scale), "a noisy room, with your calibration")

"""P(heard | said): a rival's odds against the right answer fall with its distance."""

from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.spans import shared_ends
from confusekit.lexicon.words import Words
from confusekit.measures.calibration_file import default_calibration


class Mishearing(NamedTuple):
    """Of one pair or of many. The counts are of words."""

    distance: ArrayLike
    said: ArrayLike
    heard: ArrayLike
    shared: ArrayLike
    # Whether the differing words are the sentence's first or last.
    at_edge: ArrayLike

    @classmethod
    def between(cls, said: Words, heard: Words, distance: float) -> "Mishearing":
        head, tail = shared_ends(said, heard)
        shared = head + tail
        return cls(distance, len(said) - shared, len(heard) - shared, shared, not (head and tail))


class RateCurve(NamedTuple):
    """The odds are `exp(-(distance / scale) ** shape)`, so equal sounds are a toss-up.

    The other fields are factors on the distance. `benchmarks/forecast_rates.py` fits them all.
    """

    scale: float = 0.228
    shape: float = 0.654
    # Noise before or after a command is taken for a word.
    added_at_edge: float = 0.685
    dropped: float = 0.677
    several_heard: float = 1.179
    # For each time that the shared words, plus one, grow by a factor of e.
    shared: float = 1.212

    def odds(self, of: Mishearing) -> NDArray[Any]:
        logarithm = (
            log(self.added_at_edge) * (np.equal(of.said, 0) & np.asarray(of.at_edge))
            + log(self.dropped) * np.equal(of.heard, 0)
            + log(self.several_heard) * np.greater(of.heard, 1)
            + log(self.shared) * np.log1p(of.shared)
        )
        stretched = np.multiply(of.distance, np.exp(logarithm)) / self.scale
        return np.asarray(np.exp(-(stretched**self.shape)))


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


def odds_between(compiled: Compilation, said: Words, heard: Words, distance: float) -> float:
    """The distance must be that of the default measure."""
    return float(compiled.part(rates_of).curve.odds(Mishearing.between(said, heard, distance)))

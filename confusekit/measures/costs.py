"""What a measure is to the search: a table of costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Risk: TypeAlias = Literal["high", "medium", "low"]
# A word's phones; a stressed vowel starts with "ˈ".
Phones: TypeAlias = tuple[str, ...]


class Sound(NamedTuple):
    """A phone where it stands in its word."""

    phone: str
    stressed: bool
    starts_word: bool
    ends_word: bool


class Thresholds(NamedTuple):
    """The greatest distances that are a high risk, a medium risk and a lint failure."""

    high: float
    medium: float
    lint: float

    def risk(self, distance: float) -> Risk:
        return "high" if distance <= self.high else "medium" if distance <= self.medium else "low"


class EditCosts(NamedTuple):
    """`substitution[said, heard]`, and the positive cost of dropping or adding each sound."""

    substitution: NDArray[np.float64]
    gap: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class EditMeasure:
    """The cheapest edit of one string of sounds into another.

    A sound's costs do not depend on which other sounds are asked for. The search rounds them to
    multiples of `1 / scale`; a scale of 100 or less lets it use its fastest integers.
    """

    name: str
    costs: Callable[[Sequence[Sound]], EditCosts]
    thresholds: Thresholds
    scale: int
    divides_by_length: bool
    symmetric: bool
    # Parameters and data behind the costs, in words for the report.
    description: str

    @property
    def additive(self) -> bool:
        """Whether a distance is a shortest path on which matches are free."""
        return self.symmetric and not self.divides_by_length


class WarpCosts(NamedTuple):
    """Each utterance as a sequence of states, and `local[said state, heard state]`."""

    sequences: list[NDArray[np.int32]]
    local: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class WarpMeasure:
    """The cheapest DTW path between two sequences of states.

    `costs` takes utterances, each the phones of its words, and covers only the states they use.
    """

    name: str
    costs: Callable[[Sequence[Sequence[Phones]]], WarpCosts]
    thresholds: Thresholds
    symmetric: bool
    description: str
    # Of a user's model. Words of a lexicon that is written in these names keep them.
    phone_names: frozenset[str] = frozenset()

    @property
    def additive(self) -> bool:
        return False


Measure: TypeAlias = EditMeasure | WarpMeasure

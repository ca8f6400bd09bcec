"""The cheapest warp between two utterances' HMM states (Pucher et al. 2007).

The local cost is the states' divergence, shaped by Kim and Un's threshold or by a power.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from confusekit.acoustic.compiled_model import shipped_model
from confusekit.acoustic.inventory import Inventory
from confusekit.acoustic.local_cost import CostTransform
from confusekit.acoustic.model import DIVERGENCES, AcousticModel, check_divergence
from confusekit.acoustic.state_table import StateTable
from confusekit.errors import InputError
from confusekit.measures.backoff import nearest_known
from confusekit.measures.costs import Phones, Thresholds, WarpCosts, WarpMeasure
from confusekit.measures.options import MeasureOptions
from confusekit.phonetics.alphabets import OWN
from confusekit.phonetics.ipa import STRESS

DEFAULT_DIVERGENCE = DIVERGENCES[0]
# For the shipped table. The risks are from `benchmarks/acoustic_accuracy.py`; the lint's limit lies
# between the farthest reported confusion (on / off) and the closest pair of the NATO alphabet.
THRESHOLDS = {"kl": Thresholds(28.5, 54.4, 43), "bhattacharyya": Thresholds(8, 14.8, 10.8)}
_PROBE_PHONES = 12


class _ModelStates:
    """A user's model. A phone that it lacks is an error."""

    def __init__(self, model: AcousticModel, divergence: str, language: str) -> None:
        self.inventory, self.table = Inventory(model, language), StateTable(model, divergence)
        self._states_of = lru_cache(maxsize=1 << 14)(self.inventory.states)

    def costs(self, strings: Sequence[Phones]) -> WarpCosts:
        sequences, states = _numbered(list(map(self._states_of, strings)))
        return WarpCosts(sequences, self.table.among(states))


class _ShippedStates(_ModelStates):
    """A phone that English lacks borrows the states of the phone nearest in features.

    Phones that borrow the same states still differ, by as much as a state typically differs from
    its nearest neighbour; otherwise German "Tür" and "Tour" would be homophones.
    """

    def __init__(self, divergence: str) -> None:
        super().__init__(shipped_model(), divergence, "en-us")
        self._least_difference = np.median(np.sort(shipped_model().tables[divergence])[:, 1])
        self._borrow = lru_cache(maxsize=1 << 12)(self._stand_in_states)

    def costs(self, strings: Sequence[Phones]) -> WarpCosts:
        numbers: dict[str, range] = {}
        states: list[int] = []
        for phone in sorted({phone.lstrip(STRESS) for phone in set(chain(*strings))}):
            borrowed = self._borrow(phone)
            numbers[phone] = numbers[STRESS + phone] = range(
                len(states), len(states) + len(borrowed)
            )
            states += borrowed
        local = self.table.among(np.array(states, np.int32))
        local[np.equal.outer(states, states)] = self._least_difference
        np.fill_diagonal(local, 0)
        sequences = [
            np.fromiter(chain(*map(numbers.__getitem__, phones)), np.int32) for phones in strings
        ]
        return WarpCosts(sequences, local)

    def _stand_in_states(self, phone: str) -> list[int]:
        english = self.inventory.phones
        stand_in = phone if phone in english else english[nearest_known([phone], english)[0]]
        return self.inventory.states([stand_in])


def build(options: MeasureOptions, language: str) -> WarpMeasure:
    divergence = check_divergence(options.divergence or DEFAULT_DIVERGENCE)
    transform = CostTransform.checked(options.dtw_threshold, options.dtw_power)
    model = None
    if options.model is not None:
        from confusekit.acoustic.loading import cached_model

        model = cached_model(Path(options.model))
    return _measure(model, divergence, transform, language)


@lru_cache(maxsize=8)
def _measure(
    model: AcousticModel | None, divergence: str, transform: CostTransform, language: str
) -> WarpMeasure:
    states = _states(model, divergence, language)

    def costs(utterances: Sequence[Sequence[Phones]]) -> WarpCosts:
        sequences, local = states.costs([tuple(chain(*words)) for words in utterances])
        return WarpCosts(sequences, transform.apply(local))

    scale = _scale(states, _states(None, divergence, language), transform)
    thresholds = Thresholds(*(round(limit * scale, 3) for limit in THRESHOLDS[divergence]))
    source = (
        f"{model.format}, {model.state_count:,} states" if model else "CMU Sphinx en-us monophones"
    )
    description = (
        f"{divergence} divergence, TH = {transform.threshold:g}, p = {transform.power:g}; {source}"
    )
    names = states.inventory.names if model else frozenset()
    return WarpMeasure("hmm", costs, thresholds, divergence != "kl", description, names)


@lru_cache(maxsize=4)
def _states(model: AcousticModel | None, divergence: str, language: str) -> _ModelStates:
    return _ModelStates(model, divergence, language) if model else _ShippedStates(divergence)


def _scale(states: _ModelStates, shipped: _ModelStates, transform: CostTransform) -> float:
    """How much farther apart than under the shipped table the same few minimal pairs are."""
    known = states.inventory.phones
    own = [OWN + name for name in states.inventory.names]
    try:
        sequences, local = states.costs(_minimal_pairs(known or own))
    except InputError:  # A model of triphones alone may lack these.
        return 1
    reference = _close_distance(*shipped.costs(_minimal_pairs(known or shipped.inventory.phones)))
    return _close_distance(sequences, transform.apply(local)) / reference if reference else 1


def _minimal_pairs(phones: Sequence[str]) -> list[Phones]:
    chosen = sorted(phones)[:: max(1, -(-len(phones) // _PROBE_PHONES))]
    return [(chosen[0], phone, chosen[-1]) for phone in chosen]


def _close_distance(sequences: list[NDArray[np.int32]], local: NDArray[np.float32]) -> float:
    """The lower quartile of the pairs' costs, each state going to its nearest in the other."""
    costs = [local[np.ix_(a, b)].min(axis=1).sum() for a, b in permutations(sequences, 2)]
    return float(np.quantile(costs or [0], 0.25))


def _numbered(rows: Sequence[Sequence[int]]) -> tuple[list[NDArray[np.int32]], NDArray[np.int32]]:
    """The rows as indices into the list of the states that they use, and that list."""
    states = np.array(sorted(set(chain(*rows))), np.int32)
    return [np.searchsorted(states, row).astype(np.int32) for row in rows], states

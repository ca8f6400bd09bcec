"""Chooses some items from each group so that the costs of all chosen pairs have the least sum."""

from collections.abc import Iterator, Sequence
from math import comb, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.distances.sounds import Ints
from confusekit.kernels import kernel

Costs = NDArray[np.float32]
Doubles = NDArray[np.float64]

# Budgets count steps, not seconds, so that every machine gives the same choice.
_SWAP_WORK, _PROOF_WORK = 400_000_000, 1_000_000_000
_SWAPS_A_PLACE, _MOST_STARTS, _TENURE = 6, 50, 8
# The swaps that one step compares, at most.
_NEIGHBOURS = 60_000
# Past 10 to this power of choices, a proof is not tried.
_PROVABLE_DIGITS = 25


class Group(NamedTuple):
    """`quota` of the items from `start` up to `stop` are to be chosen."""

    start: int
    stop: int
    quota: int


class Chosen(NamedTuple):
    items: list[int]
    # Whether no other choice costs less.
    exact: bool


def choose(costs: Costs, groups: Sequence[Group]) -> Chosen:
    """`costs` is symmetric, not negative, and 0 on its diagonal. Ties go to the first items."""
    fixed = [
        i for start, stop, quota in groups if quota == stop - start for i in range(start, stop)
    ]
    free = [group for group in groups if 0 < group.quota < group.stop - group.start]
    if not free:
        return Chosen(fixed, True)
    # A place takes one item: its group's range, and how many places of the group follow it.
    places = np.array([(a, b, left) for a, b, quota in free for left in reversed(range(quota))])
    base = _load(costs, fixed)
    chosen = min(_local_optima(costs, free, places, base), key=lambda c: _cost(costs, base, c))
    exact = False
    if sum(log10(comb(stop - start, quota)) for start, stop, quota in free) <= _PROVABLE_DIGITS:
        ahead = np.zeros(len(costs))
        for start, stop, quota in free:
            ahead[:start] += quota * costs[:start, start:stop].min(axis=1)
        loads = np.tile(base, (len(places) + 1, 1))
        exact = _prove(costs, places, ahead, loads, _cost(costs, base, chosen), chosen, _PROOF_WORK)
    return Chosen(sorted([*fixed, *chosen.tolist()]), exact)


def _local_optima(costs: Costs, free: list[Group], places: Ints, base: Doubles) -> Iterator[Ints]:
    """The best choice near the first items, and then near random ones."""
    reach = int((places[:, 1] - places[:, 0]).mean())
    window, swaps = min(len(places), _NEIGHBOURS // reach + 1), _SWAPS_A_PLACE * len(places)
    starts = min(_SWAP_WORK // (swaps * (len(costs) + window * reach)) + 1, _MOST_STARTS)
    # Unlike numpy's distributions, its raw streams are the same in every release.
    draw = np.random.PCG64(0).random_raw
    order = np.zeros(len(costs), np.uint64)
    for _ in range(starts):
        chosen = np.concatenate([a + order[a:b].argsort(kind="stable")[:k] for a, b, k in free])
        chance = (draw(swaps) >> 1).astype(np.int64)
        _swap(costs, places, window, base + _load(costs, chosen), chance, chosen)
        yield chosen
        order = draw(len(costs))


def _cost(costs: Costs, base: Doubles, items: Ints) -> float:
    """In the order of the items, so that one choice always has one cost."""
    items = np.sort(items)
    return float(base[items].sum() + _load(costs, items)[items].sum() / 2)


def _load(costs: Costs, items: Sequence[int] | Ints) -> Doubles:
    """What each item would add to these."""
    return sum((costs[item] for item in items), np.zeros(len(costs)))


@kernel
def _swap(costs: Costs, places: Ints, window: int, load: Doubles, chance: Ints, best: Ints) -> None:
    """Tabu search: make the best swap in the next `window` places, even a bad one.

    Undoing it is barred for a while.
    """
    current, taken = best.copy(), np.zeros(len(costs), np.bool_)
    for item in current:
        taken[item] = True
    barred_until = np.zeros(len(costs), np.int64)
    tenure = min(_TENURE, len(places), (len(costs) - len(places)) // 2) + 2
    # The cost above that of the best choice so far.
    excess = 0.0
    for swap in range(len(chance)):
        least, place, incoming = np.inf, -1, -1
        for turn in range(swap * window, (swap + 1) * window):
            p = turn % len(places)
            old = current[p]
            for new in range(places[p, 0], places[p, 1]):
                change = load[new] - costs[old, new] - load[old]
                if change < least and not taken[new]:
                    is_free = max(barred_until[new], barred_until[old]) <= swap
                    if is_free or excess + change < -1e-12:
                        least, place, incoming = change, p, new
        if place < 0:
            continue
        old, current[place] = current[place], incoming
        taken[old], taken[incoming] = False, True
        barred_until[old] = swap + 2 + chance[swap] % (2 * tenure)
        barred_until[incoming] = swap + 1 + (chance[swap] >> 32) % (tenure // 2 + 1)
        for item in range(len(costs)):
            load[item] += np.float64(costs[incoming, item]) - costs[old, item]
        excess += least
        if excess < -1e-12:
            excess = 0.0
            for p in range(len(places)):
                best[p] = current[p]


@kernel
def _prove(
    costs: Costs, places: Ints, ahead: Doubles, loads: Doubles, known: float, best: Ints, work: int
) -> bool:
    """Branch and bound, improving `best`, which costs `known`. False if the work runs out.

    `ahead` is the least that each item adds with the groups after its own.
    """
    current, spent = np.empty(len(places), np.int64), np.zeros(len(places) + 1)
    depth, current[0] = 0, places[0, 0] - 1
    while depth >= 0:
        current[depth] += 1
        item = current[depth]
        if item >= places[depth, 1] - places[depth, 2]:
            depth -= 1
            continue
        work -= 4
        bound = spent[depth + 1] = spent[depth] + loads[depth, item]
        if bound >= known - 1e-12:
            continue
        if depth == len(places) - 1:
            known = bound
            for p in range(len(places)):
                best[p] = current[p]
            continue
        work -= 2 * (len(costs) - item)
        if work < 0:
            return False
        for other in range(item + 1, len(costs)):
            loads[depth + 1, other] = loads[depth, other] + costs[item, other]
        p = depth + 1
        while p < len(places) and bound < known:
            least = np.inf
            for other in range(max(places[p, 0], item + 1), places[p, 1]):
                least = min(least, loads[depth + 1, other] + ahead[other])
            bound += least * (places[p, 2] + 1)
            p += places[p, 2] + 1
        if bound < known - 1e-12:
            depth += 1
            current[depth] = max(places[depth, 0] - 1, item)
    return True

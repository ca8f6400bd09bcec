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
_SWAPS_A_PLACE, _MOST_STARTS, _TENURE, _QUICKER = 6, 50, 8, 8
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


class Budget(NamedTuple):
    """The weights of the chosen items add up to at most `capacity`, which some choice must meet."""

    weights: Ints
    capacity: int


def choose(
    costs: Costs,
    groups: Sequence[Group],
    own_costs: Doubles | None = None,
    budget: Budget | None = None,
    is_quick: bool = False,
) -> Chosen:
    """`costs` is symmetric, not negative, and 0 on its diagonal. Ties go to the first items.

    Each chosen item adds its `own_costs`. A quick choice has fewer starts, and no proof.
    """
    fixed = [
        i for start, stop, quota in groups if quota == stop - start for i in range(start, stop)
    ]
    free = [group for group in groups if 0 < group.quota < group.stop - group.start]
    if not free:
        return Chosen(fixed, True)
    # A place takes one item: its group's range, and how many places of the group follow it.
    places = np.array([(a, b, left) for a, b, quota in free for left in reversed(range(quota))])
    base = _load(costs, fixed) + (0 if own_costs is None else own_costs)
    weights, capacity = budget or (np.zeros(len(costs), np.int64), 0)
    budget = Budget(weights, capacity - int(weights[fixed].sum()))
    optima = _local_optima(costs, free, places, base, budget, _QUICKER if is_quick else 1)
    chosen, exact = min(optima, key=lambda c: _cost(costs, base, c)), False
    digits = sum(log10(comb(stop - start, quota)) for start, stop, quota in free)
    if digits <= _PROVABLE_DIGITS and not is_quick:
        ahead = np.zeros(len(costs))
        for start, stop, quota in free:
            ahead[:start] += quota * costs[:start, start:stop].min(axis=1)
        loads = np.tile(base, (len(places) + 1, 1))
        lightest = np.array([weights[start:stop].min() for start, stop, _ in places])
        rooms = budget.capacity - (lightest.sum() - lightest.cumsum())
        known = _cost(costs, base, chosen)
        exact = _prove(costs, places, ahead, loads, weights, rooms, known, chosen, _PROOF_WORK)
    return Chosen(sorted([*fixed, *chosen.tolist()]), exact)


def _local_optima(
    costs: Costs, free: list[Group], places: Ints, base: Doubles, budget: Budget, haste: int
) -> Iterator[Ints]:
    """The best choice near the first items, and then near random ones."""
    reach = int((places[:, 1] - places[:, 0]).mean())
    window, swaps = min(len(places), _NEIGHBOURS // reach + 1), _SWAPS_A_PLACE * len(places)
    starts = min(_SWAP_WORK // (swaps * (len(costs) + window * reach)) + 1, _MOST_STARTS)
    # Unlike numpy's distributions, its raw streams are the same in every release.
    draw = np.random.PCG64(0).random_raw
    order, weights = np.zeros(len(costs), np.uint64), budget.weights
    for _ in range(max(starts // haste, 1)):
        chosen = np.concatenate([a + order[a:b].argsort(kind="stable")[:k] for a, b, k in free])
        room = _lighten(chosen, places, budget, order[chosen].argsort(kind="stable"))
        chance = (draw(swaps) >> 1).astype(np.int64)
        _swap(costs, places, window, base + _load(costs, chosen), weights, room, chance, chosen)
        yield chosen
        order = draw(len(costs))


def _lighten(chosen: Ints, places: Ints, budget: Budget, turns: Ints) -> int:
    """Give places their lightest items until the choice is within the budget; the room left."""
    weights, room = budget.weights.copy(), budget.capacity - int(budget.weights[chosen].sum())
    weights[chosen] = np.iinfo(np.int64).max
    for place in turns.tolist():
        if room >= 0:
            break
        start, stop, _ = places[place]
        old, new = chosen[place], start + weights[start:stop].argmin()
        if weights[new] < budget.weights[old]:
            room += int(budget.weights[old] - weights[new])
            chosen[place], weights[new], weights[old] = new, weights[old], budget.weights[old]
    return room


def _cost(costs: Costs, base: Doubles, items: Ints) -> float:
    """In the order of the items, so that one choice always has one cost."""
    items = np.sort(items)
    return float(base[items].sum() + _load(costs, items)[items].sum() / 2)


def _load(costs: Costs, items: Sequence[int] | Ints) -> Doubles:
    """What each item would add to these."""
    return sum((costs[item] for item in items), np.zeros(len(costs)))


@kernel
def _swap(
    costs: Costs,
    places: Ints,
    window: int,
    load: Doubles,
    weights: Ints,
    room: int,
    chance: Ints,
    best: Ints,
) -> None:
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
                if change < least and not taken[new] and weights[new] - weights[old] <= room:
                    is_free = max(barred_until[new], barred_until[old]) <= swap
                    if is_free or excess + change < -1e-12:
                        least, place, incoming = change, p, new
        if place < 0:
            continue
        old, current[place] = current[place], incoming
        taken[old], taken[incoming] = False, True
        room += weights[old] - weights[incoming]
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
    costs: Costs,
    places: Ints,
    ahead: Doubles,
    loads: Doubles,
    weights: Ints,
    rooms: Ints,
    known: float,
    best: Ints,
    work: int,
) -> bool:
    """Branch and bound, improving `best`, which costs `known`. False if the work runs out.

    `ahead` is the least that each item adds with the groups after its own. `rooms` is the most
    that the items up to each place may weigh.
    """
    current, spent = np.empty(len(places), np.int64), np.zeros(len(places) + 1)
    weighed = np.zeros(len(places) + 1, np.int64)
    depth, current[0] = 0, places[0, 0] - 1
    while depth >= 0:
        current[depth] += 1
        item = current[depth]
        if item >= places[depth, 1] - places[depth, 2]:
            depth -= 1
            continue
        work -= 4
        bound = spent[depth + 1] = spent[depth] + loads[depth, item]
        weighed[depth + 1] = weighed[depth] + weights[item]
        if bound >= known - 1e-12 or weighed[depth + 1] > rooms[depth]:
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

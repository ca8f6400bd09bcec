"""Each phrase's nearest others so far, which several threads may improve at once."""

from typing import NamedTuple

import numpy as np

from confusekit.distances.lane_kernels import Floats
from confusekit.distances.sounds import Ints
from confusekit.distances.vectors import swap
from confusekit.kernels import kernel

# Two routes to one distance differ only in the last bits.
DIGITS = 9
NOBODY = 1 << 62


class Shortlists(NamedTuple):
    """Rows sorted by distance and then by index. `limits` repeats each row's last distance."""

    distances: Floats
    others: Ints
    limits: Floats
    locks: Ints


def empty_shortlists(count: int, k: int, limit: float) -> Shortlists:
    rows, limit = (count, k), float(limit)
    locks = np.zeros(count, np.int64)
    return Shortlists(np.full(rows, limit), np.full(rows, NOBODY), np.full(count, limit), locks)


def entries(lists: Shortlists) -> tuple[Ints, Floats]:
    """The indices and distances, with -1 and infinity where a list is not full."""
    is_empty = lists.others == NOBODY
    return np.where(is_empty, -1, lists.others), np.where(is_empty, np.inf, lists.distances)


@kernel
def offer(
    distances: Floats, others: Ints, limits: Floats, locks: Ints, row: int, other: int, cost: float
) -> None:
    """Enter `other` in a row if it is near enough. It stands there once, with its least cost."""
    cost = np.rint(cost * 10.0**DIGITS) / 10.0**DIGITS
    if cost > limits[row]:
        return
    while swap(locks, row, 1):
        pass
    last = place = others.shape[1] - 1
    for index in range(last):
        if others[row, index] == other:
            place = index
    if (cost, other) < (distances[row, place], others[row, place]):
        while place and (cost, other) < (distances[row, place - 1], others[row, place - 1]):
            distances[row, place] = distances[row, place - 1]
            others[row, place] = others[row, place - 1]
            place -= 1
        distances[row, place], others[row, place] = cost, other
        limits[row] = distances[row, last]
    swap(locks, row, 0)

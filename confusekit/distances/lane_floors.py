"""A lower bound on the edit distances to a block, at one addition for each sound of the query.

Each sound of the query picks the partner that saves most, without regard to the others. So that
sounds of the block do not go free, each is charged part of its gap beforehand, and a partner pays
the rest, its toll. The query's first and last sound also pay the tolls of the sounds they skip.
"""

from typing import NamedTuple

import numpy as np

from confusekit.distances.lane_kernels import Cells
from confusekit.distances.lanes import aligned_rows
from confusekit.distances.sounds import Ints
from confusekit.distances.vectors import LANES, Vector, greatest, load, minus, store, zeros
from confusekit.kernels import inlined, kernel

_INSIDE, _FIRST, _LAST = range(_PLACES := 3)
MOST_SAVED = 2**8 - 1


class Floors(NamedTuple):
    gains: Cells  # [said * _PLACES + place]: the most that a sound saves, after tolls
    tolls: Cells  # [j * _PLACES + place]: what a partner of the block's sound j pays
    prepaid: Cells


def empty_floors(sounds: int, length: int) -> Floors:
    gains, tolls = (aligned_rows(np.uint8, size * _PLACES) for size in (sounds, length))
    return Floors(gains, tolls, aligned_rows(np.int16, 1))


@kernel
def load_floors(heard: Cells, gap: Ints, toll: Ints, profile: Cells, floors: Floors) -> None:
    gains, tolls, prepaid = floors
    length = len(heard)
    for lane in range(LANES):
        before = after = dropped = 0
        for j in range(length):
            dropped += gap[heard[j, lane]]
            before += toll[heard[j, lane]]
            after += toll[heard[length - 1 - j, lane]]
            tolls[j * _PLACES + _INSIDE, lane] = toll[heard[j, lane]]
            tolls[j * _PLACES + _FIRST, lane] = min(before, MOST_SAVED)
            tolls[(length - 1 - j) * _PLACES + _LAST, lane] = min(after, MOST_SAVED)
        prepaid[0, lane] = dropped - before
    for said in range(len(gap)):
        for place in range(_PLACES):
            gain = zeros(gains)
            for j in range(length):
                due = load(tolls, j * _PLACES + place)
                gain = greatest(gain, minus(greatest(load(profile, said * length + j), due), due))
            store(gains, said * _PLACES + place, gain)


@inlined
def floor_of(gains: Cells, prepaid: Cells, sounds: Ints, start: int, count: int) -> Vector:
    """Still without the cost of dropping the query."""
    floor = minus(load(prepaid, 0), load(gains, sounds[start] * _PLACES + _FIRST))
    for i in range(start + 1, start + count):
        place = _LAST if i == start + count - 1 else _INSIDE
        floor = minus(floor, load(gains, sounds[i] * _PLACES + place))
    return floor

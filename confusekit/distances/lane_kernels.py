"""Edit distance from one string to a block of others, each in a vector lane.

A distance is the cost of dropping both strings, less what the best alignment saves. A cell holds
how much more is saved there than in the cell before it. That is never more than one substitution
saves, so it fits a byte however long the strings are (the difference recurrence of Suzuki and
Kasahara 2018). Queries are sorted, so a shared prefix reuses its rows.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.distances.sounds import Ints
from confusekit.distances.vectors import (
    LANES,
    first_at_most,
    greatest,
    least,
    load,
    minus,
    plus,
    store,
    zeros,
)
from confusekit.kernels import inlined, kernel

_UNREACHED = 2**15 - 1
_ROWS_A_CHECK = 3
Cells = NDArray[Any]
Floats = NDArray[np.float64]


class Queries(NamedTuple):
    """Sorted strings, each with what it shares with the one before and the cost of dropping it.

    `shared` ends with a further 0.
    """

    sounds: Ints
    starts: Ints
    lengths: Ints
    owners: Ints
    shared: Ints
    gaps: Ints


class Workspace(NamedTuple):
    """One thread's rows of lanes, for the block that is loaded."""

    profile: Cells  # [said * length + j]: the cell of `said` and the block's sound j
    rows: Cells  # [slot * length + j]: the table; slot 0 is scratch, slot i + 1 is row i
    totals: Cells  # [slot]: the cost of dropping the block, less what the row saves


@kernel
def load_block(heard: Cells, cells: Cells, gap: Ints, space: Workspace) -> None:
    """`heard[j, lane]` are the block's sounds."""
    profile, rows, totals = space
    length = len(heard)
    for lane in range(LANES):
        dropped = 0
        for j in range(length):
            dropped += gap[heard[j, lane]]
        totals[1, lane] = dropped
    for j in range(length):
        store(rows, length + j, zeros(rows))
        for said in range(len(gap)):
            row = np.uint64(said * length + j)
            for lane in range(LANES):
                profile[row, lane] = cells[said, heard[j, lane]]


@inlined
def extend(
    profile: Cells,
    rows: Cells,
    totals: Cells,
    length: int,
    sounds: Ints,
    start: int,
    known: int,
    count: int,
    kept: int,
) -> int:
    """Extend the table from `known` sounds to `count`, and return the slot of its last row.

    Only the first `kept` rows serve the next query; the others pass through the scratch slot.
    """
    slot = known + 1
    for i in range(known, count):
        source, savings, gain = slot, sounds[start + i] * length, zeros(rows)
        slot = i + 2 if i < kept else 0
        for j in range(length):
            above = load(rows, source * length + j)
            best = greatest(greatest(load(profile, savings + j), above), gain)
            store(rows, slot * length + j, minus(best, gain))
            gain = minus(best, above)
        store(totals, slot, minus(load(totals, source), gain))
    return slot


@inlined
def extend_warp(
    profile: Cells,
    rows: Cells,
    totals: Cells,
    length: int,
    states: Ints,
    start: int,
    known: int,
    count: int,
    kept: int,
    lane_limits: Cells,
    limit: int,
) -> tuple[int, int]:
    """As `extend`, for time warping with local costs in `profile`; also returns the rows known.

    A cell holds the lesser of its cost and its left neighbour's, as the next row needs it. The
    table is given up once a whole row is past both a lane's limit and the query's.
    """
    slot, unreached = known + 1, plus(zeros(rows), _UNREACHED)
    for j in range(1, 0 if known else length):
        store(rows, length + j, unreached)
    while known < count:
        source, cell = slot, unreached
        if known % _ROWS_A_CHECK == 0:
            for j in range(length):
                cell = least(cell, load(rows, source * length + j))
            if first_at_most(cell, greatest(load(lane_limits, 0), limit), 0) == LANES:
                break
        costs, cell = states[start + known] * length, unreached
        slot = known + 2 if known < kept else 0
        for j in range(length):
            left = cell
            cell = plus(least(load(rows, source * length + j), left), load(profile, costs + j))
            store(rows, slot * length + j, least(cell, left))
        store(totals, slot, cell)
        known += 1
    return slot, known

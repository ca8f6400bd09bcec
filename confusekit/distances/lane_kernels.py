"""Edit distance from one string to a block of equally long ones, each in a vector lane.

A cell holds its distance less the cost of dropping both prefixes, so that a gap adds nothing and
a step is one addition and two minimums. Queries are sorted, so a shared prefix reuses its rows.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.distances.sounds import Ints, Strings
from confusekit.distances.vectors import LANES, Vector, any_at_most, least, load, plus, store
from confusekit.kernels import inlined, kernel, wide

_INSIDE, _FIRST, _LAST = range(PLACES := 3)
Cells = NDArray[Any]
Floats = NDArray[np.float64]


class Blocks(NamedTuple):
    """`sounds[starts[b] + j, lane]` is sound `j` of `owners[b, lane]`; a spare lane has -1."""

    sounds: Ints
    starts: Ints
    lengths: Ints
    owners: Ints


class Queries(NamedTuple):
    """Sorted strings, each with what it shares with the one before and the cost of dropping it."""

    sounds: Ints
    starts: Ints
    lengths: Ints
    owners: Ints
    shared: Ints
    gaps: Ints


class Workspace(NamedTuple):
    """One thread's arrays, all in the narrowest type that cannot overflow."""

    saving: Cells  # [said, heard]: a substitution less the two gaps that it replaces
    gap: Cells
    profile: Cells  # [said, j, lane]: `saving` against the block
    dropped: Cells  # [j, lane]: the cost of dropping the block's first j sounds
    rows: Cells  # [i, j, lane]
    floors: Cells  # [said, place, lane]: the least that a sound adds to a distance
    spare: Cells  # [row, lane]


@kernel
def _load_block(blocks: Blocks, block: int, space: Workspace) -> None:
    saving, gap, profile, dropped = space[:4]
    for j in range(blocks.lengths[block]):
        heard = blocks.sounds[blocks.starts[block] + j]
        for lane in range(LANES):
            dropped[j + 1, lane] = dropped[j, lane] + gap[heard[lane]]
        for said in range(len(gap)):
            for lane in range(LANES):
                profile[said, j, lane] = saving[said, np.uint64(heard[lane])]


@inlined
def _costs(
    rows: Cells, profile: Cells, sounds: Ints, start: int, known: int, count: int, length: int
) -> Vector:
    """Extend the table from `known` sounds to `count`, and return its last cell."""
    width = rows.shape[1]
    for i in range(known, count):
        savings = sounds[start + i] * profile.shape[1]
        left = diagonal = load(rows, 0)
        for j in range(1, length + 1):
            above = load(rows, i * width + j)
            left = least(least(plus(diagonal, load(profile, savings + j - 1)), above), left)
            store(rows, (i + 1) * width + j, left)
            diagonal = above
    return load(rows, count * width + length)


@kernel
def fill_tile(queries: Queries, blocks: Blocks, space: Workspace, tile: Cells) -> None:
    """`tile[q, block, lane]` becomes the cost of each query against each string."""
    _, _, profile, dropped, rows, _, _ = space
    sounds, starts, lengths, _, shared, gaps = queries
    for block in range(len(blocks.starts)):
        _load_block(blocks, block, space)
        length = blocks.lengths[block]
        for q in range(len(starts)):
            last = _costs(rows, profile, sounds, starts[q], shared[q], lengths[q], length)
            costs = plus(plus(last, load(dropped, length)), gaps[q])
            store(tile, q * tile.shape[1] + block, costs)


@kernel
def spread_tile(
    tile: Cells,
    queries: Queries,
    columns: Strings,
    by_length: bool,
    scale: int,
    out: Cells,
) -> None:
    """Put each phrase pair's least cost in `out`.

    `columns.starts` are the strings' places in a row of the tile: first one for each phrase, in
    the order of the phrases, then their other pronunciations.
    """
    written = np.zeros(len(out), np.bool_)
    factors = np.full(len(columns.starts), 1 / scale, out.dtype)
    places, width = columns.starts.astype(np.uint32), out.shape[1]
    for q in range(len(queries.starts)):
        if by_length and (q == 0 or queries.lengths[q] != queries.lengths[q - 1]):
            for c in range(len(places)):
                factors[c] = 1 / (scale * max(queries.lengths[q], columns.lengths[c]))
        costs, row = tile[q], out[queries.owners[q]]
        if written[queries.owners[q]]:
            for c in range(width):
                row[c] = min(row[c], costs[places[c]] * factors[c])
        else:
            written[queries.owners[q]] = True
            for c in range(width):
                row[c] = costs[places[c]] * factors[c]
        for c in range(width, len(places)):
            row[columns.owners[c]] = min(row[columns.owners[c]], costs[places[c]] * factors[c])


@inlined
def _offer(costs: Floats, owners: Ints, row: int, cost: float, owner: int) -> None:
    """Keep the row sorted by cost and then owner, with each owner once."""
    place = costs.shape[1] - 1
    for index in range(costs.shape[1]):
        if owners[row, index] == owner:
            place = index
    if cost < costs[row, place] or (
        cost == costs[row, place] and not 0 <= owners[row, place] <= owner
    ):
        while place and (
            cost < costs[row, place - 1]
            or (cost == costs[row, place - 1] and not 0 <= owners[row, place - 1] < owner)
        ):
            costs[row, place], owners[row, place] = costs[row, place - 1], owners[row, place - 1]
            place -= 1
        costs[row, place], owners[row, place] = cost, owner


@kernel
def _load_floors(length: int, space: Workspace) -> None:
    """What each sound costs at best, if it may pick its partner without regard to the others.

    A quarter of each of the block's gaps is charged beforehand, and refunded by a partner. The
    first and last sound pay the rest for what they skip. The sum is a lower bound on the distance.
    """
    _, gap, profile, dropped, _, floors, spare = space
    for lane in range(LANES):
        skipped = 0
        for j in range(length):
            own = dropped[j + 1, lane] - dropped[j, lane]
            spare[PLACES * j + _INSIDE, lane] = own - own // 4
            skipped += own - own // 4
            spare[PLACES * j + _FIRST, lane] = skipped
        for j in range(length):
            before = spare[PLACES * j + _FIRST, lane] - spare[PLACES * j + _INSIDE, lane]
            spare[PLACES * j + _LAST, lane] = skipped - before
        spare[-1, lane] = dropped[length, lane] - skipped
    for said in range(len(gap)):
        for place in range(PLACES):
            floor = load(dropped, 0)
            for j in range(length):
                saving = load(profile, said * profile.shape[1] + j)
                floor = least(floor, plus(saving, load(spare, PLACES * j + place)))
            floor = plus(floor, gap[said])
            if place == _FIRST:
                floor = plus(floor, load(spare, len(spare) - 1))
            store(floors, said * PLACES + place, floor)


@kernel
def find_nearest(
    queries: Queries,
    blocks: Blocks,
    visits: Ints,
    space: Workspace,
    by_length: bool,
    skip_self: bool,
    most: float,
    best_costs: Floats,
    best_owners: Ints,
) -> None:
    """Improve each query owner's best list. A visit is a block and a range of queries.

    A query passes a block by if the floors show that no lane can beat the last entry of its list.
    No cost is above `most`.
    """
    _, gap, profile, dropped, rows, floors, spare = space
    sounds, starts, lengths, owners, shared, gaps = queries
    least_gap, worst = wide(gap.min()), best_costs.shape[1] - 1
    limits = np.empty(len(starts))
    for q in range(len(starts)):
        limits[q] = best_costs[owners[q], worst]
    loaded = -1
    for visit in range(len(visits)):
        block, length, known = visits[visit, 0], blocks.lengths[visits[visit, 0]], 0
        for q in range(visits[visit, 1], visits[visit, 2]):
            known, start, count = min(known, shared[q]), starts[q], lengths[q]
            divisor = max(count, length) if by_length else 1
            limit = int(min(limits[q] * divisor + 1e-6, most))
            if abs(count - length) * least_gap > limit:
                continue
            if loaded != block:
                _load_block(blocks, block, space)
                _load_floors(length, space)
                loaded = block
            floor = load(floors, sounds[start] * PLACES + _FIRST)
            for i in range(start + 1, start + count - 1):
                floor = plus(floor, load(floors, sounds[i] * PLACES + _INSIDE))
            if count > 1:
                floor = plus(floor, load(floors, sounds[start + count - 1] * PLACES + _LAST))
            if not any_at_most(floor, limit):
                continue
            last, known = _costs(rows, profile, sounds, start, known, count, length), count
            costs = plus(plus(last, load(dropped, length)), gaps[q])
            if any_at_most(costs, limit):
                store(spare, 0, costs)
                owner = owners[q]
                for lane in range(LANES):
                    other = blocks.owners[block, lane]
                    if (
                        spare[0, lane] <= limit
                        and other >= 0
                        and not (skip_self and other == owner)
                    ):
                        _offer(best_costs, best_owners, owner, spare[0, lane] / divisor, other)
                        limit = int(min(best_costs[owner, worst] * divisor + 1e-6, most))
                limits[q] = best_costs[owner, worst]

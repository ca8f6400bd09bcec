"""Dynamic time warping, between HMM states and between frames of recordings.

The kernels warp one sequence against a block of others of like length at once. Their cells are
interleaved, so a cell depends only on those `_LANES` or more places back, and a row vectorises.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from confusekit.kernels import in_threads, inlined, kernel

Singles: TypeAlias = NDArray[np.float32]
States: TypeAlias = NDArray[np.int32]
Offsets: TypeAlias = NDArray[np.int64]

_LANES = 16
# How many local costs of a block are kept, so that a state that recurs is not looked up again.
_KEPT_COSTS = 2**19
# Keeps each job short, so that threads share the work and Ctrl-C is soon heard.
_ROWS_IN_JOB = 512


def warp_matrix(
    sequences: Sequence[States],
    others: Sequence[States],
    local: Singles,
    workers: int | None = None,
) -> Singles:
    """The cheapest path from each sequence (said) to each other (heard).

    A step advances in one sequence or in both, and each cell on the path counts once.
    """
    local = np.ascontiguousarray(local, np.float32)
    return _in_blocks(_warp_states, sequences, others, np.uint32, workers, local)


def frame_matrix(
    takes: Sequence[Singles],
    others: Sequence[Singles],
    threshold: float = 0,
    power: float = 1,
    workers: int | None = None,
) -> Singles:
    """The mean of max(Euclidean distance - threshold, 0) ** power along the cheapest path.

    Steps are type I with weighting d (Myers, Rabiner and Rosenberg 1980). Slopes from 1/2 to 2
    keep the path in a parallelogram; where one take is over twice as long, the result is infinite.
    """
    shape = np.float32(threshold), np.float32(power)
    return _in_blocks(_warp_frames, takes, others, np.float32, workers, *shape)


def _in_blocks(
    warp: Callable[..., Singles],
    rows: Sequence[NDArray[Any]],
    columns: Sequence[NDArray[Any]],
    dtype: type,
    workers: int | None,
    *arguments: object,
) -> Singles:
    result = np.empty((len(rows), len(columns)), np.float32)
    if not result.size:
        return result
    joined: NDArray[Any] = np.concatenate(rows).astype(dtype)
    starts = np.cumsum([0, *map(len, rows)])
    lengths = np.array([len(column) for column in columns])
    order = np.argsort(lengths, kind="stable")
    blocks = []
    for first in range(0, len(order), _LANES):
        members = order[first : first + _LANES]
        block: NDArray[Any] = np.zeros((*joined.shape[1:], lengths[members[-1]], _LANES), dtype)
        for lane, member in enumerate(members):
            block[..., : lengths[member], lane] = columns[member].T
        blocks.append((members, block))

    def fill(job: tuple[int, int]) -> None:
        (members, block), first = blocks[job[0]], job[1]
        bounds = starts[first : first + _ROWS_IN_JOB + 1]
        costs = warp(joined, bounds, block, lengths[members], *arguments)
        result[first : first + _ROWS_IN_JOB, members] = costs

    firsts = range(0, len(rows), _ROWS_IN_JOB)
    in_threads(fill, [(index, first) for index in range(len(blocks)) for first in firsts], workers)
    return result


@kernel
def _warp_states(
    joined: States, starts: Offsets, block: States, lengths: Offsets, local: Singles
) -> Singles:
    heard = block.ravel()
    size = len(heard)
    result = np.empty((len(starts) - 1, len(lengths)), np.float32)
    above, row = np.empty(size + _LANES, np.float32), np.empty(size + _LANES, np.float32)
    kept = np.full(max(min(len(local), _KEPT_COSTS // max(size, 1)), 1), -1)
    kept_costs = np.empty((len(kept), size), np.float32)
    for index in range(len(result)):
        _fill(above, np.inf)
        _fill(above[:_LANES], 0)
        for state in joined[starts[index] : starts[index + 1]]:
            place = state % len(kept)
            cells = kept_costs[place]
            if kept[place] != state:
                kept[place] = state
                for k in range(size):
                    cells[k] = local[state, heard[k]]
            _fill(row[:_LANES], np.inf)
            for k in range(size):
                row[k + _LANES] = min(min(above[k], above[k + _LANES]), row[k]) + cells[k]
            above, row = row, above
        for lane in range(len(lengths)):
            result[index, lane] = above[lengths[lane] * _LANES + lane]
    return result


@kernel
def _warp_frames(
    joined: Singles,
    starts: Offsets,
    block: Singles,
    lengths: Offsets,
    threshold: np.float32,
    power: np.float32,
) -> Singles:
    bands, longest, _ = block.shape
    frames, size = block.reshape(bands, -1), (longest + 1) * _LANES
    result = np.empty((len(starts) - 1, len(lengths)), np.float32)
    # Every path enters a cell by a diagonal step, which one straight step may follow.
    entered, entered_above = np.empty(size, np.float32), np.empty(size, np.float32)
    row, above = np.empty(size, np.float32), np.empty(size, np.float32)
    costs = np.empty(size, np.float32)
    for index in range(len(result)):
        take = joined[starts[index] : starts[index + 1]]
        _fill(entered_above, np.inf)
        _fill(above, np.inf)
        _fill(above[:_LANES], 0)
        for i in range(len(take)):
            _fill(entered, np.inf)
            _fill(row, np.inf)
            remaining = len(take) - 1 - i
            first = max(i // 2, lengths[0] - 2 - 2 * remaining) * _LANES
            last = min(2 * i + 1, longest - 1 - remaining // 2) if i else 0
            cells = costs[: max((last + 1) * _LANES - first, 0)]
            _frame_costs(take[i], frames, first, threshold, power, cells)
            diagonal, left, up = above[first:], entered[first:], entered_above[first + _LANES :]
            here, best = entered[first + _LANES :], row[first + _LANES :]
            for k in range(len(cells)):
                here[k] = diagonal[k] + cells[k] + cells[k]
            for k in range(len(cells)):
                best[k] = min(here[k], min(left[k], up[k]) + cells[k])
            if i == 0:
                _fill(entered, np.inf)  # The path starts in the first cell; it did not step there.
            entered_above, entered = entered, entered_above
            above, row = row, above
        for lane, length in enumerate(lengths):
            result[index, lane] = above[length * _LANES + lane] / (len(take) + length)
    return result


@inlined
def _frame_costs(
    frame: Singles,
    frames: Singles,
    first: int,
    threshold: np.float32,
    power: np.float32,
    cells: Singles,
) -> None:
    """From one frame to the columns of `frames` from `first` on, four bands a pass."""
    bands = len(frame)
    _fill(cells, 0)
    for band in range(0, bands - 3, 4):
        v0, v1, v2, v3 = frame[band], frame[band + 1], frame[band + 2], frame[band + 3]
        b0, b1 = frames[band][first:], frames[band + 1][first:]
        b2, b3 = frames[band + 2][first:], frames[band + 3][first:]
        for k in range(len(cells)):
            d0, d1, d2, d3 = v0 - b0[k], v1 - b1[k], v2 - b2[k], v3 - b3[k]
            cells[k] += (d0 * d0 + d1 * d1) + (d2 * d2 + d3 * d3)
    for band in range(bands - bands % 4, bands):
        value, others = frame[band], frames[band][first:]
        for k in range(len(cells)):
            cells[k] += (value - others[k]) * (value - others[k])
    for k in range(len(cells)):
        cells[k] = max(np.sqrt(cells[k]) - threshold, np.float32(0))
    if power != 1:
        for k in range(len(cells)):
            cells[k] **= power


@inlined
def _fill(values: Singles, value: float) -> None:
    """Numba's assignment to a slice does not vectorise."""
    for k in range(len(values)):
        values[k] = value

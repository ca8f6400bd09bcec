"""Every distance between two lists of phrases. A block of lanes is a band of the matrix's rows."""

from functools import partial

import numpy as np

from confusekit.distances.lane_kernels import Cells, Queries, Workspace, extend
from confusekit.distances.lanes import Layout, PerThread, aligned_rows, edit_lanes, sound_order
from confusekit.distances.sounds import CostTable, Ints, Strings
from confusekit.distances.vectors import (
    CACHE_LINE,
    LANES,
    SQUARE,
    least,
    load,
    plus,
    store,
    stream_products,
    swap,
    transpose_square,
)
from confusekit.kernels import in_threads, inlined, kernel, wide
from confusekit.measures.costs import EditMeasure

# Columns that are turned together, so that whole cache lines are written.
_STRIP = 4 * SQUARE
_EMPTY, _WRITTEN, _BUSY = range(3)
# From this mean length on, it is quicker to copy half of a symmetric matrix than to work it out.
_MIRRORED_LENGTH = 10
_TILE = 64


def fill_matrix(
    said: Strings,
    heard: Strings,
    costs: CostTable,
    measure: EditMeasure,
    out: Cells,
    workers: int | None,
) -> None:
    """Write the rows of `said`'s owners. Every column must own a string of `heard`."""
    by_length = measure.divides_by_length
    layout = Layout(heard, said, costs._replace(substitution=costs.substitution.T), not by_length)
    lanes, blocks = edit_lanes(layout, layout.costs), layout.blocks
    ranks = sound_order(layout.queries, by_length=False)
    queries = lanes.queries(layout.queries.take(ranks))
    places, columns, lengths = _places(queries.owners, queries.lengths * by_length)
    # An odd number of strips, or all rows would compete for the same places in the cache.
    padded = (-(-len(columns) // _STRIP) | 1) * _STRIP
    bands = PerThread(lambda: aligned_rows(lanes.total, 2, padded))
    states = np.full(len(out), _EMPTY)
    is_halved = said is heard and measure.symmetric and said.lengths.mean() >= _MIRRORED_LENGTH

    def fill(block: int) -> None:
        band, length = bands.get(), int(blocks.lengths[block])
        by_column, by_row = band[0], band[1].reshape(LANES, padded)
        is_due = ranks < (blocks.firsts[block] + blocks.sizes[block] if is_halved else len(ranks))
        is_filled = np.zeros(padded, np.bool_)
        _fill_band(queries, is_due, places, length, lanes.load(block), by_column, is_filled)
        by_column[~is_filled] = np.iinfo(by_column.dtype).max
        _turn(by_column, by_row)
        divisors = np.maximum(lengths, length) if by_length else 1
        factors = np.full(len(columns), 1 / (measure.scale * divisors), out.dtype)
        rows = layout.members(block).owners
        _write_rows(by_row, rows, columns, factors, factors.copy(), states, out)

    in_threads(fill, reversed(range(len(blocks.starts))), workers)
    if is_halved:
        in_threads(partial(_mirror, out), range(0, len(out), _TILE), workers)


def _places(owners: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """Each string's place in a band, and each place's owner and length.

    Strings that agree in both share a place. First comes one for each owner, in their order.
    """
    keys = owners * (lengths.max() + 1) + lengths
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(np.diff(owners[first], prepend=-1) == 0, kind="stable")
    return np.argsort(order)[places], owners[first[order]], lengths[first[order]]


@kernel
def _fill_band(
    queries: Queries,
    is_due: Cells,
    places: Ints,
    length: int,
    space: Workspace,
    band: Cells,
    is_filled: Cells,
) -> None:
    profile, rows, totals = space
    sounds, starts, lengths, _, shared, gaps = queries
    known = 0
    for q in range(len(starts)):
        known, count = min(known, shared[q]), lengths[q]
        if is_due[q]:
            slot = extend(
                profile, rows, totals, length, sounds, starts[q], known, count, shared[q + 1]
            )
            known, place, costs = count, places[q], plus(load(totals, slot), gaps[q])
            if is_filled[place]:
                store(band, place, least(load(band, place), costs))
            else:
                store(band, place, costs)
            is_filled[place] = True


@kernel
def _turn(by_column: Cells, by_row: Cells) -> None:
    for strip in range(0, len(by_column), _STRIP):
        for lane in range(0, LANES, SQUARE):
            for column in range(strip, strip + _STRIP, SQUARE):
                transpose_square(by_column, by_row, column, lane)


@kernel
def _write_rows(
    by_row: Cells,
    rows: Ints,
    columns: Ints,
    factors: Cells,
    chosen: Cells,
    states: Ints,
    out: Cells,
) -> None:
    """Keep each pair of phrases' least cost. Another thread may hold a string of the same row.

    `chosen` is a copy of `factors`, in which a column takes that of its best place.
    """
    width = out.shape[1]
    for lane in range(len(rows)):
        costs, row = by_row[lane], out[rows[lane]]
        for c in range(width, len(columns)):
            column = columns[c]
            if costs[c] * factors[c] < costs[column] * chosen[column]:
                costs[column], chosen[column] = costs[c], factors[c]
        state = _BUSY
        while state == _BUSY:
            state = swap(states, rows[lane], _BUSY)
        if state == _EMPTY:
            _write_products(costs, chosen, row)
        else:
            for c in range(width):
                row[c] = min(row[c], costs[c] * chosen[c])
        swap(states, rows[lane], _WRITTEN)
        for c in range(width, len(columns)):
            chosen[columns[c]] = factors[columns[c]]


@inlined
def _write_products(costs: Cells, factors: Cells, row: Cells) -> None:
    """Whole cache lines go straight to memory, which spares reading them first."""
    size, step = len(row), CACHE_LINE // row.itemsize
    head = min(-wide(row.ctypes.data) % CACHE_LINE // row.itemsize, size)
    tail = size - (size - head) % step
    for c in range(head):
        row[c] = costs[c] * factors[c]
    for c in range(head, tail, step):
        stream_products(costs, factors, row, c)
    for c in range(tail, size):
        row[c] = costs[c] * factors[c]


@kernel
def _mirror(out: Cells, top: int) -> None:
    """From the diagonal on, give a few rows and their mirror image the lesser of both."""
    size = len(out)
    for left in range(top, size, _TILE):
        for row in range(np.uint64(top), np.uint64(min(top + _TILE, size))):
            for column in range(np.uint64(left), np.uint64(min(left + _TILE, size))):
                out[row, column] = out[column, row] = min(out[row, column], out[column, row])

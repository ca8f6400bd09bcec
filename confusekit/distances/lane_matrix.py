"""Every distance between two lists of phrases. A block of lanes is a band of the matrix's rows."""

import numpy as np

from confusekit.distances.lane_kernels import Cells, Queries, Workspace, extend
from confusekit.distances.lanes import Layout, PerThread, aligned_rows, edit_lanes
from confusekit.distances.sounds import CostTable, Ints, Strings
from confusekit.distances.vectors import LANES, SQUARE, load, plus, store, swap, transpose_square
from confusekit.kernels import in_threads, kernel
from confusekit.measures.costs import EditMeasure

# Columns that are turned together, so that whole cache lines are written.
_STRIP = 4 * SQUARE
_EMPTY, _WRITTEN, _BUSY = range(3)


def fill_matrix(
    said: Strings,
    heard: Strings,
    costs: CostTable,
    measure: EditMeasure,
    out: Cells,
    workers: int | None,
) -> None:
    """Write the rows of `said`'s owners. Every column must own a string of `heard`."""
    layout = Layout(heard, said, costs._replace(substitution=costs.substitution.T))
    lanes, blocks = edit_lanes(layout, layout.costs), layout.blocks
    queries = lanes.queries()
    # First a string for each column, in their order, then the other pronunciations.
    _, first = np.unique(queries.owners, return_index=True)
    order = np.append(first, np.delete(np.arange(len(queries.owners)), first))
    places, lengths, columns = np.argsort(order), queries.lengths[order], queries.owners[order]
    padded = -(-len(order) // _STRIP) * _STRIP
    bands = PerThread(lambda: aligned_rows(lanes.total, 2, padded))
    states = np.full(len(out), _EMPTY)

    def fill(block: int) -> None:
        band, length = bands.get(), int(blocks.lengths[block])
        by_column, by_row = band[0], band[1].reshape(LANES, padded)
        _fill_band(queries, places, length, lanes.load(block), by_column)
        _turn(by_column, by_row)
        divisors = np.maximum(lengths, length) if measure.divides_by_length else 1
        factors = np.full(len(order), 1 / (measure.scale * divisors), out.dtype)
        _write_rows(by_row, layout.members(block).owners, columns, factors, states, out)

    in_threads(fill, range(len(blocks.starts)), workers)


@kernel
def _fill_band(queries: Queries, places: Ints, length: int, space: Workspace, band: Cells) -> None:
    profile, rows, totals = space
    sounds, starts, lengths, _, shared, gaps = queries
    for q in range(len(starts)):
        slot = extend(
            profile, rows, totals, length, sounds, starts[q], shared[q], lengths[q], shared[q + 1]
        )
        store(band, places[q], plus(load(totals, slot), gaps[q]))


@kernel
def _turn(by_column: Cells, by_row: Cells) -> None:
    for strip in range(0, len(by_column), _STRIP):
        for lane in range(0, LANES, SQUARE):
            for column in range(strip, strip + _STRIP, SQUARE):
                transpose_square(by_column, by_row, column, lane)


@kernel
def _write_rows(
    by_row: Cells, rows: Ints, columns: Ints, factors: Cells, states: Ints, out: Cells
) -> None:
    """Keep each pair of phrases' least cost. Another thread may hold a string of the same row."""
    width = out.shape[1]
    for lane in range(len(rows)):
        costs, least = by_row[lane], out[rows[lane]]
        state = _BUSY
        while state == _BUSY:
            state = swap(states, rows[lane], _BUSY)
        if state == _EMPTY:
            for c in range(width):
                least[c] = costs[c] * factors[c]
        else:
            for c in range(width):
                least[c] = min(least[c], costs[c] * factors[c])
        for c in range(np.uint64(width), np.uint64(len(columns))):
            column = np.uint64(columns[c])
            least[column] = min(least[column], costs[c] * factors[c])
        swap(states, rows[lane], _WRITTEN)

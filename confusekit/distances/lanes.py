"""Prepares strings of sounds for the lane kernels, and shares the work among threads."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusekit.distances import lane_kernels as kernels
from confusekit.distances.lane_kernels import Blocks, Floats, Queries, Workspace
from confusekit.distances.sounds import CostTable, Ints, Strings, offsets, spans
from confusekit.distances.vectors import LANES
from confusekit.kernels import in_threads, thread_count

_TILE_CELLS = 8_000_000
_OWNERS_A_RUN = 512
_CACHE_LINE = 64
# Blocks are visited by how much their length differs from a query's: 0, then 1, then more.
_LENGTH_RINGS = 0, 1, 2, 1 << 30


class LaneSearch:
    """Queries against targets. No sound may be opaque, and owners ascend."""

    def __init__(
        self,
        queries: Strings,
        targets: Strings,
        costs: CostTable,
        by_length: bool,
        workers: int | None,
    ) -> None:
        self.by_length, self.workers = by_length, workers
        renumbered, self.costs = _distinct_sounds(costs, queries.sounds, targets.sounds)
        self.queries = self._sorted(queries._replace(sounds=renumbered[queries.sounds]))
        self.targets = (
            self.queries
            if targets is queries
            else self._sorted(targets._replace(sounds=renumbered[targets.sounds]))
        )
        self.blocks, self.places = _blocks(self.targets)
        longest = int(queries.lengths.max()) + int(targets.lengths.max())
        greatest = (longest + 2) * int(self.costs.gap.max()) + int(self.costs.substitution.max())
        self.cell = next(t for t in (np.int16, np.int32, np.int64) if greatest <= np.iinfo(t).max)
        self._most = float(greatest)

    def fill(self, out: NDArray[Any], scale: int) -> None:
        """Write the distances of the queries' owners. Every target owner must have a string."""
        _, first = np.unique(self.targets.owners, return_index=True)
        order = np.append(first, np.setdiff1d(np.arange(len(self.places)), first))
        columns = self.targets._replace(starts=self.places).take(order)
        threads, count = thread_count(self.workers), len(self.queries.starts)
        parts = -(-count * self.blocks.owners.size // (_TILE_CELLS * threads)) * threads
        part_of = self._ranks() * parts // count

        def fill_parts(thread: int) -> None:
            space = self._workspace()
            tiles = self._rows(np.bincount(part_of).max(), len(self.blocks.starts))
            for part in range(thread, parts, threads):
                queries = self._queries(part_of == part)
                kernels.fill_tile(queries, self.blocks, space, tiles)
                kernels.spread_tile(
                    tiles.reshape(len(tiles), -1), queries, columns, self.by_length, scale, out
                )

        in_threads(fill_parts, range(threads), self.workers)

    def improve(self, best_costs: Floats, best_owners: Ints, skip_self: bool) -> None:
        """Bring each query owner's sorted list of nearest targets up to date."""
        threads = thread_count(self.workers)
        thread_of = self._ranks() // _OWNERS_A_RUN % threads

        def search(thread: int) -> None:
            queries = self._queries(thread_of == thread)
            kernels.find_nearest(
                queries,
                self.blocks,
                self._visits(queries),
                self._workspace(),
                self.by_length,
                skip_self,
                self._most,
                best_costs,
                best_owners,
            )

        in_threads(search, np.unique(thread_of).tolist(), self.workers)

    def _queries(self, chosen: NDArray[np.bool_]) -> Queries:
        """Their sounds are copied into the order in which the kernels read them."""
        sounds, starts, lengths, owners = self.queries.take(chosen)
        sounds, starts = sounds[spans(starts, lengths)], offsets(lengths)
        places, own_length = np.arange(len(sounds)), np.repeat(lengths, lengths)
        differs = sounds != sounds[places - own_length]
        shared = np.minimum.reduceat(
            np.where(differs, spans(0 * starts, lengths), own_length), starts
        )
        shared[np.diff(lengths, prepend=0) != 0] = 0
        gaps = np.add.reduceat(self.costs.gap[sounds], starts)
        return Queries(sounds, starts, lengths, owners, shared, gaps)

    def _sort_keys(self, strings: Strings | Queries) -> Ints:
        """The length, then as many sounds as fit."""
        bits = len(self.costs.gap).bit_length()
        keys = strings.lengths.copy()
        for index in range((62 - 16) // bits):
            keys = (
                keys << bits
                | strings.sounds[strings.starts + np.minimum(index, strings.lengths - 1)]
            )
        return keys

    def _sorted(self, strings: Strings) -> Strings:
        return strings.take(np.argsort(self._sort_keys(strings), kind="stable"))

    def _ranks(self) -> Ints:
        """For each query, the place of its owner's first one: an owner stays with one thread."""
        first = np.zeros(self.queries.owners.max() + 1, np.int64)
        first[self.queries.owners[::-1]] = np.arange(len(self.queries.owners))[::-1]
        return first[self.queries.owners]

    def _visits(self, queries: Queries) -> Ints:
        """Likely blocks come first, so that the limits are tight when the others are met."""
        numbers, lengths = np.arange(len(self.blocks.starts)), self.blocks.lengths
        keys = self._sort_keys(queries)
        first_keys = self._sort_keys(self.targets.take(self.places % LANES == 0))
        own = np.append(np.searchsorted(keys, first_keys), len(keys))
        visits = [np.column_stack([numbers, own[:-1], own[1:]])]
        for near, far in pairwise(_LENGTH_RINGS):
            ends = [lengths - far + 1, lengths - near + 1, lengths + max(near, 1), lengths + far]
            a, b, c, d = np.searchsorted(queries.lengths, ends)
            visits.append(np.column_stack([numbers, a, b, numbers, c, d]).reshape(-1, 3))
        return np.concatenate(visits)

    def _workspace(self) -> Workspace:
        substitution, gap = self.costs
        said, heard = int(self.queries.lengths.max()), int(self.blocks.lengths.max())
        return Workspace(
            (substitution - gap[:, None] - gap).astype(self.cell),
            gap.astype(self.cell),
            self._rows(len(gap), heard),
            self._rows(heard + 1),
            self._rows(said + 1, heard + 1),
            self._rows(len(gap), kernels.PLACES),
            self._rows(kernels.PLACES * heard + 1),
        )

    def _rows(self, *shape: int) -> NDArray[Any]:
        """Zeros that start at a cache line, since a vector across two loads at half the speed."""
        size = math.prod(shape) * LANES * np.dtype(self.cell).itemsize
        memory = np.zeros(size + _CACHE_LINE, np.uint8)
        start = -memory.ctypes.data % _CACHE_LINE
        return memory[start : start + size].view(self.cell).reshape(*shape, LANES)


def _distinct_sounds(costs: CostTable, *used_sounds: Ints) -> tuple[Ints, CostTable]:
    """New numbers for the sounds in use, the same for those that cost the same."""
    counts = sum(np.bincount(sounds, minlength=len(costs.gap)) for sounds in used_sounds)
    used = np.flatnonzero(counts)
    among = costs.substitution[np.ix_(used, used)]
    numbers: dict[bytes, int] = {}
    rows = np.column_stack([among, among.T, costs.gap[used]])
    renumbered = np.zeros(len(costs.gap), np.int64)
    renumbered[used] = [numbers.setdefault(row.tobytes(), len(numbers)) for row in rows]
    kept = used[np.unique(renumbered[used], return_index=True)[1]]
    return renumbered, CostTable(costs.substitution[np.ix_(kept, kept)], costs.gap[kept])


def _blocks(targets: Strings) -> tuple[Blocks, Ints]:
    """Blocks of the sorted targets, and each target's place (block * LANES + lane)."""
    lengths, firsts, counts = np.unique(targets.lengths, return_index=True, return_counts=True)
    block_counts = -(-counts // LANES)
    places = spans(offsets(block_counts) * LANES, counts)
    # Spare lanes repeat the last string of their length, which leaves every bound as it is.
    members = np.repeat(firsts + counts - 1, block_counts * LANES)
    members[places] = np.arange(len(places))
    owners = np.full(len(members), -1)
    owners[places] = targets.owners
    block_lengths = np.repeat(lengths, block_counts)
    starts = np.repeat(targets.starts[members].reshape(-1, LANES), block_lengths, axis=0)
    sounds = targets.sounds[starts + spans(0 * block_lengths, block_lengths)[:, None]]
    return Blocks(sounds, offsets(block_lengths), block_lengths, owners.reshape(-1, LANES)), places

"""Lays strings of sounds out for the lane kernels."""

import math
import threading
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from confusekit.distances.lane_kernels import Cells, Queries, Workspace, load_block
from confusekit.distances.sounds import CostTable, Ints, Strings, offsets, spans
from confusekit.distances.vectors import CACHE_LINE, LANES

Kept = TypeVar("Kept")


class Blocks(NamedTuple):
    """`sounds[starts[b] + j, lane]` is sound `j` of sorted target `firsts[b] + lane`.

    The lanes from `sizes[b]` on repeat the last one. A target that is shorter than its block ends
    in the filler, a further sound whose gap and cells are all 0.
    """

    sounds: Cells
    starts: Ints
    lengths: Ints
    firsts: Ints
    sizes: Ints

    def sounds_of(self, block: int) -> Cells:
        return self.sounds[self.starts[block] : self.starts[block] + self.lengths[block]]


class Layout:
    """Queries against targets, both sorted by length and sounds. No sound may be opaque.

    With `is_mixed`, targets of different lengths share a block, so that fewer lanes stay empty.
    """

    def __init__(self, said: Strings, heard: Strings, costs: CostTable, is_mixed: bool) -> None:
        numbers, self.costs = _distinct_sounds(costs, said.sounds, heard.sounds)
        self.said = said._replace(sounds=numbers[said.sounds])
        self.queries = self.said.take(sound_order(self.said, by_length=True))
        self.heard, self.targets = self.said, self.queries
        if heard is not said:
            self.heard = heard._replace(sounds=numbers[heard.sounds])
            self.targets = self.heard.take(sound_order(self.heard, by_length=True))
        self.blocks = _blocks(self.targets, is_mixed, filler=len(self.costs.gap))
        # The most sounds that an alignment can drop.
        self.longest = int(said.lengths.max() + heard.lengths.max())

    def members(self, block: int) -> Strings:
        first = self.blocks.firsts[block]
        return self.targets.take(np.arange(first, first + self.blocks.sizes[block]))


class Lanes:
    """A layout with a cell for each pair of sounds, and a type that holds their `total`."""

    def __init__(self, layout: Layout, cells: Cells, gap: Ints, total: DTypeLike) -> None:
        self._layout, self.total = layout, total
        self._cells, self.gap = np.pad(cells, (0, 1)), np.append(gap, 0)  # With the filler.
        self._space = PerThread(self._workspace)

    def queries(self, strings: Strings) -> Queries:
        """Their sounds are copied into the order in which the kernels read them."""
        sounds, starts, lengths, owners = strings
        sounds, starts = sounds[spans(starts, lengths)], offsets(lengths)
        places, previous = spans(0 * starts, lengths), np.append(0, lengths[:-1])
        differs = sounds != sounds[np.arange(len(sounds)) - np.repeat(previous, lengths)]
        shared = np.minimum.reduceat(np.where(differs, places, len(sounds)), starts)
        shared = np.minimum(shared, np.minimum(lengths, previous))
        gaps = np.add.reduceat(self.gap[sounds], starts)
        return Queries(sounds, starts, lengths, owners, np.append(shared, 0), gaps)

    def load(self, block: int) -> Workspace:
        """The calling thread's workspace, with this block in it."""
        space = self._space.get()
        load_block(self._layout.blocks.sounds_of(block), self._cells, self.gap, space)
        return space

    def _workspace(self) -> Workspace:
        slots = int(self._layout.queries.lengths[-1]) + 2
        length = int(self._layout.targets.lengths[-1])
        return Workspace(
            aligned_rows(self._cells.dtype, len(self.gap) * length),
            aligned_rows(self._cells.dtype, slots * length),
            aligned_rows(self.total, slots),
        )


def edit_lanes(layout: Layout, costs: CostTable) -> Lanes:
    """In the narrowest cells that hold these costs."""
    saving = np.maximum(costs.gap[:, None] + costs.gap - costs.substitution, 0)
    cells = saving.astype(_narrowest(saving.max(), np.uint8, np.int16, np.int32))
    total = _narrowest(layout.longest * costs.gap.max(), np.int16, np.int32)
    return Lanes(layout, cells, costs.gap, total)


class PerThread(Generic[Kept]):
    """Made once by each thread that asks."""

    def __init__(self, make: Callable[[], Kept]) -> None:
        self._make = make
        self._made: dict[int, Kept] = {}

    def get(self) -> Kept:
        if (thread := threading.get_ident()) not in self._made:
            self._made[thread] = self._make()
        return self._made[thread]


def aligned_rows(cell: DTypeLike, *shape: int) -> Cells:
    """Zeros that start at a cache line, since a vector across two loads at half the speed."""
    size = math.prod(shape) * LANES * np.dtype(cell).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(cell).reshape(*shape, LANES)


def _narrowest(value: int, *cells: type[np.integer]) -> type[np.integer]:
    return next((cell for cell in cells if value <= np.iinfo(cell).max), np.int64)


def _distinct_sounds(costs: CostTable, *used_sounds: Ints) -> tuple[Ints, CostTable]:
    """New numbers for the sounds in use, the same for those that cost the same."""
    counts = sum(np.bincount(sounds, minlength=len(costs.gap)) for sounds in used_sounds)
    used = np.flatnonzero(counts)
    among = costs.substitution[np.ix_(used, used)]
    numbers: dict[bytes, int] = {}
    rows = np.column_stack([among, among.T, costs.gap[used].astype(among.dtype)])
    renumbered = np.zeros(len(costs.gap), np.int64)
    renumbered[used] = [numbers.setdefault(row.tobytes(), len(numbers)) for row in rows]
    kept = used[np.unique(renumbered[used], return_index=True)[1]]
    return renumbered, CostTable(costs.substitution[np.ix_(kept, kept)], costs.gap[kept])


def sound_order(strings: Strings, by_length: bool) -> Ints:
    """By as many sounds as fit a key. With `by_length`, by length first."""
    bits = int(strings.sounds.max()).bit_length() + 1
    keys = strings.lengths * by_length
    for index in range((62 - int(keys.max()).bit_length()) // bits):
        keys = (
            keys << bits | strings.sounds[strings.starts + np.minimum(index, strings.lengths - 1)]
        )
    return np.argsort(keys, kind="stable")


def _blocks(targets: Strings, is_mixed: bool, filler: int) -> Blocks:
    kinds = 0 * targets.lengths if is_mixed else targets.lengths
    _, starts, counts = np.unique(kinds, return_index=True, return_counts=True)
    block_counts = -(-counts // LANES)
    # The block that is not full gets the shortest strings.
    ends = np.repeat(starts + counts - LANES * block_counts, block_counts)
    ends += LANES * spans(0 * counts + 1, block_counts)
    firsts = np.append(0, ends[:-1])
    members = np.minimum(firsts[:, None] + np.arange(LANES), ends[:, None] - 1)
    lengths = targets.lengths[ends - 1]
    members, places = np.repeat(members, lengths, axis=0), spans(0 * lengths, lengths)[:, None]
    sounds = targets.sounds.take(targets.starts[members] + places, mode="clip").astype(np.uint16)
    sounds[places >= targets.lengths[members]] = filler
    return Blocks(sounds, offsets(lengths), lengths, firsts, ends - firsts)

"""Aligns many words with every stretch of one phrase, under an additive measure."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from confusekit.distances.lattices import SOUND, SOURCE, TARGET, lattice
from confusekit.distances.sounds import IMPOSSIBLE, Alphabet, Ints, Strings
from confusekit.kernels import kernel
from confusekit.lexicon.words import Words

# A row holds a cost for each node of the phrase's lattice. Costs are whole numbers, so sums are
# exact.
Rows: TypeAlias = NDArray[np.float32]

# The columns of a step. A string below 0 is the complement of a number in `jumps`.
FROM_ROW, STRING, TO_ROW = range(3)


class Probe:
    """One phrase, and the strings that may be heard in its place."""

    def __init__(self, alphabet: Alphabet, words: Words, strings: Strings) -> None:
        arcs = lattice([alphabet.encode_word(word) for word in words], by_length=False)
        self.size, self.last = int(arcs[:, TARGET].max()) + 1, int(arcs[-1, TARGET])
        self._costs = tuple(
            np.where(costs < IMPOSSIBLE, costs, np.inf).astype(np.float32)
            for costs in alphabet.table()
        )
        self._arcs = {
            1: np.ascontiguousarray(arcs[:, [SOURCE, TARGET, SOUND]]),
            -1: np.ascontiguousarray(arcs[::-1, [TARGET, SOURCE, SOUND]]),
        }
        self._strings = strings
        # For each set of strings, `[end, start]`: the cost of its best string on that stretch.
        self.jumps = np.empty((0, self.size, self.size), np.float32)

    def rows(self, count: int) -> Rows:
        return np.full((count, self.size), np.inf, np.float32)

    def at(self, node: int) -> Rows:
        """One row, in which only this node is reached."""
        row = self.rows(1)
        row[0, node] = 0
        return row

    def lower(self, steps: Ints, before: Rows, after: Rows, direction: int) -> Rows:
        """Lower rows of `after` to the cost of a row of `before` and a string, step by step.

        With a direction of 1 a cost is that of reaching a node; with -1, of going on from it.
        """
        arcs = self._arcs[direction]
        substitution, gap = self._costs
        _lower(arcs, substitution, gap, self._strings, direction, self.jumps, steps, before, after)
        return after


@kernel
def _lower(
    arcs: Ints,
    substitution: Rows,
    gap: Rows,
    strings: Strings,
    direction: int,
    jumps: Rows,
    steps: Ints,
    before: Rows,
    after: Rows,
) -> None:
    size = before.shape[1]
    row, previous = np.empty(size, np.float32), np.empty(size, np.float32)
    for step in range(len(steps)):
        origin, string, goal = steps[step, FROM_ROW], steps[step, STRING], steps[step, TO_ROW]
        if string < 0:
            for end in range(size):
                for node in range(size):
                    cost = before[origin, end] + jumps[~string, end, node]
                    after[goal, node] = min(after[goal, node], cost)
            continue
        for node in range(size):
            row[node] = before[origin, node]
        for arc in range(len(arcs)):
            row[arcs[arc, 1]] = min(row[arcs[arc, 1]], row[arcs[arc, 0]] + gap[arcs[arc, 2]])
        length = strings.lengths[string]
        first = strings.starts[string] + (length - 1 if direction < 0 else 0)
        for index in range(length):
            heard = np.uint64(strings.sounds[first + index * direction])
            for node in range(size):
                previous[node] = row[node]
                row[node] += gap[heard]
            for arc in range(len(arcs)):
                # Unsigned indices spare the check for negative ones.
                source, target = np.uint64(arcs[arc, 0]), np.uint64(arcs[arc, 1])
                said = np.uint64(arcs[arc, 2])
                cost = min(row[target], previous[source] + substitution[said, heard])
                row[target] = min(cost, row[source] + gap[said])
        for node in range(size):
            after[goal, node] = min(after[goal, node], row[node])

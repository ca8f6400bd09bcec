"""Aligns many words with every stretch of one phrase, under an additive measure."""

from math import inf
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


class PhraseCosts:
    """One phrase, and the strings that may be heard in its place.

    Costs above `radius` are pruned, and may come out as infinite.
    """

    def __init__(
        self, alphabet: Alphabet, words: Words, strings: Strings, radius: float = inf
    ) -> None:
        arcs = lattice([alphabet.encode_word(word) for word in words], by_length=False)
        self.size, self.last = int(arcs[:, TARGET].max()) + 1, int(arcs[-1, TARGET])
        self.bound = min(radius * alphabet.measure.scale + 0.5, IMPOSSIBLE / 2)
        substitution, gap = alphabet.table()
        # One row for each arc, turned so that the kernel reads those of a heard sound in a run.
        self._substitution = np.ascontiguousarray(substitution[arcs[:, SOUND]].T, np.float32)
        self._gap, self._strings = gap.astype(np.float32), strings
        self._longest = int(strings.lengths.max(initial=0))
        numbers = np.arange(len(arcs))
        self._arcs = {
            1: np.stack([arcs[:, SOURCE], arcs[:, TARGET], arcs[:, SOUND], numbers], 1),
            -1: np.stack([arcs[:, TARGET], arcs[:, SOURCE], arcs[:, SOUND], numbers], 1)[
                ::-1
            ].copy(),
        }
        # For each set of strings, `[end, start]`: the cost of its best string on that stretch.
        self.jumps = np.empty((0, self.size, self.size), np.float32)

    def rows(self, count: int) -> Rows:
        return np.full((count, self.size), np.inf, np.float32)

    def at(self, node: int) -> Rows:
        """One row, in which only this node is reached."""
        row = self.rows(1)
        row[0, node] = 0
        return row

    def within_reach(self) -> NDArray[np.bool_]:
        """For each string, whether it is within the radius of any stretch of the phrase."""
        numbers = np.arange(len(self._strings.starts))
        steps = np.stack([0 * numbers, numbers, numbers], axis=1)
        anywhere = np.zeros((1, self.size), np.float32)
        costs = self.lower(steps, anywhere, self.rows(len(steps)), 1)
        return np.asarray((costs < self.bound).any(axis=1))

    def lower(self, steps: Ints, before: Rows, after: Rows, direction: int) -> Rows:
        """Lower rows of `after` to the cost of a row of `before` and a string, step by step.

        With a direction of 1 a cost is that of reaching a node; with -1, of going on from it.
        Steps in a row with one origin share the work for the sounds that they start with.
        """
        sounds, starts, lengths, _ = self._strings
        _lower(
            self._arcs[direction],
            self._substitution,
            self._gap,
            (sounds, starts, lengths),
            direction,
            self.bound,
            self.jumps,
            steps,
            before,
            after,
            np.empty((self._longest + 1, self.size), np.float32),
        )
        return after


@kernel
def _lower(
    all_arcs: Ints,
    substitution: Rows,
    gap: Rows,
    strings: tuple[Ints, Ints, Ints],
    direction: int,
    bound: float,
    jumps: Rows,
    steps: Ints,
    before: Rows,
    after: Rows,
    table: Rows,
) -> None:
    sounds, starts, lengths = strings
    size, closed = before.shape[1], table[0]
    origin, is_reached, arcs = -1, False, all_arcs
    # The table has the rows of `depth` sounds from `first` on. The last may be past the bound.
    first, depth, is_alive = 0, 0, True
    for step in range(len(steps)):
        if steps[step, FROM_ROW] != origin:
            origin, depth, is_alive = steps[step, FROM_ROW], 0, True
            for node in range(size):
                closed[node] = before[origin, node] if before[origin, node] < bound else np.inf
            # The arcs before the first that can be reached play no part.
            skipped = 0
            while skipped < len(all_arcs) and closed[all_arcs[skipped, 0]] == np.inf:
                skipped += 1
            arcs = all_arcs[skipped:]
            for arc in range(len(arcs)):
                cost = closed[arcs[arc, 0]] + gap[arcs[arc, 2]]
                closed[arcs[arc, 1]] = min(closed[arcs[arc, 1]], cost)
            is_reached = False
            for node in range(size):
                is_reached |= closed[node] < bound
        if not is_reached:
            continue
        string, goal = steps[step, STRING], steps[step, TO_ROW]
        if string < 0:
            for end in range(size):
                rest = before[origin, end]
                if rest < bound:
                    for node in range(size):
                        after[goal, node] = min(after[goal, node], rest + jumps[~string, end, node])
            continue
        length, last, shared = lengths[string], first, 0
        first = starts[string] + (length - 1 if direction < 0 else 0)
        while shared < min(depth, length) and (
            sounds[first + shared * direction] == sounds[last + shared * direction]
        ):
            shared += 1
        depth, is_alive = shared, is_alive or shared < depth
        while is_alive and depth < length:
            heard = np.uint64(sounds[first + depth * direction])
            previous, row, least = table[depth], table[depth + 1], np.float32(np.inf)
            for node in range(size):
                row[node] = previous[node] + gap[heard]
                least = min(least, row[node])
            for arc in range(len(arcs)):
                # Unsigned indices spare the check for negative ones.
                source, target = np.uint64(arcs[arc, 0]), np.uint64(arcs[arc, 1])
                cost = previous[source] + substitution[heard, np.uint64(arcs[arc, 3])]
                least = min(least, cost)
                cost = min(cost, row[source] + gap[np.uint64(arcs[arc, 2])])
                row[target] = min(row[target], cost)
            depth, is_alive = depth + 1, bool(least < bound)
        if is_alive:
            for node in range(size):
                after[goal, node] = min(after[goal, node], table[depth, node])

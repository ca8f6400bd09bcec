"""The cheapest edits between chosen pairs of phrases, which is what fitting costs needs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from confusekit.kernels import kernel
from confusekit.measures.costs import Sound

Indices = NDArray[np.int32]
Doubles = NDArray[np.float64]


class PhraseSet:
    """Phrases, each with its ways to be said. A table of costs is in the order of `sounds`."""

    def __init__(self, phrases: Sequence[list[list[Sound]]], sounds: Sequence[Sound]) -> None:
        numbers = {sound: number for number, sound in enumerate(sounds)}
        variants = [variant for phrase in phrases for variant in phrase]
        self._sounds = np.array([numbers[s] for variant in variants for s in variant], np.int32)
        self._starts = np.cumsum([0, *map(len, variants)], dtype=np.int32)
        self._first_variant = np.cumsum([0, *map(len, phrases)], dtype=np.int32)
        self._longest = np.array([max(map(len, phrase)) for phrase in phrases])

    def edits(
        self, said: NDArray[np.intp], heard: NDArray[np.intp], costs: Doubles
    ) -> tuple[Doubles, Indices, Indices]:
        """Each pair's distance, the edits of all pairs in a row, and each pair's number of them."""
        distances, counts = np.empty(len(said)), np.empty(len(said), np.int32)
        edits = np.empty((self._longest[said] + self._longest[heard]).sum(), np.int32)
        phrases = self._sounds, self._starts, self._first_variant
        total = cheapest_edits(*phrases, said, heard, costs, distances, edits, counts)
        return distances, edits[:total], counts


@kernel
def cheapest_edits(
    sounds: Indices,
    starts: Indices,
    first_variant: Indices,
    said: NDArray[np.intp],
    heard: NDArray[np.intp],
    costs: Doubles,
    distances: Doubles,
    edits: Indices,
    edit_counts: Indices,
) -> int:
    """Fill in each pair's distance and number of edits, list the edits, and return their total.

    Phrase p has the variants `first_variant[p]` up to `first_variant[p + 1]`, and variant v the
    sounds from `starts[v]`. The last row and column of `costs` are the gap. An edit is an index
    into the flattened `costs`; free matches are left out.
    """
    gap, longest, total = len(costs) - 1, 0, 0
    for variant in range(len(starts) - 1):
        longest = max(longest, starts[variant + 1] - starts[variant])
    grid = np.empty((longest + 1, longest + 1))
    for pair in range(len(said)):
        distances[pair], edit_counts[pair] = np.inf, 0
        for one in range(first_variant[said[pair]], first_variant[said[pair] + 1]):
            a, rows = starts[one] - 1, starts[one + 1] - starts[one]
            for other in range(first_variant[heard[pair]], first_variant[heard[pair] + 1]):
                b, columns = starts[other] - 1, starts[other + 1] - starts[other]
                grid[0, 0] = 0.0
                for j in range(1, columns + 1):
                    grid[0, j] = grid[0, j - 1] + costs[gap, sounds[b + j]]
                for i in range(1, rows + 1):
                    sound = sounds[a + i]
                    dropped = costs[sound, gap]
                    best = grid[i, 0] = grid[i - 1, 0] + dropped
                    for j in range(1, columns + 1):
                        changed = grid[i - 1, j - 1] + costs[sound, sounds[b + j]]
                        added = best + costs[gap, sounds[b + j]]
                        best = grid[i, j] = min(min(changed, grid[i - 1, j] + dropped), added)
                if grid[rows, columns] >= distances[pair]:
                    continue
                distances[pair] = grid[rows, columns]
                i, j, count = rows, columns, 0
                while i or j:
                    row = sounds[a + i] if i else gap
                    column = sounds[b + j] if j else gap
                    if i and j and grid[i, j] == grid[i - 1, j - 1] + costs[row, column]:
                        i, j = i - 1, j - 1
                    elif i and (not j or grid[i, j] == grid[i - 1, j] + costs[row, gap]):
                        i, column = i - 1, gap
                    else:
                        j, row = j - 1, gap
                    if costs[row, column] > 0:
                        edits[total + count] = row * len(costs) + column
                        count += 1
                edit_counts[pair] = count
        total += edit_counts[pair]
    return total

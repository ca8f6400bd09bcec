"""The true cost of one pair in both directions, for what the lanes leave in doubt."""

from typing import Any, NamedTuple

import numpy as np

from confusekit.distances.lane_kernels import Cells
from confusekit.distances.sounds import CostTable, Ints, Strings
from confusekit.kernels import kernel

# A string's start and length.
Span = tuple[int, int]


class Phrases(NamedTuple):
    """Phrase `p` is pronounced by the strings from `firsts[p]` up to `firsts[p + 1]`."""

    sounds: Ints
    starts: Ints
    lengths: Ints
    firsts: Ints


def phrases_of(strings: Strings) -> Phrases:
    return Phrases(*strings[:3], np.append(0, np.bincount(strings.owners).cumsum()))


@kernel
def mean_cost(
    said: Phrases,
    phrase: int,
    heard: Phrases,
    rival: int,
    edits: CostTable | None,
    local: Cells | None,
    by_length: bool,
    row: Cells,
) -> float:
    """Each direction takes its own closest pronunciations.

    Strings are edited or warped, by which of the costs are given. numba leaves out the other way.
    """
    there = back = np.inf
    for one in range(said.firsts[phrase], said.firsts[phrase + 1]):
        a = said.starts[one], said.lengths[one]
        for other in range(heard.firsts[rival], heard.firsts[rival + 1]):
            b = heard.starts[other], heard.lengths[other]
            if edits is not None:
                costs = edit_costs(said.sounds, a, heard.sounds, b, edits, row)
            if local is not None:
                costs = _warp_costs(said.sounds, a, heard.sounds, b, local, row)
            divisor = max(a[1], b[1]) if by_length else 1
            there, back = min(there, costs[0] / divisor), min(back, costs[1] / divisor)
    return (there + back) / 2


@kernel
def edit_costs(
    said: Ints, a: Span, heard: Ints, b: Span, costs: CostTable, row: Ints
) -> tuple[int, int]:
    """A cell holds its distance less the cost of dropping both prefixes."""
    substitution, gap = costs
    dropped = there = back = 0
    for j in range(b[1]):
        row[j, 0] = row[j, 1] = 0
        dropped += gap[heard[b[0] + j]]
    for i in range(a[0], a[0] + a[1]):
        x = np.uint64(said[i])
        dropped += gap[x]
        there = back = before_there = before_back = 0
        for j in range(b[1]):
            y = np.uint64(heard[np.uint64(b[0] + j)])
            above_there, above_back, gaps = row[j, 0], row[j, 1], gap[x] + gap[y]
            there = min(there, min(above_there, before_there + substitution[x, y] - gaps))
            back = min(back, min(above_back, before_back + substitution[y, x] - gaps))
            row[j, 0], row[j, 1] = there, back
            before_there, before_back = above_there, above_back
    return dropped + there, dropped + back


@kernel
def _warp_costs(
    said: Ints, a: Span, heard: Ints, b: Span, local: Cells, row: Cells
) -> tuple[Any, Any]:
    """A cell holds the lesser of its cost and its left neighbour's, as the next row needs it."""
    there = back = np.float32(np.inf)
    for j in range(b[1]):
        row[j, 0] = row[j, 1] = np.inf if j else 0
    for i in range(a[0], a[0] + a[1]):
        x = np.uint64(said[i])
        there = back = np.float32(np.inf)
        for j in range(b[1]):
            y = np.uint64(heard[np.uint64(b[0] + j)])
            left_there, left_back = there, back
            there = min(row[j, 0], there) + local[x, y]
            back = min(row[j, 1], back) + local[y, x]
            row[j, 0], row[j, 1] = min(there, left_there), min(back, left_back)
    return there, back

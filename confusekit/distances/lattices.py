"""Edit distance between phrases, over all their pronunciations at once."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.distances.sounds import IMPOSSIBLE, CostTable, Ints
from confusekit.kernels import in_threads, kernel

# The columns of an arc. One that ends the phrase holds what the distance is divided by.
SOURCE, TARGET, SOUND, DIVISOR, WORD = range(5)
_UNREACHED = 1 << 60
_CELLS_A_THREAD = 2_000_000


class Step(NamedTuple):
    """One column of an alignment: an arc of each lattice, or `None` for a gap."""

    left: list[int] | None
    right: list[int] | None
    cost: int


def lattice(words: Sequence[list[list[int]]], by_length: bool) -> Ints:
    """Arcs for each word's variants, ordered so that a node is entered before it is left.

    With `by_length`, paths of different lengths stay apart, so that each can have its divisor.
    """
    arcs: list[int] = []
    joints, node_count = {0: 0}, 1
    for number, variants in enumerate(words):
        next_joints: dict[int, int] = {}
        inner, count, last_arcs = _word_graph(tuple(map(tuple, variants)), by_length)
        for length, joint in joints.items():
            nodes = [joint, *range(node_count, node_count + count)]
            node_count += count
            for source, target, sound in inner:
                arcs += (nodes[source], nodes[target], sound, 0, number)
            for source, size, sound in last_arcs:
                total = length + size if by_length else 1
                end = next_joints.setdefault(total, node_count)
                node_count += end == node_count
                arcs += (nodes[source], end, sound, total * (number == len(words) - 1), number)
        joints = next_joints
    return np.array(arcs).reshape(-1, 5)


@lru_cache(1 << 14)
def _word_graph(
    variants: tuple[tuple[int, ...], ...], by_length: bool
) -> tuple[list[tuple[int, int, int]], int, list[tuple[int, int, int]]]:
    """The arcs between inner nodes, the count of those nodes, and the arcs that end the word.

    Variants share the starts and ends that they have in common: the readings of a number have
    most of their sounds in common, and the work grows with the square of the arcs.
    """
    if len(variants) == 1:
        *first, last = variants[0]
        chained = [(node, node + 1, sound) for node, sound in enumerate(first)]
        return chained, len(first), [(len(first), len(first) + 1, last)]
    # A node is the rests that may follow it, each with the length of its variant if that counts.
    start = tuple((sounds, len(sounds) * by_length) for sounds in variants)
    nodes, waiting = {start: 0}, [start]
    inner, last_arcs = [], []
    while waiting:
        # The longest rest first, so that a node is entered before it is left.
        node = max(waiting, key=lambda rests: max(len(rest) for rest, _ in rests))
        waiting.remove(node)
        onward: dict[int, list[tuple[tuple[int, ...], int]]] = {}
        for rest, size in node:
            if rest[1:]:
                onward.setdefault(rest[0], []).append((rest[1:], size))
            else:
                last_arcs.append((nodes[node], size, rest[0]))
        for sound, rests in onward.items():
            if (target := tuple(sorted(set(rests)))) not in nodes:
                nodes[target] = len(nodes)
                waiting.append(target)
            inner.append((nodes[node], nodes[target], sound))
    return inner, len(nodes) - 1, last_arcs


def lattice_cost(left: Ints, right: Ints, substitution: Ints, gap: Ints) -> float:
    table = np.empty((len(left) + 1, len(right) + 1), np.int64)
    return _cheapest(left, right, substitution, gap, table)


def lattice_matrix(
    lefts: Sequence[Ints], rights: Sequence[Ints] | None, costs: CostTable, workers: int | None
) -> NDArray[np.float64]:
    """Without `rights`, the lattices against themselves under symmetric costs."""
    left_arcs, left_starts = _joined(lefts)
    right_arcs, right_starts = (left_arcs, left_starts) if rights is None else _joined(rights)
    out = np.zeros((len(lefts), len(right_starts) - 1))
    shape = int(np.diff(left_starts).max()) + 1, int(np.diff(right_starts).max()) + 1
    jobs = min(len(lefts), 1 + len(left_arcs) * len(right_arcs) // _CELLS_A_THREAD, 256)

    def fill(job: int) -> None:
        rows, table = np.arange(job, len(lefts), jobs), np.empty(shape, np.int64)
        _fill_rows(
            rows,
            left_arcs,
            left_starts,
            right_arcs,
            right_starts,
            *costs,
            rights is None,
            table,
            out,
        )

    in_threads(fill, range(jobs), workers)
    return out


def lattice_path(left: Ints, right: Ints, costs: CostTable) -> list[Step]:
    """The steps of a cheapest alignment."""
    table = np.empty((len(left) + 1, len(right) + 1), np.int64)
    _cheapest(left, right, costs.substitution, costs.gap, table)
    cells, arcs = table.tolist(), (left.tolist(), right.tolist())
    _, at_left, at_right = min(
        (cells[a[TARGET]][b[TARGET]] / max(a[DIVISOR], b[DIVISOR]), a[TARGET], b[TARGET])
        for a, b in product(*([arc for arc in side if arc[DIVISOR]] for side in arcs))
    )
    steps: list[Step] = []
    while at_left or at_right:
        lefts = [arc for arc in arcs[0] if arc[TARGET] == at_left]
        rights = [arc for arc in arcs[1] if arc[TARGET] == at_right]
        candidates = chain(
            (Step(a, b, costs.substitution[a[SOUND], b[SOUND]]) for a, b in product(lefts, rights)),
            (Step(a, None, costs.gap[a[SOUND]]) for a in lefts),
            (Step(None, b, costs.gap[b[SOUND]]) for b in rights),
        )
        for step in candidates:
            from_left = step.left[SOURCE] if step.left else at_left
            from_right = step.right[SOURCE] if step.right else at_right
            if cells[from_left][from_right] + step.cost == cells[at_left][at_right]:
                break
        steps.append(step)
        at_left, at_right = from_left, from_right
    return steps[::-1]


def _joined(lattices: Sequence[Ints]) -> tuple[Ints, Ints]:
    return np.concatenate(lattices), np.array([0, *accumulate(map(len, lattices))])


@kernel
def _cheapest(left: Ints, right: Ints, substitution: Ints, gap: Ints, table: Ints) -> float:
    for row in range(len(left) + 1):
        for column in range(len(right) + 1):
            table[row, column] = _UNREACHED
    table[0, 0] = 0
    for b in range(len(right)):
        cost = table[0, right[b, SOURCE]] + gap[right[b, SOUND]]
        table[0, right[b, TARGET]] = min(table[0, right[b, TARGET]], cost)
    for a in range(len(left)):
        above, here, said = (
            np.uint64(left[a, SOURCE]),
            np.uint64(left[a, TARGET]),
            np.uint64(left[a, SOUND]),
        )
        dropped = gap[said]
        table[here, 0] = min(table[here, 0], table[above, 0] + dropped)
        for b in range(len(right)):
            # Unsigned indices spare the check for negative ones.
            before, after = np.uint64(right[b, SOURCE]), np.uint64(right[b, TARGET])
            heard = np.uint64(right[b, SOUND])
            cost = min(table[here, after], table[above, after] + dropped)
            cost = min(cost, table[above, before] + substitution[said, heard])
            table[here, after] = min(cost, table[here, before] + gap[heard])
    best = np.inf
    for a in range(len(left)):
        if left[a, DIVISOR]:
            for b in range(len(right)):
                cost = table[left[a, TARGET], right[b, TARGET]]
                if right[b, DIVISOR] and cost < IMPOSSIBLE:
                    best = min(best, cost / max(left[a, DIVISOR], right[b, DIVISOR]))
    return best


@kernel
def _fill_rows(
    rows: Ints,
    left_arcs: Ints,
    left_starts: Ints,
    right_arcs: Ints,
    right_starts: Ints,
    substitution: Ints,
    gap: Ints,
    mirror: bool,
    table: Ints,
    out: NDArray[np.float64],
) -> None:
    for row in rows:
        left = left_arcs[left_starts[row] : left_starts[row + 1]]
        for column in range(row if mirror else 0, out.shape[1]):
            right = right_arcs[right_starts[column] : right_starts[column + 1]]
            out[row, column] = _cheapest(left, right, substitution, gap, table)
            if mirror:
                out[column, row] = out[row, column]

from functools import cache

import numpy as np
import pytest

from confusekit.distances.warp import frame_matrix, warp_matrix


def cheapest(cells, steps, first_weight):
    """A step is the cells that it pays for (back in a, back in b, weight), then its origin."""

    @cache
    def total(i, j):
        if i == j == 0:
            return first_weight * cells[0, 0]
        costs = [
            total(i - di, j - dj) + sum(weight * cells[i - y, j - x] for y, x, weight in paid)
            for *paid, (di, dj) in steps
            if i >= di and j >= dj
        ]
        return min(costs, default=np.inf)

    return total(cells.shape[0] - 1, cells.shape[1] - 1)


PLAIN = [((0, 0, 1), (1, 1)), ((0, 0, 1), (1, 0)), ((0, 0, 1), (0, 1))]
TYPE_ID = [((0, 0, 2), (1, 1)), ((0, 0, 1), (1, 0, 2), (2, 1)), ((0, 0, 1), (0, 1, 2), (1, 2))]


@pytest.mark.parametrize(("rows", "columns"), [(5, 140), (520, 2)])
def test_states_against_brute_force(rows, columns):
    random = np.random.default_rng(0)
    local = random.uniform(0, 9, (12, 12)).astype(np.float32)
    said, heard = (
        [random.integers(0, 12, random.integers(1, 9), np.int32) for _ in range(count)]
        for count in (rows, columns)
    )
    expected = [[cheapest(local[np.ix_(a, b)], PLAIN, 1) for b in heard] for a in said]
    found = warp_matrix(said, heard, local, 1)
    assert np.allclose(found, expected)
    assert np.array_equal(found, warp_matrix(said, heard, local, 3))


def test_more_states_than_are_kept():
    random = np.random.default_rng(0)
    local = random.uniform(0, 9, (600, 600)).astype(np.float32)
    said, heard = random.integers(0, 600, (2, 128, 30), np.int32)
    found = warp_matrix(list(said), list(heard), local)
    assert np.allclose(found[:, 5], [cheapest(local[np.ix_(a, heard[5])], PLAIN, 1) for a in said])


def test_empty_sequences_match_only_each_other():
    sequences = [np.zeros(length, np.int32) for length in (0, 2)]
    local = np.zeros((1, 1), np.float32)
    assert warp_matrix(sequences, sequences, local).tolist() == [[0, np.inf], [np.inf, 0]]
    assert warp_matrix([], sequences, local).shape == (0, 2)


@pytest.mark.parametrize(("threshold", "power"), [(0, 1), (2.5, 1), (0, 2.8)])
def test_frames_against_brute_force(threshold, power):
    random = np.random.default_rng(0)
    takes = [random.normal(size=(n, 6)).astype(np.float32) for n in random.integers(1, 16, 45)]

    def distance(a, b):
        cells = np.maximum(np.linalg.norm(a[:, None] - b, axis=2) - threshold, 0) ** power
        return cheapest(cells, TYPE_ID, 2) / (len(a) + len(b))

    expected = np.array([[distance(a, b) for b in takes] for a in takes[:12]])
    assert np.isinf(expected).any()
    assert np.allclose(frame_matrix(takes[:12], takes, threshold, power), expected, rtol=1e-4)
    alone = [frame_matrix(takes[:12], [b], threshold, power)[:, 0] for b in takes]
    assert np.allclose(np.transpose(alone), expected, rtol=1e-4)

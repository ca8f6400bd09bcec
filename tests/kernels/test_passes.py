"""The short cuts through the compiler leave a kernel's results as Python's."""

import sys

import numpy as np
import pytest

from confusekit.kernels import kernel


def shuffle_cells(cube, flags, places, out):
    for n in range(len(places)):
        i, j, k = places[n, 0], places[n, 1], places[n, -1]
        out[n, 0] = cube[i, j, k] + cube[-1, 0, np.uint64(abs(k))]
        out[n, -1] = max(min(cube[i, j, k], n), -3.5) + min(i, j, k) + max(flags[i], False)
        cube[i, j][k] = n
        flags[j] = not flags[j]


@pytest.mark.parametrize("order", ["C", "F"])
def test_cells_are_found_as_numpy_finds_them(order):
    rng = np.random.default_rng(0)
    cube = np.array(rng.integers(-99, 99, (4, 5, 6)), np.int16, order=order)
    given = cube, rng.random(5) < 0.5, rng.integers(-4, 4, (60, 3), np.int32), np.zeros((60, 2))
    expected = [array.copy() for array in given]
    shuffle_cells(*expected)
    kernel(shuffle_cells)(*given)
    assert [array.tolist() for array in given] == [array.tolist() for array in expected]


def add_up(pair, mixed, nothing, out):
    (cells, flags), (scale, single) = pair, mixed
    out[0], out[1], out[2] = cells.size, cells.itemsize, len(nothing) + single[()]
    for row in range(len(cells)):
        for column in range(cells.shape[1]):
            out[3] = out[3] * 0.5 + cells[row, column] * flags[column] * scale


@pytest.mark.parametrize("view", [np.asarray, np.transpose, lambda cells: cells[::-2, 1::3]])
def test_arguments_arrive_in_any_layout(view):
    rng = np.random.default_rng(1)
    pair = view(rng.integers(-99, 99, (7, 9), np.int16)), rng.random(18)[::2] < 0.7
    given, found, expected = (pair, (3, np.array(2.5)), np.empty((0, 4))), np.zeros(4), np.zeros(4)
    add_up(*given, expected)
    kernel(add_up)(*given, found)
    assert found.tolist() == expected.tolist()


def pass_along(rounds):
    first = second = third = fourth = 1
    if rounds > 2:
        unset_at_first = 7
    for _ in range(rounds):
        fourth, third, second, first = third, second, first, first / 2
    return fourth + unset_at_first


def test_a_type_that_widens_late_reaches_every_variable():
    assert kernel(pass_along)(5) == pass_along(5) == 7.25


@kernel
def last_of(cells):
    return cells[1:][-1]


@kernel
def doubled(cells):
    made = np.empty(len(cells) * 2, np.int64)
    for n in range(len(made)):
        made[n] = n
    return made[last_of(made) // 2 :], cells[:1]


def test_arrays_live_as_long_as_they_are_used():
    cells = np.arange(3)
    references = sys.getrefcount(cells)
    results = [doubled(cells) for _ in range(20)]
    assert [(made.tolist(), own.tolist()) for made, own in results] == [([2, 3, 4, 5], [0])] * 20
    del results
    assert last_of(cells) == 2 and sys.getrefcount(cells) == references

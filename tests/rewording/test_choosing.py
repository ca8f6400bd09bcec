"""The optimiser's search against trying every choice."""

from itertools import accumulate, chain, combinations, pairwise, product

import numpy as np
import pytest

from confusekit.rewording import choosing
from confusekit.rewording.choosing import Budget, Group, choose


def random_problem(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 5, rng.integers(1, 7)) if seed % 3 else rng.integers(4, 10, 2)
    bounds = pairwise(accumulate(sizes.tolist(), initial=0))
    groups = [Group(a, b, 1 if seed % 3 == 1 else int(rng.integers(b - a + 1))) for a, b in bounds]
    shape = (sizes.sum(),) * 2
    # Small whole numbers make many ties.
    costs = np.triu(rng.random(shape) ** 4 if seed % 2 else rng.integers(3, size=shape), 1)
    return (costs + costs.T).astype(np.float32), groups


def total(costs, items):
    return costs[np.ix_(items, items)].sum(dtype=np.float64) / 2


@pytest.mark.parametrize("alone", [None, "swaps", "proof"])
def test_the_choice_is_the_best_of_all(alone, monkeypatch):
    if alone == "proof":
        monkeypatch.setattr(choosing, "_MOST_STARTS", 1)
        monkeypatch.setattr(choosing, "_swap", lambda *arguments: None)
    if alone == "swaps":
        monkeypatch.setattr(choosing, "_PROVABLE_DIGITS", -1)
    for seed in range(150):
        costs, groups = random_problem(seed)
        ways = product(*(combinations(range(a, b), quota) for a, b, quota in groups))
        least = min(total(costs, list(chain(*way))) for way in ways)
        items, exact = choose(costs, groups)
        assert total(costs, items) == pytest.approx(least), seed
        assert [len(set(items) & set(range(a, b))) for a, b, _ in groups] == [g[2] for g in groups]
        assert exact or alone == "swaps"


@pytest.mark.parametrize("alone", [None, "proof"])
def test_the_choice_is_the_best_within_a_budget(alone, monkeypatch):
    if alone:
        monkeypatch.setattr(choosing, "_swap", lambda *arguments: None)
    for seed in range(60):
        (costs, groups), rng = random_problem(seed), np.random.default_rng(seed)
        own, weights = rng.random(len(costs)), rng.integers(1, 5, len(costs))
        ways = [
            list(chain(*way))
            for way in product(*(combinations(range(a, b), k) for a, b, k in groups))
        ]
        capacity = int(weights[ways[rng.integers(len(ways))]].sum())
        least = min(total(costs, w) + own[w].sum() for w in ways if weights[w].sum() <= capacity)
        items, exact = choose(costs, groups, own, Budget(weights, capacity))
        assert exact and weights[items].sum() <= capacity
        assert total(costs, items) + own[items].sum() == pytest.approx(least), seed


def test_ties_go_to_the_first_items():
    assert choose(np.zeros((9, 9), np.float32), [Group(0, 4, 1), Group(4, 9, 2)]).items == [0, 4, 5]


def test_an_unfinished_proof_is_not_called_exact(monkeypatch):
    monkeypatch.setattr(choosing, "_PROOF_WORK", 10)
    costs = np.triu(np.random.default_rng(0).random((40, 40), np.float32), 1)
    assert not choose(costs + costs.T, [Group(0, 40, 8)]).exact


@pytest.mark.parametrize("groups", [[(n, n + 10, 1) for n in range(0, 2000, 10)], [(0, 2000, 100)]])
def test_a_free_choice_planted_in_a_large_problem_is_found(groups):
    rng = np.random.default_rng(0)
    planted = sorted(a + n for a, b, k in groups for n in rng.choice(b - a, k, replace=False))
    costs = np.triu(rng.random((2000, 2000), np.float32), 1)
    costs[np.ix_(planted, planted)] = 0
    assert choose(costs + costs.T, [Group(*group) for group in groups]) == (planted, False)

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from confusekit.evaluation import metrics


@pytest.fixture(params=range(5))
def table(request):
    """Distances with many ties, and counts."""
    random = np.random.default_rng(request.param)
    counts = random.integers(1, 9, (7, 7)) * (random.random((7, 7)) < 0.3) + 20 * np.eye(7)
    return random.integers(0, 4, (7, 7)).astype(float), counts


def by_pair(matrix):
    return np.array([matrix[a, b] + matrix[b, a] for a, b in combinations(range(len(matrix)), 2)])


def test_capture_is_the_mean_over_ways_to_break_ties(table):
    distances, errors = map(by_pair, table)
    last = sorted(distances)[6]
    sure, tied = errors[distances < last], errors[distances == last]
    caught = [sure.sum() + sum(rest) for rest in combinations(tied, 7 - len(sure))]
    assert metrics.capture(*table) == pytest.approx(np.mean(caught) / errors.sum())


def test_auc_is_the_mann_whitney_statistic(table):
    distances, errors = map(by_pair, table)
    clear, wrong = distances[errors == 0], np.repeat(distances, errors.astype(int))
    expected = stats.mannwhitneyu(clear, wrong).statistic / len(clear) / len(wrong)
    assert metrics.auc(*table) == pytest.approx(expected)


def test_rank_correlation_is_spearmans(table):
    sides = list(map(by_pair, table))
    assert metrics.rank_correlation(*sides) == pytest.approx(stats.spearmanr(*sides).statistic)


def test_reciprocal_rank_is_the_mean_over_ways_to_break_ties(table):
    distances, counts = table
    ranks = []
    for said, heard in permutations(range(7), 2):
        orders = permutations(set(range(7)) - {said}) if counts[said, heard] else ()
        ranked = [sorted(order, key=distances[said].__getitem__) for order in orders]
        ranks += [1 / (order.index(heard) + 1) for order in ranked] * int(counts[said, heard])
    assert metrics.mean_reciprocal_rank(*table) == pytest.approx(np.mean(ranks))


def test_thresholds_are_where_a_known_curve_crosses_their_rates():
    steps = abs(np.subtract.outer(np.arange(300), np.arange(300)))
    # Around a circle, every entry errs equally often.
    distances = np.minimum(steps, 300 - steps).astype(float)
    rates = 0.5**distances * (distances > 0) * metrics.REFERENCE_ERROR_RATE / 2
    counts = 1000 * (rates + np.diag(1 - rates.sum(axis=1)))
    expected = np.log2(metrics.REFERENCE_ERROR_RATE / 2 / np.array(metrics.THRESHOLD_RATES))
    assert metrics.measured_thresholds([(distances, counts)]) == pytest.approx(expected, abs=0.1)

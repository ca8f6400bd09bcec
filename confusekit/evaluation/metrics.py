"""How well distances predict confusions.

A table is `counts[said, heard]` over one vocabulary, with right answers on the diagonal.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression

from confusekit.measures.costs import Thresholds

Numbers = NDArray[Any]
# Rates are scaled to a recogniser that errs this often, so that noisy and clean logs compare.
REFERENCE_ERROR_RATE = 0.2
# The share of trials in which one of a pair is taken for the other, at each threshold.
THRESHOLD_RATES = Thresholds(high=0.04, medium=0.015, lint=0.015)


def unordered(matrix: Numbers) -> Numbers:
    """For each pair, the sum of its two directions."""
    upper = np.triu_indices(len(matrix), 1)
    sums: Numbers = matrix[upper] + matrix.T[upper]
    return sums


def capture(distances: Numbers, counts: Numbers) -> float:
    """The share of a table's errors in its closest pairs, as many as it has entries.

    Pairs that tie for the last places share them.
    """
    pair_distances, errors = _rounded(unordered(distances)), unordered(counts)
    pairs = min(len(counts), len(errors))
    limit = np.partition(pair_distances, pairs - 1)[pairs - 1]
    closer, tied = pair_distances < limit, pair_distances == limit
    caught = errors[closer].sum() + errors[tied].mean() * (pairs - closer.sum())
    return float(caught / errors.sum())


def auc(distances: Numbers, counts: Numbers) -> float:
    """The chance that the pair of a random error is closer than a pair never confused."""
    pair_distances, errors = _rounded(unordered(distances)), unordered(counts)
    clear = np.sort(pair_distances[errors == 0])
    if not len(clear):
        return float("nan")
    beaten = _mean_ranks(clear, pair_distances[errors > 0]) / len(clear)
    return float(1 - np.average(beaten, weights=errors[errors > 0]))


def rank_correlation(first: Numbers, second: Numbers) -> float:
    """Spearman's coefficient; not a number where either side is constant."""
    ranks = [_mean_ranks(np.sort(side), side) for side in (_rounded(first), _rounded(second))]
    if len(first) < 2 or min(np.ptp(side) for side in ranks) == 0:
        return float("nan")
    return float(np.asarray(np.corrcoef(ranks))[0, 1])


def places(distances: Numbers, said: Numbers, heard: Numbers) -> NDArray[np.int64]:
    """The first and last rank that each entry heard ties for, among all but the entry said."""
    found = np.empty((2, len(said)), np.int64)
    for error, (row, column) in enumerate(zip(said, heard, strict=True)):
        rivals = _rounded(distances[row])
        own, rivals[row] = rivals[column], np.inf
        found[:, error] = np.count_nonzero(rivals < own) + 1, np.count_nonzero(rivals <= own)
    return found


def reciprocal_ranks(distances: Numbers, said: Numbers, heard: Numbers) -> Numbers:
    """For each error, one over the rank of the entry heard: the mean over the ranks it ties for."""
    first, last = places(distances, said, heard)
    sums = np.r_[0, np.cumsum(1 / np.arange(1, distances.shape[1] + 1))]
    means: Numbers = (sums[last] - sums[first - 1]) / (last - first + 1)
    return means


def mean_reciprocal_rank(distances: Numbers, counts: Numbers) -> float:
    said, heard = np.nonzero(counts - np.diag(counts.diagonal()))
    return float(np.average(reciprocal_ranks(distances, said, heard), weights=counts[said, heard]))


def pair_trials(counts: Numbers) -> Numbers:
    """For each pair, how often either was said, scaled to the reference error rate."""
    said = counts.sum(axis=1)
    error_rate = 1 - np.trace(counts) / said.sum()
    trials = unordered(np.broadcast_to(said[:, None], counts.shape))
    scaled: Numbers = trials * error_rate / REFERENCE_ERROR_RATE
    return scaled


def measured_thresholds(tables: Sequence[tuple[Numbers, Numbers]]) -> Thresholds:
    """The distances at which the confusion rate falls to THRESHOLD_RATES.

    Each table is a matrix of distances and one of counts. The rate is fitted as a falling curve.
    """
    distances = np.concatenate([_rounded(unordered(matrix) / 2) for matrix, _ in tables])
    errors = np.concatenate([unordered(counts) for _, counts in tables])
    trials = np.concatenate([pair_trials(counts) for _, counts in tables])
    tried = trials > 0
    levels, level = np.unique(distances[tried], return_inverse=True)
    errors, trials = np.bincount(level, errors[tried]), np.bincount(level, trials[tried])
    curve = isotonic_regression(errors / trials, weights=trials, increasing=False)
    starts = curve.blocks[:-1]
    centres = np.add.reduceat(levels * trials, starts) / curve.weights
    found = np.interp(np.negative(THRESHOLD_RATES), -curve.x[starts], centres)
    return Thresholds(*(round(float(distance), 3) for distance in found))


def _rounded(values: Numbers) -> NDArray[np.float64]:
    """Sums that differ only in their last bits must tie."""
    return np.asarray(values, dtype=np.float64).round(5)


def _mean_ranks(ordered: Numbers, values: Numbers) -> NDArray[np.float64]:
    """How many of `ordered` lie below each value, counting a tie as half."""
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return (below + up_to).astype(np.float64) / 2

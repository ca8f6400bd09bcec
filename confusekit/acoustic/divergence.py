"""Divergences between the mixtures of HMM states.

Both are built from a sum over the said state's Gaussians of a term that depends only on that
Gaussian and the heard state. States that share a codebook therefore share most of the work.
The kernels run along blocks of said Gaussians, so that they vectorise without reordering a sum:
a pair's value does not depend on the other states asked for, or on the thread count.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from confusekit.acoustic.mixtures import Codebook, Mixture, State
from confusekit.kernels import in_threads, kernel

Singles: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Terms: TypeAlias = Callable[[Singles, Singles, Singles, Singles, Singles], Doubles]

_BLOCK = 128


def state_divergences(states: Sequence[State], divergence: str, workers: int | None = 1) -> Singles:
    """`result[said, heard]` in nats, summed over the streams."""
    total = np.zeros((len(states), len(states)), np.float32)
    for stream in zip(*states, strict=True):
        values = _kl(stream, workers) if divergence == "kl" else _bhattacharyya(stream, workers)
        roots = np.sqrt([mixture.exponent for mixture in stream])
        values *= roots
        values *= roots[:, None]
        # The approximations can fall just below 0 for states that are nearly alike.
        total += np.maximum(values, 0, out=values)
    np.fill_diagonal(total, 0)
    return total


def _kl(mixtures: Sequence[Mixture], workers: int | None) -> Doubles:
    """KL(said ‖ heard), with expectations taken by the unscented transform."""
    expected = _weighted_terms(mixtures, _mean_log_densities, workers)
    return np.subtract(expected.diagonal().copy()[:, None], expected, out=expected)


def _bhattacharyya(mixtures: Sequence[Mixture], workers: int | None) -> Doubles:
    """-ln(b(f, g) / √(b(f, f) b(g, g))), where b² sums the Gaussians' squared coefficients.

    b is a lower bound on the mixtures' coefficient, and exact for single Gaussians.
    """
    logs = _weighted_terms(mixtures, _squared_coefficients, workers)
    np.log(np.maximum(logs, 1e-300, out=logs), out=logs)
    logs -= logs.diagonal().copy()[:, None]
    logs += logs.T
    logs *= -0.25
    return logs


def _weighted_terms(mixtures: Sequence[Mixture], terms: Terms, workers: int | None) -> Doubles:
    users: dict[Codebook, list[int]] = defaultdict(list)
    for index, mixture in enumerate(mixtures):
        users[mixture.codebook].append(index)
    ends = dict(zip(users, np.cumsum([len(codebook.means) for codebook in users]), strict=True))
    means = _in_blocks(np.concatenate([codebook.means for codebook in users]))
    variances = _in_blocks(np.concatenate([codebook.variances for codebook in users]))
    said_weights = csr_array(
        (
            np.concatenate(
                [mixture.weights / mixture.weights.sum(dtype=float) for mixture in mixtures]
            ),
            np.concatenate([np.arange(-len(m.weights), 0) + ends[m.codebook] for m in mixtures]),
            np.cumsum([0, *(len(mixture.weights) for mixture in mixtures)]),
        ),
        shape=(len(mixtures), len(means) * _BLOCK),
    )
    result = np.empty((len(mixtures), len(mixtures)))

    def fill_columns(codebook: Codebook) -> None:
        heard = users[codebook]
        weights = np.stack([mixtures[index].weights for index in heard])
        values = terms(means, variances, codebook.means, codebook.variances, weights)
        result[:, heard] = said_weights @ values

    in_threads(fill_columns, users, workers)
    return result


def _in_blocks(rows: Singles) -> Singles:
    """By block, feature and Gaussian; the last Gaussian fills the last block."""
    filled = np.pad(rows, ((0, -len(rows) % _BLOCK), (0, 0)), mode="edge")
    return np.ascontiguousarray(filled.reshape(-1, _BLOCK, rows.shape[1]).transpose(0, 2, 1))


@kernel
def _exponentiate(logs: Singles, peak: Singles) -> None:
    """Each row becomes e^(row - peak), floored at e^-32. The C library's would not vectorise."""
    one = np.float32(1)
    for k in range(len(logs)):
        for i in range(len(peak)):
            y = max(logs[k, i] - peak[i], np.float32(-32)) * np.float32(1 / 32)
            tail = np.float32(1 / 24) + y * (np.float32(1 / 120) + y * np.float32(1 / 720))
            y = one + y * (one + y * (np.float32(1 / 2) + y * (np.float32(1 / 6) + y * tail)))
            y = (y * y) * (y * y)
            y = (y * y) * (y * y)
            logs[k, i] = y * y


@kernel
def _mean_log_densities(
    said_means: Singles,
    said_variances: Singles,
    means: Singles,
    variances: Singles,
    weights: Singles,
) -> Doubles:
    """Each heard state's mean log density, less a constant, at each said Gaussian's sigma points.

    A sigma point leaves the mean along one axis, so its density is one correction away.
    """
    blocks, features, block = said_means.shape
    gaussians, states = len(means), len(weights)
    halves = np.float32(0.5) / variances
    scales = -0.5 * np.log(variances.astype(np.float64)).sum(axis=1)
    result = np.empty((blocks * block, states))
    at_mean = np.empty((gaussians, block), np.float32)
    # Spare rows of zeros let the mixing loop take four Gaussians at a time.
    density = np.zeros((gaussians + 3, block), np.float32)
    shares = np.zeros((states, gaussians + 3), np.float32)
    shares[:, :gaussians] = weights
    step, peak, mixed = (
        np.empty(block, np.float32),
        np.empty(block, np.float32),
        np.empty(block, np.float32),
    )
    for part in range(blocks):
        centres = said_means[part]
        for k in range(gaussians):
            at_mean[k] = scales[k]
            for d in range(features):
                mean, half = means[k, d], halves[k, d]
                for i in range(block):
                    offset = centres[d, i] - mean
                    at_mean[k, i] -= half * offset * offset
        peaks, logs, products = np.zeros(block), np.zeros((states, block)), np.ones((states, block))
        for point in range(2 * features):
            d = point // 2
            reach = np.float32(math.sqrt(features) * (1 if point % 2 else -1))
            for i in range(block):
                step[i] = reach * np.sqrt(said_variances[part, d, i])
                peak[i] = -np.inf
            for k in range(gaussians):
                mean, half = means[k, d], halves[k, d]
                for i in range(block):
                    offset = centres[d, i] - mean
                    value = at_mean[k, i] - half * step[i] * (offset + offset + step[i])
                    density[k, i] = value
                    peak[i] = np.fmax(peak[i], value)
            _exponentiate(density[:gaussians], peak)
            for i in range(block):
                peaks[i] += peak[i]
            for state in range(states):
                mixed[:] = 0
                for k in range(0, gaussians, 4):
                    w0, w1 = shares[state, k], shares[state, k + 1]
                    w2, w3 = shares[state, k + 2], shares[state, k + 3]
                    for i in range(block):
                        first = w0 * density[k, i] + w1 * density[k + 1, i]
                        mixed[i] += first + (w2 * density[k + 2, i] + w3 * density[k + 3, i])
                for i in range(block):
                    products[state, i] *= mixed[i]
            # One logarithm serves 40 factors: none is much below the weight floor.
            if point % 40 == 39 or point == 2 * features - 1:
                logs += np.log(products)
                products[:] = 1
        for i in range(block):
            for state in range(states):
                result[part * block + i, state] = (logs[state, i] + peaks[i]) / (2 * features)
    return result


@kernel
def _squared_coefficients(
    said_means: Singles,
    said_variances: Singles,
    means: Singles,
    variances: Singles,
    weights: Singles,
) -> Doubles:
    """Each heard state's mean squared Bhattacharyya coefficient with each said Gaussian."""
    blocks, features, block = said_means.shape
    result = np.empty((blocks * block, len(weights)))
    distance, overlap = np.empty(block, np.float32), np.empty(block)
    for part in range(blocks):
        sums = np.zeros((len(weights), block))
        for k in range(len(means)):
            distance[:] = 0
            overlap[:] = 1
            for d in range(features):
                mean, variance = means[k, d], variances[k, d]
                for i in range(block):
                    offset, said = said_means[part, d, i] - mean, said_variances[part, d, i]
                    inverse = np.float32(1) / (said + variance)
                    distance[i] += offset * offset * inverse
                    overlap[i] *= np.float32(4) * said * variance * inverse * inverse
            for i in range(block):
                overlap[i] = math.sqrt(overlap[i]) * math.exp(-0.5 * distance[i])
            for state in range(len(weights)):
                weight = weights[state, k]
                for i in range(block):
                    sums[state, i] += weight * overlap[i]
        for i in range(block):
            for state in range(len(weights)):
                result[part * block + i, state] = sums[state, i]
    return result

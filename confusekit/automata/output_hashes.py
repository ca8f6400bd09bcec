"""Output labels hashed into a group, so that a path can carry a meaning in three integers.

An element is (sum, a, b): a sum for the values whose order does not matter, and the map
x -> ax + b, composed in the order spoken, for slots that a sentence can fill twice. All wrap at
64 bits. Two sentences mean the same if one's element times the other's inverse is the identity.
"""

from itertools import chain
from typing import TypeAlias

import numpy as np

from confusekit.automata.acceptor import Acceptor
from confusekit.automata.network import random_numbers
from confusekit.distances.sounds import Ints, lengths_of, offsets
from confusekit.kernels import kernel

Element: TypeAlias = tuple[int, int, int]

# Where the two elements start in a row of the table.
MEANING, INVERSE = 0, 3


def output_hashes(acceptor: Acceptor) -> Ints:
    """A row for no output, and then one for each token of the network."""
    outputs = [token.outputs for token in acceptor.graph.tokens]
    outputs += [(("", outcome.intent), *outcome.fixed_slots) for outcome in acceptor.outcomes]
    outputs += [(("", "\0copy"),)] * len(acceptor.outcomes)
    repeated = acceptor.repeated_slots
    rows = {some: number for number, some in enumerate(dict.fromkeys([(), *outputs]))}
    said = list(chain.from_iterable(rows))
    labels = {label: number for number, label in enumerate(sorted(set(said)))}
    hashes = random_numbers(2 * len(labels)).reshape(-1, 2)
    is_ordered = np.fromiter((slot in repeated for slot, _ in labels), np.bool_)
    numbers = np.fromiter(map(labels.__getitem__, said), np.int64)
    lengths = lengths_of(list(rows))
    starts = offsets(lengths)

    total, a, b = np.repeat(np.array([[0], [1], [0]], np.int64), len(rows), axis=1)
    longer = np.arange(len(rows))
    for place in range(lengths.max()):
        longer = longer[lengths[longer] > place]
        label = numbers[starts[longer] + place]
        (first, second), ordered = hashes[label].T, is_ordered[label]
        total[longer] += first * ~ordered
        b[longer] += a[longer] * second * ordered
        a[longer] *= np.where(ordered, first, 1)
    inverse = _inverses(a)
    table = np.column_stack([total, a, b, -total, inverse, -inverse * b])
    return table[list(map(rows.__getitem__, [(), *outputs]))]


def _inverses(odd: Ints) -> Ints:
    """By Newton's method: a number is its own inverse in 3 bits, and each step doubles the bits."""
    inverse = odd
    for _ in range(5):
        inverse = inverse * (2 - odd * inverse)
    return inverse


@kernel
def element(table: Ints, row: int, column: int) -> Element:
    return table[row, column], table[row, column + 1], table[row, column + 2]


@kernel
def times(x: Element, y: Element) -> Element:
    return x[0] + y[0], x[1] * y[1], x[1] * y[2] + x[2]

"""Output labels hashed into a group, so that a path can carry a meaning in three integers.

An element is (sum, a, b): a sum for the values whose order does not matter, and the map
x -> ax + b, composed in the order spoken, for slots that a sentence can fill twice. All wrap at
64 bits. Two sentences mean the same if one's element times the other's inverse is the identity.
"""

from typing import TypeAlias

import numpy as np

from confusekit.automata.acceptor import Acceptor
from confusekit.automata.network import random_numbers
from confusekit.distances.sounds import Ints
from confusekit.grammar.model import SlotValues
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
    labels = sorted({label for some in outputs for label in some})
    numbers = random_numbers(2 * len(labels)).reshape(-1, 2).tolist()
    hashes = dict(zip(labels, numbers, strict=True))

    def row(some: SlotValues) -> tuple[int, ...]:
        total, a, b = 0, 1, 0
        for label in some:
            first, second = hashes[label]
            if label[0] in repeated:
                a, b = a * first % 2**64, a * second + b
            else:
                total += first
        inverse = pow(a, -1, 2**64) if a != 1 else 1
        return tuple(n % 2**64 for n in (total, a, b, -total, inverse, -inverse * b))

    rows = {some: row(some) for some in {(), *outputs}}
    return np.array([rows[some] for some in [(), *outputs]], np.uint64).view(np.int64)


@kernel
def element(table: Ints, row: int, column: int) -> Element:
    return table[row, column], table[row, column + 1], table[row, column + 2]


@kernel
def times(x: Element, y: Element) -> Element:
    return x[0] + y[0], x[1] * y[1], x[1] * y[2] + x[2]

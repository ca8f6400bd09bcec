"""The acceptor as arrays, with the sounds of its words."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.automata.acceptor import Acceptor
from confusekit.automata.graph import DEAD, RETURN
from confusekit.distances.sounds import Alphabet, Ints, Strings, lengths_of
from confusekit.kernels import kernel, wide
from confusekit.lexicon.words import WILDCARD, is_opaque

Int32s = NDArray[np.int32]

# The columns of `nodes`. A node's edges, calls and endings stop where the next node's start.
FIRST_EDGE, FIRST_CALL, FIRST_ENDING, HEIGHT = range(4)
# The columns of `sounds`, which holds every reading of every word, end to end. A reading's first
# row tells where the word's next one starts, and its last row names the word.
SOUND, NEXT_READING, ENDED_WORD = range(3)
# The columns of `edges`, which are sorted by the first two.
FROM_NODE, WORD, EDGE_TOKEN, TO_NODE = range(4)
NONE = -1


class Network(NamedTuple):
    """Nodes keep the graph's numbers. Tokens are the graph's, followed by one for each ending."""

    nodes: Int32s
    sounds: Int32s
    first_readings: Int32s
    edges: Int32s  # words are numbered as in `Acceptor.words`
    calls: Int32s  # the root of a slot's values, and the node after them
    endings: Int32s  # an outcome's token, and its context
    competes: NDArray[np.bool_]
    spellings: Ints  # a hash of each token's word, the same for all opaque words
    wildcard: int  # the number of that word


def build_network(acceptor: Acceptor, alphabet: Alphabet, roots: Iterable[int]) -> Network:
    """Of all that the roots lead to."""
    graph, words = acceptor.graph, acceptor.words
    used = graph.reachable(DEAD, RETURN, *roots)
    count, tokens = used[-1] + 1, len(graph.tokens)
    sources, labels, targets = _flattened(used, [graph.edges[node] for node in used], 2)
    ended, outcomes = _flattened(used, [graph.outcomes[node] for node in used], 1)
    returns = np.isin(targets, ended[outcomes < 0]) & (targets != RETURN) & (labels >= 0)
    ended, outcomes = ended[outcomes >= 0], outcomes[outcomes >= 0]

    numbers = {word: number for number, word in enumerate(words)}
    word_of = np.array([numbers.get(token.word, 0) for token in graph.tokens], np.int64)
    edges = np.column_stack([sources, word_of[np.maximum(labels, 0)], labels, targets])
    # A word after which a value may end or go on has an edge for each.
    ending_values = edges[returns]
    ending_values[:, TO_NODE] = RETURN
    edges = np.concatenate([edges[labels >= 0], ending_values])
    edges = edges[np.lexsort((edges[:, WORD], edges[:, FROM_NODE]))].astype(np.int32)
    calls = np.column_stack([-labels, targets])[labels < 0]
    contexts = np.array([outcome.context for outcome in acceptor.outcomes])
    endings = np.column_stack([tokens + outcomes, contexts[outcomes % len(contexts)]])
    owners = edges[:, FROM_NODE], sources[labels < 0], ended
    firsts = [np.searchsorted(column, np.arange(count + 1)) for column in owners]
    nodes = np.column_stack([*firsts, [*graph.heights[:count], 0]])
    nodes = nodes.astype(np.int32)

    opaque = np.fromiter(map(is_opaque, words), np.bool_)
    hashes = random_numbers(len(words) + 1)[np.where(opaque, len(words), np.arange(len(words)))]
    return Network(
        nodes,
        *_readings(alphabet.keep(words)),
        edges,
        calls.astype(np.int32),
        endings.astype(np.int32),
        acceptor.competition.table,
        np.append(hashes[word_of], np.zeros(acceptor.ending_count, np.int64)),
        numbers.get(WILDCARD, NONE),
    )


def _readings(readings: Strings) -> tuple[Int32s, Int32s]:
    """The table of sounds, and the row at which each word starts."""
    sounds = np.full((len(readings.sounds), 3), NONE, np.int32)
    starts, is_first = readings.starts, np.diff(readings.owners, prepend=NONE) != 0
    sounds[:, SOUND] = readings.sounds
    sounds[starts[:-1], NEXT_READING] = np.where(is_first[1:], NONE, starts[1:])
    sounds[starts + readings.lengths - 1, ENDED_WORD] = readings.owners
    return sounds, starts[is_first].astype(np.int32)


def _flattened(nodes: list[int], rows: list, width: int) -> list[Ints]:  # type: ignore[type-arg]
    """Each node once for each of its rows, and the rows' columns."""
    items = chain.from_iterable(rows)
    flat = np.fromiter(chain.from_iterable(items) if width > 1 else items, np.int64)
    return [np.repeat(nodes, lengths_of(rows)), *flat.reshape(-1, width).T]


def random_numbers(count: int) -> Ints:
    """The same odd 64-bit numbers on every run."""
    return np.random.PCG64(0).random_raw(count).view(np.int64) | 1


@kernel
def entry(nodes: Int32s, calls: Int32s, node: int, after: int, call: int) -> tuple[int, int]:
    """Where a place's next words are: at the node itself for the call before its first."""
    if call < nodes[node, FIRST_CALL]:
        return wide(node), wide(after)
    return wide(calls[call, 0]), wide(calls[call, 1])


@kernel
def arrival(target: int, after: int) -> tuple[int, int]:
    """The place that an edge leads to."""
    return (wide(after), wide(DEAD)) if target == RETURN else (wide(target), wide(after))


@kernel
def place_after(edges: Int32s, edge: int, after: int) -> int:
    """The place that an edge leads to, as one number."""
    node, after = arrival(wide(edges[edge, TO_NODE]), after)
    return node << 32 | after


@kernel
def halves(place: int) -> tuple[int, int]:
    return place >> 32, place & 0xFFFFFFFF

"""The automaton as arrays, with each node's words spelled out as a trie of sounds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.automata.acceptor import Automaton
from confusekit.automata.graph import DEAD, RETURN
from confusekit.distances.sounds import Alphabet, Ints, Strings, offsets
from confusekit.kernels import kernel, wide

Int32s = NDArray[np.int32]

# The columns of `nodes`. A node's calls and endings stop where the next node's start.
FIRST_ARC, FIRST_CALL, FIRST_ENDING, HEIGHT = range(4)
# The columns of `arcs`. An arc that ends a word has a token, and leads to a node.
SOUND, SIBLING, NEXT, TOKEN = range(4)
NONE = -1


class Network(NamedTuple):
    """Tokens are the graph's, followed by one for each outcome."""

    nodes: Int32s
    arcs: Int32s
    calls: Int32s  # the root of a slot's values, and the node after them
    endings: Int32s  # an outcome's token, and its context
    competes: NDArray[np.bool_]
    spellings: Ints  # a hash of each token's word


def build_network(automaton: Automaton, alphabet: Alphabet) -> tuple[Network, int, int]:
    """The network, its root, and the root of its chains."""
    graph, chain_root = automaton.graph, automaton.chain_root
    nodes = graph.reachable(DEAD, RETURN, automaton.root, chain_root)
    numbers = {node: number for number, node in enumerate(nodes)}
    edges: list[int] = []
    calls: list[int] = []
    endings: list[int] = []
    rows: list[tuple[int, int, int, int]] = []
    for number, node in enumerate(nodes):
        words, slots = graph.moves(node)
        first_call, first_ending = len(calls) // 2, len(endings) // 2
        for token, target in words:
            edges += (number, token, numbers[target])
        for root, after in slots:
            calls += (numbers[root], numbers[after])
        for outcome in () if graph.returns(node) else graph.outcomes[node]:
            endings += (len(graph.tokens) + outcome, automaton.outcomes[outcome].context)
        rows.append((NONE, first_call, first_ending, graph.heights[node]))
    table = np.array([*rows, (NONE, len(calls) // 2, len(endings) // 2, 0)], np.int32)
    edge_table = np.array(edges, np.int32).reshape(-1, 3)

    used = np.unique(edge_table[:, 1])
    spoken = [graph.tokens[token].word for token in used.tolist()]
    word_numbers = {word: number for number, word in enumerate(sorted(set(spoken)))}
    word_of = np.zeros(len(graph.tokens) + len(automaton.outcomes), np.int64)
    word_of[used] = [word_numbers[word] for word in spoken]
    spellings = random_numbers(len(word_numbers))[word_of]
    spellings[len(graph.tokens) :] = 0

    variants = alphabet.encode(list(word_numbers))
    counts = np.bincount(variants.owners)
    sizes = np.add.reduceat(variants.lengths, offsets(counts))
    arcs = np.empty((sizes[word_of[edge_table[:, 1]]].sum(), 4), np.int32)
    first_variants = np.append(offsets(counts), len(variants.owners))
    _fill_tries(edge_table, word_of, first_variants, variants, table, arcs)
    call_table, ending_table = (
        np.array(flat, np.int32).reshape(-1, 2) for flat in (calls, endings)
    )
    network = Network(table, arcs, call_table, ending_table, automaton.competes, spellings)
    return network, numbers[automaton.root], numbers[chain_root]


def random_numbers(count: int) -> Ints:
    """The same odd 64-bit numbers on every run."""
    return np.random.PCG64(0).random_raw(count).view(np.int64) | 1


@kernel
def _fill_tries(
    edges: Int32s,
    word_of: Ints,
    first_variants: Ints,
    variants: Strings,
    nodes: Int32s,
    arcs: Int32s,
) -> None:
    count = 0
    for edge in range(len(edges)):
        node, token, target = edges[edge, 0], edges[edge, 1], edges[edge, 2]
        for variant in range(first_variants[word_of[token]], first_variants[word_of[token] + 1]):
            parent = wide(NONE)
            for index in range(variants.lengths[variant]):
                sound = variants.sounds[variants.starts[variant] + index]
                last = index == variants.lengths[variant] - 1
                first = nodes[node, FIRST_ARC] if parent == NONE else arcs[parent, NEXT]
                arc = wide(NONE if last else first)
                while arc != NONE and (arcs[arc, SOUND] != sound or arcs[arc, TOKEN] != NONE):
                    arc = arcs[arc, SIBLING]
                if arc == NONE:
                    arc, count = count, count + 1
                    arcs[arc, SOUND], arcs[arc, SIBLING] = sound, first
                    arcs[arc, NEXT], arcs[arc, TOKEN] = (target, token) if last else (NONE, NONE)
                    if parent == NONE:
                        nodes[node, FIRST_ARC] = arc
                    else:
                        arcs[parent, NEXT] = arc
                parent = arc

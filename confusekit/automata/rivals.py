"""For given sentences, each other sentence that is made by changing one run of up to two words.

The rival's words are followed through the acceptor, so it need not be a likely thing to say.
Costs come from a table of words against words.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.automata import network as net
from confusekit.automata.graph import DEAD
from confusekit.automata.network import NONE, Int32s, Network
from confusekit.distances.sounds import Ints
from confusekit.kernels import inlined, kernel, wide

Floats32 = NDArray[np.float32]

# The columns of a rival: `LENGTH` words of `SENTENCE` from `START` become `FIRST` and `SECOND`,
# either of which may be `NONE`. The sentence itself has a row if it has rival meanings.
SENTENCE, START, LENGTH, FIRST, SECOND, OWN_ENDING, ENDING, COST = range(8)
COST_SCALE = 1000
# Parses that are followed at once, and the rows of the scratch space that hold them.
_MOST_THREADS = 64
_PREFIX, _NEXT_PREFIX, _ONE, _TWO, _REST, _MEANINGS = 0, 1, 2, 3, 4, 6
# Words that run together are compared by an estimate, which must not flatter them.
_RUN_TOGETHER = 0.5


class WordCosts(NamedTuple):
    """`replacing[rows[said], heard]`, and dropping or adding each word."""

    rows: Ints
    replacing: Floats32
    gaps: Floats32
    # The greatest cost at which one word, and two, may be heard.
    bounds: tuple[float, float]


class Sentences(NamedTuple):
    words: Ints
    starts: Ints


def find_rivals(
    network: Network, hashes: Ints, presence: Floats32, root: int, costs: WordCosts, said: Sentences
) -> Int32s:
    """`presence[a, b]` says how surely context b is active with a, and picks among the meanings."""
    threads, room = np.zeros((7, _MOST_THREADS + 1, 4), np.int64), 1 << 18
    done, found = 0, []
    while done < len(said.starts) - 1:
        rows = np.empty((room, 8), np.int32)
        stamps = np.zeros((2, len(costs.gaps)), np.int64)
        reached, size = _find(
            network, hashes, presence, root, costs, said, done, threads, stamps, rows
        )
        room *= 4 if reached == done else 1
        found.append(rows[:size])
        done = reached
    return np.concatenate(found)


@kernel
def _step(
    network: Network, hashes: Ints, threads: Ints, source: int, word: int, target: int
) -> int:
    """Advance one row's threads into another; its last entry holds their number.

    A thread is a place, and two hashes of its output labels.
    """
    nodes, edges, size = network.nodes, network.edges, 0
    for thread in range(threads[source, -1, 0]):
        node, after = threads[source, thread, 0], threads[source, thread, 1]
        for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
            start, then = net.entry(nodes, network.calls, node, after, call)
            low, stop = wide(nodes[start, net.FIRST_EDGE]), wide(nodes[start + 1, net.FIRST_EDGE])
            high = stop
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if edges[middle, net.WORD] < word else (low, middle)
            while low < stop and edges[low, net.WORD] == word and size < _MOST_THREADS:
                row = edges[low, net.EDGE_TOKEN] + 1
                to, to_after = net.arrival(edges[low, net.TO_NODE], then)
                threads[target, size, 0], threads[target, size, 1] = to, to_after
                threads[target, size, 2] = threads[source, thread, 2] + hashes[row, 0]
                threads[target, size, 3] = (
                    threads[source, thread, 3] * hashes[row, 1] + hashes[row, 2]
                )
                size, low = size + 1, low + 1
    threads[target, -1, 0] = size
    return size


@kernel
def _endings(
    network: Network,
    hashes: Ints,
    presence: Floats32,
    threads: Ints,
    source: int,
    rest: Ints,
    records: bool,
) -> tuple[int, int]:
    """Finish a sentence. Returns an ending of the one said and a rival ending of this, or `NONE`.

    With `records`, this is the one said, and its meanings are noted.
    """
    for index in range(len(rest)):
        if not _step(network, hashes, threads, source, rest[index], _REST + index % 2):
            return NONE, NONE
        source = _REST + index % 2
    nodes, endings, own = network.nodes, network.endings, threads[_MEANINGS]
    best, found = 0.0, (wide(NONE), wide(NONE))
    for thread in range(threads[source, -1, 0]):
        node = threads[source, thread, 0]
        for ending in range(nodes[node, net.FIRST_ENDING], nodes[node + 1, net.FIRST_ENDING]):
            token, context = wide(endings[ending, 0]), endings[ending, 1]
            meaning = threads[source, thread, 3] * hashes[token + 1, 1] + hashes[token + 1, 2]
            meaning += threads[source, thread, 2] + hashes[token + 1, 0]
            for other in range(own[-1, 0]):
                chance = presence[own[other, 1], context]
                if own[other, 0] != meaning:
                    if chance > best:
                        best, found = chance, (own[other, 2], token)
                elif chance and not records:
                    return NONE, NONE
            if records and own[-1, 0] < _MOST_THREADS:
                own[own[-1, 0], 0], own[own[-1, 0], 1], own[own[-1, 0], 2] = meaning, context, token
                own[-1, 0] += 1
    return found


@inlined
def _one_for_two(one: float, a: float, b: float, with_a: float, with_b: float) -> float:
    """From three words' gaps, and the single word's distance from each of the two."""
    run_together = max(with_a + with_b - one, abs(a + b - one)) + _RUN_TOGETHER
    return min(with_a + b, a + with_b, run_together)


@kernel
def _cost(costs: WordCosts, x: int, xx: int, y: int, yy: int) -> float:
    """Of hearing y and yy for x and xx. A side with fewer words ends in `NONE`."""
    gaps, table, rows = costs.gaps, costs.replacing, costs.rows
    if x == NONE or y == NONE:
        first, second = (y, yy) if x == NONE else (x, xx)
        return float(gaps[first] + (0 if second == NONE else gaps[second]))
    near = table[rows[x], y]
    if xx == NONE:
        return float(
            near
            if yy == NONE
            else _one_for_two(gaps[x], gaps[y], gaps[yy], near, table[rows[x], yy])
        )
    if yy == NONE:
        return float(_one_for_two(gaps[y], gaps[x], gaps[xx], near, table[rows[xx], y]))
    return float(near + table[rows[xx], yy])


@kernel
def _next_words(
    network: Network, threads: Ints, source: int, stamps: Ints, stamp: int, out: Ints
) -> int:
    nodes, edges, size = network.nodes, network.edges, 0
    for thread in range(threads[source, -1, 0]):
        node = threads[source, thread, 0]
        for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
            start = net.entry(nodes, network.calls, node, DEAD, call)[0]
            for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
                word = edges[edge, net.WORD]
                if stamps[word] != stamp:
                    stamps[word], out[size], size = stamp, word, size + 1
    return size


@kernel
def _find(
    network: Network,
    hashes: Ints,
    presence: Floats32,
    root: int,
    costs: WordCosts,
    said: Sentences,
    done: int,
    threads: Ints,
    stamps: Ints,
    rows: Int32s,
) -> tuple[int, int]:
    """Returns how many sentences are done, and their rows, when either runs out."""
    following = np.full((2, len(costs.gaps) + 1), NONE, np.int64)
    firsts, seconds = following[0], following[1]
    size, stamp, one_bound, two_bound = 0, wide(0), costs.bounds[0], costs.bounds[1]
    for sentence in range(done, len(said.starts) - 1):
        words, before = said.words[said.starts[sentence] : said.starts[sentence + 1]], size
        prefix, one, two = wide(_PREFIX), wide(_ONE), wide(_TWO)
        for column in range(4):
            threads[prefix, 0, column] = root * (column == 0)
        threads[prefix, -1, 0], threads[_MEANINGS, -1, 0] = 1, 0
        for start in range(len(words) + 1):
            x = words[start] if start < len(words) else NONE
            xx = words[start + 1] if start + 1 < len(words) else NONE
            stamp += 1
            # Each list of words is taken with `NONE` before it.
            for first in range(-1, _next_words(network, threads, prefix, stamps[0], stamp, firsts)):
                y, count, is_stepped = firsts[first], 0, False
                if y != NONE:
                    near = (
                        costs.gaps[y]
                        if x == NONE
                        else min(costs.gaps[y], _cost(costs, x, wide(NONE), y, wide(NONE)))
                    )
                    if y == x:
                        continue
                    if near < two_bound - 0.3:
                        is_stepped, stamp = (
                            _step(network, hashes, threads, prefix, y, one) > 0,
                            stamp + 1,
                        )
                        count = _next_words(network, threads, one, stamps[1], stamp, seconds)
                for second in range(-1, count):
                    yy, state = seconds[second], prefix if y == NONE else NONE
                    for length in range(min(3, len(words) - start + 1)):
                        a, b = x if length else NONE, xx if length == 2 else NONE
                        is_own = y == NONE and not length
                        if (is_own and start) or (
                            length and words[start + length - 1] == (y if yy == NONE else yy)
                        ):
                            continue
                        cost = 0.0 if is_own else _cost(costs, a, b, y, yy)
                        if not cost <= (one_bound if yy == NONE else two_bound):
                            continue
                        if state == NONE:
                            is_stepped = (
                                is_stepped or _step(network, hashes, threads, prefix, y, one) > 0
                            )
                            state = one if yy == NONE else two
                            if yy != NONE:
                                _step(network, hashes, threads, one, yy, two)
                        rest = words[start + length :]
                        own, ending = _endings(
                            network, hashes, presence, threads, state, rest, is_own
                        )
                        if ending != NONE:
                            if size == len(rows):
                                return sentence, before
                            row = (
                                sentence,
                                start,
                                length,
                                y,
                                yy,
                                own,
                                ending,
                                wide(cost * COST_SCALE + 0.5),
                            )
                            for column in range(8):
                                rows[size, column] = row[column]
                            size += 1
            if x != NONE:
                _step(network, hashes, threads, prefix, x, _NEXT_PREFIX - prefix)
                prefix = _NEXT_PREFIX - prefix
    return len(said.starts) - 1, size

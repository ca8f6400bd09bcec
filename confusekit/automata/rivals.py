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
from confusekit.kernels import kernel, wide

Floats32 = NDArray[np.float32]
# Each word's cost if it is added, or heard for the next word or the one after; and the reach.
_Ahead = tuple[Floats32, Floats32, Floats32, float]

# The columns of a rival: `LENGTH` words of `SENTENCE` from `START` become `FIRST` and `SECOND`,
# either of which may be `NONE`. The sentence itself has a row if it has rival meanings.
SENTENCE, START, LENGTH, FIRST, SECOND, OWN_ENDING, ENDING, COST = range(8)
COST_SCALE = 1000
# Parses that are followed at once, and the rows of the scratch space that hold them.
_MOST_THREADS = 64
_PREFIX, _ONE, _TWO, _REST, _MEANINGS = 0, 2, 3, 4, 6
_DEAD_ENDS = 1 << 14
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


class _Scratch(NamedTuple):
    """A thread is a place and two hashes of its output labels. A row's last entry counts them."""

    threads: Ints
    # For each of the two words heard: threads in lists by word, the lists' heads, and their words.
    branches: Ints
    heads: Ints
    words: Ints
    # At one place in a sentence the same nodes come up again and again. These are their edges
    # whose words are within reach there, and the least that each can cost.
    near_edges: Ints
    least: Floats32
    # Each node's range of them, and last that of the place. Ranges count on from place to place,
    # so one that starts before the place's is stale.
    ranges: Ints
    # Some pairs of a node and a word that cannot follow it, by their hash.
    dead_ends: Ints
    rows: Int32s


def find_rivals(
    network: Network, hashes: Ints, presence: Floats32, root: int, costs: WordCosts, said: Sentences
) -> Int32s:
    """`presence[a, b]` says how surely context b is active with a, and picks among the meanings."""
    done, found, room, words = 0, [], 1 << 17, len(costs.gaps)
    while done < len(said.starts) - 1:
        scratch = _Scratch(
            np.zeros((7, _MOST_THREADS + 1, 4), np.int64),
            np.empty((2, room, 5), np.int64),
            np.zeros((2, words), np.int64),
            np.empty((2, words + 1), np.int64),
            np.empty(len(network.edges) + 1, np.int64),
            np.empty(len(network.edges) + 1, np.float32),
            np.zeros((len(network.nodes), 2), np.int64),
            np.full(_DEAD_ENDS, NONE, np.int64),
            np.empty((room, 8), np.int32),
        )
        reached, size = _find(network, hashes, presence, root, costs, said, done, scratch)
        room *= 4 if reached == done else 1
        found.append(scratch.rows[:size])
        done = reached
    return np.concatenate(found)


@kernel
def _follow(edges: Int32s, hashes: Ints, edge: int, after: int, thread: Ints, out: Ints) -> None:
    row = edges[edge, net.EDGE_TOKEN] + 1
    out[0], out[1] = net.arrival(edges[edge, net.TO_NODE], after)
    out[2], out[3] = thread[2] + hashes[row, 0], thread[3] * hashes[row, 1] + hashes[row, 2]


@kernel
def _step(
    network: Network, hashes: Ints, source: Ints, word: int, target: Ints, dead_ends: Ints
) -> int:
    """Advance one row of threads by a word into another."""
    nodes, edges, size = network.nodes, network.edges, 0
    for thread in range(source[-1, 0]):
        node, after, before = source[thread, 0], source[thread, 1], size
        pair, slot = node << 32 | word, (node + word * 4099) % _DEAD_ENDS
        if dead_ends[slot] == pair:
            continue
        for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
            start, then = net.entry(nodes, network.calls, node, after, call)
            low, stop = wide(nodes[start, net.FIRST_EDGE]), wide(nodes[start + 1, net.FIRST_EDGE])
            high = stop
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if edges[middle, net.WORD] < word else (low, middle)
            while low < stop and edges[low, net.WORD] == word and size < _MOST_THREADS:
                _follow(edges, hashes, low, then, source[thread], target[size])
                size, low = size + 1, low + 1
        if size == before < _MOST_THREADS:
            dead_ends[slot] = pair
    target[-1, 0] = size
    return size


@kernel
def _branch(
    network: Network,
    hashes: Ints,
    source: Ints,
    ahead: _Ahead,
    budget: float,
    scratch: _Scratch,
    level: int,
) -> int:
    """Advance by every word within the budget. Returns their number, or -2 without room."""
    nodes, edges, ranges, least = network.nodes, network.edges, scratch.ranges, scratch.least
    branches, heads, words = scratch.branches[level], scratch.heads[level], scratch.words[level]
    gaps, near, nearer, reach = ahead
    size, count, origin = 1, 0, ranges[-1, 0]
    for thread in range(source[-1, 0]):
        node, after = source[thread, 0], source[thread, 1]
        for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
            start, then = net.entry(nodes, network.calls, node, after, call)
            if ranges[start, 0] < origin:
                ranges[start, 0], index = ranges[-1, 1], ranges[-1, 1] - origin
                for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
                    word = edges[edge, net.WORD]
                    cost = min(gaps[word], min(near[word], nearer[word]))
                    scratch.near_edges[index], least[index] = edge, cost
                    index += cost <= reach
                ranges[start, 1] = ranges[-1, 1] = origin + index
            for index in range(ranges[start, 0] - origin, ranges[start, 1] - origin):
                if least[index] <= budget:
                    if size == len(branches):
                        return -2
                    edge = scratch.near_edges[index]
                    word = edges[edge, net.WORD]
                    _follow(edges, hashes, edge, then, source[thread], branches[size])
                    words[count], count = word, count + (not heads[word])
                    branches[size, 4], heads[word], size = heads[word], size, size + 1
    return count


@kernel
def _take(scratch: _Scratch, level: int, index: int) -> int:
    """Move the threads of one of a level's words into that level's row, and return the word."""
    word, target, size = scratch.words[level, index], scratch.threads[_ONE + level], 0
    branch, scratch.heads[level, word] = scratch.heads[level, word], 0
    while branch and size < _MOST_THREADS:
        for column in range(4):
            target[size, column] = scratch.branches[level, branch, column]
        branch, size = scratch.branches[level, branch, 4], size + 1
    target[-1, 0] = size
    return int(word)


@kernel
def _endings(
    network: Network,
    hashes: Ints,
    presence: Floats32,
    scratch: _Scratch,
    row: int,
    rest: Ints,
    records: bool,
) -> tuple[int, int]:
    """Finish a sentence. Returns an ending of the one said and a rival ending of this, or `NONE`.

    With `records`, this is the one said, and its meanings are noted.
    """
    threads = scratch.threads
    for index in range(len(rest)):
        if not _step(
            network,
            hashes,
            threads[row],
            rest[index],
            threads[_REST + index % 2],
            scratch.dead_ends,
        ):
            return NONE, NONE
        row = _REST + index % 2
    nodes, endings, ended, own = network.nodes, network.endings, threads[row], threads[_MEANINGS]
    best, found = 0.0, (wide(NONE), wide(NONE))
    for thread in range(ended[-1, 0]):
        node = ended[thread, 0]
        for ending in range(nodes[node, net.FIRST_ENDING], nodes[node + 1, net.FIRST_ENDING]):
            token, context = wide(endings[ending, 0]), endings[ending, 1]
            meaning = ended[thread, 3] * hashes[token + 1, 1] + hashes[token + 1, 2]
            meaning += ended[thread, 2] + hashes[token + 1, 0]
            count = own[-1, 0]
            for other in range(count):
                chance = presence[own[other, 1], context]
                if own[other, 0] != meaning:
                    if chance > best:
                        best, found = chance, (own[other, 2], token)
                elif chance and not records:
                    return NONE, NONE
            if records and count < _MOST_THREADS:
                own[count, 0], own[count, 1], own[count, 2] = meaning, context, token
                own[-1, 0] += 1
    return found


@kernel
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
def _find(
    network: Network,
    hashes: Ints,
    presence: Floats32,
    root: int,
    costs: WordCosts,
    said: Sentences,
    done: int,
    scratch: _Scratch,
) -> tuple[int, int]:
    """Returns how many sentences are done, and their rows, when either runs out."""
    threads, rows, size = scratch.threads, scratch.rows, 0
    first_level, second_level = wide(0), wide(1)
    for sentence in range(done, len(said.starts) - 1):
        words, before = said.words[said.starts[sentence] : said.starts[sentence + 1]], size
        threads[_PREFIX, 0, 0], threads[_PREFIX, 0, 1] = root, DEAD
        threads[_PREFIX, 0, 2] = threads[_PREFIX, 0, 3] = threads[_MEANINGS, -1, 0] = 0
        threads[_PREFIX, -1, 0] = 1
        for start in range(len(words) + 1):
            prefix, left = _PREFIX + start % 2, len(words) - start
            x, xx = words[start] if left else NONE, words[start + 1] if left > 1 else NONE
            # The last row of the table is out of reach.
            near = costs.replacing[costs.rows[x] if left else -1]
            nearer = costs.replacing[costs.rows[xx] if left > 1 else -1]
            ahead = costs.gaps, near, nearer, costs.bounds[0]
            scratch.ranges[-1, 0] = scratch.ranges[-1, 1] = scratch.ranges[-1, 1] + 1
            firsts = _branch(
                network, hashes, threads[prefix], ahead, costs.bounds[0], scratch, first_level
            )
            for first in range(-1, firsts):
                y, seconds = NONE if first < 0 else _take(scratch, first_level, first), 0
                if y == x != NONE:
                    continue
                budget = costs.bounds[1] - min(costs.gaps[y], near[y])
                if y != NONE and budget > 0:
                    seconds = _branch(
                        network, hashes, threads[_ONE], ahead, budget, scratch, second_level
                    )
                for second in range(-1, seconds):
                    yy = NONE if second < 0 else _take(scratch, second_level, second)
                    row = prefix if y == NONE else _ONE if yy == NONE else _TWO
                    for length in range(min(2, left) + 1):
                        is_own = y == NONE and not length
                        if (
                            start
                            if is_own
                            else length and words[start + length - 1] == (y if yy == NONE else yy)
                        ):
                            continue
                        a, b = x if length else NONE, xx if length == 2 else NONE
                        cost = 0.0 if is_own else _cost(costs, a, b, y, yy)
                        if not cost <= costs.bounds[int(yy != NONE)]:
                            continue
                        rest = words[start + length :]
                        ends = _endings(network, hashes, presence, scratch, row, rest, is_own)
                        if ends[1] != NONE:
                            if size == len(rows):
                                return sentence, before
                            found = sentence, start, length, y, yy, *ends
                            for column in range(COST):
                                rows[size, column] = found[column]
                            rows[size, COST], size = cost * COST_SCALE + 0.5, size + 1
                firsts = min(firsts, seconds) if seconds < 0 else firsts
            if firsts < 0:
                return sentence, before
            _step(
                network,
                hashes,
                threads[prefix],
                x,
                threads[_PREFIX + 1 - start % 2],
                scratch.dead_ends,
            )
    return len(said.starts) - 1, size

"""Composes the network, the edit transducer and the network, up to a bound on the distance.

A *pair* is two places at word boundaries, one in each sentence. A *link* joins two pairs by a run
of words on each side whose boundaries meet nowhere in between: one word against another, a word
against nothing, or "phones hide" against "phone side". Every alignment is a path of links.
A wildcard on the left may also take the right side's words, one link a word, at no cost.
"""

from typing import NamedTuple

import numpy as np

from confusekit.automata import network as net
from confusekit.automata.graph import DEAD, RETURN
from confusekit.automata.network import NONE, Int32s, Network
from confusekit.distances.sounds import IMPOSSIBLE, CostTable, Ints
from confusekit.kernels import kernel, wide

# The columns of `pairs`. A place is a node and, inside a slot, the node after the slot.
LEFT_NODE, LEFT_AFTER, RIGHT_NODE, RIGHT_AFTER = range(4)
# `ABSORBS` is set while the left sentence is in a wildcard that has taken the right one's words.
ABSORBS, SPENT, NEXT_AS_HIGH, FIRST_LINK, LAST_LINK = range(4, 9)
END, START = 0, 1
# The columns of `links`.
SOURCE, TARGET, COST, LEFT_RUN, RIGHT_RUN = range(5)
# The columns of `runs`. Run 0 is empty, and run t + 1 is the token t alone.
SHORTER, LAST_TOKEN, SPELLING = range(3)
# The columns of `tree`, in which the sounds that can follow a pair are unfolded on demand.
_SOUND, _NEXT, _AFTER, _TOKEN, _BOUNDARY, _RUN, _KIDS, _KIDS_END, _CELL = range(9)
# The entries of `counts`.
PAIRS, LINKS, RUNS, WORK, CUT, FULL, _TREE = range(7)

_TREE_ROOM = 16_000_000
_CELL_ROOM = 16_000_000
_HEIGHT_ROOM = 1 << 16
# One link between two outcomes of a text is enough to have all its meanings looked up.
_SAME_TEXT_LINKS = 10_000
HASH_FACTOR = 0x1F3D5B79A2C4E687


class Product(NamedTuple):
    """A link's source comes before its target in the order of `links`."""

    pairs: Int32s
    links: Int32s
    runs: Ints
    counts: Ints


class _Scratch(NamedTuple):
    tree: Int32s
    cells: Int32s  # a right tree node and its cost; a row for each left node on the stack
    stack: Ints  # the next child of a left node, that node, and the start and end of its row
    waiting: Int32s  # for each height, the first pair that has yet to be expanded
    pair_slots: Int32s
    run_slots: Int32s


def compose(
    network: Network,
    costs: CostTable,
    roots: tuple[int, int],
    absorbing: bool,
    bound: int,
    room: int,
    work: int,
) -> Product:
    """`counts[FULL]` is set if `room` links or `work` steps did not suffice.

    `counts[CUT]` is set if a higher bound would find more.
    """
    tokens = len(network.spellings)
    # Untouched pages of these arrays cost no memory.
    runs = np.zeros((tokens + 1 + room // 4, 3), np.int64)
    runs[1 : tokens + 1, LAST_TOKEN], runs[1 : tokens + 1, SPELLING] = (
        range(tokens),
        network.spellings,
    )
    pairs, links = np.zeros((room // 2, 9), np.int32), np.zeros((room, 5), np.int32)
    product = Product(pairs, links, runs, np.array([1, 0, tokens + 1, 0, 0, 0, 0]))
    scratch = _Scratch(
        np.zeros((_TREE_ROOM, 9), np.int32),
        np.zeros((_CELL_ROOM, 2), np.int32),
        np.zeros((_HEIGHT_ROOM, 4), np.int64),
        np.zeros(_HEIGHT_ROOM, np.int32),
        np.zeros(1 << len(pairs).bit_length() + 1, np.int32),
        np.zeros(1 << (room // 4).bit_length() + 1, np.int32),
    )
    _explore(network, costs, *roots, absorbing, bound, work, product, scratch)
    counts = product.counts
    return Product(pairs[: counts[PAIRS]], links[: counts[LINKS]], runs[: counts[RUNS]], counts)


@kernel
def is_diagonal(pairs: Int32s, pair: int) -> bool:
    """Whether both sentences stand at the same place. The end counts."""
    return bool(
        pairs[pair, LEFT_NODE] == pairs[pair, RIGHT_NODE]
        and pairs[pair, LEFT_AFTER] == pairs[pair, RIGHT_AFTER]
    )


@kernel
def first_slot(first: int, second: int, slots: Int32s) -> int:
    mixed = (first * HASH_FACTOR + second) * 0x2545F4914F6CDD1D
    return (mixed >> 32) & (len(slots) - 1)


@kernel
def _pair_at(
    left: int,
    right: int,
    absorbs: int,
    nodes: Int32s,
    pairs: Int32s,
    counts: Ints,
    tree: Int32s,
    slots: Int32s,
    waiting: Int32s,
) -> int:
    """The pair of two boundaries in the tree. A new one waits at its height."""
    a, a_after, b, b_after = (
        tree[left, _NEXT],
        tree[left, _AFTER],
        tree[right, _NEXT],
        tree[right, _AFTER],
    )
    slot = first_slot(wide(a) << 32 | a_after, wide(b) << 32 | b_after, slots)
    while slots[slot]:
        pair = slots[slot]
        if (
            pairs[pair, LEFT_NODE] == a
            and pairs[pair, RIGHT_NODE] == b
            and pairs[pair, LEFT_AFTER] == a_after
            and pairs[pair, RIGHT_AFTER] == b_after
            and pairs[pair, ABSORBS] == absorbs
        ):
            return int(pair)
        slot = (slot + 1) & (len(slots) - 1)
    new: int = counts[PAIRS]
    counts[PAIRS] += 1
    slots[slot] = new
    pairs[new, LEFT_NODE], pairs[new, LEFT_AFTER] = a, a_after
    pairs[new, RIGHT_NODE], pairs[new, RIGHT_AFTER] = b, b_after
    pairs[new, ABSORBS], pairs[new, SPENT] = absorbs, 2**31 - 1
    height = (
        nodes[a, net.HEIGHT]
        + nodes[a_after, net.HEIGHT]
        + nodes[b, net.HEIGHT]
        + nodes[b_after, net.HEIGHT]
    )
    pairs[new, NEXT_AS_HIGH], waiting[height] = waiting[height], new
    return new


@kernel
def _run_to(boundary: int, tree: Int32s, runs: Ints, counts: Ints, slots: Int32s) -> int:
    """The number of the run of tokens from the root to a boundary."""
    while tree[boundary, _RUN] == NONE:
        at = boundary
        while tree[tree[at, _BOUNDARY], _RUN] == NONE:
            at = tree[at, _BOUNDARY]
        shorter, token = tree[tree[at, _BOUNDARY], _RUN], tree[at, _TOKEN]
        slot = first_slot(shorter, token, slots)
        run = slots[slot]
        while run and (runs[run, SHORTER] != shorter or runs[run, LAST_TOKEN] != token):
            slot = (slot + 1) & (len(slots) - 1)
            run = slots[slot]
        if not run:
            run = slots[slot] = counts[RUNS]
            counts[RUNS] += 1
            runs[run, SHORTER], runs[run, LAST_TOKEN] = shorter, token
            runs[run, SPELLING] = runs[shorter, SPELLING] * HASH_FACTOR + runs[token + 1, SPELLING]
        tree[at, _RUN] = run
    return int(tree[boundary, _RUN])


@kernel
def _unfold(
    at: int, nodes: Int32s, arcs: Int32s, calls: Int32s, tree: Int32s, counts: Ints
) -> None:
    """Give a tree node a child for each sound that can come next."""
    size, place = counts[_TREE], tree[at, _NEXT]
    at_boundary = tree[at, _TOKEN] != NONE
    boundary = at if at_boundary else tree[at, _BOUNDARY]
    first, last = (
        (nodes[place, net.FIRST_CALL], nodes[place + 1, net.FIRST_CALL]) if at_boundary else (0, 0)
    )
    tree[at, _KIDS] = size
    for call in range(first - 1, last):
        if call < first:
            arc, after = nodes[place, net.FIRST_ARC] if at_boundary else place, tree[at, _AFTER]
        else:
            arc, after = nodes[calls[call, 0], net.FIRST_ARC], calls[call, 1]
        while arc != NONE and size < len(tree):
            token, following = arcs[arc, net.TOKEN], arcs[arc, net.NEXT]
            returns = token != NONE and following == RETURN
            tree[size, _SOUND], tree[size, _TOKEN] = arcs[arc, net.SOUND], token
            tree[size, _NEXT], tree[size, _AFTER] = (after, DEAD) if returns else (following, after)
            tree[size, _BOUNDARY], tree[size, _KIDS], tree[size, _CELL] = boundary, 0, NONE
            tree[size, _RUN] = token + 1 if boundary < 2 else NONE
            size, arc = size + 1, arcs[arc, net.SIBLING]
    counts[WORK] += 4 * (size - counts[_TREE])
    counts[FULL] |= size == len(tree)
    counts[_TREE] = tree[at, _KIDS_END] = size


@kernel
def _meet(tree: Int32s, left: int, right: int) -> bool:
    """Whether both are at word boundaries, other than the two at the top."""
    return bool(tree[left, _TOKEN] != NONE and tree[right, _TOKEN] != NONE and left + right > 1)


@kernel
def _lower(tree: Int32s, cells: Int32s, row: int, end: int, right: int, cost: int) -> int:
    """Give `right` a cell in the row if that is cheaper, and return the row's new end."""
    old = tree[right, _CELL]
    if row <= old < end and cells[old, 0] == right:
        if cells[old, 1] <= cost:
            return end
        cells[old, 0] = NONE
    cells[end, 0], cells[end, 1], tree[right, _CELL] = right, cost, end
    return min(end + 1, len(cells) - 1)


@kernel
def _add_link(
    links: Int32s, counts: Ints, source: int, target: int, cost: int, left: int, right: int
) -> None:
    link = counts[LINKS]
    links[link, SOURCE], links[link, TARGET], links[link, COST] = source, target, cost
    links[link, LEFT_RUN], links[link, RIGHT_RUN] = left, right
    counts[LINKS] = min(link + 1, len(links) - 1)
    counts[FULL] |= link + 1 == len(links)
    counts[WORK] += 30


@kernel
def _link_endings(pair: int, network: Network, pairs: Int32s, links: Int32s, counts: Ints) -> None:
    nodes, endings = network.nodes, network.endings
    a, b = pairs[pair, LEFT_NODE], pairs[pair, RIGHT_NODE]
    enough = counts[LINKS] + _SAME_TEXT_LINKS
    for left in range(nodes[a, net.FIRST_ENDING], nodes[a + 1, net.FIRST_ENDING]):
        for right in range(nodes[b, net.FIRST_ENDING], nodes[b + 1, net.FIRST_ENDING]):
            is_wanted = a != b or left == right or (left < right and counts[LINKS] < enough)
            if is_wanted and network.competes[endings[left, 1], endings[right, 1]]:
                # If one sentence has both outcomes, that alone is the finding.
                shared = False
                if a != b and endings[left, 0] != endings[right, 0]:
                    for other in range(nodes[a, net.FIRST_ENDING], nodes[a + 1, net.FIRST_ENDING]):
                        shared |= endings[other, 0] == endings[right, 0]
                    for other in range(nodes[b, net.FIRST_ENDING], nodes[b + 1, net.FIRST_ENDING]):
                        shared |= endings[other, 0] == endings[left, 0]
                if not shared:
                    runs = endings[left, 0] + 1, endings[right, 0] + 1
                    _add_link(links, counts, pair, wide(END), wide(0), *runs)


@kernel
def _link_wildcards(pair: int, network: Network, product: Product, scratch: _Scratch) -> None:
    """Let a wildcard that starts or goes on at the left place take each word at the right one."""
    nodes, edges, tree, pairs = network.nodes, network.edges, scratch.tree, product.pairs
    node, after = wide(pairs[pair, LEFT_NODE]), wide(pairs[pair, LEFT_AFTER])
    if pairs[pair, ABSORBS]:
        tree[0, _NEXT], tree[0, _AFTER] = node, after
        _absorb(pair, wide(0), network, product, scratch)
    for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
        start, then = net.entry(nodes, network.calls, node, after, call)
        for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
            if edges[edge, net.WORD] == network.wildcard:
                tree[0, _NEXT], tree[0, _AFTER] = net.arrival(edges[edge, net.TO_NODE], then)
                _absorb(pair, edges[edge, net.EDGE_TOKEN] + 1, network, product, scratch)


@kernel
def _absorb(pair: int, run: int, network: Network, product: Product, scratch: _Scratch) -> None:
    """The left side says `run`, and then stands in a wildcard at the tree's first node."""
    nodes, edges, tree = network.nodes, network.edges, scratch.tree
    pairs, links, _, counts = product
    node, after = wide(pairs[pair, RIGHT_NODE]), wide(pairs[pair, RIGHT_AFTER])
    for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
        start, then = net.entry(nodes, network.calls, node, after, call)
        for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
            if counts[PAIRS] == len(pairs):
                counts[FULL] = 1
                return
            tree[1, _NEXT], tree[1, _AFTER] = net.arrival(edges[edge, net.TO_NODE], then)
            slots, waiting = scratch.pair_slots, scratch.waiting
            target = _pair_at(wide(0), wide(1), wide(1), nodes, pairs, counts, tree, slots, waiting)
            pairs[target, SPENT] = min(pairs[target, SPENT], pairs[pair, SPENT])
            _add_link(links, counts, pair, target, wide(0), run, edges[edge, net.EDGE_TOKEN] + 1)


@kernel
def _explore(
    network: Network,
    costs: CostTable,
    left_root: int,
    right_root: int,
    absorbing: bool,
    bound: int,
    work: int,
    product: Product,
    scratch: _Scratch,
) -> None:
    """Expand the pairs from the highest down, so that each is expanded once, at its least cost.

    From a pair, the left tree is walked depth first. Each of its nodes has a sparse row of the edit
    distance table: the right tree's nodes that are within the bound.
    """
    nodes, arcs, calls = network.nodes, network.arcs, network.calls
    substitution, gap = costs
    pairs, links, runs, counts = product
    tree, cells, stack, waiting, pair_slots, run_slots = scratch
    left_top, right_top = wide(0), wide(1)
    tree[left_top, _NEXT], tree[right_top, _NEXT] = left_root, right_root
    start = _pair_at(left_top, right_top, wide(0), nodes, pairs, counts, tree, pair_slots, waiting)
    pairs[start, SPENT] = 0
    height = nodes[left_root, net.HEIGHT] + nodes[right_root, net.HEIGHT]
    cut = False
    while height >= 0:
        pair = wide(waiting[height])
        if pair == END:
            height -= 1
            continue
        waiting[height], pairs[pair, FIRST_LINK] = pairs[pair, NEXT_AS_HIGH], counts[LINKS]
        _link_endings(pair, network, pairs, links, counts)
        if absorbing:
            _link_wildcards(pair, network, product, scratch)
        for top in (left_top, right_top):
            tree[top, _NEXT], tree[top, _AFTER] = pairs[pair, 2 * top], pairs[pair, 2 * top + 1]
            tree[top, _KIDS], tree[top, _CELL] = 0, NONE
        counts[_TREE], budget, diagonal = 2, bound - pairs[pair, SPENT], is_diagonal(pairs, pair)
        left, depth, row = left_top, 0, wide(0)
        end = _lower(tree, cells, row, row, right_top, row)
        while True:
            # Finish the row of `left`: make links where both are at boundaries, else add sounds.
            cell, alive = row, False
            while cell < end:
                right, cost = wide(cells[cell, 0]), wide(cells[cell, 1])
                cell += 1
                if right == NONE:
                    continue
                if _meet(tree, left, right):
                    if counts[PAIRS] == len(pairs) or counts[RUNS] + 2 * depth + 1000 > len(runs):
                        counts[FULL] = 1
                        return
                    said, heard = (
                        _run_to(left, tree, runs, counts, run_slots),
                        _run_to(right, tree, runs, counts, run_slots),
                    )
                    if cost and runs[said, SPELLING] == runs[heard, SPELLING]:
                        continue
                    # Any command is a wildcard's if that command's first word counts as noise.
                    if absorbing and pair == START and not (said and heard):
                        continue
                    # From one place, each link has a mirror image; one of the two is enough.
                    if diagonal and (tree[left, _NEXT], tree[left, _AFTER], said) > (
                        tree[right, _NEXT],
                        tree[right, _AFTER],
                        heard,
                    ):
                        continue
                    target = _pair_at(
                        left, right, wide(0), nodes, pairs, counts, tree, pair_slots, waiting
                    )
                    pairs[target, SPENT] = min(pairs[target, SPENT], pairs[pair, SPENT] + cost)
                    _add_link(links, counts, pair, target, cost, said, heard)
                    continue
                alive = True
                if not tree[right, _KIDS]:
                    _unfold(right, nodes, arcs, calls, tree, counts)
                for kid in range(tree[right, _KIDS], tree[right, _KIDS_END]):
                    added = cost + gap[tree[kid, _SOUND]]
                    if added <= budget:
                        end = _lower(tree, cells, row, end, kid, added)
                    cut |= budget < added < IMPOSSIBLE
            if counts[FULL] or counts[WORK] > work or end == len(cells) - 1 or depth == len(stack):
                counts[FULL] = 1
                return
            if alive:
                if not tree[left, _KIDS]:
                    _unfold(left, nodes, arcs, calls, tree, counts)
                stack[depth, 0], stack[depth, 1] = tree[left, _KIDS], left
                stack[depth, 2], stack[depth, 3] = row, end
                depth += 1
            while depth and stack[depth - 1, 0] == tree[stack[depth - 1, 1], _KIDS_END]:
                depth -= 1
            if not depth:
                break
            # Start the row of the next left node from its parent's.
            left, parent, row = stack[depth - 1, 0], stack[depth - 1, 1], stack[depth - 1, 3]
            stack[depth - 1, 0] += 1
            sound, end, steps = tree[left, _SOUND], row, 1
            for cell in range(stack[depth - 1, 2], row):
                right, cost = wide(cells[cell, 0]), wide(cells[cell, 1])
                if right == NONE or _meet(tree, parent, right):
                    continue
                if cost + gap[sound] <= budget:
                    end = _lower(tree, cells, row, end, right, cost + gap[sound])
                cut |= budget < cost + gap[sound] < IMPOSSIBLE
                steps += 2 + tree[right, _KIDS_END] - tree[right, _KIDS]
                for kid in range(tree[right, _KIDS], tree[right, _KIDS_END]):
                    replaced = cost + substitution[sound, tree[kid, _SOUND]]
                    if replaced <= budget:
                        end = _lower(tree, cells, row, end, kid, replaced)
            counts[WORK] += steps
        pairs[pair, LAST_LINK] = counts[LINKS]
    counts[CUT] = cut

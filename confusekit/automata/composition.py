"""Composes the network, the edit transducer and the network, up to a bound on the distance.

A *pair* is two places at word boundaries, one in each sentence. A *link* joins two pairs by a run
of words on each side whose boundaries meet nowhere in between: one word against another, a word
against nothing, or "phones hide" against "phone side". Every alignment is a path of links.
A wildcard on the left may also take the right side's words, one link a word, at no cost.
"""

from typing import NamedTuple

import numpy as np

from confusekit.automata import cells as ce
from confusekit.automata import network as net
from confusekit.automata import subsets as su
from confusekit.automata.cells import NEVER, is_boundary
from confusekit.automata.network import Int32s, Network
from confusekit.automata.room import untouched_zeros
from confusekit.automata.subsets import CUT, FULL, LINKS, PAIRS, RUNS, WORK, Subsets, claim, hashed
from confusekit.distances.sounds import CostTable, Ints
from confusekit.kernels import kernel, wide

# The columns of `pairs`. A place is a node and, inside a slot, the node after the slot.
LEFT_NODE, LEFT_AFTER, RIGHT_NODE, RIGHT_AFTER = range(4)
# `ABSORBS` is set while the left sentence is in a wildcard that has taken the right one's words.
ABSORBS, SPENT, NEXT_AS_HIGH, FIRST_LINK, LAST_LINK = range(4, 9)
END, START = 0, 1
# The columns of `links`.
SOURCE, TARGET, COST, LEFT_RUN, RIGHT_RUN = range(5)
# A row starts with the left side's cell, which has no cost but the end of the row.
_ROW_END = ce.COST
_LEFT_TOP, _RIGHT_TOP = 0, 1

_CELL_ROOM = 8_000_000
_HEIGHT_ROOM = 1 << 16
# One link between two outcomes of a text is enough to have all its meanings looked up.
_SAME_TEXT_LINKS = 10_000


class Product(NamedTuple):
    """A link's source comes before its target in the order of `links`."""

    pairs: Int32s
    links: Int32s
    runs: Ints
    counts: Ints


class Bound(NamedTuple):
    """On the cost of a path, and of one that sets several values in a row against several."""

    cost: int
    in_a_row: int


class _Growing(NamedTuple):
    pairs: Int32s
    links: Int32s
    waiting: Int32s  # for each height, the first pair that has yet to be expanded


def compose(
    network: Network,
    values: Int32s,
    costs: CostTable,
    roots: tuple[int, int],
    absorbing: bool,
    bound: Bound,
    room: int,
    work: int,
) -> Product:
    """`counts[FULL]` is set if `room` links or `work` steps did not suffice.

    `counts[CUT]` is set if a higher bound would find more.
    """
    subsets = su.empty_subsets(network, values, len(costs.gap), room)
    pairs, links = untouched_zeros(np.int32, room // 2 + 2, 9), untouched_zeros(np.int32, room, 5)
    _explore(
        network,
        ce.edit_costs(costs),
        *roots,
        absorbing,
        bound,
        work,
        _Growing(pairs, links, np.zeros(_HEIGHT_ROOM, np.int32)),
        subsets,
        untouched_zeros(np.int64, min(len(subsets.records), _CELL_ROOM), ce.COLUMNS),
        np.zeros(ce.RECENT_ROOM, np.int32),
        np.zeros((ce.RECENT_ROOM, 4), np.int32),
        np.zeros((_HEIGHT_ROOM, 2), np.int64),
    )
    counts = subsets.counts
    runs = subsets.runs[: counts[RUNS]]
    return Product(pairs[: counts[PAIRS]], links[: counts[LINKS]], runs, counts)


@kernel
def is_diagonal(pairs: Int32s, pair: int) -> bool:
    """Whether both sentences stand at the same place. The end counts."""
    return bool(
        pairs[pair, LEFT_NODE] == pairs[pair, RIGHT_NODE]
        and pairs[pair, LEFT_AFTER] == pairs[pair, RIGHT_AFTER]
    )


@kernel
def _pair_at(
    left: int, right: int, absorbs: int, spent: int, nodes: Int32s, out: _Growing, subsets: Subsets
) -> int:
    """The pair of two places, which can be reached for `spent`. A new one waits at its height."""
    records, counts, pairs = subsets.records, subsets.counts, out.pairs
    key = hashed(hashed(su.PAIR + absorbs, left), right)
    record = su.record_of(key, records, subsets.slots, counts)
    pair: int = records[record, su.ANSWER]
    if counts[FULL]:
        return END
    if not pair:
        pair = records[record, su.ANSWER] = claim(counts, PAIRS, len(pairs))
        pairs[pair, LEFT_NODE], pairs[pair, LEFT_AFTER] = net.halves(left)
        pairs[pair, RIGHT_NODE], pairs[pair, RIGHT_AFTER] = net.halves(right)
        pairs[pair, ABSORBS], pairs[pair, SPENT], height = absorbs, spent, 0
        for column in range(4):
            height += nodes[pairs[pair, column], net.HEIGHT]
        pairs[pair, NEXT_AS_HIGH], out.waiting[height] = out.waiting[height], pair
    pairs[pair, SPENT] = min(pairs[pair, SPENT], spent)
    return pair


@kernel
def _add_link(
    links: Int32s, counts: Ints, source: int, target: int, cost: int, left: int, right: int
) -> None:
    link = claim(counts, LINKS, len(links))
    links[link, SOURCE], links[link, TARGET], links[link, COST] = source, target, cost
    links[link, LEFT_RUN], links[link, RIGHT_RUN] = left, right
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
                if pairs[pair, SPENT] and a != b and endings[left, 0] != endings[right, 0]:
                    for other in range(nodes[a, net.FIRST_ENDING], nodes[a + 1, net.FIRST_ENDING]):
                        shared |= endings[other, 0] == endings[right, 0]
                    for other in range(nodes[b, net.FIRST_ENDING], nodes[b + 1, net.FIRST_ENDING]):
                        shared |= endings[other, 0] == endings[left, 0]
                if not shared:
                    runs = endings[left, 0] + 1, endings[right, 0] + 1
                    _add_link(links, counts, pair, wide(END), wide(0), *runs)


@kernel
def _link_wildcards(pair: int, network: Network, out: _Growing, subsets: Subsets) -> None:
    """Let a wildcard that starts or goes on at the left place take each word at the right one."""
    nodes, edges, pairs = network.nodes, network.edges, out.pairs
    node, after = wide(pairs[pair, LEFT_NODE]), wide(pairs[pair, LEFT_AFTER])
    if pairs[pair, ABSORBS]:
        _absorb(pair, 0, node << 32 | after, network, out, subsets)
    for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
        start, then = net.entry(nodes, network.calls, node, after, call)
        for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
            if edges[edge, net.WORD] == network.wildcard:
                run, place = edges[edge, net.EDGE_TOKEN] + 1, net.place_after(edges, edge, then)
                _absorb(pair, run, place, network, out, subsets)


@kernel
def _absorb(
    pair: int, run: int, left: int, network: Network, out: _Growing, subsets: Subsets
) -> None:
    """The left side says `run`, and then stands in a wildcard at the place `left`."""
    nodes, edges, pairs = network.nodes, network.edges, out.pairs
    node, after = wide(pairs[pair, RIGHT_NODE]), wide(pairs[pair, RIGHT_AFTER])
    for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
        start, then = net.entry(nodes, network.calls, node, after, call)
        for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
            right, heard = net.place_after(edges, edge, then), edges[edge, net.EDGE_TOKEN] + 1
            target = _pair_at(left, right, 1, wide(pairs[pair, SPENT]), nodes, out, subsets)
            _add_link(out.links, subsets.counts, pair, target, 0, run, heard)


@kernel
def _link_ways(
    pair: int, lefts: int, rights: int, cost: int, nodes: Int32s, out: _Growing, subsets: Subsets
) -> None:
    """A link for each way to say the left words with each way to say the right ones."""
    records, ways, runs, counts = subsets.records, subsets.members, subsets.runs, subsets.counts
    spent, diagonal = out.pairs[pair, SPENT] + cost, is_diagonal(out.pairs, pair)
    for left in range(records[lefts, su.FIRST], records[lefts, su.STOP]):
        for right in range(records[rights, su.FIRST], records[rights, su.STOP]):
            a, said = ways[left, su.PLACE], ways[left, su.RUN]
            b, heard = ways[right, su.PLACE], ways[right, su.RUN]
            if counts[FULL] or (cost and runs[said, su.SPELLING] == runs[heard, su.SPELLING]):
                return
            # From one place, each link has a mirror image; one of the two is enough.
            if not diagonal or a < b or (a == b and said <= heard):
                target = _pair_at(a, b, 0, spent, nodes, out, subsets)
                _add_link(out.links, counts, pair, target, cost, said, heard)


@kernel
def _explore(
    network: Network,
    costs: Int32s,
    left_root: int,
    right_root: int,
    absorbing: bool,
    bound: Bound,
    work: int,
    out: _Growing,
    subsets: Subsets,
    cells: Ints,
    recent: Int32s,
    steps_taken: Int32s,
    stack: Ints,
) -> None:
    """Expand the pairs from the highest down, so that each is expanded once, at its least cost.

    From a pair, the left side's sounds are walked depth first. Each string has a sparse row of the
    edit distance table: the right side's strings that are within the bound.
    """
    nodes, nothing = network.nodes, len(costs) - 1
    pairs, links, waiting = out
    records, slots, members, arcs, menus, cheapest, _, counts, _, _, _ = subsets
    _pair_at(left_root << 32, right_root << 32, 0, 0, nodes, out, subsets)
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
            _link_wildcards(pair, network, out, subsets)
        for top in range(2):
            place = wide(pairs[pair, 2 * top]) << 32 | pairs[pair, 2 * top + 1]
            ways = su.way_to(place, records, slots, members, counts)
            cells[top, ce.PLACES], cells[top, ce.WAYS], cells[top, ce.MENU] = ways, ways, 0
        budget, left, end, depth = bound.cost - pairs[pair, SPENT], wide(_LEFT_TOP), wide(2), 0
        in_a_row = budget
        while True:
            # Finish the row of `left`: make links where both are at boundaries, else add sounds.
            right, alive, steps = left, False, 0
            while right + 1 < end:
                right += 1
                cost = cells[right, ce.COST]
                if cost == NEVER:
                    continue
                if is_boundary(cells, left) and is_boundary(cells, right) and right > _RIGHT_TOP:
                    said, heard = cells[left, ce.NAME], cells[right, ce.NAME]
                    cells[right, ce.COST] = NEVER
                    # Any command is a wildcard's if that command's first word counts as noise.
                    is_noise = absorbing and pair == START and not (said and heard)
                    if not (is_noise or (cost and said == heard)):
                        lefts = ce.ways_to(left, cells, network, subsets)
                        rights = ce.ways_to(right, cells, network, subsets)
                        _link_ways(pair, lefts, rights, cost, nodes, out, subsets)
                    continue
                alive = True
                if not cells[right, ce.MENU]:
                    ce.find_arcs(right, cells, steps_taken, network, subsets)
                end, more = ce.grow(
                    cells, recent, left, end, right, nothing, budget, in_a_row, costs, subsets
                )
                cut |= more
            if alive:
                ce.find_arcs(left, cells, steps_taken, network, subsets)
                cells[left, _ROW_END], stack[depth, 0] = end, left
                stack[depth, 1] = cells[left, ce.FIRST_ARC] + menus[cells[left, ce.MENU]]
                depth += 1
            counts[WORK] += 8 * (end - left)
            if counts[FULL] or counts[WORK] > work or end >= len(cells) - 1 or depth == len(stack):
                counts[FULL] = 1
                return
            # Start the next row that is not empty from its parent's.
            while depth:
                parent = stack[depth - 1, 0]
                left, arc = cells[parent, _ROW_END], cells[parent, ce.FIRST_ARC]
                if arc == stack[depth - 1, 1]:
                    depth -= 1
                    continue
                cells[parent, ce.FIRST_ARC] = arc + 1
                sound, end = wide(arcs[arc, su.SOUND]), left + 1
                gap, steps = costs[nothing, sound], steps + left - parent
                in_a_row = bound.in_a_row - pairs[pair, SPENT] if arcs[arc, su.SEVERAL] else budget
                for right in range(parent + 1, left):
                    cost = cells[right, ce.COST]
                    if cost == NEVER:
                        continue
                    own = in_a_row if arcs[cells[right, ce.ARC], su.SEVERAL] else budget
                    if cost + gap <= own:
                        for column in range(ce.COLUMNS):
                            cells[end, column] = cells[right, column]
                        end = ce.keep(cells, recent, left, end, cost + gap)
                    cut |= budget < cost + gap < NEVER
                    if cost + cheapest[cells[right, ce.MENU] + 1 + sound] <= own:
                        end, _ = ce.grow(
                            cells, recent, left, end, right, sound, own, in_a_row, costs, subsets
                        )
                if end > left + 1:
                    ce.extend(cells, arcs, left, parent, arc)
                    break
            counts[WORK] += steps
            if not depth:
                break
        pairs[pair, LAST_LINK] = counts[LINKS]
    counts[CUT] = cut

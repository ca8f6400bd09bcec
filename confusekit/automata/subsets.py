"""Determinises the network on demand, so that a word is aligned once however many ways it is said.

There are two kinds of subset. A set of *ways* holds the places to which some words lead, each with
its run of tokens if those are asked for. A set of *positions* in `Network.sounds` holds what can be
said next, and is a node of a trie. Equal sets are stored once, and all that is worked out is kept.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.automata import network as net
from confusekit.automata.network import NONE, Int32s, Network
from confusekit.automata.room import untouched_zeros
from confusekit.distances.sounds import Ints
from confusekit.kernels import inlined, kernel, wide

HASH_FACTOR = 0x1F3D5B79A2C4E687
# The columns of `records`. A set has a range of members, and its answer is a trie's node (for ways)
# or its first arc (for positions).
_KEY, FIRST, STOP, ANSWER, MENU = range(5)
# For a single way, the last step that led to it.
_SEEN = MENU
# The columns of `members`. A place is a node and, inside a slot, the node after the slot.
# A way without its run counts the values that it has completed, up to two.
PLACE, RUN, _VALUES = range(3)
_POSITION, _SAME_SOUND, _IS_SECOND = range(3)
# The columns of `arcs`. An arc ends a word, or else leads to a set of positions.
# `SEVERAL` is set if each word that it can be part of comes in a second value, or later.
SOUND, WORD, REST, SEVERAL = range(4)
# The entries of `values`: an edge's word is part of no value that is counted, or does not end one.
NO_VALUE, IN_VALUE, ENDS_VALUE = range(3)
# The columns of `runs`. Run 0 is empty, and run t + 1 is the token t alone.
SHORTER, LAST_TOKEN, SPELLING = range(3)
# The entries of `counts`.
PAIRS, LINKS, RUNS, WORK, CUT, FULL, _RECORDS, _MEMBERS, _ARCS, _MENUS, _SLOTS = range(11)
# What a record is about. Pairs are for the composition.
_WAY, _POSITIONS, _MENU, _RUN, _STEP, _STEP_WITH_RUNS, PAIR, ABSORBING_PAIR = range(1, 9)

# Nodes whose arcs have the same sounds share a *menu*: the number of the arcs, and then for each
# sound, and for a gap, where they are listed by cost. Menu 1 has no arcs, and list 0 is empty.
# At a menu's own offsets, `cheapest` repeats the first cost of each list, where it stays in cache.
END_OF_MENU = 1 << 62
_LEAST_ROOM = 250_000


class Subsets(NamedTuple):
    """Once `counts[FULL]` is set, the answers mean nothing."""

    records: Ints
    slots: Int32s
    members: Ints
    arcs: Int32s
    menus: Ints
    cheapest: NDArray[np.uint8]
    runs: Ints
    counts: Ints
    taken: Ints  # for each node and then each word, the last set that took it in
    by_sound: Ints
    values: Int32s  # for each edge


def empty_subsets(network: Network, values: Int32s, sound_count: int, room: int) -> Subsets:
    tokens, room = len(network.spellings), max(room, _LEAST_ROOM)
    runs = untouched_zeros(np.int64, tokens + 1 + room // 4, 3)
    runs[1 : tokens + 1, LAST_TOKEN] = np.arange(tokens)
    runs[1 : tokens + 1, SPELLING] = network.spellings
    menus = untouched_zeros(np.int64, 8 * room)
    menus[0] = END_OF_MENU
    return Subsets(
        untouched_zeros(np.int64, room, 5),
        untouched_zeros(np.int32, 4 << room.bit_length()),
        untouched_zeros(np.int64, 2 * room, 3),
        untouched_zeros(np.int32, 2 * room, 4),
        menus,
        untouched_zeros(np.uint8, len(menus)),
        runs,
        np.array([1, 0, tokens + 1, 0, 0, 0, 1, 1, 1, sound_count + 3, 1024]),
        np.zeros(len(network.nodes) + len(network.first_readings), np.int64),
        np.zeros(sound_count, np.int64),
        values,
    )


@inlined
def hashed(first: int, second: int) -> int:
    value = (first * HASH_FACTOR + second + 1) * 0x2545F4914F6CDD1D
    value = (value ^ (value >> 32) & 0xFFFFFFFF) * HASH_FACTOR
    return value ^ (value >> 32) & 0xFFFFFFFF


@kernel
def claim(counts: Ints, entry: int, room: int) -> int:
    """The number of a table's next row."""
    row: int = counts[entry]
    counts[entry] = min(row + 1, room - 1)
    counts[FULL] |= row + 1 == room
    return row


@kernel
def claim_block(counts: Ints, size: int, room: int) -> int:
    """The start of a stretch of `menus`."""
    start: int = counts[_MENUS]
    counts[_MENUS] += size
    counts[FULL] |= start + size > room
    return start


@kernel
def record_of(key: int, records: Ints, slots: Int32s, counts: Ints) -> int:
    """A new record is blank. The part of `slots` that is in use doubles as they grow in number."""
    mask = counts[_SLOTS] - 1
    slot = key & mask
    while slots[slot]:
        if records[slots[slot], _KEY] == key:
            return wide(slots[slot])
        slot = (slot + 1) & mask
    new = claim(counts, _RECORDS, len(records))
    records[new, _KEY] = key
    if not counts[FULL]:
        slots[slot] = new
    if 2 * new > mask:
        for slot in range(mask + 1):
            slots[slot] = 0
        counts[_SLOTS], mask = 2 * mask + 2, 2 * mask + 1
        for record in range(1, new + 1):
            slot = records[record, _KEY] & mask
            while slots[slot]:
                slot = (slot + 1) & mask
            slots[slot] = record
    return new


@kernel
def _set_of(key: int, first: int, records: Ints, slots: Int32s, counts: Ints) -> int:
    """The set of the members that were added from `first` on."""
    record = record_of(key, records, slots, counts)
    if records[record, FIRST]:
        counts[_MEMBERS] = first
    else:
        records[record, FIRST], records[record, STOP] = first, counts[_MEMBERS]
    return record


@kernel
def way_to(place: int, records: Ints, slots: Int32s, members: Ints, counts: Ints) -> int:
    """The set of one place, before any word."""
    member = claim(counts, _MEMBERS, len(members))
    members[member, PLACE], members[member, RUN], members[member, _VALUES] = place, 0, 0
    return _set_of(hashed(hashed(_WAY, place), 0), member, records, slots, counts)


@inlined
def ways_after(ways: int, word: int, with_runs: bool, network: Network, subsets: Subsets) -> int:
    """The set of ways that go on by a word."""
    records, key = subsets.records, hashed(hashed(_STEP + with_runs, ways), word)
    step = record_of(key, records, subsets.slots, subsets.counts)
    return wide(records[step, ANSWER]) or _take(step, ways, word, with_runs, network, subsets)


@kernel
def _take(
    step: int, ways: int, word: int, with_runs: bool, network: Network, subsets: Subsets
) -> int:
    records, slots, members, _, _, _, runs, counts, _, _, values = subsets
    nodes, edges, first, key = network.nodes, network.edges, counts[_MEMBERS], 0
    for way in range(records[ways, FIRST], records[ways, STOP] * (not counts[FULL])):
        node, after = net.halves(members[way, PLACE])
        shorter = members[way, RUN]
        for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
            start, then = net.entry(nodes, network.calls, node, after, call)
            edge, stop = wide(nodes[start, net.FIRST_EDGE]), wide(nodes[start + 1, net.FIRST_EDGE])
            high = stop
            while edge < high:
                middle = (edge + high) >> 1
                if edges[middle, net.WORD] < word:
                    edge = middle + 1
                else:
                    high = middle
            counts[WORK] += 5
            while edge < stop and edges[edge, net.WORD] == word:
                place, token = net.place_after(edges, edge, then), edges[edge, net.EDGE_TOKEN]
                ended = min(members[way, _VALUES] + (values[edge] == ENDS_VALUE), 2) * (
                    not with_runs
                )
                run, edge = (token + 1) * with_runs, edge + 1
                if shorter:
                    known = record_of(hashed(hashed(_RUN, shorter), run), records, slots, counts)
                    if not records[known, ANSWER]:
                        new = records[known, ANSWER] = claim(counts, RUNS, len(runs))
                        runs[new, SHORTER], runs[new, LAST_TOKEN] = shorter, token
                        spelling = runs[shorter, SPELLING] * HASH_FACTOR + runs[run, SPELLING]
                        runs[new, SPELLING] = spelling
                    run = records[known, ANSWER]
                own = hashed(hashed(_WAY, place), run - ended)
                alone = record_of(own, records, slots, counts)
                counts[WORK] += 20
                if records[alone, _SEEN] != step:
                    member = claim(counts, _MEMBERS, len(members))
                    members[member, PLACE], members[member, RUN] = place, run
                    members[member, _VALUES] = ended
                    records[alone, _SEEN], key = step, key + own
    found = records[step, ANSWER] = _set_of(key, first, records, slots, counts)
    return found


@kernel
def _add_position(position: int, is_second: int, members: Ints, counts: Ints) -> int:
    """Returns its part of the set's key."""
    member = claim(counts, _MEMBERS, len(members))
    members[member, _POSITION], members[member, _IS_SECOND] = position, is_second
    return hashed(_POSITIONS, 2 * position + is_second)


@kernel
def trie_of(ways: int, network: Network, subsets: Subsets) -> int:
    """The first positions of all words that can come next."""
    records, slots, members, _, _, _, _, counts, taken, _, values = subsets
    nodes, edges, first, key = network.nodes, network.edges, counts[_MEMBERS], 0
    # A word is in a second value only if it is so by every way.
    for is_second in (0, 1):
        for way in range(records[ways, FIRST], records[ways, STOP] * (not counts[FULL])):
            node, after = net.halves(members[way, PLACE])
            ended = members[way, _VALUES]
            visit = 8 * ways + 2 * ended + is_second
            if is_second and not ended:
                continue
            for call in range(nodes[node, net.FIRST_CALL] - 1, nodes[node + 1, net.FIRST_CALL]):
                start = net.entry(nodes, network.calls, node, after, call)[0]
                if taken[start] == visit:
                    continue
                taken[start] = visit
                for edge in range(nodes[start, net.FIRST_EDGE], nodes[start + 1, net.FIRST_EDGE]):
                    word, reached = edges[edge, net.WORD], ended + (values[edge] != NO_VALUE)
                    counts[WORK] += 2
                    if taken[len(nodes) + word] != ways and (is_second or reached < 2):
                        taken[len(nodes) + word] = ways
                        position = wide(network.first_readings[word])
                        while position != NONE:
                            key += _add_position(position, is_second, members, counts)
                            position = wide(network.sounds[position, net.NEXT_READING])
    found = records[ways, ANSWER] = _set_of(key, first, records, slots, counts)
    return found


@kernel
def unfold(positions: int, sounds: Int32s, subsets: Subsets) -> None:
    """Give a trie's node its arcs, in the order of their sounds, and its menu."""
    records, slots, members, arcs, menus, _, _, counts, _, by_sound, _ = subsets
    records[positions, MENU] = 1
    if counts[FULL]:
        return
    lowest, highest = len(by_sound), 0
    for member in range(records[positions, FIRST], records[positions, STOP]):
        sound = wide(sounds[members[member, _POSITION], net.SOUND])
        members[member, _SAME_SOUND], by_sound[sound] = by_sound[sound], member
        lowest, highest = min(lowest, sound), max(highest, sound)
    records[positions, ANSWER] = counts[_ARCS]
    for sound in range(lowest, highest + 1):
        member, first, key, several = by_sound[sound], counts[_MEMBERS], 0, 1
        by_sound[sound] = 0
        while member and not counts[FULL]:
            position, is_second = members[member, _POSITION], members[member, _IS_SECOND]
            member, word = members[member, _SAME_SOUND], sounds[position, net.ENDED_WORD]
            counts[WORK] += 4
            if word == NONE:
                key += _add_position(position + 1, is_second, members, counts)
                several &= is_second
            else:
                arc = claim(counts, _ARCS, len(arcs))
                arcs[arc, SOUND], arcs[arc, WORD], arcs[arc, SEVERAL] = sound, word, is_second
        if counts[_MEMBERS] > first:
            arc = claim(counts, _ARCS, len(arcs))
            arcs[arc, SOUND], arcs[arc, WORD], arcs[arc, SEVERAL] = sound, NONE, several
            arcs[arc, REST] = _set_of(key, first, records, slots, counts)
    key = _MENU
    for arc in range(records[positions, ANSWER], counts[_ARCS]):
        key = hashed(key, wide(arcs[arc, SOUND]))
    alike = record_of(key, records, slots, counts)
    menu = records[alike, MENU] or claim_block(counts, len(by_sound) + 2, len(menus))
    if not counts[FULL]:
        records[positions, MENU] = records[alike, MENU] = menu
        menus[menu] = counts[_ARCS] - records[positions, ANSWER]

"""The cells of a sparse edit distance table between all that two places can say."""

import numpy as np

from confusekit.automata import subsets as su
from confusekit.automata.network import NONE, Int32s, Network
from confusekit.automata.subsets import Subsets, hashed
from confusekit.distances.sounds import CostTable, Ints
from confusekit.kernels import inlined, kernel, wide

# The columns of `cells`. A cell is a string of sounds that one side can say. `NAME` hashes its
# words, and its last arc if that is inside a word. `BEFORE` is the cell at its last word boundary.
# The `MENU` of the arcs that follow, and a boundary's sets of ways, are 0 until they are needed.
NAME, COST, BEFORE, ARC, FIRST_ARC, MENU, PLACES, WAYS = range(8)
COLUMNS = 8
RECENT_ROOM = 1 << 16
# The cost of what cannot be aligned, and of a cell that has been given up.
NEVER = 1 << 29


def edit_costs(costs: CostTable) -> Int32s:
    """The cost of each sound against each, and in a last row against nothing."""
    return np.minimum(np.vstack(costs), NEVER).astype(np.int32)


@inlined
def is_boundary(cells: Ints, cell: int) -> bool:
    return bool(cells[cell, PLACES] != NONE)


@inlined
def extend(cells: Ints, arcs: Int32s, new: int, cell: int, arc: int) -> None:
    """Write at `new` the cell that goes on by an arc."""
    before, word = cell if is_boundary(cells, cell) else cells[cell, BEFORE], arcs[arc, su.WORD]
    words = cells[before, NAME]
    cells[new, NAME] = words + arc if word == NONE else hashed(words, wide(word))
    cells[new, BEFORE], cells[new, ARC], cells[new, MENU] = before, arc, 0
    cells[new, PLACES], cells[new, WAYS] = min(word, 0), 0


@inlined
def keep(cells: Ints, recent: Int32s, row: int, new: int, cost: int) -> int:
    """Add the cell at `new` to the row unless that has it as cheaply. Returns the row's new end.

    If two names clash in `recent`, a row may hold a cell twice, which only costs time.
    """
    name = cells[new, NAME]
    old = recent[name & (RECENT_ROOM - 1)]
    if row < old < new and cells[old, NAME] == name:
        if cells[old, COST] <= cost:
            return new
        cells[old, COST] = NEVER
    cells[new, COST], recent[name & (RECENT_ROOM - 1)] = cost, new
    return min(new + 1, len(cells) - 1)


@inlined
def grow(
    cells: Ints,
    recent: Int32s,
    row: int,
    end: int,
    cell: int,
    sound: int,
    budget: int,
    in_a_row: int,
    costs: Int32s,
    subsets: Subsets,
) -> tuple[int, bool]:
    """Add to a row each cell that follows `cell` by an arc that is near enough to `sound`.

    `in_a_row` is the budget for an arc in a second value. Returns the row's new end, and whether
    the budget left any out.
    """
    arcs, menus = subsets.arcs, subsets.menus
    cost, first, menu = cells[cell, COST], cells[cell, FIRST_ARC], cells[cell, MENU]
    entry = menus[menu + 1 + sound]
    if not entry:
        entry = _sort_menu(menu, first, sound, costs, arcs, menus, subsets.counts)
        subsets.cheapest[menu + 1 + sound] = min(menus[entry] >> 32, 255)
    while True:
        total = cost + (menus[entry] >> 32)
        if total > budget:
            return end, total < NEVER
        arc, entry = first + (menus[entry] & 0xFFFFFFFF), entry + 1
        if total <= in_a_row or not arcs[arc, su.SEVERAL]:
            extend(cells, arcs, end, cell, arc)
            end = keep(cells, recent, row, end, total)


@inlined
def find_arcs(cell: int, cells: Ints, steps: Int32s, network: Network, subsets: Subsets) -> None:
    """Note in a cell the arcs that can follow it. `steps` caches where recent words led."""
    records, arc = subsets.records, cells[cell, ARC]
    word, node = wide(subsets.arcs[arc, su.WORD]), wide(subsets.arcs[arc, su.REST])
    if word != NONE:
        if not cells[cell, PLACES]:
            before = cells[cells[cell, BEFORE], PLACES]
            step = hashed(before, word) & (RECENT_ROOM - 1)
            if steps[step, 0] != before or steps[step, 1] != word:
                steps[step, 0], steps[step, 1] = before, word
                steps[step, 2] = su.ways_after(before, word, False, network, subsets)
            cells[cell, PLACES] = steps[step, 2]
        places = cells[cell, PLACES]
        node = records[places, su.ANSWER] or su.trie_of(places, network, subsets)
    if not records[node, su.MENU]:
        su.unfold(node, network.sounds, subsets)
    cells[cell, FIRST_ARC], cells[cell, MENU] = records[node, su.ANSWER], records[node, su.MENU]


@kernel
def ways_to(boundary: int, cells: Ints, network: Network, subsets: Subsets) -> int:
    """The runs of tokens that say a cell's words, and the places that they lead to."""
    while not cells[boundary, WAYS]:
        at = boundary
        while not cells[cells[at, BEFORE], WAYS]:
            at = cells[at, BEFORE]
        shorter, word = cells[cells[at, BEFORE], WAYS], subsets.arcs[cells[at, ARC], su.WORD]
        cells[at, WAYS] = su.ways_after(shorter, wide(word), True, network, subsets)
    return wide(cells[boundary, WAYS])


@kernel
def _sort_menu(
    menu: int, first_arc: int, sound: int, costs: Int32s, arcs: Int32s, menus: Ints, counts: Ints
) -> int:
    """Where a node's arcs are listed by their cost against a sound.

    An entry is a cost and the arc's number in the node. The last is beyond `NEVER`.
    """
    size = menus[menu]
    start = su.claim_block(counts, size + 1, len(menus))
    if counts[su.FULL]:
        return 0
    for number in range(size):
        entry = wide(costs[sound, arcs[first_arc + number, su.SOUND]]) << 32 | number
        at = start + number
        while at > start and menus[at - 1] > entry:
            menus[at], at = menus[at - 1], at - 1
        menus[at] = entry
    counts[su.WORK] += size * size // 8
    menus[start + size], menus[menu + 1 + sound] = su.END_OF_MENU, start
    return start

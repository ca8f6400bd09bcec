"""The shortest paths of a product between two meanings, one for each cause and each ending.

A path's *cause* is its differing words. Paths are extended pair by pair, and those that reach one
pair with one cause merge. A path carries the *difference* between its two meanings so far. What
follows cancels at most one difference, so two paths with unlike differences are enough to keep.

A path is complete at the end, or as soon as both sentences stand at one place with different
meanings: from there they can go on with the same words. A path is dropped if one with fewer
differing words reaches its pair through the same last words, because that one is the cause.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.automata import composition as co
from confusekit.automata import subsets as su
from confusekit.automata.composition import END, START, Product, is_diagonal
from confusekit.automata.network import Int32s
from confusekit.automata.output_hashes import INVERSE, MEANING, element, times
from confusekit.automata.room import untouched_zeros
from confusekit.automata.subsets import HASH_FACTOR
from confusekit.distances.sounds import Ints
from confusekit.kernels import kernel, wide

# A path's rank is its cost, and then the weight of its words.
COST_SHIFT = 32
# The columns of a path. `CAUSE` hashes its differing links in order and `BAG` in any order;
# `COUNT` counts them. A path without any has the word at which its parses part as its cause.
RANK, LINK, SHORTER, COUNT, CAUSE, BAG, _KEY, _NEXT, _DIFFERENCE = range(9)
_COLUMNS = _DIFFERENCE + 3
# A run's row holds its output hashes, and then the weight of its words.
_WEIGHT = 6
_UNREACHED = 1 << 30


class Paths(NamedTuple):
    """Row 1 of `table` is the empty path, which all extend."""

    table: Ints
    complete: Ints


class Merging(NamedTuple):
    # Only a cause of at least this many links stands for longer ones.
    least_cause: int
    # Whether paths without differing words stay apart by the word at which their parses part.
    by_parting: bool
    # Whether a path stands for longer ones only if its two meanings differ as theirs do.
    by_difference: bool


class _Ahead(NamedTuple):
    """What lies between each pair and the end."""

    cost: Int32s
    shares_intent: NDArray[np.bool_]
    # The first link and the weight of the best way through shared words; 0 if there is none.
    plain_link: Int32s
    plain_weight: Ints
    # The one intent in which both sides end on all such ways, else -1.
    plain_intent: Ints


def shortest_paths(
    product: Product, tokens: Ints, intents: Ints, bound: int, merging: Merging, most: int
) -> Paths | None:
    """`None` if that takes over `most` paths.

    `tokens` has the rows of the runs of one token, and `intents` their intents if they are endings.
    """
    pairs, links, runs, _ = product
    rows = np.concatenate([tokens, np.empty((len(runs) - len(tokens), tokens.shape[1]), np.int64)])
    count = len(pairs)
    plain = np.zeros(count, np.int32), np.zeros(count, np.int64), np.zeros(count, np.int64)
    ahead = _Ahead(np.full(count, _UNREACHED, np.int32), np.zeros(count, np.bool_), *plain)
    _prepare(product, rows, len(tokens), intents, ahead)
    order = np.flatnonzero(pairs[:, co.SPENT] + ahead.cost <= bound)[1:]
    order = order[np.argsort(pairs[order, co.FIRST_LINK], kind="stable")]
    room = min(max(len(links), 1 << 12), most)
    while True:
        table, complete = untouched_zeros(np.int64, room, _COLUMNS), untouched_zeros(np.int64, room)
        firsts = np.zeros(len(pairs), np.int32)
        slots = untouched_zeros(np.int32, 2 << room.bit_length())
        arrivals = untouched_zeros(np.int64, 2 << room.bit_length())
        size = _extend(
            product, rows, ahead, order, bound, merging, table, complete, firsts, slots, arrivals
        )
        if size >= 0:
            return Paths(table, complete[:size])
        if room == most:
            return None
        room = min(room * 4, most)


@kernel
def _prepare(product: Product, rows: Ints, first: int, intents: Ints, ahead: _Ahead) -> None:
    links, runs = product.links, product.runs
    for run in range(first, len(runs)):
        head, last = runs[run, su.SHORTER], runs[run, su.LAST_TOKEN] + 1
        meaning = times(element(rows, head, MEANING), element(rows, last, MEANING))
        inverse = times(element(rows, last, INVERSE), element(rows, head, INVERSE))
        for index in range(3):
            rows[run, MEANING + index], rows[run, INVERSE + index] = meaning[index], inverse[index]
        rows[run, _WEIGHT] = rows[head, _WEIGHT] + rows[last, _WEIGHT]
    cost, shares_intent, plain_link, plain_weight, plain_intent = ahead
    cost[END] = 0
    for link in range(len(links) - 1, -1, -1):
        source, target = links[link, co.SOURCE], links[link, co.TARGET]
        left, right = links[link, co.LEFT_RUN], links[link, co.RIGHT_RUN]
        cost[source] = min(cost[source], cost[target] + links[link, co.COST])
        intent = plain_intent[target]
        if target == END:
            intent = intents[left] if intents[left] == intents[right] else -1
        shares_intent[source] |= intent >= 0 if target == END else shares_intent[target]
        if runs[left, su.SPELLING] == runs[right, su.SPELLING] and (
            target == END or plain_weight[target]
        ):
            weight, known = plain_weight[target] + rows[left, _WEIGHT] + 1, plain_weight[source]
            plain_intent[source] = -1 if known and plain_intent[source] != intent else intent
            if not known or weight < known:
                plain_link[source], plain_weight[source] = link, weight


@kernel
def _spellings(links: Int32s, runs: Ints, link: int) -> tuple[int, int]:
    return runs[links[link, co.LEFT_RUN], su.SPELLING], runs[links[link, co.RIGHT_RUN], su.SPELLING]


@kernel
def _mixed(value: int) -> int:
    value *= HASH_FACTOR
    return (value ^ value >> 29) * HASH_FACTOR


@kernel
def _arrival_slot(
    arrivals: Ints, pairs: Int32s, pair: int, table: Ints, path: int, words: int, merging: Merging
) -> tuple[int, int]:
    """Where it is noted that a path came to a pair, or to its mirror image; and the note."""
    left = wide(pairs[pair, co.LEFT_NODE]) << 32 | pairs[pair, co.LEFT_AFTER]
    right = wide(pairs[pair, co.RIGHT_NODE]) << 32 | pairs[pair, co.RIGHT_AFTER]
    total, a, b = element(table, path, _DIFFERENCE)
    difference = (total if left < right else -total if left > right else abs(total)) + _mixed(a) + b
    rest = difference * merging.by_difference + pairs[pair, co.ABSORBS]
    note = _mixed(_mixed(_mixed(left) + _mixed(right) + words) + rest) | 1
    slot = (note >> 20) & (len(arrivals) - 1)
    while arrivals[slot] and arrivals[slot] != note:
        slot = (slot + 1) & (len(arrivals) - 1)
    return slot, note


@kernel
def _is_redundant(
    product: Product, table: Ints, path: int, arrivals: Ints, merging: Merging
) -> bool:
    """Whether the path's pair was also reached without one of its differing links."""
    pairs, links, runs, _ = product
    pair, step = wide(links[table[path, LINK], co.TARGET]), path
    last_left, last_right = _spellings(links, runs, table[path, LINK])
    if pairs[pair, co.ABSORBS]:
        last_left = last_right
    while table[step, COUNT]:
        shorter = table[step, SHORTER]
        if table[shorter, COUNT] < table[step, COUNT]:
            bag = table[path, BAG] - table[step, BAG] + table[shorter, BAG]
            both = last_left + last_right
            for last in (2 * last_left, 2 * last_right) if step == path else (both, both):
                slot, _ = _arrival_slot(arrivals, pairs, pair, table, path, bag + last, merging)
                if arrivals[slot]:
                    return True
        step = shorter
    return False


@kernel
def _extend(
    product: Product,
    rows: Ints,
    ahead: _Ahead,
    order: Ints,
    bound: int,
    merging: Merging,
    table: Ints,
    complete: Ints,
    firsts: Int32s,
    slots: Int32s,
    arrivals: Ints,
) -> int:
    """The number of complete paths, or -1 without room. The first free row is the draft."""
    pairs, links, runs, _ = product
    least_cause, by_parting, _ = merging
    firsts[START], table[1, _DIFFERENCE + 1] = 1, 1
    new, size, noted = wide(2), 0, 0
    for pair in order:
        following = wide(firsts[pair])
        while following:
            path, following = following, table[following, _NEXT]
            count = table[path, COUNT]
            if count > least_cause and _is_redundant(product, table, path, arrivals, merging):
                continue
            first, stop = pairs[pair, co.FIRST_LINK], pairs[pair, co.LAST_LINK]
            in_a_row = table[path, _DIFFERENCE + 1] != 1 or table[path, _DIFFERENCE + 2] != 0
            last = table[path, LINK]
            in_a_row &= links[last, co.LEFT_RUN] != 0 and links[last, co.RIGHT_RUN] != 0
            if count and in_a_row and ahead.plain_weight[pair] and ahead.plain_intent[pair] >= 0:
                # Values that are said in a row differ already, and any that follow would only add.
                first, stop = ahead.plain_link[pair], ahead.plain_link[pair] + 1
            for link in range(first, stop):
                target, cost = wide(links[link, co.TARGET]), wide(links[link, co.COST])
                if (table[path, RANK] >> COST_SHIFT) + cost + ahead.cost[target] > bound:
                    continue
                if max(new, noted) + 1 >= len(table):
                    return -1
                left, right = links[link, co.LEFT_RUN], links[link, co.RIGHT_RUN]
                said, heard = _spellings(links, runs, link)
                said = heard if pairs[target, co.ABSORBS] else said
                matters = target == END or ahead.shares_intent[target]
                difference = times(element(rows, right, INVERSE), element(table, path, _DIFFERENCE))
                difference = times(difference, element(rows, left, MEANING))
                difference = difference if matters else (0, 1, 0)
                cause, bag = table[path, CAUSE], table[path, BAG]
                if said != heard:
                    is_apart = count > 0 and table[table[path, SHORTER], COUNT] == count
                    cause = _mixed(_mixed(cause * (count > 0) + is_apart + said) + heard)
                    bag += _mixed(_mixed(said) + _mixed(heard))
                elif not count:
                    cause = (cause or said * (left != right)) * by_parting
                differences = count + (said != heard)
                differ = difference != (0, 1, 0)
                is_end = target == END or is_diagonal(pairs, target)
                if is_end and not differ:
                    if differences or target == END:
                        continue
                    cause = 0
                # Paths that may be redundant stay apart by their last words until that is known.
                key = _mixed(cause + (said + heard) * (differences > least_cause)) + target
                rank = table[path, RANK] + (cost << COST_SHIFT)
                table[new, RANK] = rank + rows[left, _WEIGHT] + rows[right, _WEIGHT]
                table[new, LINK], table[new, SHORTER], table[new, COUNT] = link, path, differences
                table[new, CAUSE], table[new, BAG], table[new, _KEY] = cause, bag, key
                for index in range(3):
                    table[new, _DIFFERENCE + index] = difference[index]
                if differences >= least_cause and target != END:
                    words = bag + said + heard
                    slot, note = _arrival_slot(arrivals, pairs, target, table, new, words, merging)
                    noted, arrivals[slot] = noted + (not arrivals[slot]), note
                if is_end and differ:
                    complete[size], size, new = new, size + 1, new + 1
                    continue

                slot, worst, alike = (_mixed(key) >> 20) & (len(slots) - 1), 0, 0
                while slots[slot] and alike < 2:
                    other = slots[slot]
                    if table[other, _KEY] == key:
                        if element(table, other, _DIFFERENCE) == difference:
                            worst, alike = other, 1
                        elif not alike or table[other, RANK] > table[worst, RANK]:
                            worst = other
                        alike += 1
                    slot = (slot + 1) & (len(slots) - 1)
                if alike < 2:
                    table[new, _NEXT], firsts[target], slots[slot] = firsts[target], new, new
                    new += 1
                elif table[new, RANK] < table[worst, RANK]:
                    table[new, _NEXT] = table[worst, _NEXT]
                    for column in range(_COLUMNS):
                        table[worst, column] = table[new, column]
    kept = 0
    for path in complete[:size]:
        is_open = table[path, COUNT] > least_cause and links[table[path, LINK], co.TARGET] != END
        if not (is_open and _is_redundant(product, table, path, arrivals, merging)):
            complete[kept], kept = path, kept + 1
    return kept

"""For each link of the product, the best path through it between two different meanings.

A meaning is hashed into a group, so that a path carries only the *difference* between its two
sentences so far. The rest of a path cancels at most one difference. The two cheapest different
ones at each pair therefore always hold the best way to get there with different meanings.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from confusekit.automata import composition as pr
from confusekit.automata.acceptor import Automaton
from confusekit.automata.composition import Product, is_diagonal
from confusekit.automata.network import Int32s, random_numbers
from confusekit.distances.sounds import Ints
from confusekit.grammar.model import SlotValues
from confusekit.kernels import kernel, wide

# (sum, a, b): a sum of the values whose order does not matter, and the map x -> ax + b, composed
# in the order spoken, for slots that a sentence can fill twice. All wrap at 64 bits.
_Element: TypeAlias = tuple[int, int, int]

# A path's rank: its cost, then how many of its links differ in words, then its number of words.
COST_SHIFT, _DIFFERENCE_SHIFT = 26, 15
_NO_PATH = 1 << 61
# The columns of a run's traits: its meaning, the inverse, and its length.
_MEANING, _INVERSE, _WORDS = 0, 3, 6
# The columns of a label: a path's rank and difference, and the link and label that it extends.
_RANK, _DIFFERENCE, _LINK, _EXTENDS = 0, 1, 4, 5


class Witnesses(NamedTuple):
    """The links on the best paths. Those with one `causes` entry have the same differing words."""

    links: Ints
    ranks: Ints
    causes: Ints
    choices: NDArray[np.int8]  # for each link of the product, its two labels
    forward: Ints
    backward: Ints
    traits: Ints  # of each run


def token_traits(automaton: Automaton) -> Ints:
    """The traits of the empty run, and of each token of the network."""
    graph = automaton.graph
    marks = [token.marks for token in graph.tokens]
    marks += [(("", outcome.intent), *outcome.fixed_slots) for outcome in automaton.outcomes]
    for number, outcome in enumerate(automaton.outcomes):
        if outcome.after_another:
            marks[len(graph.tokens) + number] = (("", "\0chain"),)
    repeated = automaton.repeated_slots
    distinct = sorted({mark for some in marks for mark in some})
    hashes = dict(
        zip(distinct, random_numbers(2 * len(distinct)).reshape(-1, 2).tolist(), strict=True)
    )

    def traits(some: SlotValues, words: int) -> tuple[int, ...]:
        total, a, b = 0, 1, 0
        for mark in some:
            first, second = hashes[mark]
            if mark[0] in repeated:
                a, b = a * first % 2**64, a * second + b
            else:
                total += first
        inverse = pow(a, -1, 2**64) if a != 1 else 1
        return tuple(n % 2**64 for n in (total, a, b, -total, inverse, -inverse * b, words))

    rows = [traits(some, number < len(graph.tokens)) for number, some in enumerate(marks)]
    return np.array([traits((), 0), *rows], np.uint64).view(np.int64)


def find_witnesses(product: Product, tokens: Ints, bound: int) -> Witnesses:
    pairs, links, runs, _ = product
    traits = np.concatenate(
        [tokens, np.empty((len(runs) - len(tokens), tokens.shape[1]), np.int64)]
    )
    _extend_traits(runs, traits, len(tokens))
    backward, forward = (np.zeros((len(pairs), 2, 6), np.int64) for _ in range(2))
    for labels, origin in (backward, pr.END), (forward, pr.START):
        labels[:, :, _RANK] = _NO_PATH
        labels[origin, 0] = 0, 0, 1, 0, -1, 0
        _sweep(product, traits, labels, labels is backward, backward)
    ranks, choices = np.full(len(links), _NO_PATH), np.zeros(len(links), np.int8)
    _join(product, traits, forward, backward, ranks, choices)
    chosen = np.flatnonzero(ranks < (bound + 1) << COST_SHIFT)
    found = Witnesses(
        chosen, ranks[chosen], np.zeros_like(chosen), choices, forward, backward, traits
    )
    differences = (ranks & (1 << COST_SHIFT) - 1) >> _DIFFERENCE_SHIFT
    _name_causes(product, traits, differences == 1, found)
    order = np.lexsort((found.ranks, found.causes))
    order = order[found.causes[order] != 0]
    return found._replace(links=chosen[order], ranks=found.ranks[order], causes=found.causes[order])


@kernel
def _element(table: Ints, row: int, column: int) -> _Element:
    return table[row, column], table[row, column + 1], table[row, column + 2]


@kernel
def _then(x: _Element, y: _Element) -> _Element:
    return x[0] + y[0], x[1] * y[1], x[1] * y[2] + x[2]


@kernel
def _extend_traits(runs: Ints, traits: Ints, first: int) -> None:
    for run in range(first, len(runs)):
        head, last = runs[run, pr.SHORTER], runs[run, pr.LAST_TOKEN] + 1
        meaning = _then(_element(traits, head, _MEANING), _element(traits, last, _MEANING))
        inverse = _then(_element(traits, last, _INVERSE), _element(traits, head, _INVERSE))
        for index in range(3):
            traits[run, _MEANING + index], traits[run, _INVERSE + index] = (
                meaning[index],
                inverse[index],
            )
        traits[run, _WORDS] = traits[head, _WORDS] + traits[last, _WORDS]


@kernel
def _differs(links: Int32s, runs: Ints, link: int) -> bool:
    return bool(
        runs[links[link, pr.LEFT_RUN], pr.SPELLING] != runs[links[link, pr.RIGHT_RUN], pr.SPELLING]
    )


@kernel
def _rank(links: Int32s, runs: Ints, traits: Ints, link: int) -> int:
    words = traits[links[link, pr.LEFT_RUN], _WORDS] + traits[links[link, pr.RIGHT_RUN], _WORDS]
    differences = wide(_differs(links, runs, link)) << _DIFFERENCE_SHIFT
    return int((wide(links[link, pr.COST]) << COST_SHIFT) + differences + words)


@kernel
def _difference(labels: Ints, pair: int, label: int) -> _Element:
    return (
        labels[pair, label, _DIFFERENCE],
        labels[pair, label, _DIFFERENCE + 1],
        labels[pair, label, _DIFFERENCE + 2],
    )


@kernel
def _across(
    difference: _Element, links: Int32s, traits: Ints, link: int, backwards: bool
) -> _Element:
    """Forwards a difference is right⁻¹·left; backwards it is right·left⁻¹. Equal ones cancel."""
    right = _element(traits, links[link, pr.RIGHT_RUN], _MEANING if backwards else _INVERSE)
    left = _element(traits, links[link, pr.LEFT_RUN], _INVERSE if backwards else _MEANING)
    return _then(_then(right, difference), left)


@kernel
def _sweep(product: Product, traits: Ints, labels: Ints, backwards: bool, to_end: Ints) -> None:
    """Where the sentences stand at one place, only saying the same leads on.

    Whatever else led to or from there would only add cost to a path that has its witness.
    """
    pairs, links, runs, _ = product
    for step in range(len(links)):
        link = len(links) - 1 - step if backwards else step
        source, target = wide(links[link, pr.SOURCE]), wide(links[link, pr.TARGET])
        if to_end[target, 0, _RANK] == _NO_PATH:
            continue
        known, new = (target, source) if backwards else (source, target)
        same = links[link, pr.LEFT_RUN] == links[link, pr.RIGHT_RUN] and is_diagonal(pairs, known)
        if is_diagonal(pairs, new) and not same:
            continue
        for label in range(2):
            rank = labels[known, label, _RANK] + _rank(links, runs, traits, link)
            if rank >= labels[new, 1, _RANK]:
                continue
            difference = _across(_difference(labels, known, label), links, traits, link, backwards)
            is_second_kind = difference != _difference(labels, new, 0)
            place = 0 if rank < labels[new, 0, _RANK] else 1
            if place == 0 and is_second_kind:
                for column in range(labels.shape[2]):
                    labels[new, 1, column] = labels[new, 0, column]
            if place == 0 or is_second_kind:
                labels[new, place, _RANK], labels[new, place, _LINK] = rank, link
                labels[new, place, _EXTENDS] = label
                for index in range(3):
                    labels[new, place, _DIFFERENCE + index] = difference[index]


@kernel
def _join(
    product: Product,
    traits: Ints,
    forward: Ints,
    backward: Ints,
    ranks: Ints,
    choices: NDArray[np.int8],
) -> None:
    pairs, links, runs, _ = product
    forwards = bool(wide(0))  # A literal would compile `_across` a second time.
    for link in range(len(links)):
        source, target = wide(links[link, pr.SOURCE]), wide(links[link, pr.TARGET])
        if backward[target, 0, _RANK] == _NO_PATH:
            continue
        if target == pr.END or is_diagonal(pairs, source) or _differs(links, runs, link):
            for choice in range(4):
                before, after = choice >> 1, choice & 1
                rank = forward[source, before, _RANK] + backward[target, after, _RANK]
                rank += _rank(links, runs, traits, link)
                so_far = _across(
                    _difference(forward, source, before), links, traits, link, forwards
                )
                if rank < ranks[link] and so_far != _difference(backward, target, after):
                    ranks[link], choices[link] = rank, choice


@kernel
def trace_path(links: Int32s, found: Witnesses, link: int, path: Ints) -> int:
    """Write the links of the best path through `link` in order, and return their number."""
    size, pair, label = 0, links[link, pr.SOURCE], found.choices[link] >> 1
    while pair != pr.START:
        earlier = found.forward[pair, label, _LINK]
        path[size], size = earlier, size + 1
        pair, label = links[earlier, pr.SOURCE], found.forward[pair, label, _EXTENDS]
    for index in range(size // 2):
        path[index], path[size - 1 - index] = path[size - 1 - index], path[index]
    path[size], size = link, size + 1
    pair, label = links[link, pr.TARGET], found.choices[link] & 1
    while pair != pr.END:
        later = found.backward[pair, label, _LINK]
        path[size], size = later, size + 1
        pair, label = links[later, pr.TARGET], found.backward[pair, label, _EXTENDS]
    return size


@kernel
def _name_causes(
    product: Product, traits: Ints, alone: NDArray[np.bool_], found: Witnesses
) -> None:
    """Hash each path's differing words, or for the same words where it forks and how it ends.

    A path that only adds differences to one that suffices alone keeps the cause 0.
    """
    links, runs = product.links, product.runs
    path = np.empty(1 << _DIFFERENCE_SHIFT, np.int64)
    for index in range(len(found.links)):
        size = trace_path(links, found, found.links[index], path)
        words, differences, suffices = 0, 0, False
        for link in path[:size]:
            left, right = links[link, pr.LEFT_RUN], links[link, pr.RIGHT_RUN]
            if _differs(links, runs, link):
                words += (2 * runs[left, pr.SPELLING] + 1) * (2 * runs[right, pr.SPELLING] + 1)
                # The same words are another lead where they are no slot's values.
                is_plain = _element(traits, wide(left), _MEANING) == _element(
                    traits, wide(right), _MEANING
                )
                words += 2 * is_plain
                differences += 1
                suffices |= alone[link]
        if not differences:
            for link in (found.links[index], path[size - 1]):
                for run in (links[link, pr.LEFT_RUN], links[link, pr.RIGHT_RUN]):
                    words = (words + run + 1) * 0x2545F4914F6CDD1D
        found.causes[index] = 0 if differences > 1 and suffices else words


@kernel
def _visit(pair: int, difference: _Element, seen: Ints, visit: int, stack: Ints, top: int) -> int:
    """Stack a pair, once for each of its first two differences, and return the new top."""
    if seen[pair, 0] < visit:
        seen[pair, 0] = visit
        seen[pair, 1], seen[pair, 2], seen[pair, 3] = difference
    elif seen[pair, 0] == visit and difference != _element(seen, pair, 1):
        seen[pair, 0] = visit + 1
    else:
        return top
    stack[top, 0] = pair
    stack[top, 1], stack[top, 2], stack[top, 3] = difference
    return top + 1


@kernel
def reachable_endings(
    product: Product, found: Witnesses, starts: Ints, scratch: tuple[Ints, Ints, Ints], visit: int
) -> int:
    """List the links to the end with different meanings that shared words lead to.

    They lead on from the last differing words of the best path through each link in `starts`.
    Returns their number. `visit` is 2 above that of the last call with this scratch space.
    """
    pairs, links, runs, _ = product
    seen, stack, endings = scratch
    traits, size, top, forwards = found.traits, 0, wide(0), bool(wide(0))
    path = np.empty(1 << _DIFFERENCE_SHIFT, np.int64)
    for start in starts:
        last = trace_path(links, found, start, path) - 1
        while last >= 0 and not _differs(links, runs, path[last]):
            last -= 1
        difference = _difference(found.forward, wide(pr.START), wide(0))
        for link in path[: last + 1]:
            difference = _across(difference, links, traits, link, forwards)
        if last >= 0:
            top = _visit(wide(links[path[last], pr.TARGET]), difference, seen, visit, stack, top)
    while top:
        top -= 1
        pair, before = stack[top, 0], _element(stack, top, 1)
        on_diagonal = is_diagonal(pairs, pair)
        for link in range(wide(pairs[pair, pr.FIRST_LINK]), wide(pairs[pair, pr.LAST_LINK])):
            if _differs(links, runs, link) or (
                on_diagonal and links[link, pr.LEFT_RUN] != links[link, pr.RIGHT_RUN]
            ):
                continue
            difference = _across(before, links, traits, link, forwards)
            if links[link, pr.TARGET] != pr.END:
                top = _visit(wide(links[link, pr.TARGET]), difference, seen, visit, stack, top)
            elif difference != (0, 1, 0):
                endings[size], size = link, size + 1
    return size

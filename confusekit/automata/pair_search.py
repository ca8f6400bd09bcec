"""Composes two roots of an acceptor, and reads the shortest paths as pairs of sentences."""

import zlib
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import repeat
from math import floor, inf
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from confusekit.automata import composition as co
from confusekit.automata import network as net
from confusekit.automata import shortest_paths as sp
from confusekit.automata import subsets as su
from confusekit.automata.acceptor import Acceptor
from confusekit.automata.cells import NEVER
from confusekit.automata.composition import Bound, Product, compose
from confusekit.automata.graph import DEAD
from confusekit.automata.network import Int32s, build_network
from confusekit.automata.output_hashes import output_hashes
from confusekit.distances.edits import EditDistances
from confusekit.distances.sounds import Ints
from confusekit.lexicon.words import Words

# What a command is set against: another, two in a row, or one that its wildcard can take.
Against: TypeAlias = Literal["command", "chain", "wildcard"]

# A search that runs out of room starts again, so a large network begins with more.
_FIRST_ROOMS, _LINKS_AN_EDGE = (250_000, 4_000_000), 500


class Roots(NamedTuple):
    left: int
    right: int
    against: Against
    # The greatest distance that is of interest.
    limit: float
    # The same, where several values of a repeated slot stand against several others.
    limit_in_a_row: float = inf


class Example(NamedTuple):
    """`filled` is `a` with the words of `b` that its wildcards take."""

    a: Words
    b: Words
    distance: float
    filled: Words


class PairSearch:
    """Holds the arrays of some roots, and composes two of them to any distance."""

    def __init__(self, acceptor: Acceptor, edits: EditDistances, roots: list[Roots]) -> None:
        self.acceptor, self.scale = acceptor, edits.measure.scale
        self.roots = [both for both in roots if DEAD not in both[:2]]
        used = {acceptor.root, *(root for both in self.roots for root in both[:2])}
        self.network = build_network(acceptor, edits.alphabet, used)
        self.costs = edits.alphabet.table()
        self.tokens = list(acceptor.graph.tokens)
        self.hashes = output_hashes(acceptor)
        # For each token, whether it completes a value of a repeated slot.
        self.ends_value = self.hashes[1:, 1] != 1
        weights = [0, *(_weight(token.word) for token in self.tokens)]
        self._rows = np.column_stack([self.hashes, weights + [0] * acceptor.ending_count])
        self.intents = sorted({outcome.intent for outcome in acceptor.outcomes})
        numbers = {intent: number for number, intent in enumerate(self.intents)}
        own = [numbers[outcome.intent] for outcome in acceptor.outcomes]
        # For each run that is an ending, its intent. A copy's counts on from the last.
        self.intent_of = np.array([0] * len(weights) + own + [n + len(numbers) for n in own])
        self.shortest_rest = cache(self._shortest_rest)

    def within(self, roots: Roots, bound: float, work: int) -> "Found | None":
        """The pairs up to a distance, or `None` if that is too much work."""
        absorbing, most = roots.against == "wildcard", self.acceptor.limits.links
        room = min(int(np.clip(len(self.network.edges) * _LINKS_AN_EDGE, *_FIRST_ROOMS)), most)
        bound = min(bound, roots.limit)
        while True:
            product = self.product(roots, bound, room, work)
            if not product.counts[su.FULL]:
                break
            if room >= most or product.counts[su.WORK] > work:
                return None
            room = min(room * 8, most)
        most = max(most * work // self.acceptor.limits.work // 2, 10)
        # Values that differ beside a wildcard are also a pair of single commands.
        merging = sp.Merging(0 if absorbing else 1, roots.against == "command", not absorbing)
        # A wildcard may swallow other values of its own intent. A chain always means otherwise.
        intents = self.intent_of % len(self.intents) if absorbing else self.intent_of
        paths = sp.shortest_paths(product, self._rows, intents, self.cost_of(bound), merging, most)
        return None if paths is None else Found(self, roots, product, paths)

    def product(self, roots: Roots, bound: float, room: int, work: int) -> Product:
        highest = Bound(self.cost_of(bound), self.cost_of(min(bound, roots.limit_in_a_row)))
        values = self._values if highest.in_a_row < highest.cost else 0 * self.network.edges[:, 0]
        absorbing = roots.against == "wildcard"
        return compose(self.network, values, self.costs, roots[:2], absorbing, highest, room, work)

    def cost_of(self, distance: float) -> int:
        """The highest cost within a distance."""
        return floor(min(distance * self.scale + 1e-6, NEVER - 1))

    @cached_property
    def _values(self) -> Int32s:
        """For each edge, the part that its word has in a value of a repeated slot."""
        edges, nodes = self.network.edges, self.network.nodes
        ends = self.ends_value[edges[:, net.EDGE_TOKEN]]
        sources, targets = edges[:, net.FROM_NODE], edges[:, net.TO_NODE]
        # The nodes from which a value is sure to be completed: at first all with only words ahead.
        has = np.diff(nodes, axis=0) > 0
        is_open = has[:, net.FIRST_EDGE] & ~has[:, net.FIRST_CALL] & ~has[:, net.FIRST_ENDING]
        while len(closed := sources[is_open[sources] & ~ends & ~is_open[targets]]):
            is_open[closed] = False
        return np.where(ends, su.ENDS_VALUE, is_open[targets] * su.IN_VALUE).astype(np.int32)

    def _shortest_rest(self, node: int, intent: str | None) -> tuple[int, Words]:
        """The weight and words of the best way from a node to an end in that intent."""
        graph, below = self.acceptor.graph, self.acceptor.outcomes_below
        wanted = self.acceptor.outcomes_of[intent]
        if any(outcome < 0 or wanted >> outcome & 1 for outcome in graph.outcomes[node]):
            return 0, ()
        ways = []
        for label, target in graph.edges[node]:
            if intent is None or below.get(target, -1) & wanted:
                weight, rest = self.shortest_rest(target, intent)
                more, first = (
                    self.shortest_rest(-label, None)
                    if label < 0
                    else (_weight(word := graph.tokens[label].word), (word,))
                )
                ways.append((weight + more, first + rest))
        return min(ways)


@cache
def _weight(word: str) -> int:
    """Few words make the best example, then short ones. The rest keeps ties off the file order."""
    return 1024 + 16 * min(len(word), 30) + zlib.crc32(word.encode(errors="replace")) % 16


class Found:
    """The complete paths of one product, in groups of one cause between one pair of intents."""

    def __init__(self, search: PairSearch, roots: Roots, product: Product, paths: sp.Paths) -> None:
        self.search, self.against, self.product = search, roots.against, product
        self.table, self.work = paths.table, int(product.counts[su.WORK])
        # No higher bound would find more.
        self.is_last = not product.counts[su.CUT]
        self._runs: dict[int, Words] = {0: ()}
        self._prefixes: dict[int, tuple[Words, Words, Words]] = {1: ((), (), ())}
        # A view gives single numbers several times as fast as an array.
        self._link, self._shorter, self._rank = (
            self.table[:, column].data for column in (sp.LINK, sp.SHORTER, sp.RANK)
        )
        self._target, self._left_run, self._right_run = (
            product.links[:, column].data for column in (co.TARGET, co.LEFT_RUN, co.RIGHT_RUN)
        )
        self._absorbs = product.pairs[:, co.ABSORBS].data
        self._paths, self._groups = self._grouped(paths.complete)
        # Where each stops: at a node outside the slots, or `DEAD`; and before that in a slot.
        last = product.pairs[product.links[self.table[self._paths, sp.LINK], co.TARGET]]
        nodes, afters = last[:, co.LEFT_NODE], last[:, co.LEFT_AFTER]
        self.stops = np.where(afters, afters, nodes).data
        self._in_slot = np.where(afters, nodes, DEAD).data
        if (is_far := self._groups[:, 0] > search.cost_of(roots.limit_in_a_row)).any():
            is_far[is_far] = self._values_in_a_row(self._paths[self._groups[is_far, 1]]) > 1
            self._groups = self._groups[~is_far]

    def _grouped(self, complete: Ints) -> tuple[Ints, Ints]:
        """The paths in order; and each group's cost, range of paths and two intents, by cost."""
        search, rows = self.search, self.table[complete]
        links = self.product.links[rows[:, sp.LINK]]
        count, at_end = rows[:, sp.COUNT], links[:, co.TARGET] == co.END
        ends = np.where(at_end[:, None], links[:, co.LEFT_RUN :], 0)
        intents = np.where(ends, search.intent_of[ends] % len(search.intents), -1)
        if self.against == "command":
            intents.sort(axis=1)
        elif self.against == "chain":
            # A chain is known by its words alone, or if none differ by the single command.
            intents[:, 1], intents[count > 0, 0] = -1, -1
        causes = np.where(count == 1, rows[:, sp.BAG], rows[:, sp.CAUSE])
        order = np.lexsort((rows[:, sp.RANK], *intents.T, causes))
        keys = np.column_stack([causes, intents])[order]
        starts = np.flatnonzero(np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)][: len(keys)])
        costs = rows[order[starts], sp.RANK] >> sp.COST_SHIFT
        stops = np.append(starts[1:], len(keys))[: len(starts)]
        groups = np.column_stack([costs, starts, stops, keys[starts, 1:]])
        return complete[order], groups[np.argsort(costs, kind="stable")]

    def _values_in_a_row(self, paths: Ints) -> Ints:
        """How many values of a repeated slot the differing words hold, on the side with fewer."""
        table, runs, counts = self.table, self.product.runs, np.zeros((len(paths), 2), np.int64)
        while table[paths, sp.COUNT].any():
            shorter = table[paths, sp.SHORTER]
            differs = table[shorter, sp.COUNT] < table[paths, sp.COUNT]
            both = self.product.links[table[paths, sp.LINK], co.LEFT_RUN :] * differs[:, None]
            while both.any():
                counts += self.search.ends_value[runs[both, su.LAST_TOKEN]] & (both > 0)
                both = runs[both, su.SHORTER]
            paths = shorter
        return np.asarray(counts.min(axis=1))

    def groups(self, above: float) -> Iterator["PathGroup"]:
        """Those farther than a distance, the closest first."""
        scale, names = self.search.scale, self.search.intents
        first = np.searchsorted(self._groups[:, 0], self.search.cost_of(above), "right")
        for cost, start, stop, a, b in self._groups[first:].tolist():
            intents = () if a < 0 else (names[a],) if b < 0 else (names[a], names[b])
            yield PathGroup(cost / scale, self.against, intents, self, start, stop)

    def example(self, number: int, intent: str | None) -> Example | None:
        """A complete path's words, and the shortest way on. `None` if none ends in that intent."""
        search, path, node = self.search, self._paths.item(number), self.stops[number]
        distance = (self._rank[path] >> sp.COST_SHIFT) / search.scale
        if node == DEAD:
            a, b, filled = self._words(self._shorter[path])
            return Example(a, b, distance, filled)
        if not search.acceptor.outcomes_below[node] & search.acceptor.outcomes_of[intent]:
            return None
        rest = search.shortest_rest(node, intent)[1]
        if inner := self._in_slot[number]:
            rest = search.shortest_rest(inner, None)[1] + rest
        a, b, filled = self._words(path)
        return Example(a + rest, b + rest, distance, filled + rest)

    def _words(self, path: int) -> tuple[Words, Words, Words]:
        """Left, right, and left with its wildcards filled."""
        if (words := self._prefixes.get(path)) is None:
            link, (a, b, filled) = self._link[path], self._words(self._shorter[path])
            said, heard = self._run(self._left_run[link]), self._run(self._right_run[link])
            filled += heard if self._absorbs[self._target[link]] else said
            words = self._prefixes[path] = a + said, b + heard, filled
        return words

    def _run(self, run: int) -> Words:
        if (words := self._runs.get(run)) is None:
            shorter, token, _ = self.product.runs[run].tolist()
            words = self._runs[run] = (*self._run(shorter), self.search.tokens[token].word)
        return words


class PathGroup(NamedTuple):
    """A candidate: pairs of sentences that differ in the same words.

    Single commands without `intents` differ in slot values, and can end in any of `within()`.
    """

    distance: float
    against: Against
    intents: tuple[str, ...]
    found: Found
    # Its range of the complete paths.
    start: int
    stop: int

    def examples(self, intent: str | None = None) -> Iterator[Example]:
        """The best first, one for each place in the grammar; if asked, only within one intent."""
        return filter(None, map(self.found.example, range(self.start, self.stop), repeat(intent)))

    def within(self) -> int:
        """The outcomes in which slot values differ by these words, as a set of bits."""
        bits = 0
        if self.against == "command" and not self.intents:
            below = self.found.search.acceptor.outcomes_below
            for node in set(self.found.stops[self.start : self.stop]):
                bits |= below[node]
        return bits

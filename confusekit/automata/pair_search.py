"""Searches a whole grammar for close sentences with different meanings, closest first."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from confusekit.automata import composition as pr
from confusekit.automata.acceptor import Automaton
from confusekit.automata.composition import Product, build_product
from confusekit.automata.graph import DEAD
from confusekit.automata.network import build_network
from confusekit.automata.shortest_paths import (
    COST_SHIFT,
    find_witnesses,
    reachable_endings,
    token_traits,
    trace_path,
)
from confusekit.distances.edits import EditDistances
from confusekit.distances.sounds import Ints
from confusekit.lexicon.words import Words

# The budget of one round: steps take a few nanoseconds each, and a link about 50 bytes.
WORK_BUDGET = 4_000_000_000
LINK_BUDGET = 16_000_000
# A search that runs out of room starts again, so a large network begins with more.
_FIRST_ROOMS, _LINKS_AN_ARC = (250_000, 4_000_000), 100


class Reach(NamedTuple):
    """The pairs of intents, and the names of the slots, that a cause sets apart."""

    intents: set[tuple[str, str]]
    slots: set[str]


class Lead(NamedTuple):
    """Pairs of sentences that differ in the same words, the best first.

    The search sees one meaning of a sentence at a time, so a pair may yet share another.
    """

    distance: float
    examples: Iterable[tuple[Words, Words]]
    reach: Callable[[], Reach] | None = None
    # Whether each second sentence is two commands in a row.
    chained: bool = False


class Round(NamedTuple):
    leads: Iterator[Lead]
    work: int
    # No higher bound would find more.
    is_last: bool


class GrammarSearch:
    def __init__(
        self, automaton: Automaton, edits: EditDistances, singles: bool, chains: bool
    ) -> None:
        """Each command is compared with `singles` and with `chains` of two commands."""
        self.automaton, self.scale = automaton, edits.measure.scale
        self.network, self.root, self.chain_root = build_network(automaton, edits.alphabet)
        self.rivals = [self.root] * singles + [self.chain_root] * chains
        self.costs = edits.alphabet.table()
        self.traits = token_traits(automaton)
        self._room = int(np.clip(len(self.network.arcs) * _LINKS_AN_ARC, *_FIRST_ROOMS))

    def within(self, bound: float, above: float, work: int) -> Round | None:
        """The leads farther than `above` and up to `bound`, or `None` if that is too much work."""
        highest, lowest = (int(np.floor(value * self.scale + 1e-6)) for value in (bound, above))
        streams, spent, is_last = [], 0, True
        for other_root in self.rivals:
            if other_root == DEAD:
                continue
            product = self._product(other_root, highest, work - spent)
            if product is None:
                return None
            paths = _Paths(self, product, highest, chained=other_root != self.root)
            streams.append(paths.leads(lowest))
            spent += int(product.counts[pr.WORK])
            is_last &= not product.counts[pr.CUT]
        return Round(heapq.merge(*streams, key=lambda lead: lead.distance), spent, is_last)

    def _product(self, other_root: int, bound: int, work: int) -> Product | None:
        while True:
            product = build_product(
                self.network, self.costs, (self.root, other_root), bound, self._room, work
            )
            if not product.counts[pr.FULL]:
                return product
            if self._room >= LINK_BUDGET or product.counts[pr.WORK] > work:
                return None
            self._room = min(self._room * 8, LINK_BUDGET)


class _Paths:
    """Reads the best paths of one product as sentences."""

    def __init__(self, search: GrammarSearch, product: Product, bound: int, chained: bool) -> None:
        self.search, self.product, self.chained = search, product, chained
        self.tokens = search.automaton.graph.tokens
        self.found = find_witnesses(product, search.traits, bound)
        self._path = np.empty(2**15, np.int64)
        self._runs: dict[int, tuple[int, ...]] = {0: ()}
        self._visits = 0

    def leads(self, above: int) -> Iterator[Lead]:
        found = self.found
        _, starts, counts = np.unique(found.causes, return_index=True, return_counts=True)
        for cause in np.argsort(found.ranks[starts], kind="stable").tolist():
            cost = int(found.ranks[starts[cause]]) >> COST_SHIFT
            if cost > above:
                members = slice(starts[cause], starts[cause] + counts[cause])
                links = found.links[members]
                reach = None if self.chained else partial(self._reach, members)
                yield Lead(
                    cost / self.search.scale, map(self._sentences, links), reach, self.chained
                )

    def _run(self, run: int) -> tuple[int, ...]:
        if run not in self._runs:
            shorter, token, _ = self.product.runs[run].tolist()
            self._runs[run] = (*self._run(shorter), token)
        return self._runs[run]

    def _sentences(self, link: int) -> tuple[Words, Words]:
        size = trace_path(self.product.links, self.found, link, self._path)
        runs = self.product.links[self._path[: size - 1], pr.LEFT_RUN :].T.tolist()
        left, right = (
            tuple(self.tokens[token].word for run in side for token in self._run(run))
            for side in runs
        )
        return left, right

    def _reach(self, members: slice) -> Reach:
        """Follow shared words on from each place where the cause stands."""
        links, spellings = self.product.links, self.product.runs[:, pr.SPELLING]
        reach = Reach(set(), set())
        starts = self.found.links[members]
        starts = starts[
            spellings[links[starts, pr.LEFT_RUN]] != spellings[links[starts, pr.RIGHT_RUN]]
        ]
        for runs in links[starts, pr.LEFT_RUN :].tolist():
            left, right = (
                {mark for token in self._run(run) for mark in self.tokens[token].marks}
                for run in runs
            )
            reach.slots.update(slot for slot, _ in left ^ right)
        self._visits += 2
        size = reachable_endings(self.product, self.found, starts, self._scratch, self._visits)
        outcomes, first = self.search.automaton.outcomes, len(self.tokens) + 1
        for runs in set(map(tuple, links[self._scratch[2][:size], pr.LEFT_RUN :].tolist())):
            a, b = sorted(outcomes[run - first].intent for run in runs)
            reach.intents.add((a, b))
        return reach

    @cached_property
    def _scratch(self) -> tuple[Ints, Ints, Ints]:
        pairs, links = len(self.product.pairs), len(self.product.links)
        seen, stack = np.zeros((pairs, 4), np.int64), np.empty((2 * pairs, 4), np.int64)
        return seen, stack, np.empty(2 * links, np.int64)

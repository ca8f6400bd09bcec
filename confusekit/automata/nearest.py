"""The sentences of a whole grammar that are closest to one phrase.

A pass from the ends of the acceptor to its root gives the exact cost of finishing from each
node. A best-first walk then follows only the paths that it needs.
"""

import heapq
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import count
from math import inf
from typing import NamedTuple

import numpy as np

from confusekit.automata.acceptor import Acceptor
from confusekit.automata.graph import DEAD, RETURN
from confusekit.automata.phrase_costs import FROM_ROW, STRING, TO_ROW, PhraseCosts, Rows
from confusekit.distances.sounds import Alphabet, Ints
from confusekit.grammar.competition import Outcome, Parse
from confusekit.grammar.model import Interpretation, SlotValues
from confusekit.lexicon.words import Words

# A further column of a step, which is -1 for the call of a slot.
_TOKEN = 3
# A node; inside a slot's values, the node that follows the slot; and a node of the phrase.
_Place = tuple[int, int, int]


class Neighbour(NamedTuple):
    """A sentence with one of its meanings. It covers the phrase's lattice up to the node `end`."""

    distance: float
    words: Words
    parse: Parse
    end: int


class _Exits(NamedTuple):
    """The steps from a node that a query tries."""

    # Their numbers, after -1 for ending here.
    numbers: Ints
    targets: Ints
    # Steps that align each word into the row of its number.
    words: Ints
    # Which of them call a slot, and which slot.
    calls: Ints
    slots: Ints


class NearestSearch:
    """The acceptor as arrays, built once for many queries."""

    def __init__(self, acceptor: Acceptor, alphabet: Alphabet) -> None:
        self.alphabet, self.scale, graph = alphabet, alphabet.measure.scale, acceptor.graph
        self.tokens, self.outcomes = graph.tokens, acceptor.outcomes
        # DEAD and RETURN keep their numbers.
        self.nodes = sorted({DEAD, RETURN, *acceptor.nodes})
        numbers = {node: number for number, node in enumerate(self.nodes)}
        self.strings = alphabet.encode(acceptor.words)
        firsts = np.searchsorted(self.strings.owners, np.arange(len(acceptor.words) + 1)).tolist()
        variants = dict(zip(acceptor.words, map(range, firsts, firsts[1:]), strict=False))
        slots: dict[int, int] = {}
        flat: list[int] = []
        for number, (words, calls) in enumerate(map(graph.moves, self.nodes)):
            for token, target in words:
                for string in variants[graph.tokens[token].word]:
                    flat += (numbers[target], string, number, token)
            for root, after in calls:
                flat += (numbers[after], ~slots.setdefault(root, len(slots)), number, -1)
        # Steps run against the edges, so that a row is final before it is read.
        self.steps = np.array(flat, np.int64).reshape(-1, 4)
        self.first_steps = np.searchsorted(self.steps[:, TO_ROW], np.arange(len(self.nodes) + 1))
        shared = self.steps[np.lexsort((self.steps[:, STRING], self.steps[:, FROM_ROW]))]
        inside = np.isin(shared[:, TO_ROW], [numbers[n] for n in graph.reachable(*slots)])
        self.slot_steps, self.outer_steps = shared[inside], shared[~inside]
        self.root, self.slot_roots = numbers[acceptor.root], [numbers[root] for root in slots]
        self.endings = {
            number: graph.outcomes[node]
            for number, node in enumerate(self.nodes)
            if graph.outcomes[node] and not graph.returns(node)
        }
        self.tokens_with: dict[tuple[str, str], list[int]] = {}
        for token, (_, outputs) in enumerate(graph.tokens):
            for output in outputs:
                self.tokens_with.setdefault(output, []).append(token)


class Query:
    """One phrase against the sentences within `radius` that have no slot value of `without`."""

    def __init__(
        self,
        search: NearestSearch,
        words: Words,
        radius: float = inf,
        without: Collection[tuple[str, str]] = (),
    ) -> None:
        self.search = search
        self.costs = costs = PhraseCosts(search.alphabet, words, search.strings, radius)
        self.barred = {token for value in without for token in search.tokens_with.get(value, ())}
        # By string. Calls of slots, which count from the end, are always tried.
        self.is_tried = np.append(costs.within_reach(), np.ones(len(search.slot_roots), np.bool_))
        is_open = np.ones(len(search.tokens) + 1, np.bool_)
        is_open[list(self.barred)] = False
        self.slot_steps, self.outer_steps = (
            steps.compress(self.is_tried[steps[:, STRING]] & is_open[steps[:, _TOKEN]], axis=0)
            for steps in (search.slot_steps, search.outer_steps)
        )
        if search.slot_roots:
            rows = costs.rows(max(search.slot_roots) + 1)
            ends = (self.in_slots(costs.at(end), rows) for end in range(costs.size))
            costs.jumps = np.stack([end[search.slot_roots] for end in ends], axis=1)

    def in_slots(self, afterwards: Rows, rows: Rows) -> Rows:
        """The cost of finishing from each node inside a slot, given that after the slot."""
        rows.fill(np.inf)
        rows[RETURN] = afterwards
        return self.costs.lower(self.slot_steps, rows, rows, -1)


class Walk:
    """Through the sentences whose outcomes are `wanted`, and then at the cost `afterwards`."""

    def __init__(
        self, query: Query, wanted: Callable[[Outcome], bool], afterwards: Rows | None = None
    ) -> None:
        self.query, self.search, self.costs = query, query.search, query.costs
        search, costs = self.search, self.costs
        self.afterwards = costs.at(costs.last)[0] if afterwards is None else afterwards
        self.wanted = {n for n, outcome in enumerate(search.outcomes) if wanted(outcome)}
        ends = [node for node, found in search.endings.items() if not self.wanted.isdisjoint(found)]
        rows = costs.rows(len(search.nodes))
        rows[ends] = self.afterwards
        self.rest = costs.lower(query.outer_steps, rows, rows, -1)
        self._in_slots = cache(
            lambda after: query.in_slots(self.rest[after], costs.rows(max(search.slot_roots) + 1))
        )
        self._moves, self._exits = cache(self._sorted_moves), cache(self._exits_of)

    @property
    def from_root(self) -> Rows:
        row: Rows = self.rest[self.search.root]
        return row

    def neighbours(self, start: int = 0) -> Iterator[Neighbour]:
        """The closest sentence of each meaning, closest first, from a node of the phrase on."""
        search, scale = self.search, self.search.scale
        seen: set[tuple[_Place, SlotValues]] = set()
        # The least total, then the latest entry; a place's moves join one at a time.
        queue: list[tuple[float, int, float, _Place, SlotValues, Words, int]] = []
        order = count(0, -1)

        def offer(base: float, place: _Place, outputs: SlotValues, words: Words, rank: int) -> None:
            totals = self._moves(place)[0]
            if rank < len(totals) and (total := base + totals.item(rank)) < self.costs.bound:
                heapq.heappush(queue, (total, next(order), base, place, outputs, words, rank))

        if self.from_root[start] < self.costs.bound:
            offer(0.0, (search.root, DEAD, start), (), (), 0)
        while queue:
            total, _, base, place, outputs, words, rank = heapq.heappop(queue)
            offer(base, place, outputs, words, rank + 1)
            (node, after, _), (_, steps, ends) = place, self._moves(place)
            step, in_phrase = steps.item(rank), ends.item(rank)
            if step < 0:
                for ending in filter(self.wanted.__contains__, search.endings[node]):
                    outcome = search.outcomes[ending]
                    slots = outputs + outcome.fixed_slots
                    parse = Parse(Interpretation.from_outputs(outcome.intent, slots), outcome)
                    yield Neighbour(total / scale, words, parse, in_phrase)
                continue
            target, string, _, token = search.steps[step].tolist()
            if string < 0:
                node, after = search.slot_roots[~string], target
            elif token in self.query.barred:
                continue
            else:
                word, more = search.tokens[token]
                outputs, words = outputs + more, (*words, word)
                node, after = (after, DEAD) if target == RETURN else (target, after)
            place = node, after, in_phrase
            if (place, outputs) not in seen:
                seen.add((place, outputs))
                base = total - self._rest_in(after).item(node, in_phrase)
                offer(base, place, outputs, words, 0)

    def _rest_in(self, after: int) -> Rows:
        return self.rest if after == DEAD else self._in_slots(after)

    def _exits_of(self, node: int) -> _Exits:
        steps, (first, stop) = self.search.steps, self.search.first_steps[node : node + 2]
        tried = first + np.flatnonzero(self.query.is_tried[steps[first:stop, STRING]])
        strings = steps[tried, STRING]
        words, calls = np.flatnonzero(strings >= 0), np.flatnonzero(strings < 0)
        aligning = np.zeros((len(words), 3), np.int64)
        aligning[:, STRING], aligning[:, TO_ROW] = strings[words], words + 1
        return _Exits(
            np.append(-1, tried), steps[tried, FROM_ROW], aligning, calls, ~strings[calls]
        )

    def _sorted_moves(self, place: _Place) -> tuple[Rows, Ints, Ints]:
        """Each move's cost to the very end, its step (-1 ends) and the phrase's node after it."""
        search, costs, (node, after, start) = self.search, self.costs, place
        numbers, targets, words, calls, slots = self._exits(node)
        totals = costs.lower(words, costs.at(start), costs.rows(len(numbers)), 1)
        totals[1:] += self._rest_in(after)[targets]
        if len(calls):
            through = costs.jumps[slots, :, start] + self.rest[targets[calls]]
            totals[calls + 1, start] = through.min(axis=1)
        if not self.wanted.isdisjoint(search.endings.get(node, ())):
            totals[0, start] = self.afterwards[start]
        rows, columns = (totals < costs.bound).nonzero()
        found = totals[rows, columns]
        order = found.argsort(kind="stable")
        return found[order], numbers[rows[order]], columns[order]

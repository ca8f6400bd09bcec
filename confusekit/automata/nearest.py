"""The sentences of a whole grammar that are closest to one phrase.

A pass from the ends of the word graph to its root gives the exact cost of finishing from each
node. A best-first walk then follows only the paths that it needs.
"""

import heapq
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from confusekit.automata.acceptor import Acceptor
from confusekit.automata.graph import DEAD, RETURN
from confusekit.automata.phrase_costs import FROM_ROW, STRING, TO_ROW, Probe, Rows
from confusekit.distances.sounds import Alphabet, Ints
from confusekit.grammar.competition import Outcome, Parse
from confusekit.grammar.model import Interpretation, SlotValues
from confusekit.lexicon.words import Words


class Neighbour(NamedTuple):
    """A sentence with one of its meanings. It covers the phrase's lattice up to the node `end`."""

    distance: float
    words: Words
    parse: Parse
    end: int


class _Place(NamedTuple):
    node: int
    # Inside a slot's values, the node that follows the slot.
    after: int
    in_phrase: int


class ClosestSearch:
    def __init__(self, acceptor: Acceptor, alphabet: Alphabet) -> None:
        self.acceptor, self.alphabet, graph = acceptor, alphabet, acceptor.graph
        self.scale = alphabet.measure.scale
        # DEAD and RETURN keep their numbers.
        self.nodes = sorted({DEAD, RETURN, *acceptor.nodes})
        numbers = {node: number for number, node in enumerate(self.nodes)}
        moves = [graph.moves(node) for node in self.nodes]
        tokens = sorted({token for words, _ in moves for token, _ in words})
        spoken = sorted({graph.tokens[token].word for token in tokens})
        self.strings = alphabet.encode(spoken)
        firsts = np.searchsorted(self.strings.owners, np.arange(len(spoken) + 1)).tolist()
        variants = dict(zip(spoken, map(range, firsts, firsts[1:]), strict=False))
        slots: dict[int, int] = {}
        flat: list[int] = []
        for number, (words, calls) in enumerate(moves):
            for token, target in words:
                for string in variants[graph.tokens[token].word]:
                    flat += (numbers[target], string, number, token)
            for root, after in calls:
                flat += (numbers[after], ~slots.setdefault(root, len(slots)), number, -1)
        table = np.array(flat, np.int64).reshape(-1, 4)
        # Steps run against the edges, so that a row is final before it is read.
        self.steps, self.tokens = np.ascontiguousarray(table[:, :3]), table[:, 3]
        self.first_steps = np.searchsorted(self.steps[:, TO_ROW], np.arange(len(self.nodes) + 1))
        inside = np.isin(self.steps[:, TO_ROW], [numbers[n] for n in graph.reachable(*slots)])
        self.slot_steps, self.outer_steps = self.steps[inside], self.steps[~inside]
        self.root, self.slot_roots = numbers[acceptor.root], [numbers[root] for root in slots]
        self.endings = {
            number: [acceptor.outcomes[outcome] for outcome in graph.outcomes[node]]
            for number, node in enumerate(self.nodes)
            if graph.outcomes[node] and not graph.returns(node)
        }

    def probe(self, words: Words) -> Probe:
        probe = Probe(self.alphabet, words, self.strings)
        ends = (self.in_slots(probe, probe.at(end))[self.slot_roots] for end in range(probe.size))
        probe.jumps = np.stack(list(ends), axis=1)
        return probe

    def in_slots(self, probe: Probe, afterwards: Rows) -> Rows:
        """The cost of finishing from each node inside a slot, given that after the slot."""
        rows = probe.rows(len(self.nodes))
        rows[RETURN] = afterwards
        return probe.lower(self.slot_steps, rows, rows, -1)


class Walk:
    """Through the sentences whose outcomes are `wanted`, and then at the cost `afterwards`."""

    def __init__(
        self,
        search: ClosestSearch,
        probe: Probe,
        wanted: Callable[[Outcome], bool],
        afterwards: Rows | None = None,
    ) -> None:
        self.search, self.probe = search, probe
        self.afterwards = probe.at(probe.last)[0] if afterwards is None else afterwards
        self.endings = {node: list(filter(wanted, found)) for node, found in search.endings.items()}
        rows = probe.rows(len(search.nodes))
        rows[[node for node, found in self.endings.items() if found]] = self.afterwards
        self.rest = probe.lower(search.outer_steps, rows, rows, -1)
        self._in_slots = cache(lambda after: search.in_slots(probe, self.rest[after]))
        self._moves = cache(self._sorted_moves)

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
            if rank < len(totals):
                entry = base + float(totals[rank]), next(order), base, place, outputs, words, rank
                heapq.heappush(queue, entry)

        offer(0.0, _Place(search.root, DEAD, start), (), (), 0)
        while queue:
            total, _, base, place, outputs, words, rank = heapq.heappop(queue)
            offer(base, place, outputs, words, rank + 1)
            step, in_phrase = (int(column[rank]) for column in self._moves(place)[1:])
            if step < 0:
                for outcome in self.endings[place.node]:
                    meaning = Interpretation.from_outputs(
                        outcome.intent, outputs + outcome.fixed_slots
                    )
                    yield Neighbour(total / scale, words, Parse(meaning, outcome), in_phrase)
                continue
            target, string, _ = search.steps[step].tolist()
            if string < 0:
                place = _Place(search.slot_roots[~string], target, in_phrase)
            else:
                token = search.acceptor.graph.tokens[search.tokens[step]]
                outputs, words = outputs + token.outputs, (*words, token.word)
                node, after = (place.after, DEAD) if target == RETURN else (target, place.after)
                place = _Place(node, after, in_phrase)
            if (place, outputs) not in seen:
                seen.add((place, outputs))
                base = total - float(self._rest_in(place.after)[place.node, in_phrase])
                offer(base, place, outputs, words, 0)

    def _rest_in(self, after: int) -> Rows:
        return self.rest if after == DEAD else self._in_slots(after)

    def _sorted_moves(self, place: _Place) -> tuple[Rows, Ints, Ints]:
        """Each move's cost to the very end, its step (-1 ends) and the phrase's node after it."""
        search, probe, (node, after, start) = self.search, self.probe, place
        first, stop = search.first_steps[node : node + 2]
        targets, strings = search.steps[first:stop, FROM_ROW], search.steps[first:stop, STRING]
        words, calls = np.flatnonzero(strings >= 0), np.flatnonzero(strings < 0)
        # Row 0 is for ending here.
        steps = np.stack([0 * words, strings[words], words + 1], axis=1)
        totals = probe.lower(steps, probe.at(start), probe.rows(len(strings) + 1), 1)
        totals[1:] += self._rest_in(after)[targets]
        through = probe.jumps[~strings[calls], :, start] + self.rest[targets[calls]]
        totals[calls + 1, start] = through.min(axis=1)
        if self.endings.get(node):
            totals[0, start] = self.afterwards[start]
        rows, columns = np.nonzero(totals < np.inf)
        costs = totals[rows, columns]
        order = np.argsort(costs, kind="stable")
        return costs[order], np.where(rows, rows - 1 + first, -1)[order], columns[order]

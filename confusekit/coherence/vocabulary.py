"""The closest words that set meanings apart, and clusters of words that all sound alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, islice, tee

import numpy as np

from confusekit.automata.acceptor import Acceptor
from confusekit.coherence.cliques import maximal_cliques
from confusekit.compiled_grammar import Compilation
from confusekit.distances.scorer import Pair
from confusekit.grammar.model import SlotValues
from confusekit.results import Phrase, PhrasePair

MAX_CLUSTER_LINKS = 5000
_MAX_CLIQUES = 20_000
_MAX_PAIRS_TRIED = 20_000


class _Uses:
    """What a word can lead to, worked out only for the few words that are asked about."""

    def __init__(self, acceptor: Acceptor) -> None:
        self.acceptor, graph = acceptor, acceptor.graph
        self._edges: dict[str, set[tuple[int, int, SlotValues]]] = defaultdict(set)
        self._below: dict[int, set[int]] = {}
        self._values_below: dict[int, set[object]] = {}
        self._callers: dict[int, set[int]] = defaultdict(set)
        self._ends, self._contexts = cache(self._find_ends), cache(self._find_contexts)
        below, values_below, callers = self._below, self._values_below, self._callers
        for node in acceptor.nodes:
            below[node] = set() if graph.returns(node) else set(graph.outcomes[node])
            values_below[node] = set()
            for target in {target for _, target in graph.edges[node]}:
                below[node] |= below[target]
                values_below[node] |= values_below[target]
            for label, target in graph.edges[node]:
                if label < 0:
                    callers[-label] |= below[target]
                else:
                    word, outputs = graph.tokens[label]
                    self._edges[word].add((node, target, outputs))
                    values_below[node].update(() if below[target] else outputs)
        for node in reversed(acceptor.nodes):
            for target in {to for label, to in graph.edges[node] if label >= 0}:
                callers[target] |= callers[node]

    def set_apart(self, a: str, b: str) -> bool:
        """Not if they always serve the same meanings, stand in for each other, or never compete."""
        competes = self.acceptor.competition.table
        return (
            self._edges[a].isdisjoint(self._edges[b])
            and self._ends(a) != self._ends(b)
            and bool(competes[np.ix_(self._contexts(a), self._contexts(b))].any())
        )

    def _find_ends(self, word: str) -> set[object]:
        """Outcomes and slot values."""
        found: set[object] = set()
        for _, target, outputs in self._edges[word]:
            found.update(self._below[target], self._values_below[target], outputs)
        return found

    def _find_contexts(self, word: str) -> list[int]:
        outcomes: set[int] = set()
        for node, target, _ in self._edges[word]:
            outcomes.update(self._callers[node], self._below[target])
        return list({self.acceptor.outcomes[outcome].context for outcome in outcomes})


class WordSearch:
    """Does its work when it is made. Causes only add pairs, so they need no farther ones."""

    def __init__(self, compiled: Compilation, top: int) -> None:
        self._words, self._top = compiled.vocabulary, top
        self._high = compiled.scorer.measure.thresholds.high
        self._set_apart = cache(_Uses(compiled.acceptor).set_apart)
        pairs = compiled.scorer.pairs_by_distance([(word,) for word in self._words])
        self._pairs: Iterator[Pair] = islice(pairs, _MAX_PAIRS_TRIED + top)
        self.closest(())

    def closest(self, causes: Iterable[tuple[str, str]]) -> list[PhrasePair]:
        """The `top` closest pairs, and those of a high risk after them."""
        known = {frozenset(spans) for spans in causes}
        found: list[PhrasePair] = []
        self._pairs, pairs = tee(self._pairs)
        for first, second, distance in pairs:
            is_enough = distance > self._high or len(found) >= MAX_CLUSTER_LINKS
            if len(found) >= self._top and is_enough:
                break
            a, b = self._words[first], self._words[second]
            if frozenset((a, b)) in known or self._set_apart(a, b):
                found.append(PhrasePair(Phrase(a), Phrase(b), distance))
        return found


def clusters(pairs: Iterable[PhrasePair], limit: float, top: int) -> tuple[tuple[str, ...], ...]:
    """Three or more words within `limit` of each other; the largest and tightest first."""
    distances = {(p.a.text, p.b.text): p.distance for p in pairs if p.distance <= limit}
    found = islice(maximal_cliques(distances), _MAX_CLIQUES)
    cliques = [clique for clique in found if len(clique) > 2]
    cliques.sort(key=lambda c: (-len(c), sum(distances[pair] for pair in combinations(c, 2)), c))
    chosen: list[tuple[str, ...]] = []
    shown: set[str] = set()
    for clique in cliques:
        if 2 * len(shown.intersection(clique)) < len(clique):
            chosen.append(clique)
            shown.update(clique)
    return tuple(chosen[:top])

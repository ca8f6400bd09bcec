"""The closest words that set meanings apart, and clusters of words that all sound alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, islice, tee
from typing import NamedTuple

from confusekit.automata.acceptor import Acceptor
from confusekit.compiled_grammar import Compilation
from confusekit.distances.scorer import Pair
from confusekit.results import Phrase, PhrasePair

MAX_CLUSTER_LINKS = 5000
_MAX_CLIQUES = 20_000
_MAX_PAIRS_TRIED = 20_000


class _Use(NamedTuple):
    # Outcomes and slot values.
    leads_to: set[object]
    contexts: set[int]
    edges: set[object]


class _Uses:
    """What a word can lead to, worked out only for the few words that are asked about."""

    def __init__(self, acceptor: Acceptor) -> None:
        self.acceptor, graph = acceptor, acceptor.graph
        self._edges: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        self._below: dict[int, set[int]] = {}
        self._values_below: dict[int, set[object]] = {}
        self._callers: dict[int, set[int]] = defaultdict(set)
        self._of = cache(self._use_of)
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
                    self._edges[word].append((node, label, target))
                    values_below[node].update(() if below[target] else outputs)
        for node in reversed(acceptor.nodes):
            for target in {to for label, to in graph.edges[node] if label >= 0}:
                callers[target] |= callers[node]

    def set_apart(self, a: str, b: str) -> bool:
        """Not if they always serve the same meanings, stand in for each other, or never compete."""
        one, other, competes = self._of(a), self._of(b), self.acceptor.competition.table
        return (
            one.leads_to != other.leads_to
            and one.edges.isdisjoint(other.edges)
            and any(competes[i, j] for i in one.contexts for j in other.contexts)
        )

    def _use_of(self, word: str) -> _Use:
        use, outcomes = _Use(set(), set(), set()), set[int]()
        for node, label, target in self._edges[word]:
            outputs = self.acceptor.graph.tokens[label].outputs
            use.leads_to.update(self._below[target], self._values_below[target], outputs)
            use.edges.add((node, target, outputs))
            outcomes.update(self._callers[node], self._below[target])
        use.contexts.update(self.acceptor.outcomes[outcome].context for outcome in outcomes)
        return use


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
    words = sorted({word for pair in distances for word in pair})
    if 2 * len(distances) < len(words) + 3:
        return ()
    import networkx as nx

    # Numbered nodes make the order of the cliques independent of the hash seed.
    numbers = {word: number for number, word in enumerate(words)}
    graph: nx.Graph[int] = nx.Graph([(numbers[a], numbers[b]) for a, b in distances])
    cliques = [
        tuple(words[n] for n in sorted(c))
        for c in islice(nx.find_cliques(graph), _MAX_CLIQUES)
        if len(c) > 2
    ]
    cliques.sort(key=lambda c: (-len(c), sum(distances[pair] for pair in combinations(c, 2)), c))
    chosen: list[tuple[str, ...]] = []
    shown: set[str] = set()
    for clique in cliques:
        if 2 * len(shown.intersection(clique)) < len(clique):
            chosen.append(clique)
            shown.update(clique)
    return tuple(chosen[:top])

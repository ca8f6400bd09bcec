"""The closest words that set meanings apart, and clusters of words that all sound alike."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, islice

from confusekit.automata.acceptor import Acceptor
from confusekit.compiled_grammar import Compilation
from confusekit.results import Phrase, PhrasePair

MAX_CLUSTER_LINKS = 5000
_MAX_CLIQUES = 20_000
_MAX_PAIRS_TRIED = 20_000


class _Uses:
    """For each word, the outcomes and slot values that it can lead to."""

    def __init__(self, acceptor: Acceptor) -> None:
        self.acceptor, graph = acceptor, acceptor.graph
        self.leads_to: dict[str, set[object]] = defaultdict(set)
        self.contexts: dict[str, set[int]] = defaultdict(set)
        self.edges: dict[str, set[object]] = defaultdict(set)
        below: dict[int, set[int]] = {}
        values_below: dict[int, set[object]] = {}
        callers: dict[int, set[int]] = defaultdict(set)
        for node in acceptor.nodes:
            below[node] = set() if graph.returns(node) else set(graph.outcomes[node])
            values_below[node] = set()
            for label, target in graph.edges[node]:
                below[node] |= below[target]
                if label < 0:
                    callers[-label] |= below[target]
                elif not below[target]:
                    values_below[node].update(values_below[target], graph.tokens[label].outputs)
        for node in reversed(acceptor.nodes):
            around = {acceptor.outcomes[outcome].context for outcome in callers[node]}
            for label, target in graph.edges[node]:
                if label >= 0:
                    word, outputs = graph.tokens[label]
                    callers[target] |= callers[node]
                    self.leads_to[word].update(below[target], values_below[target], outputs)
                    self.contexts[word].update(
                        around, (acceptor.outcomes[o].context for o in below[target])
                    )
                    self.edges[word].add((node, target, outputs))

    def set_apart(self, a: str, b: str) -> bool:
        """Not if they always serve the same meanings, stand in for each other, or never compete."""
        return (
            self.leads_to[a] != self.leads_to[b]
            and self.edges[a].isdisjoint(self.edges[b])
            and any(
                self.acceptor.competition.table[i, j]
                for i in self.contexts[a]
                for j in self.contexts[b]
            )
        )


def closest_words(
    compiled: Compilation, top: int, causes: Iterable[tuple[str, str]]
) -> list[PhrasePair]:
    """The `top` closest pairs, and those of a high risk after them."""
    uses, known = _Uses(compiled.acceptor), {frozenset(spans) for spans in causes}
    words, high = compiled.vocabulary, compiled.scorer.measure.thresholds.high
    found: list[PhrasePair] = []
    pairs = compiled.scorer.pairs_by_distance([(word,) for word in words])
    for first, second, distance in islice(pairs, _MAX_PAIRS_TRIED + top):
        if len(found) >= top and (distance > high or len(found) >= MAX_CLUSTER_LINKS):
            break
        a, b = words[first], words[second]
        if frozenset((a, b)) in known or uses.set_apart(a, b):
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

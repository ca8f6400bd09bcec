"""A minimal acyclic acceptor over words, made by never building the same node twice."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from confusekit.errors import TooLarge
from confusekit.grammar.model import SlotValues

MAX_EDGES = 6_000_000

DEAD = 0
# Where the graph of a slot's values ends, and the node after the slot takes over.
RETURN = 1
_RETURNS = -1
_ONLY_DEAD = frozenset({DEAD})


class Token(NamedTuple):
    """A word, and its output labels: the slot values that saying it completes."""

    word: str
    outputs: SlotValues


class Moves(NamedTuple):
    """A node's edges: (token, target) for words and (root of the values, target) for slots."""

    words: list[tuple[int, int]]
    calls: list[tuple[int, int]]


class WordGraph:
    """Nodes are numbers, and an edge always leads to a lower one.

    An edge's label is a token's number, or minus the root of a slot's values. A slot is one edge
    so that its values are stored once, however often it is used. Values hold no such edges.
    """

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.edges: list[tuple[tuple[int, int], ...]] = [(), ()]
        self.outcomes: list[tuple[int, ...]] = [(), (_RETURNS,)]
        # The most words that lead from each node to an end.
        self.heights = [0, 0]
        self._token_numbers: dict[tuple[str, SlotValues], int] = {}
        self._nodes = {(self.edges[n], self.outcomes[n]): n for n in (DEAD, RETURN)}
        self._unions: dict[frozenset[int], int] = {}
        self._work = 0

    def node(self, edges: tuple[tuple[int, int], ...], outcomes: tuple[int, ...] = ()) -> int:
        self.spend(len(edges) + 1)
        number = self._nodes.setdefault((edges, outcomes), len(self.edges))
        if number == len(self.edges):
            self.edges.append(edges)
            self.outcomes.append(outcomes)
            heights, most = self.heights, 0
            for label, to in edges:
                if (height := heights[to] + (heights[-label] if label < 0 else 1)) > most:
                    most = height
            heights.append(most)
        return number

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_EDGES:
            raise TooLarge(f"the grammar expands past the limit of {MAX_EDGES:,} edges")

    def label(self, word: str, outputs: SlotValues) -> int:
        number = self._token_numbers.setdefault((word, outputs), len(self.tokens))
        if number == len(self.tokens):
            self.tokens.append(Token(word, outputs))
        return number

    def union(self, nodes: Iterable[int]) -> int:
        members = frozenset(nodes) - _ONLY_DEAD
        if len(members) < 2:
            return next(iter(members), DEAD)
        if (joined := self._unions.get(members)) is None:
            edges: list[tuple[int, int]] = []
            outcomes: list[int] = []
            for member in members:
                edges += self.edges[member]
                outcomes += self.outcomes[member]
            joined = self._unions[members] = self.join(edges, tuple(sorted(set(outcomes))))
        return joined

    def join(self, edges: list[tuple[int, int]], outcomes: tuple[int, ...] = ()) -> int:
        """The node with these edges, those of one label merged."""
        if len(edges) > 1 and len(dict(edges)) < len(edges):
            targets: dict[int, int] = {}
            clashes: dict[int, list[int]] = {}
            for label, target in edges:
                if (first := targets.setdefault(label, target)) != target:
                    clashes.setdefault(label, [first]).append(target)
            for label, several in clashes.items():
                targets[label] = self.union(several)
            edges = list(targets.items())
        return self.node(tuple(sorted(edges)), outcomes)

    def with_outputs(self, node: int, outputs: SlotValues) -> int:
        """The node with `outputs` on each first word."""
        if not outputs:
            return node

        def relabel(label: int) -> int:
            if label < 0:
                return -self.with_outputs(-label, outputs)
            return self.label(self.tokens[label].word, outputs + self.tokens[label].outputs)

        edges = [(relabel(label), to) for label, to in self.edges[node]]
        return self.join(edges, self.outcomes[node])

    def spliced(self, root: int, ending: Callable[[int], int]) -> int:
        """A copy in which each outcome is replaced by the node `ending(outcome)`.

        Where a sentence may also go on, that node is called like a slot and not merged in.
        """
        copies: dict[int, int] = {}
        for node in self.reachable(root, through_slots=False):
            edges = [(label, copies[to]) for label, to in self.edges[node] if copies[to] != DEAD]
            then = self.union(map(ending, self.outcomes[node])) if self.outcomes[node] else DEAD
            if edges and self.edges[then]:
                edges += [(-then, DEAD), *(edge for edge in self.edges[then] if edge[0] < 0)]
            copies[node] = self.node(tuple(edges), self.outcomes[then]) if edges else then
        return copies[root]

    def holding(self, root: int, word: str) -> int:
        """The sentences that have this word."""
        kept: dict[int, int] = {}
        for node in self.reachable(root):
            edges = []
            for label, to in self.edges[node]:
                if label < 0 and kept[-label] != DEAD:
                    edges.append((-kept[-label], to))
                rest = to if label >= 0 and self.tokens[label].word == word else kept[to]
                if rest != DEAD:
                    edges.append((label, rest))
            kept[node] = self.join(edges) if edges else DEAD
        return kept[root]

    def returns(self, node: int) -> bool:
        return _RETURNS in self.outcomes[node]

    def moves(self, node: int) -> Moves:
        """A word after which a value may end or go on has an edge for each."""
        moves = Moves([], [])
        for label, target in self.edges[node]:
            if label < 0:
                moves.calls.append((-label, target))
                continue
            moves.words.append((label, target))
            if target != RETURN and self.returns(target):
                moves.words.append((label, RETURN))
        return moves

    def reachable(self, *roots: int, through_slots: bool = True) -> list[int]:
        """In ascending order, so that each node comes after those that it leads to."""
        seen, stack = set(roots), list(roots)
        while stack:
            for label, target in self.edges[stack.pop()]:
                if target not in seen:
                    seen.add(target)
                    stack.append(target)
                if label < 0 and through_slots and -label not in seen:
                    seen.add(-label)
                    stack.append(-label)
        return sorted(seen)

"""The texts that two intents share, as a minimal acceptor, since they can be billions."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TypeAlias

from confusekit.automata.acceptor import Acceptor, Place
from confusekit.automata.graph import DEAD
from confusekit.lexicon.words import WILDCARD, Words, is_opaque

# The word with which a state accepts.
STOP = ""
State: TypeAlias = dict[str, int]


class TextSet:
    """State 0 is the end, and a state leads only to lower ones. The last is the start."""

    def __init__(self, states: list[State] | None = None) -> None:
        self.states: list[State] = states or [{}]
        self._numbers: dict[object, int] = {}

    @classmethod
    def of(cls, texts: Iterable[Words]) -> "TextSet":
        found = cls()

        def state(rests: list[Words]) -> int:
            by_word: dict[str, list[Words]] = {}
            for rest in rests:
                by_word.setdefault(rest[0] if rest else STOP, []).append(rest[1:])
            return found.add(
                {word: state(by_word[word]) if word else 0 for word in sorted(by_word)}
            )

        state(list(texts))
        return found

    def union(self, other: "TextSet | None") -> "TextSet":
        if other is None:
            return self
        found, sets = TextSet(), (self, other)

        @cache
        def state(*numbers: int) -> int:
            a, b = (texts.states[number] for texts, number in zip(sets, numbers, strict=True))
            words = sorted({*a, *b})
            return found.add({w: state(a.get(w, 0), b.get(w, 0)) if w else 0 for w in words})

        state(len(self.states) - 1, len(other.states) - 1)
        return found

    def add(self, state: State) -> int:
        number = self._numbers.setdefault(tuple(state.items()), len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number

    @cached_property
    def count(self) -> int:
        counts = [1]
        for state in self.states[1:]:
            counts.append(sum(counts[target] for target in state.values()))
        return counts[-1] if self.states[1:] else 0

    def __iter__(self) -> Iterator[Words]:
        return self.without([])

    def without(self, others: "list[TextSet]") -> Iterator[Words]:
        """The texts that none of the others has."""
        covered: set[object] = set()

        def rests(mine: int, theirs: tuple[int, ...]) -> Iterator[Words]:
            if (mine, theirs) in covered:
                return
            is_covered = True
            for word, target in self.states[mine].items():
                # State 0 has no words, so it also stands for a set that has lost the text.
                states = [other.states[at] for other, at in zip(others, theirs, strict=True)]
                if word:
                    following = tuple(state.get(word, 0) for state in states)
                    found: Iterable[Words] = ((word, *rest) for rest in rests(target, following))
                else:
                    found = () if any(STOP in state for state in states) else [()]
                for rest in found:
                    is_covered = False
                    yield rest
            if is_covered:
                covered.add((mine, theirs))

        return rests(len(self.states) - 1, tuple(len(other.states) - 1 for other in others))


def shared_texts(acceptor: Acceptor, first: int, second: int) -> TextSet:
    """Those with an outcome in each of two sets of bits. All opaque words are the wildcard."""
    texts, graph = TextSet(), acceptor.graph

    def towards(places: Iterable[Place], outcomes: int) -> dict[str, frozenset[Place]]:
        following: dict[str, frozenset[Place]] = {}
        for word, after in acceptor.following(places, outcomes).items():
            word = WILDCARD if is_opaque(word) else word
            following[word] = following.get(word, frozenset()) | after
        return following

    def ends(places: Iterable[Place], outcomes: int) -> bool:
        endings = (graph.outcomes[node] for node, after in places if after == DEAD)
        return any(outcomes >> ending & 1 for some in endings for ending in some)

    @cache
    def state(lefts: frozenset[Place], rights: frozenset[Place]) -> int | None:
        left, right = towards(lefts, first), towards(rights, second)
        targets = {word: state(left[word], right[word]) for word in sorted(left.keys() & right)}
        edges = {STOP: 0} if ends(lefts, first) and ends(rights, second) else {}
        edges |= {word: target for word, target in targets.items() if target is not None}
        return texts.add(edges) if edges else None

    start = frozenset({(acceptor.root, DEAD)})
    state(start, start)
    return texts

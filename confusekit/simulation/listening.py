"""A grammar as a recogniser needs it: the word sequences that are active together."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from confusekit.automata.graph import DEAD
from confusekit.compiled_grammar import Compilation
from confusekit.errors import InputError
from confusekit.lexicon.words import Words, is_opaque
from confusekit.simulation.extra import digest

MAX_STATES = 60_000
# With more sets of active commands than this, a decoder would spend its time loading them.
_MOST_CONTEXTS = 12


class State(NamedTuple):
    is_final: bool
    # Each word with the state that it leads to.
    arcs: tuple[tuple[str, int], ...]


class Listener:
    ANY_CONTEXT = 0

    def __init__(self, compiled: Compilation) -> None:
        self._acceptor = compiled.acceptor
        self._parses = compiled.parses
        self.pronouncer = compiled.scorer.pronouncer
        self.language, self.vocabulary = self.pronouncer.language, compiled.vocabulary
        self._active = {frozenset(range(len(self._acceptor.competition.table))): self.ANY_CONTEXT}

    def contexts(self, sentences: Iterable[Words]) -> dict[Words, int]:
        """For each sentence, the number of the commands that compete with it."""
        rivals = {}
        for words in sentences:
            own = [parse.outcome.context for parse in self._parses(words)]
            competes = self._acceptor.competition.table[own].any(axis=0)
            rivals[words] = frozenset(np.flatnonzero(competes | (not own)).tolist())
        if len(set(rivals.values())) > _MOST_CONTEXTS:
            return dict.fromkeys(rivals, self.ANY_CONTEXT)
        return {w: self._active.setdefault(s, len(self._active)) for w, s in rivals.items()}

    def word_acceptor(self, context: int) -> list[State]:
        """Minimal and deterministic, without wildcards. The last state is the start."""
        active = list(self._active)[context]
        numbers: dict[State, int] = {}
        merged: list[int | None] = []
        for contexts, arcs in self._subsets:
            live = tuple((word, to) for word, old in arcs if (to := merged[old]) is not None)
            state = State(not active.isdisjoint(contexts), live)
            merged.append(numbers.setdefault(state, len(numbers)) if any(state) else None)
        return list(numbers)

    @cached_property
    def identity(self) -> str:
        return digest(self._subsets, self._acceptor.competition.table.tolist())

    @cached_property
    def _subsets(self) -> list[tuple[set[int], list[tuple[str, int]]]]:
        """The subset construction: the contexts that end at each state, and its arcs."""
        acceptor = self._acceptor
        numbers: dict[Hashable, int] = {}
        subsets: list[tuple[set[int], list[tuple[str, int]]]] = []

        def visit(states: frozenset[tuple[int, int]]) -> int:
            if states not in numbers:
                following = acceptor.following(states)
                words = sorted(word for word in following if not is_opaque(word))
                arcs = [(word, visit(frozenset(following[word]))) for word in words]
                ends = {
                    acceptor.outcome(ending).context
                    for node, after in states
                    if after == DEAD
                    for ending in acceptor.graph.outcomes[node]
                }
                numbers[states] = len(subsets)
                subsets.append((ends, arcs))
                if len(subsets) > MAX_STATES:
                    raise InputError(
                        f"the grammar has over {MAX_STATES:,} states, too many for PocketSphinx; "
                        "simulate a part of it, by its files or with --context"
                    )
            return numbers[states]

        visit(frozenset({(acceptor.root, DEAD)}))
        return subsets

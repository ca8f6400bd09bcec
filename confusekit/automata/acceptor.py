"""A grammar as a graph of words, which holds all its sentences without listing them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from confusekit.automata.graph import DEAD, RETURN, WordGraph
from confusekit.automata.unfolding import Unfolder
from confusekit.errors import InputError
from confusekit.grammar.context import competition
from confusekit.grammar.model import Command, Grammar, Interpretation, SlotValues
from confusekit.grammar.tree import nesting_limit
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import MAX_PHRASE_WORDS, Words, is_opaque

# Optional slots in a row can read one text in a million ways. A template keeps this many.
MAX_READINGS = 500

# A node, and inside a slot's values the node that follows the slot.
_State: TypeAlias = tuple[int, int]


class Outcome(NamedTuple):
    """What a command adds to the meaning when its sentence ends."""

    intent: str
    fixed_slots: SlotValues
    context: int
    priority: int
    override_key: str
    leads_chain: bool
    ends_chain: bool
    after_another: bool


class Reading(NamedTuple):
    interpretation: Interpretation
    outcome: Outcome


def compile_grammar(grammar: Grammar) -> "Automaton":
    return Automaton(grammar)


def count_sentences(grammar: Grammar) -> int:
    """Exact within the bounds on repeats and recursion. A text counts for each way to read it."""
    return Automaton(grammar).sentence_count()


class Automaton:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.graph = WordGraph()
        self.unfolder = Unfolder(self.graph, writes_spaces(grammar.language))
        contexts = dict.fromkeys(command.context for command in grammar.commands)
        self._context_numbers = {context: number for number, context in enumerate(contexts)}
        # Whether two contexts, by number, can be active at once.
        self.competes = competition(list(contexts))
        self.outcomes: list[Outcome] = []
        self._outcome_numbers: dict[Outcome, int] = {}
        self._steps: dict[int, tuple[dict[str, list[tuple[int, int]]], list[tuple[int, int]]]] = {}
        self._sentence_counts: dict[bool, int] = {}
        self.root = self._spoken([(c, self._end(c, False)) for c in grammar.commands])
        if self.root == DEAD:
            cause = "the grammar is empty: nothing in it can be said"
            raise InputError(cause, grammar.commands[0].position)
        self.nodes = self.graph.reachable(self.root)

    @cached_property
    def chain_root(self) -> int:
        """Where any two commands in a row start; `DEAD` if the format does not chain."""
        commands = self.grammar.commands
        second = self._spoken([(c, self._end(c, True)) for c in commands if c.ends_chain])
        if second == DEAD:
            return DEAD
        return self._spoken([(c, second) for c in commands if c.leads_chain])

    @cached_property
    def repeated_slots(self) -> set[str]:
        """The slots that some sentence fills more than once."""
        graph = self.graph
        bits: dict[str, int] = {}
        repeated = 0

        def bit_set(marks: SlotValues) -> int:
            nonlocal repeated
            filled = 0
            for slot, _ in marks:
                bit = bits.setdefault(slot, 1 << len(bits))
                repeated, filled = repeated | filled & bit, filled | bit
            return filled

        of_token = [bit_set(token.marks) for token in graph.tokens]
        below: dict[int, int] = {}
        for node in self.nodes:
            filled = 0
            for outcome in () if graph.returns(node) else graph.outcomes[node]:
                filled |= bit_set(self.outcomes[outcome].fixed_slots)
            for label, target in graph.edges[node]:
                here = below[-label] if label < 0 else of_token[label]
                repeated, filled = repeated | here & below[target], filled | here | below[target]
            below[node] = filled
        return {slot for slot, bit in bits.items() if repeated & bit}

    def outcome_of(self, command: Command, after_another: bool = False) -> Outcome:
        return Outcome(
            command.intent,
            command.fixed_slots,
            self._context_numbers[command.context],
            command.context.priority,
            command.override_key,
            command.leads_chain,
            command.ends_chain,
            after_another,
        )

    def _end(self, command: Command, after_another: bool) -> int:
        outcome = self.outcome_of(command, after_another)
        number = self._outcome_numbers.setdefault(outcome, len(self.outcomes))
        if number == len(self.outcomes):
            self.outcomes.append(outcome)
        return self.graph.node((), (number,))

    def _spoken(self, commands: list[tuple[Command, int]]) -> int:
        """The union of the commands, each leading to its node. Silence is no sentence."""
        roots = []
        for command, then in commands:
            try:
                with nesting_limit(command.position):
                    roots.append(self.unfolder.sentences(command.body, then))
                if self.graph.heights[roots[-1]] - self.graph.heights[then] > MAX_PHRASE_WORDS:
                    raise InputError(f"a sentence is over the limit of {MAX_PHRASE_WORDS} words")
            except InputError as error:
                raise InputError(error.cause, error.position or command.position) from None
        with nesting_limit(self.grammar.commands[0].position):
            return self.graph.node(self.graph.edges[self.graph.union(roots)])

    def vocabulary(self) -> list[str]:
        """The words in sorted order, opaque ones aside."""
        labels = {label for node in self.nodes for label, _ in self.graph.edges[node] if label >= 0}
        words = {self.graph.tokens[label].word for label in labels}
        return sorted(word for word in words if not is_opaque(word))

    def sentence_count(self, *, with_opaque: bool = True) -> int:
        """Wordings within the bounds on repeats. One counts for each way to read it."""
        if with_opaque in self._sentence_counts:
            return self._sentence_counts[with_opaque]
        counts: dict[int, int] = {}
        for node in self.nodes:
            total = len(self.graph.outcomes[node])
            for label, target in self.graph.edges[node]:
                if label < 0:
                    total += counts[-label] * counts[target]
                elif with_opaque or not is_opaque(self.graph.tokens[label].word):
                    total += counts[target]
            counts[node] = total
        return self._sentence_counts.setdefault(with_opaque, counts[self.root])

    def sentences(self) -> Iterator[Words]:
        """Each distinct sentence, in sorted order."""
        stack: list[tuple[Words, set[_State]]] = [((), {(self.root, DEAD)})]
        while stack:
            words, states = stack.pop()
            if any(self.graph.outcomes[node] for node, after in states if after == DEAD):
                yield words
            following: dict[str, set[_State]] = {}
            for state in states:
                for node, after in self._entered(state):
                    for word, edges in self._steps_from(node)[0].items():
                        following.setdefault(word, set()).update(
                            _arrive(to, after) for _, to in edges
                        )
            stack += [((*words, word), following[word]) for word in sorted(following, reverse=True)]

    def readings(self, words: Words) -> list[Reading]:
        """Each meaning of a sentence, in a fixed order."""
        threads: dict[_State, dict[SlotValues, None]] = {(self.root, DEAD): {(): None}}
        for word in words:
            following: dict[_State, dict[SlotValues, None]] = {}
            for state, ways in threads.items():
                for node, after in self._entered(state):
                    for token, target in self._steps_from(node)[0].get(word, ()):
                        longer = following.setdefault(_arrive(target, after), {})
                        for marks in islice(ways, max(MAX_READINGS - len(longer), 0)):
                            longer[marks + self.graph.tokens[token].marks] = None
            threads = following
        found = {
            Reading(
                Interpretation.from_marks(outcome.intent, marks + outcome.fixed_slots), outcome
            ): None
            for (node, after), ways in threads.items()
            if after == DEAD
            for marks in ways
            for outcome in map(self.outcomes.__getitem__, self.graph.outcomes[node])
        }
        return sorted(found, key=lambda reading: reading.interpretation)

    def _entered(self, state: _State) -> list[_State]:
        return [state, *self._steps_from(state[0])[1]]

    def _steps_from(
        self, node: int
    ) -> tuple[dict[str, list[tuple[int, int]]], list[tuple[int, int]]]:
        if node not in self._steps:
            moves = self.graph.moves(node)
            by_word: dict[str, list[tuple[int, int]]] = {}
            for token, target in moves.words:
                by_word.setdefault(self.graph.tokens[token].word, []).append((token, target))
            self._steps[node] = by_word, moves.calls
        return self._steps[node]


def _arrive(target: int, after: int) -> _State:
    return (after, DEAD) if target == RETURN else (target, after)

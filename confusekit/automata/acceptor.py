"""A grammar as an acceptor over words, which holds all its sentences without listing them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

from confusekit.automata.graph import DEAD, RETURN, WordGraph
from confusekit.automata.unfolding import Unfolder
from confusekit.errors import InputError, TooLarge
from confusekit.grammar.competition import Competition, Outcome, Parse
from confusekit.grammar.model import Command, Grammar, Interpretation, SlotValues
from confusekit.grammar.tree import Expression, above_opaque, nesting_limit
from confusekit.lexicon.words import MAX_PHRASE_WORDS, WILDCARD, Words, is_opaque
from confusekit.limits import SearchLimits

# A node, and inside a slot's values the node that follows the slot.
Place: TypeAlias = tuple[int, int]
# For each word, its tokens and the nodes that they lead to.
_ByWord: TypeAlias = dict[str, list[tuple[int, int]]]
# A node's words, and its calls of slots.
_Steps: TypeAlias = tuple[_ByWord, list[Place]]
_Threads: TypeAlias = dict[Place, dict[SlotValues, None]]

_BEGINNINGS_KEPT = 200_000


def compile_grammar(grammar: Grammar, limits: SearchLimits | None = None) -> "Acceptor":
    """Recursion and repeats that would make it too large are followed less far."""
    limits = limits or SearchLimits()
    while True:
        unfolder = Unfolder(WordGraph(), grammar.language, limits.repeats, limits.recursion)
        try:
            return Acceptor(grammar, unfolder, limits)
        except TooLarge:
            if unfolder.cut_recursion and limits.recursion > 1:
                limits = replace(limits, recursion=limits.recursion - 1)
            elif unfolder.cut_repeats and limits.repeats > 1:
                limits = replace(limits, repeats=limits.repeats - 1)
            else:
                raise


def count_sentences(grammar: Grammar) -> int:
    """Count a grammar's sentences, within the bounds on repeats and recursion.

    A text counts once for each way to parse it. Raises `InputError` if the grammar is too large.
    """
    return compile_grammar(grammar).sentence_count()


class Acceptor:
    """A sentence ends in an *ending*: an outcome's number, or that plus `len(outcomes)`.

    The higher endings are for copies of commands, whose nodes must differ from the originals'.
    """

    def __init__(self, grammar: Grammar, unfolder: Unfolder, limits: SearchLimits) -> None:
        self.grammar, self.unfolder, self.limits = grammar, unfolder, limits
        self.graph = unfolder.graph
        self.competition = Competition(command.context for command in grammar.commands)
        self.outcomes = list(dict.fromkeys(map(self.competition.outcome_of, grammar.commands)))
        self.ending_count = 2 * len(self.outcomes)
        self._outcome_numbers = {outcome: number for number, outcome in enumerate(self.outcomes)}
        self._steps: dict[int, _Steps] = {}
        self._tables: dict[Place, list[tuple[_ByWord, int]]] = {}
        self._command_roots: dict[tuple[Command, bool], int] = {}
        self.chain_root, self._holding = cache(self._chain_root), cache(self.graph.holding)
        self.root = self.root_of(grammar.commands)
        self._start: _Threads = {(self.root, DEAD): {(): None}}
        self._after: dict[Words, _Threads] = {}
        self._with_opaque_word = lru_cache(2**14)(self._longer_by_opaque_word)
        if self.root == DEAD:
            cause = "the grammar is empty: nothing in it can be said"
            raise InputError(cause, grammar.commands[0].position)
        self.nodes = self.graph.reachable(self.root)
        # In sorted order, the opaque ones included.
        labels = {label for node in self.nodes for label, _ in self.graph.edges[node] if label >= 0}
        self.words = sorted({self.graph.tokens[label].word for label in labels})
        self._opaque_words = list(filter(is_opaque, self.words))

    def root_of(self, commands: Iterable[Command], copied: bool = False) -> int:
        """The union of some of the commands. Silence is no sentence."""
        roots = [self._command_root(command, copied) for command in commands]
        with nesting_limit(self.grammar.commands[0].position):
            return self.graph.node(self.graph.edges[self.graph.union(roots)])

    def _command_root(self, command: Command, copied: bool) -> int:
        if (command, copied) not in self._command_roots:
            number = self._outcome_numbers[self.competition.outcome_of(command)]
            end = self.graph.node((), (number + copied * len(self.outcomes),))
            try:
                with nesting_limit(command.position):
                    root = self.unfolder.sentences(command.body, end)
                if self.graph.heights[root] > MAX_PHRASE_WORDS:
                    raise TooLarge(f"a sentence is over the limit of {MAX_PHRASE_WORDS} words")
            except InputError as error:
                raise type(error)(error.cause, error.position or command.position) from None
            self._command_roots[command, copied] = root
        return self._command_roots[command, copied]

    def wildcard_root(self, commands: Iterable[Command], copied: bool = True) -> int:
        """Those sentences of the commands that hold a wildcard."""
        if WILDCARD not in self._opaque_words:
            return DEAD
        root = self.root_of((c for c in commands if c.body in self._above_wildcards), copied)
        return self._holding(root, WILDCARD)

    @cached_property
    def has_chains(self) -> bool:
        return any(outcome.leads_chain for outcome in self.outcomes)

    def wildcard_chain_root(self, first: int, commands: Iterable[Command]) -> int:
        """A command from the root, and then one of these that holds a wildcard."""
        second = self.wildcard_root(commands, copied=False) if self.has_chains else DEAD
        return DEAD if second == DEAD else self.chain_root(first, second)

    @cached_property
    def _above_wildcards(self) -> set[Expression]:
        return above_opaque(self.grammar.nodes, wildcards=True)

    def _chain_root(self, first: int, second: int) -> int:
        """A command from one root and then one from the other; `DEAD` if they do not chain."""
        graph, outcomes = self.graph, self.outcomes
        if not self.has_chains:
            return DEAD
        second = graph.spliced(
            second,
            lambda n: graph.node((), (n + len(outcomes),)) if outcomes[n].ends_chain else DEAD,
        )
        return graph.spliced(first, lambda n: second if outcomes[n].leads_chain else DEAD)

    def outcome(self, ending: int) -> Outcome:
        return self.outcomes[ending % len(self.outcomes)]

    @cached_property
    def outcomes_below(self) -> dict[int, int]:
        """For each node outside the slots, the outcomes that it leads to, as a set of bits."""
        below: dict[int, int] = {}
        for node in self.nodes:
            bits = sum(1 << outcome for outcome in self.graph.outcomes[node] if outcome >= 0)
            for target in {target for _, target in self.graph.edges[node]}:
                bits |= below[target]
            below[node] = bits
        return below

    @cached_property
    def outcomes_of(self) -> dict[str | None, int]:
        """Each intent's outcomes as a set of bits; for `None`, all."""
        bits: dict[str | None, int] = {None: -1}
        for number, outcome in enumerate(self.outcomes):
            bits[outcome.intent] = bits.get(outcome.intent, 0) | 1 << number
        return bits

    @cached_property
    def repeated_slots(self) -> set[str]:
        """The slots that some sentence fills more than once."""
        graph = self.graph
        bits: dict[str, int] = {}
        repeated = 0

        def bit_set(outputs: SlotValues) -> int:
            nonlocal repeated
            filled = 0
            for slot, _ in outputs:
                bit = bits.setdefault(slot, 1 << len(bits))
                repeated, filled = repeated | filled & bit, filled | bit
            return filled

        of_token = [bit_set(token.outputs) for token in graph.tokens]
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

    def vocabulary(self) -> list[str]:
        """The words in sorted order, opaque ones aside."""
        return [word for word in self.words if not is_opaque(word)]

    def sentence_count(self, *, with_opaque: bool = True) -> int:
        """Wordings within the bounds on repeats. One counts for each way to parse it."""
        return self._count_of_all if with_opaque else self._count(with_opaque=False)

    @cached_property
    def _count_of_all(self) -> int:
        return self._count(with_opaque=True)

    def _count(self, with_opaque: bool) -> int:
        counts: dict[int, int] = {}
        for node in self.nodes:
            total = len(self.graph.outcomes[node])
            for label, target in self.graph.edges[node]:
                if label < 0:
                    total += counts[-label] * counts[target]
                elif with_opaque or not is_opaque(self.graph.tokens[label].word):
                    total += counts[target]
            counts[node] = total
        return counts[self.root]

    def sentences(self) -> Iterator[Words]:
        """Each distinct sentence, in sorted order."""
        stack: list[tuple[Words, set[Place]]] = [((), {(self.root, DEAD)})]
        while stack:
            words, places = stack.pop()
            if self._can_end(places):
                yield words
            following = self.following(places)
            stack += [((*words, word), following[word]) for word in sorted(following, reverse=True)]

    def following(self, places: Iterable[Place], outcomes: int = -1) -> dict[str, set[Place]]:
        """Each word that can come next towards a set of outcomes, and the places after it."""
        following: dict[str, set[Place]] = {}
        below = self.outcomes_below
        for node, after in (entered for place in places for entered in self._entered(place)):
            if below[after or node] & outcomes:
                for word, edges in self._steps_from(node)[0].items():
                    for _, target in edges:
                        if after or below[target] & outcomes:
                            following.setdefault(word, set()).add(_arrive(target, after))
        return following

    def parses(self, words: Words) -> list[Parse]:
        """Each meaning of a sentence, in a fixed order. An opaque word stands only for itself."""
        found = {
            Parse(
                Interpretation.from_outputs(outcome.intent, outputs + outcome.fixed_slots), outcome
            )
            for (node, after), ways in self._threads_after(words).items()
            if after == DEAD
            for outputs in ways
            for outcome in map(self.outcomes.__getitem__, self.graph.outcomes[node])
        }
        return sorted(found)

    def with_wildcards(self, words: Words) -> list[Words]:
        """The sentences that say these words if their opaque words take some, the longest first."""
        said: list[Words] = [()]
        for word in words:
            longer = [start for start in said if start and is_opaque(start[-1])]
            for start in said:
                longer += [(*start, word)] if self._threads_after((*start, word)) else []
                longer += self._with_opaque_word(start)
            said = list(dict.fromkeys(longer))[: self.limits.meanings]
        whole = (found for found in said if self._can_end(self._threads_after(found)))
        return sorted(whole, key=lambda found: (-len(found), found))

    def unmasked(self, words: Words) -> list[Words]:
        """The sentences that have some opaque word wherever these words have one."""
        found = self.with_wildcards(words)
        opaque = list(map(is_opaque, words))
        return [sentence for sentence in found if list(map(is_opaque, sentence)) == opaque]

    def _can_end(self, places: Iterable[Place]) -> bool:
        return any(self.graph.outcomes[node] for node, after in places if after == DEAD)

    def _longer_by_opaque_word(self, start: Words) -> list[Words]:
        threads = self._threads_after(start)
        return [(*start, word) for word in self._opaque_words if self._advanced(threads, word)]

    def _threads_after(self, words: Words) -> _Threads:
        """Sentences that are asked about share their beginnings."""
        known = len(words)
        while (threads := self._after.get(words[:known]) if known else self._start) is None:
            known -= 1
        if len(self._after) > _BEGINNINGS_KEPT:
            self._after.clear()
        while threads and known < len(words):
            threads = self._after[words[: known + 1]] = self._advanced(threads, words[known])
            known += 1
        return threads

    def _advanced(self, threads: _Threads, word: str) -> _Threads:
        following: _Threads = {}
        tokens, most = self.graph.tokens, self.limits.meanings
        for place, ways in threads.items():
            for by_word, after in self._tables.get(place) or self._tables_at(place):
                if word not in by_word:
                    continue
                for token, target in by_word[word]:
                    longer = following.setdefault(_arrive(target, after), {})
                    for earlier in ways:
                        if len(longer) < most:
                            longer[earlier + tokens[token].outputs] = None
        return following

    def _tables_at(self, place: Place) -> list[tuple[_ByWord, int]]:
        """The words that can come next, each table with the node that follows its slot."""
        entered = self._entered(place)
        self._tables[place] = [(self._steps_from(node)[0], after) for node, after in entered]
        return self._tables[place]

    def _entered(self, place: Place) -> list[Place]:
        return [place, *self._steps_from(place[0])[1]]

    def _steps_from(self, node: int) -> _Steps:
        if node not in self._steps:
            moves = self.graph.moves(node)
            by_word: _ByWord = {}
            for token, target in moves.words:
                by_word.setdefault(self.graph.tokens[token].word, []).append((token, target))
            self._steps[node] = by_word, moves.calls
        return self._steps[node]


def _arrive(target: int, after: int) -> Place:
    return (after, DEAD) if target == RETURN else (target, after)

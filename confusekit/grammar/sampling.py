"""Seeded samples that honour weights and favour short sentences, as callers do."""

import random
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from math import inf, isinf

from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar, Interpretation
from confusekit.grammar.tree import RECURSION_DEPTH, Expression, most_repeats
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import Words, fold

# Each further word makes an alternative this much as likely.
BREVITY = 0.6
_TRIES = 20
_LEAST_CLASSES = 10


class _DeadEnd(Exception):
    """The draw went past the bound on recursion, or into a choice without items."""


def sample_sentences(
    grammar: Grammar, count: int, seed: int = 0
) -> list[tuple[str, Interpretation]]:
    """`count` sentences with their meanings. Each intent is as likely as any other."""
    sampler = Sampler(grammar, seed)
    intents = (sampler.random.choice(sampler.intents) for _ in range(count * _TRIES))
    drawn = (found for intent in intents for found in islice(sampler.draws(intent, {}), 1))
    return [(" ".join(words), meaning) for words, meaning in islice(drawn, count)]


class Sampler:
    def __init__(self, grammar: Grammar, seed: int) -> None:
        self.random = random.Random(seed)
        self.gap = "" if writes_spaces(grammar.language) else " "
        self.commands: dict[str, list[Command]] = {}
        for command in grammar.commands:
            self.commands.setdefault(command.intent, []).append(command)
        self.intents = sorted(self.commands)
        self._lengths: dict[Expression, float] = {}
        self._odds: dict[int, list[float]] = {}
        self._values: dict[int, dict[str, tree.Value]] = {}
        self._open_rules: list[tree.Rule] = []

    def classes(self, count: int, size: int, most_words: int) -> list[Words]:
        """Up to `size` sentences for each of up to `count` interpretations, spread over intents."""
        order = self.random.sample(self.intents, len(self.intents))
        sentences: dict[Words, None] = {}
        for number in range(count):
            if number >= _LEAST_CLASSES and sum(map(len, sentences)) > most_words:
                break
            for first, meaning in islice(self.draws(order[number % len(order)], {}), 1):
                others = self.draws(meaning.intent, dict(meaning.slots))
                alike = (words for words, other in others if other == meaning)
                sentences |= dict.fromkeys([first, *islice(alike, size - 1)])
        return sorted(sentences)

    def draws(
        self, intent: str, fixed: Mapping[str, str]
    ) -> Iterator[tuple[Words, Interpretation]]:
        """A few sentences of the intent, in which slots take the `fixed` values where they can."""
        commands = self.commands[intent]
        for _ in range(_TRIES):
            marks: list[tuple[str, str]] = []
            self._open_rules.clear()
            try:
                command = commands[self._pick(commands, None)]
                words = tuple(self._say(command.body, fixed, marks).split())
            except _DeadEnd:
                continue
            if words:
                yield words, Interpretation.from_marks(intent, [*marks, *command.fixed_slots])

    def _say(self, node: Expression, fixed: Mapping[str, str], marks: list[tuple[str, str]]) -> str:
        match node:
            case tree.Text():
                return fold(node.text) + self.gap
            case tree.Sequence():
                return "".join([self._say(item, fixed, marks) for item in node.items])
            case tree.Choice():
                return self._say(node.items[self._pick(node.items, node.weights)], fixed, marks)
            case tree.Tag():
                marks.append((node.slot, node.value))
                return ""
            case tree.Slot():
                value = self._value(node, fixed.get(node.name))
                said = self._say(value.spoken, fixed, marks)
                marks.append((node.name, value.value))
                return said
            case tree.Opaque():
                marks += [(node.slot, node.word)] if node.slot else []
                return f" {node.word} "
            case tree.Rule():
                if self._open_rules.count(node) >= RECURSION_DEPTH:
                    raise _DeadEnd
                self._open_rules.append(node)
                said = self._say(node.body, fixed, marks)
                self._open_rules.pop()
                return said
            case tree.Permutation():
                items = self.random.sample(node.items, len(node.items))
            case tree.Repeat():
                counts = range(node.minimum, most_repeats(node) + 1)
                odds = [BREVITY**extra for extra in range(len(counts))]
                items = [node.item] * self.random.choices(counts, odds)[0]
        return f" {' '.join([self._say(item, fixed, marks) for item in items])} "

    def _value(self, slot: tree.Slot, wanted: str | None) -> tree.Value:
        if wanted is not None and id(slot.values) not in self._values:
            self._values[id(slot.values)] = {value.value: value for value in slot.values}
        known = None if wanted is None else self._values[id(slot.values)].get(wanted)
        return known or slot.values[self._pick(slot.values, None)]

    def _pick(
        self,
        items: tuple[Expression, ...] | tuple[tree.Value, ...] | list[Command],
        weights: tuple[float, ...] | None,
    ) -> int:
        if id(items) not in self._odds:
            lengths = [self._shortest(item) for item in items]
            least = min(lengths, default=inf)
            odds = [0 if isinf(length) else BREVITY ** (length - least) for length in lengths]
            if weights:
                odds = [chance * weight for chance, weight in zip(odds, weights, strict=True)]
            self._odds[id(items)] = list(accumulate(odds))
        if not items or not self._odds[id(items)][-1] > 0:
            raise _DeadEnd
        return self.random.choices(range(len(items)), cum_weights=self._odds[id(items)])[0]

    def _shortest(self, node: Expression | tree.Value | Command) -> float:
        """About the fewest words that the node says. A slot counts as one."""
        if isinstance(node, tree.Value | Command):
            return self._shortest(node.spoken if isinstance(node, tree.Value) else node.body)
        if isinstance(node, tree.Text):
            return len(node.text.split())
        if node not in self._lengths:
            self._lengths[node] = 1  # What a rule counts as inside itself.
            if not isinstance(node, tree.Slot | tree.Opaque):
                parts = [self._shortest(child) for child in tree.children(node)]
                if isinstance(node, tree.Repeat):
                    parts *= node.minimum
                is_choice = isinstance(node, tree.Choice)
                self._lengths[node] = min(parts, default=inf) if is_choice else sum(parts)
        return self._lengths[node]

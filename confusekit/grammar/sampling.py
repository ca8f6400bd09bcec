"""Draws sentences by their weights, or lists them with their probabilities."""

import random
from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice, permutations
from math import factorial, isnan, prod

from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar, Interpretation
from confusekit.grammar.tree import OPEN_REPEATS, RECURSION_DEPTH, Expression, most_repeats
from confusekit.grammar.weights import Weights
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import Words, fold

_TRIES = 20
_LEAST_CLASSES = 10
_COUNTLESS = 1e30
_LEAVES = (tree.Text, tree.Tag, tree.Opaque)
# Steps that have no ratio in common, so that choices in a row do not fall into step.
_STEPS = [prime**0.5 % 1 for prime in (2, 3, 5, 7, 11, 13, 19, 23, 29, 31, 41, 43, 53, 59, 71)]


class _DeadEnd(Exception):
    """The draw went past the bound on recursion, or into a choice without items."""


def sample_sentences(
    grammar: Grammar, count: int, seed: int = 0
) -> list[tuple[str, Interpretation]]:
    """Draw `count` sentences with their meanings. Each intent is as likely as any other."""
    sampler = Sampler(grammar, Weights(grammar), seed)
    intents = (sampler.random.choice(sampler.intents) for _ in range(count * _TRIES))
    drawn = (found for intent in intents for found in islice(sampler.draws(intent, {}), 1))
    return [(" ".join(words), meaning) for words, meaning in islice(drawn, count)]


class Sampler:
    """Each choice steps evenly through its alternatives, so that few draws cover them all."""

    def __init__(
        self,
        grammar: Grammar,
        weights: Weights,
        seed: int,
        repeats: int = OPEN_REPEATS,
        recursion: int = RECURSION_DEPTH,
    ) -> None:
        self.weights, self.repeats, self.recursion = weights, repeats, recursion
        self.language, self.gap = grammar.language, "" if writes_spaces(grammar.language) else " "
        self.intents = sorted(weights.commands)
        self._sums: dict[int, list[float]] = {}
        self._texts: dict[str, str] = {}
        self._counts: dict[int, float] = {}
        self._values: dict[int, dict[str, tree.Value]] = {}
        self._open_rules: list[tree.Rule] = []
        self._outputs: list[tuple[str, str]] = []
        self._fixed: Mapping[str, str] = {}
        self._chance = 1.0
        self.restart(seed)

    def restart(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._points: dict[int, list[float]] = {}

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
        commands, chances = self.weights.commands[intent], self.weights.of_commands(intent)
        for _ in range(_TRIES if any(chances) else 0):
            command = commands[self._pick(chances)]
            if words := self.draw(command, fixed)[0]:
                outputs = [*self._outputs, *command.fixed_slots]
                yield words, Interpretation.from_outputs(intent, outputs)

    def draw(self, command: Command, fixed: Mapping[str, str]) -> tuple[Words, float]:
        """A sentence and the probability of its choices. It is empty after a dead end."""
        self._open_rules, self._outputs, self._fixed, self._chance = [], [], fixed, 1.0
        try:
            return tuple(self._say(command.body).split()), self._chance
        except _DeadEnd:
            return (), 0

    def count(self, node: Expression) -> float:
        """The ways through a node; countless if it recurs."""
        if isinstance(node, _LEAVES):
            return 1
        key = id(node.values if isinstance(node, tree.Slot) else node)
        if key not in self._counts:
            self._counts[key] = _COUNTLESS
            parts = list(map(self.count, tree.children(node)))
            if isinstance(node, tree.Choice | tree.Slot):
                total = sum(parts)
            elif isinstance(node, tree.Repeat):
                total = sum(prod([parts[0]] * times) for times in self._times(node))
            else:
                total = prod(parts) * (
                    factorial(len(parts)) if isinstance(node, tree.Permutation) else 1
                )
            self._counts[key] = 0 if isnan(total) else float(min(total, _COUNTLESS))
        return self._counts[key]

    def listed(self, node: Expression) -> list[tuple[str, float]]:
        """Every text of a node that does not recur, with its probability."""
        if isinstance(node, tree.Text):
            return [(self._say(node), 1)]
        if not self.count(node):
            return []
        match node:
            case tree.Choice() | tree.Slot():
                ways = zip(tree.children(node), self._chances(node), strict=True)
                return [(text, p * q) for item, p in ways for text, q in self.listed(item)]
            case tree.Sequence() | tree.Rule():
                return self._joined(tree.children(node))
            case tree.Permutation():
                rows = list(permutations(node.items))
                chances = [1 / len(rows)] * len(rows)
            case tree.Repeat():
                rows = [(node.item,) * times for times in self._times(node)]
                chances = self.weights.of_repeats(self._times(node))
            case _:
                return [(self._say(node), 1)]
        orders = zip(rows, chances, strict=True)
        return [(t, p * q) for row, p in orders for t, q in self._joined(tree.spaced(row).items)]

    def _joined(self, items: tuple[Expression, ...]) -> list[tuple[str, float]]:
        found = [("", 1.0)]
        for item in items:
            ways = self.listed(item)
            found = [(a + b, p * q) for a, p in found for b, q in ways]
        return found

    def _times(self, node: tree.Repeat) -> range:
        return range(node.minimum, most_repeats(node, self.repeats) + 1)

    def _chances(self, node: tree.Choice | tree.Slot) -> list[float]:
        if isinstance(node, tree.Choice):
            return self.weights.of_choice(node)
        return self.weights.of_values(node.values)

    def _say(self, node: Expression) -> str:
        match node:
            case tree.Text():
                if node.text not in self._texts:
                    self._texts[node.text] = fold(node.text, self.language) + self.gap
                return self._texts[node.text]
            case tree.Sequence():
                return "".join([self._say(item) for item in node.items])
            case tree.Choice():
                return self._say(node.items[self._pick(self.weights.of_choice(node))])
            case tree.Tag():
                self._outputs.append((node.slot, node.value))
                return ""
            case tree.Slot():
                value = self._value(node)
                said = self._say(value.spoken)
                self._outputs.append((node.name, value.value))
                return said
            case tree.Opaque():
                self._outputs += [(node.slot, node.word)] if node.slot else []
                return f" {node.word} "
            case tree.Rule():
                if self._open_rules.count(node) >= self.recursion:
                    raise _DeadEnd
                self._open_rules.append(node)
                said = self._say(node.body)
                self._open_rules.pop()
                return said
            case tree.Permutation():
                items = self.random.sample(node.items, len(node.items))
                self._chance /= factorial(len(items))
            case tree.Repeat():
                times = self._times(node)
                chances = self.weights.of_repeats(times)
                (extra,) = self.random.choices(range(len(times)), chances)
                items, self._chance = [node.item] * times[extra], self._chance * chances[extra]
        return f" {' '.join([self._say(item) for item in items])} "

    def _value(self, slot: tree.Slot) -> tree.Value:
        if (wanted := self._fixed.get(slot.name)) is not None:
            if id(slot.values) not in self._values:
                self._values[id(slot.values)] = {value.value: value for value in slot.values}
            if known := self._values[id(slot.values)].get(wanted):
                return known
        return slot.values[self._pick(self.weights.of_values(slot.values))]

    def _pick(self, chances: list[float]) -> int:
        key = id(chances)
        if not (sums := self._sums.get(key)):
            if not any(chances):
                raise _DeadEnd
            sums = self._sums[key] = list(accumulate(chances))
        if not (point := self._points.get(key)):
            point = self._points[key] = [self.random.random(), self.random.choice(_STEPS)]
        point[0] = (point[0] + point[1]) % 1
        index = min(bisect(sums, point[0] * sums[-1]), len(sums) - 1)
        self._chance *= chances[index]
        return index

"""How likely each alternative is: by the file's weights, natural wordings and round numbers."""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar
from confusekit.grammar.numbers import is_number
from confusekit.lexicon.frequencies import frequencies
from confusekit.lexicon.words import split_words

# Each further repeat, or word of a language without frequencies, is this much as likely.
BREVITY = 0.6
# A word of this frequency is as likely said as left out, and the odds fall as a power below it.
_EVEN_FREQUENCY, _FREQUENCY_POWER, _RAREST = 1e-2, 0.25, 3e-7
_ROUNDNESS = ((50, 12.0), (10, 8.0), (5, 5.0))


class _Wording(NamedTuple):
    """The odds of a node's likeliest words together and of the rarest, and whether it means any."""

    odds: float
    rarest: float
    has_meaning: bool


class Weights:
    def __init__(self, grammar: Grammar) -> None:
        self._frequencies, self._language = frequencies(grammar.language), grammar.language
        self._wordings: dict[tree.Expression, _Wording] = {}
        self._chances: dict[int, list[float]] = {}
        self._text = cache(self._text_wording)
        self.commands: dict[str, list[Command]] = {}
        for command in grammar.commands:
            self.commands.setdefault(command.intent, []).append(command)
        weights = [max(command.weight for command in some) for some in self.commands.values()]
        # Intents are alike, unless a reader knows better.
        self.intents = dict(zip(self.commands, _normalised(weights), strict=True))

    def of_commands(self, intent: str) -> list[float]:
        commands = self.commands[intent]
        return self._among(commands, [c.body for c in commands], [c.weight for c in commands])

    def of_choice(self, choice: tree.Choice) -> list[float]:
        return self._chances.get(id(choice.items)) or self._among(
            choice.items, choice.items, choice.weights
        )

    def of_values(self, values: tuple[tree.Value, ...]) -> list[float]:
        if id(values) not in self._chances:
            odds = [value.weight * _roundness(value.value) for value in values]
            self._chances[id(values)] = _normalised(odds)
        return self._chances[id(values)]

    @staticmethod
    def of_repeats(counts: range) -> list[float]:
        return _normalised([BREVITY**extra for extra in range(len(counts))])

    def _among(
        self, key: object, items: Sequence[tree.Expression], weights: Sequence[float] | None
    ) -> list[float]:
        """Where the alternatives differ in meaning, a short one is no likelier than a long one."""
        if id(key) not in self._chances:
            wordings = list(map(self._wording, items)) if len(items) > 1 else []
            if not wordings or (weights and not isinstance(key, list)):
                odds = [1.0] * len(items)
            elif isinstance(key, list) or any(wording.has_meaning for wording in wordings):
                odds = [wording.rarest**0.5 for wording in wordings]
            else:
                odds = [wording.odds for wording in wordings]
            odds = [a * b for a, b in zip(odds, weights, strict=True)] if weights else odds
            self._chances[id(key)] = _normalised(odds)
        return self._chances[id(key)]

    def _wording(self, node: tree.Expression) -> _Wording:
        if isinstance(node, tree.Text):
            return self._text(node.text)
        if isinstance(node, tree.Slot | tree.Tag | tree.Opaque):
            return _Wording(1, 1, True)
        if node not in self._wordings:
            self._wordings[node] = _Wording(BREVITY, BREVITY, False)  # A rule, inside itself.
            parts = list(map(self._wording, tree.children(node)))
            odds, rarest, meanings = zip(*parts, strict=True) if parts else ((), (), ())
            if isinstance(node, tree.Choice):
                found = _Wording(max(odds, default=0), max(rarest, default=0), any(meanings))
            else:
                times = node.minimum if isinstance(node, tree.Repeat) else 1
                found = _Wording(prod(odds) ** times, min(rarest, default=1), any(meanings))
            self._wordings[node] = found
        return self._wordings[node]

    def _text_wording(self, text: str) -> _Wording:
        known = self._frequencies
        odds = [
            (known.get(word, _RAREST) / _EVEN_FREQUENCY) ** _FREQUENCY_POWER if known else BREVITY
            for word in split_words(text, self._language)
        ]
        return _Wording(prod(odds), min([1, *odds]), False)


def _roundness(value: str) -> float:
    """People ask for small and round numbers far more often than for the others."""
    if not is_number(value):
        return 1
    size = abs(int(value)) if value.lstrip("-").isdecimal() and len(value) < 16 else 100.1
    odds = next((odds for step, odds in _ROUNDNESS if size and size % step == 0), 1.0)
    return float(max(odds, 4.0 * (0 < size < 10)) / (size + 10) ** 0.5)


def _normalised(odds: list[float]) -> list[float]:
    total = sum(odds) or 1
    return [each / total for each in odds]
